import Cac.Algebra.Sum
/-! # Sums of sums, and products of sums -/
namespace Cac
open Lean.Grind (Field Semiring)
variable {K : Type} [Field K] {n : Nat}

instance : Std.Associative (α := K) (· * ·) := ⟨Semiring.mul_assoc⟩
instance : Std.Commutative (α := K) (· * ·) := ⟨Lean.Grind.CommSemiring.mul_comm⟩

theorem sum_mul (f : Nat → K) (t : K) : sum n f * t = sum n fun i => f i * t := by
  induction n with
  | zero => exact Semiring.zero_mul t
  | succ n ih => rw [sum, sum, ← ih, Semiring.right_distrib]

theorem mul_sum (t : K) (f : Nat → K) : t * sum n f = sum n fun i => t * f i := by
  simp only [Lean.Grind.CommSemiring.mul_comm t, sum_mul]

theorem sum_assoc (m : Nat) (f g : Nat → K) (A : Nat → Nat → K) :
    (sum m fun i => f i * sum n fun j => A i j * g j) = sum n fun j => (sum m fun i => f i * A i j) * g j := by
  induction m with
  | zero => exact (sum_eq_zero fun _ _ => Semiring.zero_mul _).symm
  | succ m ih =>
    have := sum_linear (n := n) 1 (f m) (fun j => (sum m fun i => f i * A i j) * g j) fun j => A m j * g j
    rw [sum, ih]; exact .trans (by grind) (this.symm.trans (sum_congr (by grind [sum])))

theorem sum_add_terms (m n : Nat) (f : Nat → K) : sum (m + n) f = sum m f + sum n fun i => f (m + i) := by
  induction n with
  | zero => exact (Semiring.add_zero _).symm
  | succ n ih => rw [← Nat.add_assoc, sum, sum, ih, Semiring.add_assoc]

/-- A double sum as a single one: term `t` is the pair `(t / n, t % n)`. -/
theorem sum_pairs (m n : Nat) (f : Nat → Nat → K) :
    (sum m fun i => sum n (f i)) = sum (m * n) fun t => f (t / n) (t % n) := by
  induction m with
  | zero => rw [Nat.zero_mul]; rfl
  | succ m ih =>
    rw [Nat.succ_mul, sum_add_terms (m * n), ← ih, sum]
    refine congrArg _ (sum_congr fun j hj => ?_)
    rw [Nat.mul_comm, Nat.mul_add_div (by omega), Nat.mul_add_mod, Nat.div_eq_of_lt hj, Nat.mod_eq_of_lt hj]; rfl

theorem sum_mul_sum (m n : Nat) (f g : Nat → K) :
    sum m f * sum n g = sum (m * n) fun t => f (t / n) * g (t % n) := by
  rw [← sum_pairs m n fun i j => f i * g j, sum_mul]
  exact sum_congr fun _ _ => mul_sum ..

theorem pair_lt {t m n : Nat} (h : t < m * n) : t / n < m ∧ t % n < n :=
  ⟨Nat.div_lt_of_lt_mul (Nat.mul_comm .. ▸ h), Nat.mod_lt _ (Nat.pos_of_lt_mul_left h)⟩

/-- A sum against a unit vector picks one term. -/
theorem sum_pick {c : Nat} (h : c < n) (f : Nat → K) : (sum n fun j => (if j = c then 1 else 0) * f j) = f c := by
  rw [sum_single c h fun _ _ ne => by rw [if_neg ne, Semiring.zero_mul], if_pos rfl, Semiring.one_mul]

instance : Nonempty K := ⟨0⟩

/-- Choose something for each index of a sum. -/
theorem choose_below {α : Type} [Nonempty α] {P : Nat → α → Prop} (h : ∀ i < n, ∃ a, P i a) :
    ∃ a : Nat → α, ∀ i < n, P i (a i) :=
  Classical.skolem.1 fun i => show ∃ a, i < n → P i a from
    if hi : i < n then (h i hi).imp fun _ h _ => h else ⟨Classical.ofNonempty, (absurd · hi)⟩

end Cac
