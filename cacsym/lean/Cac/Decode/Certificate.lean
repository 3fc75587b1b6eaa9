import Cac.Decode.AfpCase
import Cac.Decode.CpRank
import Cac.Decode.Parameters
import Cac.Decode.RivalEvidence
import Cac.Edges.Evidence
import Cac.Grid.Evidence
/-!
# From a file to a certificate

Trusted. Every field of `parameters` and `claim` goes into the certificate's `claim`, or is held against it. The
readers in `CpRank` and the `Evidence` files return evidence alone, so they cannot change what is claimed. The
field `lemmas` lists the Python checker's derivation, and is not read.
-/
namespace Cac.Decode
open Reader
variable {α : Type}

inductive Decoded
  | circuit (about : Subject) (certificate : Certificate)
  | tensors (digest : Option String) (certificate : TensorCertificate)
  | grid (about : Subject) (certificate : GridCertificate)
  | rival (digest : Option String) (isChain : Bool) (certificate : RivalCertificate)
  | edges (digest : Option String) (certificate : EdgesCertificate)

private def parameter (json : Json) (key : String) (read : Reader α) := json.field "parameters" (·.field key read)

private def claim (json : Json) (key : String) (read : Reader α) := json.field "claim" (·.field key read)

private def evidence (json : Json) (key : String) (read : Reader α) := json.field "evidence" (·.field key read)

private def scope (given : Bool) : Reader Unit := exactly (if given then "given-weights" else "almost-all-weights")

/-- The claim has only `for` and the fields `claimed`, and the evidence only `lower` and the fields `shown`. -/
private def fields (json : Json) (given : Bool) (claimed shown : List String) : Check Unit := do
  json.field "evidence" (·.only ("lower" :: shown ++ if given then ["weights"] else []))
  json.field "claim" (·.only ("for" :: claimed))
  claim json "for" (scope given)

private def atMost (json : Json) (key : String) (rule : Reader α) : Check (AtMost α) :=
  return { rule := ← evidence json "upper" rule, number := ← claim json key number, exact := ← claim json "exact" bool }

private def rankFields := ["rank_at_least", "rank_at_most", "exact"]

/-- The fields against a shallow network, where the evidence may hold those `shown` too. With a bound that is stronger
than the matricization's, the partition is only evidence. Returns it, and that bound's evidence. -/
private def shallowFields (version inputs : Nat) (json : Json) (given : Bool) (shown : List String) :
    Check (Partition × Option Koszul) := do
  let bounds := ["width_at_least", "width_at_most", "exact"]
  if let some digest ← json.field "parameters" (·.optional "decomposition_sha256" string) then
    require (digest = (← evidence json "upper" (·.field "factors" (weights version))).2)
      "decomposition_sha256 must be the digest of the factors in the evidence"
  if version ≥ 3 ∧ (← json.field "evidence" pure).has "stronger" then
    fields json given bounds (["upper", "stronger", "rows"] ++ shown)
    return (← evidence json "rows" (partition inputs), ← evidence json "stronger" koszul)
  fields json given ("rows" :: bounds) ("upper" :: shown)
  return (← claim json "rows" (partition inputs), none)

private def circuitRank (version : Nat) (json : Json) : Check Decoded := do
  let about ← subject version json ["rows"]
  fields json about.digest.isSome rankFields ["upper"]
  return .circuit about {
    circuit := about.circuit
    lower := ← evidence json "lower" (lower about.digest.isSome)
    rows := ← parameter json "rows" (partition about.inputs)
    atLeast := ← claim json "rank_at_least" number
    kind := .rank (← atMost json "rank_at_most" rankUpper) }

/-- The claim speaks of models of this depth, which must exist. -/
private def againstDepth (json : Json) (inputs : Nat) : Check Nat := do
  let depth ← parameter json "against_depth" (nat 1 129)
  require (depth = 1 ∨ inputs = 2 ^ inputs.log2 ∧ 2 ^ depth ≤ inputs)
    s!"no network of depth {depth} has {inputs} inputs"
  return depth

private def circuitCapacity (version : Nat) (json : Json) : Check Decoded := do
  let about ← subject version json ["against_depth", "decomposition_sha256"]
  let depth ← againstDepth json about.inputs
  let paper := match about.circuit.network with
    | .model rs _ => about.digest.isNone && 1 < depth && depth < rs.length - 2
    | .table _ => false
  let (rows, stronger) ← if depth = 1 then shallowFields version about.inputs json about.digest.isSome ["polynomial"]
  else do
    require (!(← json.field "parameters" pure).has "decomposition_sha256") "only a shallow network has a decomposition"
    fields json about.digest.isSome (["rows", "width_at_least"] ++ if paper then ["paper_width_at_least"] else []) []
    pure (← claim json "rows" (partition about.inputs), none)
  let upper := anyWidthUpper version .decomposition .matrix rankUpper widthUpper
  let certificate : Certificate := {
    circuit := about.circuit
    lower := ← evidence json "lower" (lower about.digest.isSome)
    rows
    atLeast := ← claim json "width_at_least" number
    kind := .capacity depth
      (← if depth = 1 then some <$> atMost json "width_at_most" upper else pure none)
      (← if paper then some <$> claim json "paper_width_at_least" number else pure none)
      stronger }
  afpCase json certificate
  return .circuit about certificate

