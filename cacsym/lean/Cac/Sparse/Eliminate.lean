import Cac.Algebra.HasRank
/-!
# Gaussian elimination on dense rows, modulo a prime or exactly

The last column is cleared and dropped, again and again. A cleared row may be any nonzero multiple of
the row of `reduce`, so one proof serves both kinds of arithmetic.
-/
namespace Cac
open Lean.Grind (Field IsCharP Ring)
attribute [local instance] Ring.intCast
variable {F ρ : Type} [Field F] {p : Nat}

/-- `found` plus the number of pivots in the first `n` columns. `leads n row` tells whether entry `n` is
not zero, and `clear n top row` makes it zero. -/
@[specialize] def eliminate (leads : Nat → ρ → Bool) (clear : Nat → ρ → ρ → ρ) (found : Nat) : Nat → List ρ → Nat
  | 0, _ => found
  | n + 1, rows =>
    match rows.filter (leads n) with
    | [] => eliminate leads clear found n rows
    | top :: others =>
      eliminate leads clear (found + 1) n ((others ++ rows.filter (!leads n ·)).map (clear n top))

open Classical in
/-- The first `n` columns of these rows. -/
noncomputable def matrixOf (entry : ρ → Nat → F) (n : Nat) (rows : List ρ) (row : ρ) (j : Nat) : F :=
  if row ∈ rows ∧ j < n then entry row j else 0

theorem eliminate_sound {leads : Nat → ρ → Bool} {clear : Nat → ρ → ρ → ρ} (entry : ρ → Nat → F)
    (leads_iff : ∀ n row, leads n row ↔ entry row n ≠ 0)
    (clears : ∀ n top row, entry top n ≠ 0 →
      ∃ s : F, s ≠ 0 ∧ ∀ j < n, s * entry (clear n top row) j = reduce entry top n row j)
    (n : Nat) (rows : List ρ) : HasRank (matrixOf entry n rows) (eliminate leads clear 0 n rows) := by
  suffices ∀ found, ∃ R, eliminate leads clear found n rows = found + R ∧ HasRank (matrixOf entry n rows) R from
    let ⟨R, e, h⟩ := this 0
    by rwa [e, Nat.zero_add]
  intro found
  fun_induction eliminate leads clear found n rows with
  | case1 => exact ⟨0, rfl, hasRank_zero (by simp [matrixOf])⟩
  | case2 found n rows none ih =>
    have zero : ∀ row ∈ rows, entry row n = 0 := by simpa [leads_iff] using none
    rwa [show matrixOf entry (n + 1) rows = matrixOf entry n rows by
      funext row j; have := zero row; simp only [matrixOf]; clear ih clears leads_iff zero; grind]
  | case3 found n rows top others some ih =>
    have ⟨R, count, rank⟩ := ih
    have mem row : row ∈ rows ↔ row = top ∨ row ∈ others ++ rows.filter (!leads n ·) := by
      rw [← List.mem_cons, ← List.cons_append, ← some, (List.filter_append_perm ..).mem_iff]
    have pivot : entry top n ≠ 0 := (leads_iff ..).1 (List.mem_filter.1 (some ▸ List.mem_cons_self)).2
    generalize others ++ rows.filter (!leads n ·) = rest at *
    have inside : top ∈ rows := (mem top).2 (.inl rfl)
    have cleared row (h : row ∈ rest) : ∃ s : F, s ≠ 0 ∧ ∀ j, reduce (matrixOf entry (n + 1) rows) top n row j =
        s * matrixOf entry n (rest.map (clear n top)) (clear n top row) j := by
      have ⟨s, ne, e⟩ := clears n top row pivot
      refine ⟨s, ne, fun j => ?_⟩
      have e := e j
      simp only [reduce, matrixOf, inside, (mem row).2 (.inr h), List.mem_map_of_mem h, true_and] at e ⊢
      clear ih clears leads_iff mem rank count some; grind
    refine ⟨R + 1, by omega, .of_reduce (a := top) (b := n) (by simpa [matrixOf, inside]) ?_⟩
    refine rank.of_below (.of_rows fun new => ?_) (.of_rows fun row => ?_)
    · by_cases h : new ∈ rest.map (clear n top)
      · obtain ⟨row, old, rfl⟩ := List.mem_map.1 h
        have ⟨s, ne, e⟩ := cleared row old
        exact ⟨s⁻¹, row, fun j => by
          rw [e, ← Lean.Grind.Semiring.mul_assoc, Field.inv_mul_cancel ne, Lean.Grind.Semiring.one_mul]⟩
      · exact ⟨0, top, fun j => by simp only [matrixOf, h, false_and, if_false, Lean.Grind.Semiring.zero_mul]⟩
    · by_cases h : row ∈ rest
      · exact let ⟨s, _, e⟩ := cleared row h; ⟨s, _, e⟩
      · refine ⟨0, top, fun j => ?_⟩
        have mem := mem row
        simp only [reduce, matrixOf, Lean.Grind.Semiring.zero_mul]
        clear ih clears leads_iff rank count some cleared; grind

