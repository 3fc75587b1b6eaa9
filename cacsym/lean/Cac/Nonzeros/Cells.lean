import Cac.Nonzeros.Network
import Cac.Sparse.Basic
import Cac.Tables.Rows
/-! # The nonzeros of a given matrix -/
namespace Cac
open Lean.Grind (Field Ring)
attribute [local instance] Ring.intCast
variable {F : Type} [Field F]

/-- The nonzeros of these rows, each under the key of its row and its column, if it has one. -/
@[inline] def cells (rows : Array Numerators) (key : Nat → Nat → Option (List Nat)) : List (List Nat × Int) :=
  (List.range rows.size).flatMap fun c => (rows.getD c (.full #[])).pairs.filterMap fun (j, x) =>
    if x = 0 then none else (key c j).map (·, x)

/-- The tensor has the entry of the one place whose key it meets. -/
theorem get_cells {rows : Array Numerators} {key : Nat → Nat → Option (List Nat)} {indices : List Nat}
    {σ : Assignment} (c j : Nat) (only : ∀ c' j', key c' j' = some (indices.map σ) ↔ c' = c ∧ j' = j) :
    Nonzeros.get ⟨indices, cells rows key⟩ (fun z => (z : F)) σ =
      ((rows.getD c (.full #[])).toArray.getD j 0 : Int) := by
  have row c' : (total ((rows.getD c' (.full #[])).pairs.filterMap fun (j, x) =>
      if x = 0 then none else (key c' j).map (·, x)) fun e => if e.1 = indices.map σ then (e.2 : F) else 0) =
      if c' = c then (((rows.getD c' (.full #[])).toArray.getD j 0 : Int) : F) else 0 := by
    have zero : ((0 : Int) : F) = 0 := Ring.intCast_zero
    rw [total_filterMap, ← Numerators.pairs_entry, Row.entry, Sparse.cast_foldl, zero,
      Lean.Grind.AddCommMonoid.zero_add]
    split
    · refine total_congr fun (j', x) _ => ?_
      have := only c' j'; clear only; dsimp only
      by_cases x = 0 <;> cases h : key c' j' <;> simp_all [apply_ite (Int.cast (R := F))]
    · refine total_eq_zero fun (j', x) _ => ?_
      have := only c' j'; clear only; cases h : key c' j' <;> grind
  simp only [Nonzeros.get, cells, total_flatMap, row, total_range]
  by_cases lt : c < rows.size
  · rw [sum_single c lt fun _ _ ne => if_neg ne, if_pos rfl]
  · rw [sum_eq_zero fun _ _ => if_neg (by omega)]
    simp [lt, Numerators.toArray, Ring.intCast_zero]

end Cac