private def precision (version : Nat) (json : Json) : Check Decoded := do
  let about ← subject version json ["against_depth", "bits", "loss"]
  json.field "evidence" (·.only ["lower"])
  json.field "claim" (·.only ["for", "rows", "width_at_least", "except_fraction", "vacuous"])
  claim json "for" (exactly "grid")
  let some #[(lost : Nat), (whole : Nat)] := readInts b%'/' (← parameter json "loss" string)
    | refuse "loss: expected a fraction between 0 and 1"
  return .grid about {
    lost, whole
    lower := ← evidence json "lower" (lower false)
    rows := ← claim json "rows" (partition about.inputs)
    vacuous := ← claim json "vacuous" bool
    claim := {
      circuit := about.circuit
      bits := ← parameter json "bits" (nat 1 (2 ^ 20))
      depth := ← againstDepth json about.inputs
      atLeast := ← claim json "width_at_least" number
      exceptions := ← claim json "except_fraction" number } }

private def tensorRank (version : Nat) (json : Json) : Check Decoded := do
  let ⟨network, weights, digest⟩ ← tensorSubject version json ["rows"]
  fields json weights.isSome rankFields ["upper"]
  return .tensors digest {
    network, weights
    lower := ← evidence json "lower" (tensorLower network weights.isSome)
    rows := ← parameter json "rows" (partition network.variables.size)
    atLeast := ← claim json "rank_at_least" number
    kind := .rank (← atMost json "rank_at_most" (tensorRankUpper network.tensors.size)) }

private def tensorCapacity (version : Nat) (json : Json) : Check Decoded := do
  let ⟨network, weights, digest⟩ ← tensorSubject version json ["against_depth", "decomposition_sha256"]
  discard (parameter json "against_depth" (nat 1 1))
  let (rows, stronger) ← shallowFields version network.variables.size json weights.isSome []
  let upper := anyWidthUpper version .decomposition .matrix (tensorRankUpper network.tensors.size)
    (tensorWidthUpper network.sizes.size)
  return .tensors digest {
    network, weights, rows
    lower := ← evidence json "lower" (tensorLower network weights.isSome)
    atLeast := ← claim json "width_at_least" number
    kind := .capacity (← atMost json "width_at_most" upper) stronger }

/-- A circuit or a tensor network, its number of variables, and the digest of any weights. -/
private def source (tensors : Bool) (version : Nat) (json : Json) (added : List String) :
    Check (Source × Nat × Option String) := do
  require (3 ≤ version) "this kind needs version 3"
  if tensors then
    let ⟨network, weights, digest⟩ ← tensorSubject version json added
    return (.tensors network weights, network.variables.size, digest)
  let ⟨circuit, inputs, digest⟩ ← subject version json added
  return (.circuit circuit, inputs, digest)

private def listed (inputs : Nat) : Reader (Array Nat) := fun json => do
  let .listed rows ← partition inputs json | refuse "expected a list of variables"
  return rows

private def treeCapacity (tensors : Bool) (version : Nat) (json : Json) : Check Decoded := do
  let (source, inputs, digest) ← source tensors version json ["against"]
  let bounded := (← json.field "evidence" pure).has "upper"
  fields json digest.isSome (["rows", "width_at_least"] ++ if bounded then ["width_at_most", "exact"] else [])
    ["edge", "upper"]
  let isChain := (← parameter json "against" pure) matches .str _
  return .rival digest isChain {
    source
    rows := ← claim json "rows" (listed inputs)
    tree := ← parameter json "against" (rival inputs)
    atLeast := ← claim json "width_at_least" number
    edge := ← evidence json "edge" nat
    lower := ← evidence json "lower" (edgeLower source)
    atMost := ← if bounded then some <$> atMost json "width_at_most" (rivalUpper source isChain) else pure none }

/-- A claim within an error has the parameter `epsilon`, and so is not covered. -/
private def ownEdges (tensors : Bool) (version : Nat) (json : Json) : Check Decoded := do
  let (source, inputs, digest) ← source tensors version json []
  json.field "evidence" (·.only ["arithmetic", "weights"])
  json.field "claim" (·.only ["for", "width_at_least", "width_at_most", "edges"])
  claim json "for" (scope digest.isSome)
  let edge : Reader EdgeBounds := fun json => do
    json.only ["rows", "width_at_least", "width_at_most"]
    return ⟨← json.field "rows" (listed inputs), ← json.field "width_at_least" number,
      ← json.field "width_at_most" number⟩
  return .edges digest {
    modulus := ← evidence json "arithmetic" exactArithmetic
    seeded := fun k count => (seeded k 1 count).flatten.map .ofNat
    claim := {
      source, inputs
      edges := ← claim json "edges" (array edge)
      atLeast := ← claim json "width_at_least" number
      atMost := ← claim json "width_at_most" number } }

def certificate (json : Json) : Check Decoded := do
  json.field "format" (exactly "cacsym-certificate")
  let version ← json.field "version" (nat 1 3)
  let tensors := version ≥ 2 && (← json.field "parameters" pure).has "tensor_network"
  let read ← match ← json.field "kind" string with
    | "rank" => pure (if tensors then tensorRank else circuitRank)
    | "capacity" => pure (if tensors then tensorCapacity else circuitCapacity)
    | "precision" => pure precision
    | "tree-capacity" => pure (treeCapacity tensors)
    | "edges" => pure (ownEdges tensors)
    | kind => unknown s!"the kind {kind.quote}"
  let decoded := json.only ["format", "version", "kind", "parameters", "claim", "lemmas", "evidence"] *>
    read version json
  for key in ["lower", "upper"] do
    if let .ok rule := evidence json key (·.field "rule" string) then
      require (3 ≤ version ∨ rule ∉ ["blocks", "live-cut", "live-terms"]) s!"the rule {rule} needs version 3"
  -- Version 1 is final, so what is unknown there is wrong.
  if let (1, .error (.notCovered reason)) := (version, decoded) then refuse reason else decoded

end Cac.Decode
