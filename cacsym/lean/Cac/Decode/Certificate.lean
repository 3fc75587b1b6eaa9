import Cac.Decode.AfpCase
import Cac.Decode.Evidence
import Cac.Decode.Parameters
/-!
# From a file to a certificate

Trusted. Every field of `parameters` and `claim` goes into the certificate's `claim`, or is held against it. The
readers in `Decode.Evidence` return evidence alone, so they cannot change what is claimed. The field `lemmas`
lists the Python checker's derivation, and is not read.
-/
namespace Cac.Decode
open Reader
variable {α : Type}

inductive Decoded
  | circuit (about : Subject) (certificate : Certificate)
  | tensors (certificate : TensorCertificate)

private def parameter (json : Json) (key : String) (read : Reader α) := json.field "parameters" (·.field key read)

private def claim (json : Json) (key : String) (read : Reader α) := json.field "claim" (·.field key read)

private def evidence (json : Json) (key : String) (read : Reader α) := json.field "evidence" (·.field key read)

/-- The claim has only `for` and the fields `claimed`, and the evidence only `lower` and the fields `shown`. -/
private def fields (json : Json) (given : Bool) (claimed shown : List String) : Check Unit := do
  json.field "evidence" (·.only ("lower" :: shown ++ if given then ["weights"] else []))
  json.field "claim" (·.only ("for" :: claimed))
  claim json "for" (exactly (if given then "given-weights" else "almost-all-weights"))

private def atMost (json : Json) (key : String) (rule : Reader α) : Check (AtMost α) :=
  return { rule := ← evidence json "upper" rule, number := ← claim json key number, exact := ← claim json "exact" bool }

private def rankFields := ["rank_at_least", "rank_at_most", "exact"]

private def shallowFields := ["rows", "width_at_least", "width_at_most", "exact"]

private def circuitRank (version : Nat) (json : Json) : Check Decoded := do
  let about ← subject version json "rows"
  fields json about.digest.isSome rankFields ["upper"]
  return .circuit about {
    circuit := about.circuit
    lower := ← evidence json "lower" (lower about.digest.isSome)
    rows := ← parameter json "rows" (partition about.inputs)
    atLeast := ← claim json "rank_at_least" number
    kind := .rank (← atMost json "rank_at_most" rankUpper) }

private def circuitCapacity (version : Nat) (json : Json) : Check Decoded := do
  let about ← subject version json "against_depth"
  let depth ← parameter json "against_depth" (nat 1 129)
  -- The claim speaks of models of this depth, which must exist.
  require (depth = 1 ∨ about.inputs = 2 ^ about.inputs.log2 ∧ 2 ^ depth ≤ about.inputs)
    s!"no network of depth {depth} has {about.inputs} inputs"
  let paper := match about.circuit.network with
    | .model rs _ => about.digest.isNone && 1 < depth && depth < rs.length - 2
    | .table _ => false
  if depth = 1 then fields json about.digest.isSome shallowFields ["upper", "polynomial"]
  else fields json about.digest.isSome (["rows", "width_at_least"] ++ if paper then ["paper_width_at_least"] else []) []
  let certificate : Certificate := {
    circuit := about.circuit
    lower := ← evidence json "lower" (lower about.digest.isSome)
    rows := ← claim json "rows" (partition about.inputs)
    atLeast := ← claim json "width_at_least" number
    kind := .capacity depth
      (← if depth = 1 then some <$> atMost json "width_at_most" widthUpper else pure none)
      (← if paper then some <$> claim json "paper_width_at_least" number else pure none) }
  afpCase json certificate
  return .circuit about certificate

private def tensorRank (json : Json) : Check Decoded := do
  json.field "parameters" (·.only ["tensor_network", "rows"])
  let network ← parameter json "tensor_network" tensorNetwork
  fields json false rankFields ["upper"]
  return .tensors {
    network
    paths := ← evidence json "lower" (paths network)
    rows := ← parameter json "rows" (partition network.variables.size)
    atLeast := ← claim json "rank_at_least" number
    kind := .rank (← atMost json "rank_at_most" (rowTensors network.tensors.size)) }

private def tensorCapacity (json : Json) : Check Decoded := do
  json.field "parameters" (·.only ["tensor_network", "against_depth"])
  let network ← parameter json "tensor_network" tensorNetwork
  discard (parameter json "against_depth" (nat 1 1))
  fields json false shallowFields ["upper"]
  return .tensors {
    network
    paths := ← evidence json "lower" (paths network)
    rows := ← claim json "rows" (partition network.variables.size)
    atLeast := ← claim json "width_at_least" number
    kind := .capacity (← atMost json "width_at_most" (fixedIndices network.sizes.size)) }

def certificate (json : Json) : Check Decoded := do
  json.field "format" (exactly "cacsym-certificate")
  let version ← json.field "version" (nat 1 3)
  let tensors := version ≥ 2 && (← json.field "parameters" pure).has "tensor_network"
  let read ← match ← json.field "kind" string with
    | "rank" => pure (if tensors then tensorRank else circuitRank version)
    | "capacity" => pure (if tensors then tensorCapacity else circuitCapacity version)
    | kind => unknown s!"the kind {kind.quote}"
  let decoded := json.only ["format", "version", "kind", "parameters", "claim", "lemmas", "evidence"] *> read json
  -- Version 1 is final, so what is unknown there is wrong.
  if let (1, .error (.notCovered reason)) := (version, decoded) then refuse reason else decoded

end Cac.Decode
