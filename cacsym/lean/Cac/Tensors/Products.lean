import Cac.Algebra.DoubleSum
import Cac.Tensors.Spec
/-! # Finite products -/
namespace Cac
open Lean.Grind (Field Semiring)
variable {K α : Type} [Field K] {n N : Nat} {part : Nat → Nat}

theorem product_congr {f g : Nat → K} (h : ∀ i < n, f i = g i) : product n f = product n g := by
  induction n with
  | zero => rfl
  | succ n ih => rw [product, product, h n n.lt_succ_self, ih fun i hi => h i (Nat.lt_succ_of_lt hi)]

/-- The factors on one side. -/
def productOn (side : Bool) (sides : Nat → Bool) (n : Nat) (f : Nat → K) : K :=
  product n fun i => if sides i = side then f i else 1

theorem product_sides (sides : Nat → Bool) (f g : Nat → K) :
    (product n fun i => if sides i then f i else g i) = productOn true sides n f * productOn false sides n g := by
  unfold productOn
  induction n with
  | zero => exact (Semiring.mul_one _).symm
  | succ n ih => simp only [product, ih]; clear ih; cases sides n <;> simp [Semiring.mul_one] <;> ac_rfl

/-- The inputs of a matricization, side by side. -/
theorem product_split (rows : Nat → Bool) (a b : Inputs K) (c : Nat → Nat) :
    (product n fun v => (if rows v then a v else b v) (c v)) =
      (productOn true rows n fun v => a v (c v)) * productOn false rows n fun v => b v (c v) :=
  (product_congr fun v _ => by split <;> rfl).trans (product_sides ..)

theorem product_eq_one {f : Nat → K} (h : ∀ i < n, f i = 1) : product n f = 1 := by
  induction n <;> grind [product]

theorem product_eq_zero {f : Nat → K} : product n f = 0 ↔ ∃ i < n, f i = 0 := by
  induction n with
  | zero => simpa [product] using Field.zero_ne_one.symm
  | succ n ih => rw [Nat.exists_lt_succ_right, ← ih, product]; clear ih; grind

theorem product_mul (f g : Nat → K) : (product n fun i => f i * g i) = product n f * product n g := by
  induction n with
  | zero => exact (Semiring.mul_one _).symm
  | succ n ih => simp only [product, ih]; ac_rfl

theorem product_add_factors (m : Nat) (f : Nat → K) :
    product (m + n) f = product m f * product n fun i => f (m + i) := by
  induction n with
  | zero => exact (Semiring.mul_one _).symm
  | succ n ih => rw [← Nat.add_assoc, product, product, ih, Semiring.mul_assoc]

theorem product_single (u : Nat) (x : K) : (product n fun i => if u = i then x else 1) = if u < n then x else 1 := by
  induction n with
  | zero => rfl
  | succ n ih => rw [product, ih]; clear ih; grind

/-- Take factor `u` out of a product. -/
theorem product_without {u : Nat} (hu : u < n) (x : K) (f : Nat → K) :
    (product n fun i => if u = i then x else f i) = x * product n fun i => if u = i then 1 else f i := by
  conv => rhs; rw [← if_pos hu (t := x) (e := 1), ← product_single, ← product_mul]
  exact product_congr fun i _ => by split; exact (Semiring.mul_one _).symm; exact (Semiring.one_mul _).symm

/-- Sort the factors of a product into `N` parts. -/
theorem product_parts (f : Nat → K) (h : ∀ t < n, part t < N) :
    product n f = product N fun v => product n fun t => if part t = v then f t else 1 := by
  induction n with
  | zero => simpa only [ite_self, product] using (product_single (K := K) (n := N) 0 1).symm
  | succ n ih =>
    have ⟨earlier, last⟩ := Nat.forall_lt_succ_right.1 h
    simp only [product, product_mul, product_single, if_pos last, ih earlier]

/-! ## Over lists -/

def productOf : List α → (α → K) → K
  | [], _ => 1
  | a :: l, f => f a * productOf l f

variable {l l' : List α} {f g : α → K}

theorem productOf_append : productOf (l ++ l') f = productOf l f * productOf l' f := by
  induction l <;> grind [productOf]

theorem productOf_congr (h : ∀ a ∈ l, f a = g a) : productOf l f = productOf l g := by
  induction l <;> grind [productOf]

theorem productOf_perm (h : l.Perm l') : productOf l f = productOf l' f := by
  induction h <;> grind [productOf]

theorem productOf_range {f : Nat → K} : productOf (List.range n) f = product n f := by
  induction n <;>
    simp only [List.range_succ, List.range_zero, productOf_append, productOf, product, Semiring.mul_one, *]

end Cac
