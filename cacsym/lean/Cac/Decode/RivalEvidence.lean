import Cac.Decode.TensorEvidence
import Cac.Rivals.Evidence
/-! # Reading the evidence against another tree. Not trusted, like `Decode.Evidence` -/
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

def everyEdge (s : Source) : Reader (Array (Option s.Lower × s.Upper)) := fun json => do
  match ← json.field "rule" string with
  | "edges" => json.only ["rule", "edges"]; json.field "edges" (array (edge s))
  | rule => unknown s!"the rule {rule.quote}"

end Cac.Decode
