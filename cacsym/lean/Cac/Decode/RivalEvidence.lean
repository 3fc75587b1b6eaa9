import Cac.Decode.TensorEvidence
import Cac.Rivals.Evidence
/-! # Reading the evidence about trees. Not trusted, like `Decode.Evidence` -/
namespace Cac.Decode
open Reader

def edgeLower : (s : Source) → Reader s.Lower
  | .circuit c => lower c.weights.isSome
  | .tensors net weights => tensorLower net weights.isSome

private def edgeUpper : (s : Source) → Reader s.Upper
  | .circuit _ => rankUpper
  | .tensors net _ => tensorRankUpper net.tensors.size

/-- A lossless rule from above comes with the rule from below on which it rests. -/
private def edge (s : Source) : Reader (Option s.Lower × s.Upper) := fun json => do
  let upper ← json.field "upper" (edgeUpper s)
  if ["evaluation", "contraction"].contains (← json.field "upper" (·.field "rule" string)) then
    json.only ["lower", "upper"]
    return (some (← json.field "lower" (edgeLower s)), upper)
  json.only ["upper"]
  return (none, upper)

def rivalUpper (s : Source) (isChain : Bool) : Reader (RivalUpper s) := fun json => do
  match ← json.field "rule" string with
  | "edges" => json.only ["rule", "edges"]; .edges <$> json.field "edges" (array (edge s))
  | "prefixes" => json.only ["rule"]; require isChain "this needs a chain"; return .prefixes
  | rule => unknown s!"the rule {rule.quote}"

/-- The modulus, or none for the integers. -/
def exactArithmetic : Reader (Option Nat) := fun json => do
  match ← json.field "numbers" string with
  | "integers" => json.only ["numbers"]; return none
  | "residues" => json.only ["numbers", "modulus"]; some <$> json.field "modulus" prime
  | _ => refuse "numbers: expected residues or integers"

end Cac.Decode
