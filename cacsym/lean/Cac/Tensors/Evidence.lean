import Cac.Evidence
import Cac.Tensors.Spec
/-! # Certificates about tensor networks, decoded. Only `TensorCertificate.claim` is trusted -/
namespace Cac

/-- From the variable `first`, each step goes through a tensor to an index. The last of these is that of the
variable `last`. -/
structure Path where
  dimension : Nat
  first : Nat
  steps : List (Nat × Nat)
  last : Nat

inductive TensorKind
  /-- The rule lists the tensors on the row side of a cut. -/
  | rank (atMost : AtMost (Array Nat))
  /-- The rule lists the indices to fix. -/
  | capacity (atMost : AtMost (Array Nat))

structure TensorCertificate where
  network : TensorNetwork
  rows : Partition
  atLeast : Number
  paths : List Path
  kind : TensorKind

def TensorCertificate.claim (c : TensorCertificate) : TensorClaim where
  network := c.network
  bounds := match c.kind with
    | .rank most => .rankAtLeast c.rows c.atLeast :: (most.numbers c.atLeast).map (.rankAtMost c.rows)
    | .capacity most => .widthAtLeast 1 c.atLeast :: (most.numbers c.atLeast).map .widthAtMost

end Cac
