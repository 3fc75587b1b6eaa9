import Cac.Algebra.DoubleSum
/-! # Sums over lists, and how sums commute -/
namespace Cac
open Lean.Grind (Field)
variable {K α β : Type} [Field K] {l l' : List α} {f g : α → K} {n : Nat}

def total : List α → (α → K) → K
  | [], _ => 0
  | a :: l, f => f a + total l f

@[simp] theorem total_nil : total [] f = 0 := rfl

@[simp] theorem total_cons {a : α} : total (a :: l) f = f a + total l f := rfl

@[simp] theorem total_append : total (l ++ l') f = total l f + total l' f := by
  induction l <;> grind [total]

@[simp] theorem total_map {u : β → α} {l : List β} : total (l.map u) f = total l fun b => f (u b) := by
  induction l <;> simp [*]

@[simp] theorem total_flatMap {u : β → List α} {l : List β} :
    total (l.flatMap u) f = total l fun b => total (u b) f := by
  induction l <;> simp [*]

theorem total_filterMap {u : β → Option α} {l : List β} :
    total (l.filterMap u) f = total l fun b => (u b).elim 0 f := by
  induction l with
  | nil => rfl
  | cons b l ih => cases h : u b <;> simp [h, ih]; grind

theorem total_congr (h : ∀ a ∈ l, f a = g a) : total l f = total l g := by
  induction l <;> grind [total]

theorem total_eq_zero (h : ∀ a ∈ l, f a = 0) : total l f = 0 := by
  induction l <;> grind [total]

theorem total_add : (total l fun a => f a + g a) = total l f + total l g := by
  induction l <;> grind [total]

theorem mul_total (s : K) : s * total l f = total l fun a => s * f a := by
  induction l <;> grind [total]

theorem total_mul (s : K) : total l f * s = total l fun a => f a * s := by
  induction l <;> grind [total]

theorem total_comm {l' : List β} (f : α → β → K) :
    (total l fun a => total l' (f a)) = total l' fun b => total l (f · b) := by
  induction l with
  | nil => exact (total_eq_zero fun _ _ => rfl).symm
  | cons a l ih => simp only [total_cons, total_add, ih]

theorem total_range {f : Nat → K} : total (List.range n) f = sum n f := by
  induction n <;> simp [List.range_succ, sum, *]; grind

theorem total_eq_sum (default : α) : total l f = sum l.length fun i => f (l.getD i default) := by
  rw [← total_range, ← total_map (u := (l.getD · default))]
  congr 1
  exact List.ext_getElem (by simp) fun i h _ => by simp [h]

/-- Add `d` to one term. -/
theorem total_modify {i : Nat} {u : α → α} {d : K} (hi : i < l.length) (h : f (u l[i]) = f l[i] + d) :
    total (l.modify i u) f = total l f + d := by
  induction l generalizing i with
  | nil => cases hi
  | cons a l ih =>
    cases i with
    | zero => simp at h ⊢; grind
    | succ i => simp [ih (Nat.lt_of_succ_lt_succ hi) h]; grind

theorem sum_swap {m : Nat} (f : Nat → Nat → K) :
    (sum m fun i => sum n (f i)) = sum n fun j => sum m (f · j) := by
  simp only [← total_range]; exact total_comm f

theorem sum_total (f : Nat → α → K) : (sum n fun i => total l (f i)) = total l fun a => sum n (f · a) := by
  simp only [← total_range]; exact total_comm f

end Cac
