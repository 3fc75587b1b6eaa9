import Cac.Algebra.Sum
import Cac.Tensors.Spec
/-!
# Contractions that count

Sums and products of zeros and ones count the ways in which a condition holds. In characteristic 0 such a count
vanishes only if there is none.
-/
namespace Cac
open Lean.Grind (Field IsCharP Semiring)
attribute [local instance] Semiring.natCast
variable {K : Type} [Field K] {x y : K} {P Q : Prop} {n : Nat} {size : Nat → Nat}

/-- `x` is a natural number, and positive exactly if `P` holds. -/
def Counts (x : K) (P : Prop) : Prop := ∃ n : Nat, x = n ∧ (0 < n ↔ P)

namespace Counts

theorem eq_zero [IsCharP K 0] : Counts x P → (x = 0 ↔ ¬ P)
  | ⟨n, e, h⟩ => by rw [e, IsCharP.natCast_eq_zero_iff 0, ← h]; omega

theorem of_iff (e : P ↔ Q) : Counts x P → Counts x Q := propext e ▸ id

theorem zero : Counts (0 : K) False := ⟨0, Semiring.natCast_zero.symm, by simp⟩

theorem one : Counts (1 : K) True := ⟨1, Semiring.natCast_one.symm, by simp⟩

theorem indicator [Decidable P] : Counts (if P then 1 else 0 : K) P := by
  split
  · exact one.of_iff (by simpa)
  · exact zero.of_iff (by simpa)

theorem add : Counts x P → Counts y Q → Counts (x + y) (P ∨ Q)
  | ⟨m, e, h⟩, ⟨n, e', h'⟩ => ⟨m + n, by rw [e, e', Semiring.natCast_add], by rw [← h, ← h']; omega⟩

theorem mul : Counts x P → Counts y Q → Counts (x * y) (P ∧ Q)
  | ⟨m, e, h⟩, ⟨n, e', h'⟩ => ⟨m * n, by rw [e, e', Semiring.natCast_mul], by
    simp only [← h, ← h', Nat.pos_iff_ne_zero, Nat.mul_ne_zero_iff]⟩

theorem sum {f : Nat → K} {P : Nat → Prop} (h : ∀ i, Counts (f i) (P i)) : Counts (sum n f) (∃ i < n, P i) := by
  induction n with
  | zero => exact zero.of_iff (by simp)
  | succ n ih => exact (ih.add (h n)).of_iff Nat.exists_lt_succ_right.symm

theorem product {f : Nat → K} {P : Nat → Prop} (h : ∀ i < n, Counts (f i) (P i)) :
    Counts (product n f) (∀ i < n, P i) := by
  induction n with
  | zero => exact one.of_iff (by simp)
  | succ n ih =>
    have ⟨earlier, last⟩ := Nat.forall_lt_succ_right.1 h
    exact ((ih earlier).mul last).of_iff Nat.forall_lt_succ_right.symm

private theorem sumOver_below {f : Assignment → K} {P : Assignment → Prop} (h : ∀ σ, Counts (f σ) (P σ)) :
    Counts (sumOver size n f) (∃ σ : Assignment, (∀ i, σ i < if i < n then size i else 1) ∧ P σ) := by
  induction n generalizing f P with
  | zero =>
    exact (h _).of_iff ⟨fun holds => ⟨_, by simp, holds⟩,
      fun ⟨σ, zero, holds⟩ => (funext (by simpa using zero) : σ = fun _ => 0) ▸ holds⟩
  | succ n ih =>
    refine (ih fun σ => sum fun v => h (σ.set n v)).of_iff ⟨?_, ?_⟩
    · exact fun ⟨σ, hσ, v, hv, holds⟩ => ⟨_, fun i => by have := hσ i; clear ih hσ h; grind [Assignment.set], holds⟩
    · intro ⟨σ, hσ, holds⟩
      have same : (σ.set n 0).set n (σ n) = σ := funext fun i => by simp only [Assignment.set]; split <;> simp [*]
      exact ⟨σ.set n 0, fun i => by have := hσ i; clear ih hσ h same; grind [Assignment.set], σ n,
        by simpa using hσ n, same.symm ▸ holds⟩

theorem sumOver {f : Assignment → K} {P : Assignment → Prop} (beyond : ∀ i ≥ n, size i = 1)
    (h : ∀ σ, Counts (f σ) (P σ)) : Counts (sumOver size n f) (∃ σ : Assignment, (∀ i, σ i < size i) ∧ P σ) := by
  have same i : (if i < n then size i else 1) = size i := by split; rfl; exact (beyond i (by omega)).symm
  simpa only [same] using sumOver_below (size := size) (n := n) h

end Counts

end Cac