/-- Elimination on rows that stand for those of `M`. -/
theorem hasRank_of_rows {entry : ρ → Nat → F} {M : Nat → Nat → F} {m n R : Nat} (row : Nat → ρ)
    (same : ∀ i < m, ∀ j < n, entry (row i) j = M i j) (zero : ∀ i j, ¬ (i < m ∧ j < n) → M i j = 0)
    (h : HasRank (matrixOf entry n ((List.range m).map row)) R) : HasRank M R := by
  have e i (hi : i < m) j : matrixOf entry n ((List.range m).map row) (row i) j = M i j := by
    simp only [matrixOf, List.mem_map_of_mem (List.mem_range.2 hi), true_and]
    split
    · exact same i hi j ‹_›
    · exact (zero i j (by omega)).symm
  refine h.of_below (.of_rows fun r => ?_) (.of_rows fun i => ?_)
  · by_cases h : r ∈ (List.range m).map row
    · obtain ⟨i, hi, rfl⟩ := List.mem_map.1 h
      exact ⟨1, i, fun j => by rw [e i (List.mem_range.1 hi), Lean.Grind.Semiring.one_mul]⟩
    · exact ⟨0, 0, fun j => by simp only [matrixOf, h, false_and, if_false, Lean.Grind.Semiring.zero_mul]⟩
  · by_cases hi : i < m
    · exact ⟨1, row i, fun j => by rw [e i hi, Lean.Grind.Semiring.one_mul]⟩
    · exact ⟨0, row 0, fun j => by rw [zero i j (by omega), Lean.Grind.Semiring.zero_mul]⟩

/-- `Array.ofFn`, in a form that compiles to a plain loop. -/
@[inline] def tabulate {α : Type} [Inhabited α] (n : Nat) (f : Nat → α) : Array α :=
  (Array.replicate n (default : α)).mapIdx fun j _ => f j

theorem getElem?_tabulate {α : Type} [Inhabited α] {n j : Nat} (f : Nat → α) (h : j < n) :
    (tabulate n f)[j]? = some (f j) := by
  simp [tabulate, h]

/-! ## Modulo a prime -/

def clearModulo (p n : Nat) (top row : Array Nat) : Array Nat :=
  let a := top.getD n 0
  let b := (p - 1) * row.getD n 0 % p
  if row.getD n 0 = 0 then row else tabulate n fun j => (a * row.getD j 0 + b * top.getD j 0) % p

def rankModulo (p n : Nat) (rows : List (Array Nat)) : Nat :=
  eliminate (fun n row => row.getD n 0 % p != 0) (clearModulo p) 0 n rows

theorem rankModulo_sound [IsCharP F p] (pos : 0 < p) (n : Nat) (rows : List (Array Nat)) :
    HasRank (matrixOf (fun row j => (((row.getD j 0 : Nat) : Int) : F)) n rows) (rankModulo p n rows) := by
  refine eliminate_sound _ (fun n row => ?_) (fun n top row pivot => ?_) n rows
  · rw [Ne, IsCharP.intCast_eq_zero_iff p, ← Int.natCast_emod, Int.natCast_eq_zero, bne_iff_ne]
  · simp only [clearModulo, reduce]
    split
    next zero => exact ⟨_, pivot, fun j _ => by rw [zero, Int.natCast_zero, Ring.intCast_zero]; grind⟩
    refine ⟨1, Field.zero_ne_one.symm, fun j hj => ?_⟩
    have : ((p : Int) : F) = 0 := (IsCharP.intCast_eq_zero_iff p _).2 Int.emod_self
    rw [Array.getD_eq_getD_getElem? (xs := tabulate ..), getElem?_tabulate _ hj]
    simp only [Option.getD_some, Int.natCast_emod, Int.natCast_add, Int.natCast_mul, Int.natCast_sub pos,
      IsCharP.intCast_emod, Ring.intCast_add, Ring.intCast_mul, Ring.intCast_sub, this, Int.natCast_one,
      Nat.succ_eq_add_one, Nat.zero_add, Ring.intCast_one]
    clear this; grind

/-! ## Exactly

Bareiss's elimination divides each row by the previous pivot, which the row carries. That the division is
exact is tested, not proved. -/

def clearExactly (n : Nat) (top row : Int × Array Int) : Int × Array Int :=
  let a := top.2.getD n 0
  let b := row.2.getD n 0
  let cleared := tabulate n fun j => a * row.2.getD j 0 - b * top.2.getD j 0
  let divided := cleared.map (· / row.1)
  (a, if row.1 ≠ 0 ∧ divided.map (row.1 * ·) = cleared then divided else cleared)

def rankExactly (n : Nat) (rows : List (Int × Array Int)) : Nat :=
  eliminate (fun n row => row.2.getD n 0 != 0) clearExactly 0 n rows

theorem rankExactly_sound [IsCharP F 0] (n : Nat) (rows : List (Int × Array Int)) :
    HasRank (matrixOf (fun row j => ((row.2.getD j 0 : Int) : F)) n rows) (rankExactly n rows) := by
  have zero (x : Int) : (x : F) = 0 ↔ x = 0 := by simpa using IsCharP.intCast_eq_zero_iff (α := F) 0 x
  refine eliminate_sound _ (fun n row => ?_) (fun n top row _ => ?_) n rows
  · rw [Ne, zero, bne_iff_ne]
  · simp only [clearExactly, reduce, ← Ring.intCast_mul, ← Ring.intCast_sub]
    split
    next h =>
      refine ⟨row.1, mt (zero _).1 h.1, fun j hj => ?_⟩
      rw [← Ring.intCast_mul]; congr 1
      simpa [getElem?_tabulate _ hj] using congrArg (·.getD j 0) h.2
    · exact ⟨1, Field.zero_ne_one.symm, fun j hj => by simp [getElem?_tabulate _ hj, Lean.Grind.Semiring.one_mul]⟩

end Cac
