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
not zero, and `clear n (prepare n top) row` makes it zero. -/
@[specialize] def eliminate {τ : Type} (leads : Nat → ρ → Bool) (prepare : Nat → ρ → τ) (clear : Nat → τ → ρ → ρ)
    (found : Nat) : Nat → List ρ → Nat
  | 0, _ => found
  | n + 1, rows =>
    match rows.filter (leads n) with
    | [] => eliminate leads prepare clear found n rows
    | top :: others =>
      eliminate leads prepare clear (found + 1) n ((others ++ rows.filter (!leads n ·)).map (clear n (prepare n top)))

open Classical in
/-- The first `n` columns of these rows. -/
noncomputable def matrixOf (entry : ρ → Nat → F) (n : Nat) (rows : List ρ) (row : ρ) (j : Nat) : F :=
  if row ∈ rows ∧ j < n then entry row j else 0

theorem eliminate_sound {τ : Type} {leads : Nat → ρ → Bool} {prepare : Nat → ρ → τ} {clear : Nat → τ → ρ → ρ}
    (entry : ρ → Nat → F) (leads_iff : ∀ n row, leads n row ↔ entry row n ≠ 0)
    (clears : ∀ n top row, entry top n ≠ 0 →
      ∃ s : F, s ≠ 0 ∧ ∀ j < n, s * entry (clear n (prepare n top) row) j = reduce entry top n row j)
    (n : Nat) (rows : List ρ) : HasRank (matrixOf entry n rows) (eliminate leads prepare clear 0 n rows) := by
  suffices ∀ found, ∃ R, eliminate leads prepare clear found n rows = found + R ∧
      HasRank (matrixOf entry n rows) R from
    let ⟨R, e, h⟩ := this 0
    by rwa [e, Nat.zero_add]
  intro found
  fun_induction eliminate leads prepare clear found n rows with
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
        s * matrixOf entry n (rest.map (clear n (prepare n top))) (clear n (prepare n top) row) j := by
      have ⟨s, ne, e⟩ := clears n top row pivot
      refine ⟨s, ne, fun j => ?_⟩
      have e := e j
      simp only [reduce, matrixOf, inside, (mem row).2 (.inr h), List.mem_map_of_mem h, true_and] at e ⊢
      clear ih clears leads_iff mem rank count some; grind
    refine ⟨R + 1, by omega, .of_reduce (a := top) (b := n) (by simpa [matrixOf, inside]) ?_⟩
    refine rank.of_below (.of_rows fun new => ?_) (.of_rows fun row => ?_)
    · by_cases h : new ∈ rest.map (clear n (prepare n top))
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

theorem getD_tabulate {α : Type} [Inhabited α] {n j : Nat} {other : α} (f : Nat → α) (h : j < n) :
    (tabulate n f).getD j other = f j := by
  rw [Array.getD_eq_getD_getElem?, getElem?_tabulate _ h]; rfl

/-! ## Modulo a prime

Only the pivot's row is reduced. The others gain less than `p ^ 2` at each step, so their entries stay small. -/

/-- The inverse of `x` modulo a prime below 2^24, by Fermat's theorem. This is not proved. -/
def inverseModulo (p x : Nat) : Nat := Id.run do
  let mut power := 1
  for k in [0:24] do power := power * power % p * (if (p - 2).testBit (23 - k) then x else 1) % p
  return power

/-- The inverse, if it passes the test. -/
private def scaleFor (p x : Nat) : Nat := let inverse := inverseModulo p x; if inverse * x % p = 1 then inverse else 1

/-- The pivot's row, scaled: its pivot, which is 1 if `p` is prime, and the negatives of its other entries. -/
def prepareModulo (p n : Nat) (top : Array Nat) : Nat × Array Nat :=
  let pivot := top.getD n 0 % p
  let scale := scaleFor p pivot
  (scale * pivot % p, tabulate n fun j => (p - 1) * scale % p * (top.getD j 0 % p) % p)

