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

/-- What the rule `contraction` is told. -/
structure Minor where
  order : Array (Nat × Nat)
  modulus : Option Nat := none
  sizes : Option (Array Nat) := none
  /-- Pairs of a variable and its value. -/
  fixed : List (Nat × Nat) := []
  /-- Pairs of a variable and its number of probes. -/
  probes : List (Nat × Nat) := []
  /-- The seeded array with this number and this many entries. -/
  seeded : Nat → Nat → Array Int := fun _ _ => #[]

inductive TensorLower
  | flow (paths : List Path)
  | contraction (minor : Minor)
  | blocks (evidence : Blocks)
  | none

inductive TensorRankUpper
  | cut (rowTensors : Array Nat)
  | contraction
  | liveCut (rowTensors matrices : Array Nat)

inductive TensorWidthUpper
  | terms (fixed : Array Nat)
  | decomposition (evidence : Decomposition)
  | matrix (rank : TensorRankUpper)
  | liveTerms (indices : Array Nat)

inductive TensorKind
  | rank (atMost : AtMost TensorRankUpper)
  | capacity (atMost : AtMost TensorWidthUpper) (stronger : Option Koszul)

structure TensorCertificate where
  network : TensorNetwork
  weights : Option (Array Given) := none
  rows : Partition
  atLeast : Number
  lower : TensorLower
  kind : TensorKind

def TensorCertificate.claim (c : TensorCertificate) : TensorClaim where
  network := c.network
  weights := c.weights
  bounds := match c.kind with
    | .rank most => .rankAtLeast c.rows c.atLeast :: (most.numbers c.atLeast).map (.rankAtMost c.rows)
    | .capacity most _ => .widthAtLeast 1 c.atLeast :: (most.numbers c.atLeast).map .widthAtMost

end Cac
