import Cac.Rivals.Spec
import Cac.Tensors.Evidence
/-! # Certificates against another tree, decoded. Only `RivalCertificate.claim` is trusted -/
namespace Cac

/-- The evidence for a rank from below. -/
def Source.Lower : Source → Type
  | circuit _ => Cac.Lower
  | tensors .. => TensorLower

/-- The evidence for a rank from above. -/
def Source.Upper : Source → Type
  | circuit _ => RankUpper
  | tensors .. => TensorRankUpper

inductive RivalUpper (s : Source)
  /-- For each edge, a rule from above, and the rule from below on which it rests, if any. -/
  | edges (each : Array (Option s.Lower × s.Upper))
  | prefixes

structure RivalCertificate where
  source : Source
  tree : Rival
  atLeast : Number
  /-- The edge that needs that width, and the variables below it. -/
  edge : Nat
  rows : Array Nat
  lower : source.Lower
  atMost : Option (AtMost (RivalUpper source))

def RivalCertificate.claim (c : RivalCertificate) : RivalClaim :=
  ⟨c.source, c.tree, c.atLeast, c.atMost.toList.flatMap (·.numbers c.atLeast)⟩

end Cac
