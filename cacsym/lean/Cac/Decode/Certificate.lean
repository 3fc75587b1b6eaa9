import Cac.Decode.Evidence
import Cac.Decode.Parameters
/-!
# From a file to a certificate

Trusted. Every field of `parameters` and `claim` goes into `Certificate.claim`, or is held against it. The
readers `lower`, `rankUpper` and `widthUpper` return evidence alone, so they cannot change what is claimed.
The fields `lemmas` and `evidence.polynomial` describe an argument that this checker does not use, and are not read.
-/
namespace Cac.Decode
open Reader

private def scope (about : Subject) : Reader Unit :=
  exactly (if about.digest.isSome then "given-weights" else "almost-all-weights")

private def rank (json : Json) (about : Subject) : Check Certificate := do
  json.field "evidence" (·.only ["weights", "lower", "upper"])
  json.field "claim" (·.only ["for", "rank_at_least", "rank_at_most", "exact"])
  let claim {α} key (read : Reader α) := json.field "claim" (·.field key read)
  let evidence {α} key (read : Reader α) := json.field "evidence" (·.field key read)
  claim "for" (scope about)
  return {
    circuit := about.circuit
    lower := ← evidence "lower" (lower about.digest.isSome)
    rows := ← json.field "parameters" (·.field "rows" (partition about.inputs))
    atLeast := ← claim "rank_at_least" number
    kind := .rank ⟨← claim "rank_at_most" number, ← claim "exact" bool, ← evidence "upper" rankUpper⟩ }

private def capacity (json : Json) (about : Subject) : Check Certificate := do
  let depth ← json.field "parameters" (·.field "against_depth" (nat 1 129))
  -- The claim speaks of models of this depth, which must exist.
  require (depth = 1 ∨ about.inputs = 2 ^ about.inputs.log2 ∧ 2 ^ depth ≤ about.inputs)
    s!"no network of depth {depth} has {about.inputs} inputs"
  let paper := match about.circuit.network with
    | .model rs _ => about.digest.isNone && 1 < depth && depth < rs.length - 2
    | .table _ => false
  json.field "evidence" (·.only (["weights", "lower"] ++ if depth = 1 then ["upper", "polynomial"] else []))
  json.field "claim" (·.only (["for", "rows", "width_at_least"] ++
    if depth = 1 then ["width_at_most", "exact"] else if paper then ["paper_width_at_least"] else []))
  let claim {α} key (read : Reader α) := json.field "claim" (·.field key read)
  let evidence {α} key (read : Reader α) := json.field "evidence" (·.field key read)
  claim "for" (scope about)
  let lower ← evidence "lower" (lower about.digest.isSome)
  let atMost ← if depth ≠ 1 then pure none else
    pure (some ⟨← claim "width_at_most" number, ← claim "exact" bool, ← evidence "upper" widthUpper⟩)
  return {
    circuit := about.circuit
    lower
    rows := ← claim "rows" (partition about.inputs)
    atLeast := ← claim "width_at_least" number
    kind := .capacity depth atMost (← if paper then some <$> claim "paper_width_at_least" number else pure none) }

def certificate (json : Json) : Check (Subject × Certificate) := do
  json.field "format" (exactly "cacsym-certificate")
  let version ← json.field "version" (nat 1 2)
  let (added, read) ← match ← json.field "kind" string with
    | "rank" => pure ("rows", rank)
    | "capacity" => pure ("against_depth", capacity)
    | kind => unknown s!"the kind {kind.quote}"
  let decoded : Check (Subject × Certificate) := do
    json.only ["format", "version", "kind", "parameters", "claim", "lemmas", "evidence"]
    let about ← subject version json added
    return (about, ← read json about)
  -- Version 1 is final, so what is unknown there is wrong.
  if let (1, .error (.notCovered reason)) := (version, decoded) then refuse reason else decoded

end Cac.Decode
