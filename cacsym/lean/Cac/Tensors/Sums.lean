import Cac.Algebra.Total
import Cac.Tensors.Spec
/-! # Sums over the values of indices, and the places of entries -/
namespace Cac
open Lean.Grind (Field Semiring)
variable {K : Type} [Field K] {size size' : Nat → Nat} {n : Nat} {f g : Assignment → K} {σ τ : Assignment}
  {L M : List Nat}

def InRange (size : Nat → Nat) (σ : Assignment) : Prop := ∀ i, σ i < size i

theorem InRange.set {i v : Nat} (h : InRange size σ) (hv : v < size i) : InRange size (σ.set i v) := fun j => by
  have := h j; simp only [Assignment.set]; split <;> simp [*]

/-! ## Places -/

/-- The number of ways to give these indices values. -/
def countValues (size : Nat → Nat) : List Nat → Nat
  | [] => 1
  | i :: rest => countValues size rest * size i

theorem digits_inj {a b x y d : Nat} (ha : a < d) (hb : b < d) (h : a + d * x = b + d * y) : a = b ∧ x = y := by
  obtain rfl : a = b := by simpa [Nat.mod_eq_of_lt ha, Nat.mod_eq_of_lt hb] using congrArg (· % d) h
  exact ⟨rfl, Nat.eq_of_mul_eq_mul_left (Nat.zero_lt_of_lt ha) (Nat.add_left_cancel h)⟩

theorem first_digit {a d : Nat} (h : a < d) (x : Nat) : (a + d * x) % d = a ∧ (a + d * x) / d = x := by
  simp [Nat.mod_eq_of_lt h, Nat.add_mul_div_left _ _ (Nat.zero_lt_of_lt h), Nat.div_eq_of_lt h]

theorem position_congr (h : ∀ i ∈ L, σ i = τ i) : position size σ L = position size τ L := by
  induction L <;> simp_all [position]

theorem position_inj (hσ : InRange size σ) (hτ : InRange size τ) (h : position size σ L = position size τ L) :
    ∀ i ∈ L, σ i = τ i := by
  induction L with
  | nil => nofun
  | cons i rest ih => have ⟨first, h⟩ := digits_inj (hσ i) (hτ i) h; exact List.forall_mem_cons.2 ⟨first, ih h⟩

theorem position_lt (h : InRange size σ) : ∀ L, position size σ L < countValues size L
  | [] => Nat.one_pos
  | i :: rest => (Nat.div_lt_iff_lt_mul (Nat.zero_lt_of_lt (h i))).1 <| by
    rw [position, (first_digit (h i) _).2]; exact position_lt h rest

/-! ## Sums over some of the indices -/

/-- The sum of `f` over all values of the listed indices. The others keep their values in `σ`. -/
def sumOn (size : Nat → Nat) : List Nat → (f : Assignment → K) → (σ : Assignment) → K
  | [], f, σ => f σ
  | i :: rest, f, σ => sum (size i) fun v => sumOn size rest f (σ.set i v)

theorem sumOn_congr (hσ : InRange size σ) (h : ∀ τ, InRange size τ → (∀ i ∉ L, τ i = σ i) → f τ = g τ) :
    sumOn size L f σ = sumOn size L g σ := by
  induction L generalizing σ with
  | nil => exact h σ hσ fun _ _ => rfl
  | cons i rest ih =>
    refine sum_congr fun v hv => ih (hσ.set hv) fun τ hτ same => h τ hτ fun j hj => ?_
    rw [List.mem_cons, not_or] at hj
    rw [same j hj.2, Assignment.set, if_neg hj.1]

theorem sumOn_append : sumOn size (L ++ M) f σ = sumOn size L (sumOn size M f) σ := by
  induction L generalizing σ <;> simp only [sumOn, List.nil_append, List.cons_append, *]

theorem sumOn_perm (h : L.Perm M) : sumOn size L f σ = sumOn size M f σ := by
  induction h generalizing σ with
  | nil => rfl
  | cons _ _ ih => exact sum_congr fun _ _ => ih
  | swap i j =>
    by_cases same : i = j
    · rw [same]
    refine (sum_swap _).trans (sum_congr fun _ _ => sum_congr fun _ _ => congrArg _ (funext fun k => ?_))
    simp only [Assignment.set]; grind
  | trans _ _ first second => exact first.trans second

theorem mul_sumOn (s : K) : s * sumOn size L f σ = sumOn size L (fun τ => s * f τ) σ := by
  induction L generalizing σ <;> simp only [sumOn, mul_sum, *]

/-- A factor that does not read the summed indices stands outside the sum. -/
theorem sumOn_factor (hσ : InRange size σ) (h : ∀ τ, InRange size τ → (∀ i ∉ L, τ i = σ i) → f τ = f σ) :
    sumOn size L (fun τ => f τ * g τ) σ = f σ * sumOn size L g σ :=
  (sumOn_congr hσ fun τ hτ same => by rw [h τ hτ same]).trans (mul_sumOn _).symm

/-- An index with one value need not be summed. -/
theorem sumOn_filter (hσ : InRange size σ) : sumOn size (L.filter (size · ≠ 1)) f σ = sumOn size L f σ := by
  induction L generalizing σ with
  | nil => rfl
  | cons i rest ih =>
    by_cases one : size i = 1
    · have : σ.set i 0 = σ := funext fun j => by have := hσ i; simp only [Assignment.set]; clear ih; grind
      rw [List.filter_cons_of_neg (by simpa), ih hσ, sumOn, one, sum, sum, this, Lean.Grind.AddCommMonoid.zero_add]
    · rw [List.filter_cons_of_pos (by simpa)]
      exact sum_congr fun v hv => ih (hσ.set hv)

/-- The values of distinct indices run through all positions. -/
theorem sumOn_position (distinct : L.Nodup) (hσ : InRange size σ) (g : Nat → K) :
    sumOn size L (fun τ => g (position size τ L)) σ = sum (countValues size L) g := by
  induction L generalizing σ g with
  | nil => exact (Lean.Grind.AddCommMonoid.zero_add _).symm
  | cons i rest ih =>
    have ⟨new, distinct⟩ := List.nodup_cons.1 distinct
    refine (sum_congr fun v hv => .trans (sumOn_congr (hσ.set hv) fun τ _ same => ?_)
      (ih distinct (hσ.set hv) fun k => g (v + size i * k))).trans ?_
    · rw [position, same i new, Assignment.set, if_pos rfl]
    · rw [sum_swap, sum_pairs]; simp only [Nat.mod_add_div, countValues]

/-! ## Sums over all the indices -/

theorem sumOver_eq_sumOn : sumOver size n f = sumOn size (List.range n) f fun _ => 0 := by
  induction n generalizing f with
  | zero => rfl
  | succ n ih => rw [sumOver, ih, List.range_succ, sumOn_append]; rfl

theorem mul_sumOver (s : K) : s * sumOver size n f = sumOver size n fun σ => s * f σ := by
  simp only [sumOver_eq_sumOn, mul_sumOn]

theorem sumOver_congr (sizes : ∀ i < n, size i = size' i) (h : ∀ σ, (∀ i < n, σ i < size i) → f σ = g σ) :
    sumOver size n f = sumOver size' n g := by
  induction n generalizing f g with
  | zero => exact h _ nofun
  | succ n ih =>
    have ⟨earlier, last⟩ := Nat.forall_lt_succ_right.1 sizes
    refine ih earlier fun σ hσ => last ▸ sum_congr fun v hv => h _ fun i hi => ?_
    have := hσ i; clear ih h hσ sizes earlier; grind [Assignment.set]

private theorem sum_window {f : Nat → K} {start m : Nat} (fits : start + m ≤ n)
    (vanishes : ∀ v < n, ¬ (start ≤ v ∧ v < start + m) → f v = 0) : sum n f = sum m fun v => f (start + v) := by
  obtain ⟨rest, rfl⟩ := Nat.exists_eq_add_of_le fits
  rw [sum_add_terms, sum_add_terms, sum_eq_zero (n := start) fun v _ => vanishes v (by omega) (by omega),
    sum_eq_zero (n := rest) fun v _ => vanishes _ (by omega) (by omega)]
  clear vanishes; grind

/-- If `f` vanishes unless each index `i` has one of the `size' i` values from `start i` on, sum over those. -/
theorem sumOver_window (start : Nat → Nat) (fits : ∀ i < n, start i + size' i ≤ size i)
    (vanishes : ∀ σ, (∀ i < n, σ i < size i) → ∀ i < n, ¬ (start i ≤ σ i ∧ σ i < start i + size' i) → f σ = 0) :
    sumOver size n f = sumOver size' n fun σ => f fun i => (if i < n then start i else 0) + σ i := by
  induction n generalizing f with
  | zero => rfl
  | succ n ih =>
    have ⟨earlier, last⟩ := Nat.forall_lt_succ_right.1 fits
    have inRange {σ : Assignment} {v} (hσ : ∀ i < n, σ i < size i) (hv : v < size n) :
        ∀ i < n + 1, σ.set n v i < size i := fun i hi => by
      have := hσ i; clear ih vanishes hσ fits earlier; grind [Assignment.set]
    refine (ih earlier fun σ hσ i hi outside => sum_eq_zero fun v hv =>
      vanishes _ (inRange hσ hv) i (by omega) (by rwa [Assignment.set, if_neg (by omega)])).trans ?_
    refine sumOver_congr (fun _ _ => rfl) fun σ hσ => (sum_window last fun v hv outside => ?_).trans
      (sum_congr fun v _ => congrArg f (funext fun i => ?_))
    · refine vanishes _ (inRange (fun i hi => ?_) hv) n (by omega) (by rwa [Assignment.set, if_pos rfl])
      have := hσ i hi; have := earlier i hi; simp only [if_pos hi]; omega
    · clear ih vanishes hσ fits earlier inRange; grind [Assignment.set]

end Cac
