import Cac.Tensors.Part
/-! # The entries of a network's tensor, and a network with more indices and tensors -/
namespace Cac
open Lean.Grind (Field IsCharP Semiring)
variable {F : Type} [Field F] {size : Nat → Nat} {n p : Nat}

/-- The first `n` values of `σ`, and then those of `τ`. -/
def Assignment.glue (n : Nat) (σ τ : Assignment) : Assignment := fun i => if i < n then σ i else τ (i - n)

private theorem sumOver_zeros {f g : Assignment → F} (h : ∀ σ : Assignment, (∀ i, n ≤ i → σ i = 0) → f σ = g σ) :
    sumOver size n f = sumOver size n g := by
  induction n generalizing f g with
  | zero => exact h _ fun _ _ => rfl
  | succ n ih =>
    exact ih fun σ zeros => sum_congr fun _ _ => h _ fun i hi => (if_neg (by omega)).trans (zeros i (by omega))

theorem sumOver_glue (m : Nat) (f : Assignment → F) :
    sumOver size (n + m) f = sumOver size n fun σ => sumOver (drop n size) m fun τ => f (.glue n σ τ) := by
  induction m generalizing f with
  | zero => exact sumOver_zeros fun σ zeros => congrArg f (funext fun i => by rw [Assignment.glue]; grind)
  | succ m ih =>
    have (σ τ : Assignment) v : (σ.glue n τ).set (n + m) v = σ.glue n (τ.set m v) :=
      funext fun i => by simp only [Assignment.glue, Assignment.set]; clear ih; grind
    exact (ih _).trans (by simp only [sumOver, ← this]; rfl)

/-- A sum against unit vectors picks one term. -/
theorem sumOver_units {ρ : Assignment} {g : Assignment → F} (fits : ∀ v < n, ρ v < size v)
    (reads : ∀ τ : Assignment, (∀ v < n, τ v = ρ v) → g τ = g ρ) :
    (sumOver size n fun τ => (product n fun v => unit (τ v) (ρ v)) * g τ) = g ρ := by
  induction n generalizing g with
  | zero => exact (Semiring.one_mul _).trans (reads _ nofun)
  | succ n ih =>
    have ⟨earlier, last⟩ := Nat.forall_lt_succ_right.1 fits
    have fixed (τ : Assignment) (same : ∀ v < n, τ v = ρ v) : g (τ.set n (ρ n)) = g ρ :=
      reads _ fun v hv => by rw [Assignment.set]; split; simp only [*]; exact same v (by omega)
    have rest := ih (g := fun τ => g (τ.set n (ρ n))) earlier fun τ same => by
      rw [fixed τ same, fixed ρ fun _ _ => rfl]
    rw [← fixed ρ fun _ _ => rfl, ← rest, sumOver]
    refine sumOver_congr (fun _ _ => rfl) fun τ _ => ?_
    have new (j : Nat) : τ.set n j n = j := if_pos rfl
    rw [sum_single _ last fun j _ ne => by
      rw [product, new, unit, if_neg (Ne.symm ne), Semiring.mul_zero, Semiring.zero_mul]]
    rw [product, new, unit, if_pos rfl, Semiring.mul_one,
      product_congr (g := fun v => (unit (τ v) (ρ v) : F)) fun v hv => by rw [Assignment.set, if_neg (Nat.ne_of_lt hv)]]

theorem SameInteger.unit {K : Type} [Field K] (e c : Nat) : SameInteger (unit e c : F) (unit e c : K) := by
  unfold Cac.unit; split
  · exact ⟨1, Lean.Grind.Ring.intCast_one.symm, Lean.Grind.Ring.intCast_one.symm⟩
  · exact .zero

namespace Contraction
variable (c : Contraction)

/-- The product of all the tensors. -/
def weight (σ : Assignment) : F := product c.tensors.size fun t => (c.tensors.getD t default).get σ

theorem output_eq (x : Inputs F) : c.output x =
    sumOver c.size c.sizes.size fun σ => c.weight σ * product c.variables.size fun v => x v (σ (c.index v)) := rfl

/-- The network's tensor, on the indices of its variables: modulo the prime `p`, or exactly if `p = 0`. -/
def entries (p : Nat) (order : Array (Nat × Nat)) : Check Dense := do
  require (c.sizes.all (0 < ·)) "an index has no value"
  let (plan, kept) := Plan.ofOrder c.size c.sizes.size c.tensors c.variables order
  let read := (List.range c.variables.size).map c.index
  require ((∀ i ∈ kept, i ∈ read) ∧ ∀ i ∈ read, c.size i = 1 ∨ i ∈ kept) "the checker has lost an index"
  plan.contract p c.size c.sizes.size c.tensors kept

