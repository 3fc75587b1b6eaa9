import Cac.CpRank.Entries
/-!
# Inner products of two networks, and a test that one is a multiple of the other

Join the networks at their variables' indices, and contract all. If `a² ⟨A, A⟩ - 2 a b ⟨A, B⟩ + b² ⟨B, B⟩` is zero,
then so is each entry of `a A - b B`, because that number is the sum of their squares.
-/
namespace Cac
open Lean.Grind (Field IsCharP Ring Semiring)
attribute [local instance] Ring.intCast
variable {F K : Type} [Field F] [Field K] {size : Nat → Nat} {n : Nat}

private theorem sumOver_linear (s t : F) (f g : Assignment → F) :
    (sumOver size n fun σ => s * f σ + t * g σ) = s * sumOver size n f + t * sumOver size n g := by
  induction n generalizing f g <;> simp only [sumOver, sum_linear, *]

private theorem sumOver_sum (m : Nat) (f : Nat → Assignment → F) :
    (sumOver size n fun σ => sum m (f · σ)) = sum m fun j => sumOver size n (f j) := by
  induction n generalizing f with
  | zero => rfl
  | succ n ih => simp only [sumOver, ← ih]; exact sumOver_congr (fun _ _ => rfl) fun _ _ => sum_swap _

private theorem sumOver_swap {size' : Nat → Nat} {m : Nat} (f : Assignment → Assignment → F) :
    (sumOver size n fun σ => sumOver size' m (f σ)) = sumOver size' m fun τ => sumOver size n (f · τ) := by
  induction n generalizing f <;> simp only [sumOver, ← sumOver_sum, *]

/-- Where a sum of numbers that are not negative is zero, each of them is. -/
private theorem sumOver_eq_zero {h : Assignment → Rat} (signs : ∀ σ, 0 ≤ h σ) : 0 ≤ sumOver size n h ∧
    (sumOver size n h = 0 → ∀ f : Assignment → K, (∀ σ, h σ = 0 → f σ = 0) → sumOver size n f = 0) := by
  have one {h : Nat → Rat} (signs : ∀ j, 0 ≤ h j) m : 0 ≤ sum m h ∧ (sum m h = 0 → ∀ j < m, h j = 0) := by
    induction m with
    | zero => exact ⟨Rat.le_refl, nofun⟩
    | succ m ih => have := signs m; rw [sum, Nat.forall_lt_succ_right]; clear signs; grind
  induction n generalizing h with
  | zero => exact ⟨signs _, fun zero _ each => each _ zero⟩
  | succ n ih =>
    have ⟨sign, ih⟩ := ih fun σ : Assignment => (one (fun j => signs (σ.set n j)) (size n)).1
    exact ⟨sign, fun zero f each => ih zero _ fun σ zero =>
      sum_eq_zero fun j hj => each _ ((one (fun j => signs (σ.set n j)) _).2 zero j hj)⟩

namespace Contraction
variable (c d : Contraction)

/-- The sum of `f` over the values of the variables. -/
private def sumOverValues (f : Assignment → F) : F := sumOver (fun v => c.size (c.index v)) c.variables.size f

private def entry (τ : Assignment) : F := c.output fun v => unit (τ v)

private theorem sum_entries {c : Contraction} (closed : c.Closed) (g : Assignment → F)
    (reads : ∀ τ ρ : Assignment, (∀ v < c.variables.size, τ v = ρ v) → g τ = g ρ) :
    (c.sumOverValues fun τ => c.entry τ * g τ) =
      sumOver c.size c.sizes.size fun σ => c.weight σ * g fun v => σ (c.index v) := by
  simp only [sumOverValues, entry, output_eq, Lean.Grind.CommSemiring.mul_comm _ (g _), mul_sumOver]
  rw [sumOver_swap]
  refine sumOver_congr (fun _ _ => rfl) fun σ hσ => ?_
  rw [← sumOver_units (ρ := fun v => σ (c.index v)) (g := fun τ => g τ * c.weight σ)
    (fun v hv => hσ _ (closed.2 v (List.mem_range.2 hv))) fun τ same => by rw [reads τ _ same]]
  exact sumOver_congr (fun _ _ => rfl) fun _ _ => by ac_rfl

/-- Both networks have the same variables, and `reader i` is one that reads index `i` of `d`, if any does. Variables
that read one index of `d` read one of `c`. -/
private def Fits (reader : Nat → Option Nat) : Prop :=
  c.Closed ∧ d.Closed ∧ d.variables.size = c.variables.size ∧
    (∀ v ∈ List.range c.variables.size, d.size (d.index v) = c.size (c.index v) ∧
      (reader (d.index v)).map c.index = some (c.index v)) ∧
    ∀ i ∈ List.range d.sizes.size, ∀ v ∈ (reader i).toList, v < c.variables.size ∧ d.index v = i
  deriving Decidable

/-- `d`, on indices after those of `c`, except where a variable reads them. -/
private def after (reader : Nat → Option Nat) : Contraction where
  sizes := d.sizes.mapIdx fun i size => if (reader i).isSome then 1 else size
  tensors := d.tensors.map fun D =>
    { D with axes := D.axes.map fun (i, stride) => ((reader i).elim (c.sizes.size + i) c.index, stride) }
  variables := #[]

/-- The sum over all entries of the product of the two tensors. `order` numbers the tensors of `c` first. -/
def inner (order : Array (Nat × Nat)) : Check Int := do
  let readers := Std.HashMap.ofList d.variables.toList.zipIdx
  require (c.Fits d (readers[·]?)) "the networks differ in their variables"
  let D ← (c.extend (c.after d (readers[·]?))).entries 0 order
  pure (D.entries.getD (D.start + D.axes.offset fun _ => 0) 0)

/-- Test that `a` times `c` is `b` times `d`. -/
def requireMultiple (a b : Int) (cc cd dd : Array (Nat × Nat)) : Check Unit := do
  require (a * a * (← c.inner c cc) + b * b * (← d.inner d dd) = 2 * a * b * (← c.inner d cd))
    "the decomposition is not equal to the network"

variable {c d}

private theorem output_after {reader : Nat → Option Nat} (fits : c.Fits d reader) (x : Inputs F) :
    (c.extend (c.after d reader)).output x = c.sumOverValues fun τ => c.entry τ * d.entry τ := by
  have ⟨closed, closed', count, joined, read⟩ := fits
  simp only [List.mem_range, Option.mem_toList, Option.map_eq_some_iff] at joined read
  rw [output_extend closed, sum_entries closed d.entry fun τ ρ same => sumOver_congr (fun _ _ => rfl) fun _ _ =>
    congrArg _ (product_congr fun v hv => by simp only [same v (count ▸ hv)])]
  refine sumOver_congr (fun _ _ => rfl) fun σ hσ => congrArg _ ?_
  have known v (hv : v < c.variables.size) := closed.2 v (List.mem_range.2 hv)
  let start i := (reader i).elim 0 fun v => σ (c.index v)
  let width i := if (reader i).isSome then 1 else d.size i
  rw [entry, output_eq, sumOver_window (size := d.size) (size' := width) start, show (c.after d reader).sizes.size = _
    from Array.size_mapIdx]
  · refine (sumOver_congr (fun i hi => by simp [width, size, after, hi]) fun τ hτ => ?_).symm
    have moved i (hi : i < d.sizes.size) :
        σ.glue c.sizes.size τ ((reader i).elim (c.sizes.size + i) c.index) = start i + τ i := by
      have := hτ i hi
      cases found : reader i with
      | none => simp [Assignment.glue, start, found]; omega
      | some v => simp [width, found] at this; simp [Assignment.glue, start, found, known v (read i hi v found).1, this]
    congr 1
    · simp only [weight, after, Array.size_map]
      refine product_congr fun t ht => ?_
      have inside := closed'.1 t (List.mem_range.2 ht)
      simp only [Array.getD_eq_getD_getElem?, Array.getElem?_map, Array.getElem?_eq_getElem ht, Option.map_some,
        Option.getD_some, Dense.get] at inside ⊢
      congr 4
      generalize d.tensors[t].axes = axes at inside
      induction axes with
      | nil => rfl
      | cons axis rest ih =>
        have ⟨first, inside⟩ := List.forall_mem_cons.1 inside
        simp only [List.map_cons, Axes.offset, ih inside, moved _ first, if_pos first]
    · refine product_eq_one fun v hv => if_pos ?_
      have lt := closed'.2 v (List.mem_range.2 hv)
      have ⟨_, u, found, same⟩ := joined v (count ▸ hv)
      simpa [lt, start, width, found, same] using hτ _ lt
  · intro i hi
    cases found : reader i with
    | none => simp [start, width, found]
    | some v =>
      obtain ⟨hv, rfl⟩ := read i hi v found
      simpa [start, width, found, (joined v hv).1] using Nat.succ_le_of_lt (hσ _ (known v hv))
  · intro τ hτ i hi outside
    cases found : reader i with
    | none => exact absurd (hτ i hi) (by simpa [start, width, found] using outside)
    | some v =>
      obtain ⟨hv, rfl⟩ := read i hi v found
      simp only [start, width, found, Option.elim, Option.isSome, if_true] at outside
      rw [(product_eq_zero (n := d.variables.size)).2 ⟨v, count ▸ hv, if_neg (by omega)⟩, Semiring.mul_zero]

private theorem inner_sound {order : Array (Nat × Nat)} {value : Int} (h : c.inner d order = .ok value) :
    c.Closed ∧ (∀ (F : Type) [Field F] (f : Assignment → F), d.sumOverValues f = c.sumOverValues f) ∧
      (value : Rat) = c.sumOverValues fun τ => c.entry τ * d.entry τ := by
  unfold inner at h; accepted h
  obtain ⟨fits, D, contracted, rfl⟩ := h
  have ⟨positive, value⟩ := entries_sound (F := Rat) contracted
  refine ⟨fits.1, fun F _ f => ?_, (value _ positive).trans (output_after fits _)⟩
  rw [sumOverValues, fits.2.2.1]
  exact sumOver_congr (fun v hv => (fits.2.2.2.1 v (List.mem_range.2 hv)).1) fun _ _ => rfl

theorem requireMultiple_sound {a b : Int} {cc cd dd : Array (Nat × Nat)} (h : c.requireMultiple d a b cc cd dd = .ok ())
    (count : d.variables.size = c.variables.size) (x : Inputs K) : a * c.output x = b * d.output x := by
  unfold requireMultiple at h; accepted h
  obtain ⟨_, first, _, second, _, both, equal⟩ := h
  have ⟨closed, _, first⟩ := inner_sound first
  have ⟨closed', _, second⟩ := inner_sound second
  have ⟨_, same, both⟩ := inner_sound both
  let difference τ : Rat := a * c.entry τ - b * d.entry τ
  have squares : (c.sumOverValues fun τ => difference τ * difference τ) = 0 := by
    have equal := congrArg (fun z : Int => (z : Rat)) equal
    simp only [Rat.intCast_add, Rat.intCast_mul, first, second, both, same,
      show ((2 : Int) : Rat) = 2 from rfl] at equal
    simp only [sumOverValues, ← sumOver_linear] at equal ⊢
    rw [sumOver_congr (fun _ _ => rfl) (g := fun τ => 1 * (a * a * (c.entry τ * c.entry τ) +
      b * b * (d.entry τ * d.entry τ)) + -(2 * a * b : Rat) * (c.entry τ * d.entry τ)) fun τ _ => by
        simp only [difference]; clear equal first second both same; grind, sumOver_linear, equal]
    clear equal first second both same; grind
  let inputs (τ : Assignment) : K := product c.variables.size fun v => x v (τ v)
  have expand {e : Contraction} (closed : e.Closed) (count : e.variables.size = c.variables.size) :
      e.output x = e.sumOverValues fun τ => e.entry τ * inputs τ := by
    rw [sum_entries closed inputs fun τ ρ same => product_congr fun v hv => by rw [same v (count ▸ hv)],
      output_eq, count]
  have zero := (sumOver_eq_zero fun τ => by
    simpa only [Semiring.pow_two] using Lean.Grind.OrderedRing.sq_nonneg (a := difference τ)).2 squares
    (fun τ => (a : K) * (c.entry τ * inputs τ) + -(b : K) * (d.entry τ * inputs τ)) fun τ zero => by
      have units v j : SameInteger (unit (τ v) j : Rat) (unit (τ v) j : K) := .unit ..
      have ⟨z, (e : difference τ = _), (e' : (a : K) * c.entry τ - b * d.entry τ = _)⟩ :=
        ((SameInteger.cast a).mul (c.sameInteger units)).sub ((SameInteger.cast b).mul (d.sameInteger units))
      rw [Rat.intCast_eq_zero_iff.1 (e.symm.trans ((Field.of_mul_eq_zero zero).elim id id)), Ring.intCast_zero] at e'
      clear e zero units expand squares equal first second both same; grind
  rw [sumOver_linear] at zero
  rw [expand closed rfl, expand closed' count, same, sumOverValues, sumOverValues]
  clear expand squares equal first second both same; grind

end Contraction
end Cac
