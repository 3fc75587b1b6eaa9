import Cac.Algebra.HasRank
import Cac.Algebra.Residues
/-!
# A rank found modulo a prime holds in characteristic 0

The elimination never divides, so each pivot is an integer. If it is not zero in some field, it is not zero.
-/
namespace Cac
open Lean.Grind (Field IsCharP Ring)
attribute [local instance] Ring.intCast
variable {F K α β : Type} [Field F] [Field K] {x x' : F} {y y' : K}

/-- One integer, read in two fields. -/
def SameInteger (x : F) (y : K) : Prop := ∃ z : Int, x = z ∧ y = z

theorem SameInteger.cast (z : Int) : SameInteger (z : F) (z : K) := ⟨z, rfl, rfl⟩

theorem SameInteger.zero : SameInteger (0 : F) (0 : K) := ⟨0, Ring.intCast_zero.symm, Ring.intCast_zero.symm⟩

theorem SameInteger.add : SameInteger x y → SameInteger x' y' → SameInteger (x + x') (y + y')
  | ⟨a, hx, hy⟩, ⟨b, hx', hy'⟩ => ⟨a + b, by simp only [Ring.intCast_add, hx, hy, hx', hy', and_self]⟩

theorem SameInteger.sub : SameInteger x y → SameInteger x' y' → SameInteger (x - x') (y - y')
  | ⟨a, hx, hy⟩, ⟨b, hx', hy'⟩ => ⟨a - b, by simp only [Ring.intCast_sub, hx, hy, hx', hy', and_self]⟩

theorem SameInteger.mul : SameInteger x y → SameInteger x' y' → SameInteger (x * x') (y * y')
  | ⟨a, hx, hy⟩, ⟨b, hx', hy'⟩ => ⟨a * b, by simp only [Ring.intCast_mul, hx, hy, hx', hy', and_self]⟩

theorem SameInteger.sum {f : Nat → F} {g : Nat → K} (h : ∀ i, SameInteger (f i) (g i)) :
    ∀ n, SameInteger (sum n f) (sum n g)
  | 0 => .zero
  | n + 1 => (SameInteger.sum h n).add (h n)

theorem minor_modulo_prime [IsCharP K 0] {M : α → β → F} {N : α → β → K} {R : Nat} (h : RankGE M R)
    (same : ∀ a b, SameInteger (M a b) (N a b)) : RankGE N R := by
  induction R generalizing M N with
  | zero => exact rankGE_zero
  | succ R ih =>
    have ⟨a, b, pivot, h⟩ := rankGE_succ.1 h
    refine rankGE_succ.2 ⟨a, b, fun zero => pivot ?_,
      ih h fun x y => ((same a b).mul (same x y)).sub ((same x b).mul (same a y))⟩
    have ⟨z, hM, hN⟩ := same a b
    have : z = 0 := by simpa using (IsCharP.intCast_eq_zero_iff 0 z).1 (hN ▸ zero)
    rw [hM, this, Ring.intCast_zero]

/-- `f` is one polynomial with integer coefficients, read in each field. A rank that it has in characteristic `p`
bounds its rank over `K`. -/
theorem rankGE_of_modulo [IsCharP K 0] {rows : Nat → Bool} {p R : Nat} (f : (F : Type) → [Field F] → Inputs F → F)
    (prime : p = 0 ∨ isPrime p) (rank : ∀ F [Field F] [IsCharP F p], RankGE (split rows (f F)) R)
    (same : ∀ F [Field F] x y, (∀ i j, SameInteger (x i j) (y i j)) → SameInteger (f F x) (f K y)) :
    RankGE (split rows (f K)) R := by
  rcases prime with exact | prime
  · exact @rank K _ (exact ▸ ‹_›)
  have ⟨F, _, _, integers⟩ := exists_field prime
  have ⟨lift, integers⟩ := Classical.skolem.1 integers
  let move (a : Inputs F) : Inputs K := fun i j => lift (a i j)
  refine (minor_modulo_prime (N := fun a b => split rows (f K) (move a) (move b)) (rank F)
    fun a b => same F _ _ fun i j => ?_).of_below (.of_comp move move fun _ _ => rfl)
  cases rows i <;> exact ⟨_, integers _, rfl⟩

end Cac
