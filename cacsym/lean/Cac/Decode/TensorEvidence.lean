import Cac.Decode.Evidence
import Cac.Tensors.Evidence
/-! # Reading the evidence about a tensor network. Not trusted, like `Decode.Evidence` -/
namespace Cac.Decode
open Reader

private def path (net : TensorNetwork) : Reader Path := fun json => do
  json.only ["dimension", "first", "steps", "last"]
  let (first, steps) := (← json.field "first" nat, ← json.field "steps" (array (pair nat nat)))
  require (!hasDuplicate ((steps.map (·.2)).push (net.index first))) "it visits an index twice"
  return ⟨← json.field "dimension" (nat 2), first, steps.toList, ← json.field "last" nat⟩

/-- Pairs of a variable and a number, by increasing variable. There are `size v` numbers for `v`, from `least` on. -/
private def byVariable (variables least : Nat) (size : Nat → Nat) : Reader (List (Nat × Nat)) := fun json => do
  let pairs ← array (pair nat (nat least)) json
  discard (increasing variables (.list (pairs.map fun (v, _) => .int v)))
  require (!pairs.isEmpty ∧ pairs.all fun (v, n) => n < least + size v) "expected numbers within the variables' sizes"
  return pairs.toList

private def minor (net : TensorNetwork) (given : Bool) : Reader Minor := fun json => do
  let seeds := !given || json.has "probes"
  json.only (["rule", "order", "modulus", "fixed", "probes"] ++ (if seeds then ["seed"] else []) ++
    if given then [] else ["sizes"])
  let sizes ← json.optional "sizes" (array (nat 1))
  require (sizes ≠ some net.sizes) "sizes: none is smaller, so this field must be absent"
  let numbers (key : String) (least : Nat) := (·.getD []) <$>
    json.optional key (byVariable net.variables.size least fun v => (sizes.getD net.sizes).getD (net.index v) 0)
  let (fixed, probes) := (← numbers "fixed" 0, ← numbers "probes" 1)
  require (!hasDuplicate (fixed.toArray.map (net.index ·.1))) "fixed: an index is fixed twice"
  let seed ← if seeds then json.field "seed" nat else pure 0
  return {
    sizes, fixed, probes
    order := ← json.field "order" (order (net.tensors.size + probes.length))
    modulus := ← json.optional "modulus" prime
    seeded := fun k count => (seeded (seed + k) 1 count).flatten.map .ofNat }

def tensorLower (net : TensorNetwork) (given : Bool) : Reader TensorLower := fun json => do
  match ← json.field "rule" string with
  | "flow" => json.only ["rule", "paths"]; return .flow (← json.field "paths" (array (path net))).toList
  | "contraction" => .contraction <$> minor net given json
  | "blocks" => .blocks <$> blocks json
  | "none" => json.only ["rule"]; return .none
  | rule => unknown s!"the rule {rule.quote}"

def tensorRankUpper (tensors : Nat) : Reader TensorRankUpper := fun json => do
  match ← json.field "rule" string with
  | "cut" => json.only ["rule", "row_tensors"]; return .cut (← json.field "row_tensors" (increasing tensors))
  | "contraction" => json.only ["rule"]; return .contraction
  | "live-cut" => let (rowTensors, matrices) ← liveCut json; return .liveCut rowTensors matrices
  | rule => unknown s!"the rule {rule.quote}"

def tensorWidthUpper (indices : Nat) : Reader TensorWidthUpper := fun json => do
  match ← json.field "rule" string with
  | "terms" => json.only ["rule", "indices"]; .terms <$> json.field "indices" (increasing indices)
  | "live-terms" => .liveTerms <$> liveTerms json
  | rule => unknown s!"the rule {rule.quote}"

end Cac.Decode