/-- Add `b` times the first `n` entries of `top`. Large ranks spend their time here, so the row is changed in place
and the index is a machine word. -/
private def addInPlace (b : Nat) (top : @& Array Nat) (row : Array Nat) (n : USize)
    (h : n.toNat ≤ top.size ∧ n.toNat ≤ row.size) : Array Nat :=
  if more : 1 ≤ n then
    have : (n - 1).toNat + 1 = n.toNat := by
      rw [USize.toNat_sub_of_le _ _ more, USize.toNat_one]
      exact Nat.sub_add_cancel (by simpa using USize.le_iff_toNat_le.1 more)
    let sum := row.uget (n - 1) (by omega) + b * top.uget (n - 1) (by omega)
    addInPlace b top (row.uset (n - 1) sum (by omega)) (n - 1) (by rw [Array.size_uset]; omega)
  else row
termination_by n.toNat
decreasing_by omega

private theorem getD_addInPlace (b : Nat) (top row : Array Nat) (n : USize) (h) (j : Nat) :
    (addInPlace b top row n h).getD j 0 = row.getD j 0 + if j < n.toNat then b * top.getD j 0 else 0 := by
  fun_induction addInPlace b top row n h with
  | case1 row n h more last sum ih =>
    rw [ih]; clear ih
    simp only [sum, Array.uset, Array.uget, Array.getD_eq_getD_getElem?, Array.getElem?_set]
    by_cases e : (n - 1).toNat = j
    · subst e
      rw [if_pos rfl, if_neg (by omega), if_pos (by omega), Array.getElem?_eq_getElem (by omega),
        Array.getElem?_eq_getElem (by omega)]; rfl
    · simp only [if_neg e, show j < (n - 1).toNat ↔ j < n.toNat by omega]
  | case2 row n h done => rw [USize.le_iff_toNat_le, USize.toNat_one] at done; rw [if_neg (by omega)]; rfl

/-- The row plus `b` times `top`, as far as `top` reaches. -/
def addMultiple (b : Nat) (top row : Array Nat) : Array Nat :=
  if h : top.usize.toNat = top.size ∧ top.size ≤ row.size then addInPlace b top row top.usize (by omega)
  else tabulate top.size fun j => row.getD j 0 + b * top.getD j 0

theorem getD_addMultiple {b j : Nat} {top row : Array Nat} (hj : j < top.size) :
    (addMultiple b top row).getD j 0 = row.getD j 0 + b * top.getD j 0 := by
  by_cases fits : top.usize.toNat = top.size ∧ top.size ≤ row.size
  · rw [addMultiple, dif_pos fits, getD_addInPlace, if_pos (by omega)]
  · rw [addMultiple, dif_neg fits, getD_tabulate _ hj]

def clearModulo (p n : Nat) (top : Nat × Array Nat) (row : Array Nat) : Array Nat :=
  let (a, negated, b) := (top.1, top.2, row.getD n 0 % p)
  if b = 0 then row else addMultiple b negated (if a = 1 then row else row.map (a * · % p))

def rankModulo (p n : Nat) (rows : List (Array Nat)) : Nat :=
  eliminate (fun n row => row.getD n 0 % p != 0) (prepareModulo p) (clearModulo p) 0 n rows

