import Cac.Evaluation.Upwards
/-!
# The last step: a pool, summed over its channels

The pool would hold the final matrix once for each channel, so it is never built. Each place of the left child
has a fibre, and contributes that combination of the right child's channels.
-/
namespace Cac
open Lean.Grind (Field IsCharP Ring)
attribute [local instance] Ring.intCast
variable {F : Type} [Field F] {rows : Nat → Bool} {inputs inputs' : List Nat} {O T : Nat → Inputs F → F}
  {R R' : Nat} {s : Setting} {v v' : Value} {last : Sparse}

/-- The part of the sum of a pool's channels that one place of the left child gives. -/
def contractAt (p : Nat) (v v' : Value) (dense : Option (List ((Nat × Nat) × Array Nat))) :
    (Nat × Nat) × Row → Sparse
  | ((i, j), fibre) =>
    (combine p v'.channels dense fibre).map fun e => ⟨i + v.rows * e.row, j + v.columns * e.column, e.value⟩

theorem pair_contractAt {p : Nat} [IsCharP F p] (coefficients : Nat) (t : Nat → Nat → F) :
    Sparse.pair ((fibres v.channels).flatMap (contractAt p v v' (denseFibres p v'.channels coefficients))) t =
      sum v.channels.size fun c => ((products p v v').getD c []).pair t := by
  let shifted c i j := (v'.channels.getD c []).pair fun k l => t (i + v.rows * k) (j + v.columns * l)
  refine .trans ?_ ((total_fibres shifted).trans (sum_congr fun c hc => by
    rw [products, getD_ofFn _ _ hc, Sparse.pair_product]))
  rw [Sparse.pair, total_flatMap]
  refine total_congr fun ((i, j), fibre) _ => ?_
  rw [contractAt, total_map]
  exact (pair_combine coefficients fun k l => t (i + v.rows * k) (j + v.columns * l)).trans
    (Row.pair_eq_sum fun c hc => by simp [hc]).symm

/-- The sum of a pool's channels, on the rows and columns to keep. -/
def Setting.contract (s : Setting) (keep : Selection) (v v' : Value) : Check Sparse := do
  v.requirePool v'
  keep.requireAllowed s.goal
  let (_, _, select) ← keep.selector (v.rows * v'.rows) (v.columns * v'.columns)
  let places := fibres v.channels
  let dense := denseFibres s.p v'.channels (countEntries v.channels)
  limit (mostEntries v' dense (places.map (·.2)).toArray) (2 ^ 27) "matrix entries at a time"
  pure (places.flatMap fun place => select (contractAt s.p v v' dense place))

theorem Setting.contract_sound [IsCharP F s.p] {keep : Selection} (h : s.contract keep v v' = .ok last)
    (d : Derives rows s.goal inputs O v.channels R) (d' : Derives rows s.goal inputs' T v'.channels R') :
    Derives rows s.goal (inputs ++ inputs') (fun _ x => sum v.channels.size fun c => O c x * T c x) #[last]
      (R * R') := by
  unfold contract at h; accepted h
  obtain ⟨fit, allowed, ⟨_, _, select⟩, selects, -, rfl⟩ := h
  have size : (products s.p v v').size = v.channels.size := Array.size_ofFn
  have summed := (Value.requirePool_sound (p := s.p) fit d d').conv (fun _ _ => 1)
    (E' := #[(fibres v.channels).flatMap (contractAt s.p v v' (denseFibres s.p v'.channels (countEntries v.channels)))])
    fun c hc t => by
      obtain rfl : c = 0 := by simpa using hc
      simp only [size, Lean.Grind.Semiring.one_mul]; exact pair_contractAt ..
  have selected := keep.selector_sound allowed selects summed
  obtain ⟨_, _, rfl, -⟩ := Selection.selector_ok selects
  simpa only [size, Lean.Grind.Semiring.one_mul, List.map_toArray, List.map, Sparse.move, List.filterMap_flatMap]
    using selected

end Cac
