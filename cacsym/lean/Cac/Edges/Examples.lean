import Cac.Edges.Check
/-! # A claim about a network's own edges means what it should, and can be false -/
namespace Cac

/-- Three sites. The second bond has width 2, but the last tensor has rank 1. -/
private def train : TensorNetwork :=
  { sizes := #[2, 2, 2, 2, 2], variables := #[0, 1, 2], tensors := #[[0, 3], [3, 1, 4], [4, 2]] }

private def cores : Array Given :=
  #[#[#[4, 0], #[0, 1]], #[#[4, 0], #[0, 1], #[-1, 0], #[4, 0]], #[#[1, 2], #[1, 2]]].map (⟨1, ·.map .full⟩)

/-- The first edge has the width 2, and the second one from `least` to `most`. -/
private def second (weights : Option (Array Given)) (least most : Nat) : EdgesClaim :=
  ⟨.tensors train weights, 3, #[⟨#[0], [(2, 1)], [(2, 1)]⟩, ⟨#[0, 1], [(least, 1)], [(most, 1)]⟩], [(2, 1)], [(2, 1)]⟩

private def accepted (weights : Option (Array Given)) (modulus : Option Nat) : List (Nat × Nat) :=
  ((List.range 4).flatMap fun least => (List.range 4).map (least, ·)).filter fun (least, most) =>
    (checkEdges ⟨second weights least most, modulus, fun k n => (Array.range n).map fun i : Nat => (i + k) ^ 3⟩).isOk

#guard accepted cores none = [(1, 1)]
#guard accepted cores (some 10007) = [(1, 2)]
#guard accepted none (some 10007) = [(2, 2)]
#guard accepted none none = []

-- The claim speaks of a tree that exists: the chain.
example : (second none 2 2).Lists ⟨#[1, 2], #[0, 1, 2]⟩ := by
  have valid : Rival.Valid ⟨#[1, 2], #[0, 1, 2]⟩ := by decide
  refine ⟨valid, rfl, rfl, fun k (lt : k < 2) v => ?_⟩
  rw [Rival.IsChain.below_iff (by decide) valid (Nat.le_of_lt lt)]
  match k, lt with
  | 0, _ | 1, _ => simp [second] <;> omega

-- No one function has the rank 1 and the rank 2.
example : ¬ (second cores 2 2).Holds Rat ∨ ¬ (second cores 1 1).Holds Rat := by
  refine Classical.not_and_iff_not_or_not.1 fun ⟨⟨least, _, high, _⟩, _, most, low, _⟩ => ?_
  have ⟨two, atLeast, _⟩ := high 1 (by decide)
  have ⟨_, _, one, atMost, _⟩ := low 1 (by decide)
  have le := Rat.natCast_le_natCast.2 (atLeast _ atMost)
  rw [← two, ← one] at le
  exact absurd le (by decide +kernel)

end Cac