theorem rankModulo_sound [IsCharP F p] (pos : 0 < p) (n : Nat) (rows : List (Array Nat)) :
    HasRank (matrixOf (fun row j => (((row.getD j 0 : Nat) : Int) : F)) n rows) (rankModulo p n rows) := by
  have modulo (x : Nat) : (((x % p : Nat) : Int) : F) = ((x : Int) : F) := by rw [Int.natCast_emod, IsCharP.intCast_emod]
  have times (x y : Nat) : (((x * y : Nat) : Int) : F) = ((x : Int) : F) * ((y : Int) : F) := by
    rw [Int.natCast_mul, Ring.intCast_mul]
  have one : (((1 : Nat) : Int) : F) = 1 := Ring.intCast_one
  have zero : (((0 : Nat) : Int) : F) = 0 := Ring.intCast_zero
  refine eliminate_sound _ (fun n row => ?_) (fun n top row pivot => ?_) n rows
  · rw [Ne, IsCharP.intCast_eq_zero_iff p, ← Int.natCast_emod, Int.natCast_eq_zero, bne_iff_ne]
  obtain ⟨scale, hs⟩ : ∃ scale, scaleFor p (top.getD n 0 % p) = scale := ⟨_, rfl⟩
  rw [prepareModulo, hs]
  simp only [clearModulo, reduce]
  have nonzero : ((scale : Int) : F) ≠ 0 := by
    subst hs; rw [scaleFor]; split
    next e => have := congrArg (fun x : Nat => ((x : Int) : F)) e; simp only [modulo, times, one] at this; grind
    · exact one ▸ Field.zero_ne_one.symm
  by_cases e : row.getD n 0 % p = 0
  · exact ⟨_, pivot, fun j _ => by rw [if_pos e, ← modulo (row.getD n 0), e, zero]; grind⟩
  refine ⟨((scale : Int) : F)⁻¹, fun h => nonzero (Field.inv_eq_zero_iff.1 h), fun j hj => ?_⟩
  have scaled (a : Nat) : ((((if a = 1 then row else row.map (a * · % p)).getD j 0 : Nat) : Int) : F) =
      ((a : Int) : F) * ((row.getD j 0 : Nat) : Int) := by
    split
    next e => rw [e, one, Lean.Grind.Semiring.one_mul]
    · rw [← times, ← modulo (_ * _)]; congr 2; by_cases lt : j < row.size <;> simp [lt]
  have negative : (((p - 1 : Nat) : Int) : F) = -1 := by
    rw [Int.natCast_sub pos, Ring.intCast_sub, (IsCharP.intCast_eq_zero_iff p _).2 Int.emod_self, one]; grind
  rw [if_neg e, getD_addMultiple (by simpa [tabulate]), getD_tabulate _ hj, Int.natCast_add, Ring.intCast_add, scaled]
  simp only [modulo, times, negative]
  generalize ((scale : Int) : F) = s at nonzero
  clear modulo times one zero scaled negative hs e; grind

/-- The rank of the first `m` rows and `n` columns of `W`, modulo `p`. -/
@[inline] def rankOf (p m n : Nat) (W : Nat → Nat → Nat) : Nat :=
  rankModulo p n ((List.range m).map fun i => tabulate n (W i))

theorem rankOf_sound [IsCharP F p] {m n : Nat} (pos : 0 < p) (W : Nat → Nat → Nat) :
    RankGE (fun (i : Fin m) (j : Fin n) => ((W i j : Int) : F)) (rankOf p m n W) := by
  have rank := (hasRank_of_rows (M := fun i j => if i < m ∧ j < n then ((W i j : Int) : F) else 0)
    (fun i => tabulate n (W i)) (fun i hi j hj => by simp [getElem?_tabulate _ hj, hi, hj])
    (fun _ _ outside => if_neg outside) (rankModulo_sound (F := F) pos n ((List.range m).map _))).1
  refine fun Z ⟨f, g, e⟩ => rank Z ⟨fun z i => if h : i < m then f z ⟨i, h⟩ else 0,
    fun z j => if h : j < n then g z ⟨j, h⟩ else 0, fun i j => ?_⟩
  by_cases inside : i < m ∧ j < n
  · simp only [if_pos inside, dif_pos inside.1, dif_pos inside.2, ← e]
  · simp only [if_neg inside]; rw [sum_eq_zero]; clear e rank; grind

/-! ## Exactly

Bareiss's elimination divides each row by the previous pivot, which the row carries. That the division is
exact is tested, not proved. -/

def clearExactly (n : Nat) (top row : Int × Array Int) : Int × Array Int :=
  let a := top.2.getD n 0
  let b := row.2.getD n 0
  let cleared := tabulate n fun j => a * row.2.getD j 0 - b * top.2.getD j 0
  (a, if row.1 ≠ 0 ∧ cleared.all (· % row.1 = 0) then cleared.map (· / row.1) else cleared)

def rankExactly (n : Nat) (rows : List (Int × Array Int)) : Nat :=
  eliminate (fun n row => row.2.getD n 0 != 0) (fun _ top => top) clearExactly 0 n rows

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
      have divides := Array.all_eq_true'.1 h.2 _ (Array.mem_of_getElem? (getElem?_tabulate _ hj))
      simpa [getElem?_tabulate _ hj] using Int.mul_ediv_cancel' (Int.dvd_of_emod_eq_zero (of_decide_eq_true divides))
    · exact ⟨1, Field.zero_ne_one.symm, fun j hj => by simp [getElem?_tabulate _ hj, Lean.Grind.Semiring.one_mul]⟩

end Cac