/-- The network with more indices and tensors, and other variables. -/
def extend (more : Contraction) : Contraction := ⟨c.sizes ++ more.sizes, c.tensors ++ more.tensors, more.variables⟩

variable {c}

theorem entries_sound [IsCharP F p] {order : Array (Nat × Nat)} {D : Dense} (h : c.entries p order = .ok D) :
    (∀ i, 0 < c.size i) ∧ ∀ σ, InRange c.size σ → (D.get σ : F) = c.output fun v => unit (σ (c.index v)) := by
  unfold entries at h; accepted h
  obtain ⟨positive, ⟨read, whole⟩, contracted⟩ := h
  have positive i : 0 < c.size i := by
    clear read whole contracted; by_cases lt : i < c.sizes.size <;> simp_all [size]
  generalize Plan.ofOrder .. = planned at read whole contracted
  obtain ⟨plan, kept⟩ := planned
  simp only [List.mem_map, List.mem_range, forall_exists_index, and_imp, forall_apply_eq_imp_iff₂] at read whole
  have ⟨distinct, within, contracted⟩ := Plan.contract_sound (F := F) positive contracted
  refine ⟨positive, fun σ hσ => ?_⟩
  let here (τ : Assignment) : F := product c.variables.size fun v => unit (σ (c.index v)) (τ (c.index v))
  have here_eq τ (hτ : InRange c.size τ) : here τ = unit (position c.size σ kept) (position c.size τ kept) := by
    rw [unit]; split
    next same =>
      refine product_eq_one fun v hv => if_pos ((whole v hv).elim (fun _ => ?_) (position_inj hτ hσ same _))
      have := hσ (c.index v); have := hτ (c.index v); omega
    next differ =>
      have ⟨i, mem, ne⟩ : ∃ i ∈ kept, τ i ≠ σ i := by simpa using mt position_congr differ
      obtain ⟨v, hv, rfl⟩ := read i mem
      exact product_eq_zero.2 ⟨v, hv, if_neg ne⟩
  refine .symm ((contracted here fun τ ρ hτ hρ same => by rw [here_eq τ hτ, here_eq ρ hρ, position_congr same]).trans
    ?_)
  rw [← sum_unit (position_lt hσ kept) fun _ => (D.get σ : F), ← sumOn_position distinct positive]
  refine sumOn_congr positive fun τ hτ _ => ?_
  rw [here_eq τ hτ, Lean.Grind.CommSemiring.mul_comm, unit]; split
  · rw [D.get_eq within hτ hσ (position_inj hτ hσ ‹_›)]
  · rw [Semiring.zero_mul, Semiring.zero_mul]

theorem output_extend (closed : c.Closed) (more : Contraction) (x : Inputs F) : (c.extend more).output x =
    sumOver c.size c.sizes.size fun σ => c.weight σ * sumOver more.size more.sizes.size fun τ =>
      more.weight (σ.glue c.sizes.size τ) *
        product more.variables.size fun v => x v (σ.glue c.sizes.size τ (more.index v)) := by
  have weights σ τ : ((c.extend more).weight (.glue c.sizes.size σ τ) : F) =
      c.weight σ * more.weight (.glue c.sizes.size σ τ) := by
    simp only [weight, extend, Array.size_append, ← productOf_range, List.range_add, productOf_append]
    congr 1
    · refine productOf_congr fun t ht => ?_
      rw [Array.getD_eq_getD_getElem?, Array.getElem?_append_left (List.mem_range.1 ht), ← Array.getD_eq_getD_getElem?,
        Dense.get, Axes.offset_congr (τ := σ) fun axis mem => if_pos (closed.1 t ht axis mem), Dense.get]
    · induction List.range more.tensors.size <;> simp_all [productOf, Array.getElem?_append_right]
  rw [output_eq, show (c.extend more).sizes.size = _ from Array.size_append, sumOver_glue]
  refine sumOver_congr (fun i hi => by simp [size, extend, Array.getElem?_append_left hi]) fun σ _ => ?_
  rw [mul_sumOver]
  exact sumOver_congr (fun i _ => by simp [drop, size, extend, Array.getElem?_append_right]) fun τ _ => by
    rw [weights, Semiring.mul_assoc]; rfl

end Contraction
end Cac
