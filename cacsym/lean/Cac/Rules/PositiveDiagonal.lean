import Cac.Algebra.Powers
import Cac.Rules.LeavesCompose
import Cac.Tables.Fold
import Cac.Tables.Rows
/-!
# `positive_diagonal`: the rule `positivity`

A *leaf* is a subnetwork with one input. A leaf with independent rows can turn on any one channel alone, so
a pool of leaves with such a leaf on each side has the channels `d_c e_c e_cᵀ`. Positive weights above it give
every channel a diagonal, positive up to the `d_c`, of the pool's width. Pools multiply the sizes of such
diagonals, and weights that are not negative cannot cancel them.
-/
namespace Cac
open Lean.Grind (Field IsCharP Ring)
attribute [local instance] Ring.intCast
variable {K : Type} [Field K]

/-- What the rule knows of a vector. -/
private structure Signs where
  width : Nat
  leaf : Option Leaf := none
  /-- Only leaves write it. -/
  lowest : Bool := false
  /-- One of these leaves is on the row side, and has independent channels. -/
  row : Bool := false
  column : Bool := false
  positive : Bool := true
  /-- The size of its diagonal. -/
  bound : Powers := []

private def Signs.ofLeaf (x : Leaf) : Signs :=
  { width := x.width, leaf := x, lowest := true, row := x.spans && x.isRow, column := x.spans && !x.isRow
    positive := x.positive }

/-- A convolution with the rows `W`, of a vector that is no leaf. -/
private def upperSigns (rows : Nat) (W : Nat → Numerators) (below : Signs) : Check Signs :=
  if below.lowest && below.row && below.column && allBelow rows fun c =>
      let row := (W c).toArray; allBelow below.width (0 < row.getD · 0) then
    return { width := rows, bound := .times below.width 1 [] }
  else do
    require (below.positive && allBelow rows fun c => (W c).notNegative) "a term may be negative"
    return { width := rows, bound := below.bound }

private def signs (weights : Array Given) : Layer Signs → Check Signs
  | .input size notes => return .ofLeaf (.input notes.isRow size)
  | .conv rows notes below => do
    let W := givenRow weights notes.matrix
    require (allBelow rows fun c => (W c).hasNonzero below.width) "a row is zero"
    match below.leaf with
    | some leaf => .ofLeaf <$> leaf.conv rows (entryOf (numerators weights notes.matrix)) notes.basis
    | none =>
      require (!notes.basis) "only a leaf may note a basis"
      upperSigns rows W below
  | .pool _ a b => return {
      width := min a.width b.width, lowest := a.lowest && b.lowest, row := a.row || b.row
      column := a.column || b.column, positive := a.positive && b.positive, bound := a.bound.mul b.bound }

def positivity (weights : Array Given) (table : Table) : Check Powers :=
  (·.bound) <$> table.fold (signs weights)

/-! ## Soundness -/

/-- What `x` says of the channels `T`. -/
private structure Signs.Describe (x : Signs) (T : Nat → Inputs K → Inputs K → K) : Prop where
  isLeaf : ∀ l, x.leaf = some l → l.width = x.width ∧ ∃ L, l.Describes L ∧ T = Cac.leaf l.isRow L
  selects : x.lowest → Selects x.width x.row x.column T
  diagonal : Diagonal x.width x.bound.value x.positive T

private theorem eval_congr (t : Tree) (W : Nat → Nat → Nat → Int) (c : Nat) {x x' : Inputs K}
    (h : ∀ i < t.net.inputs, x i = x' i) : t.eval W c x = t.eval W c x' := by
  induction t generalizing c x x' with
  | input => exact congrFun (h 0 Nat.one_pos) c
  | conv _ _ a ih => exact sum_congr fun j _ => by rw [ih _ h]
  | pool _ a b iha ihb =>
    rw [Tree.eval, Tree.eval, iha c fun i hi => h i (Nat.lt_add_right _ hi),
      ihb c (x := drop _ x) (x' := drop a.net.inputs x') fun i hi => h _ (Nat.add_lt_add_left hi _)]

/-- The children of a pool read different inputs, so these can be chosen apart. -/
private theorem Tree.pools (W : Nat → Nat → Nat → Int) (notes : Notes) (a b : Tree) (rows : Nat → Bool) :
    Pools (fun c => split rows ((Tree.pool notes a b).eval (K := K) W c)) (fun c => split rows (a.eval W c))
      fun c => split (drop a.net.inputs rows) (b.eval W c) := by
  let join (x x' : Inputs K) i := if i < a.net.inputs then x i else x' (i - a.net.inputs)
  refine ⟨join, join, fun c _ _ _ _ => ?_⟩
  simp only [split, Tree.eval]
  congr 1
  · exact eval_congr a W c fun i hi => by simp only [join, if_pos hi]
  · exact eval_congr b W c fun i _ => by
      simp only [join, drop, if_neg (Nat.not_lt.2 (Nat.le_add_right ..)), Nat.add_sub_cancel_left]; rfl

variable [IsCharP K 0] {rows : Nat} {x below : Signs}

private theorem ofLeaf_describe {l : Leaf} {L : Nat → (Nat → K) → K} (h : l.Describes L) :
    (Signs.ofLeaf l).Describe (leaf l.isRow L) :=
  ⟨fun _ same => Option.some.inj same ▸ ⟨rfl, L, h, rfl⟩, fun _ => h.selects, h.diagonal⟩

private theorem upperSigns_describe {T : Nat → Inputs K → Inputs K → K} {V : Nat → Numerators} {W : Nat → Nat → Int}
    (h : upperSigns rows V below = .ok x) (same : ∀ c j, W c j = (V c).toArray.getD j 0)
    (nonzero : ∀ c < rows, ∃ j < below.width, W c j ≠ 0) (ih : below.Describe T) :
    x.width = rows ∧ x.Describe fun c a b => sum below.width fun j => (W c j : K) * T j a b := by
  simp only [upperSigns, allBelow_iff, Bool.and_eq_true, decide_eq_true_eq, ← same] at h
  split at h <;> accepted h
  next counted =>
    have ⟨⟨⟨lowest, row⟩, column⟩, signs⟩ := counted
    have selects := ih.selects lowest
    rw [row, column] at selects
    exact h ▸ ⟨rfl, nofun, nofun, by simpa using selects.conv signs⟩
  · obtain ⟨⟨positive, signs⟩, rfl⟩ := h
    exact ⟨rfl, nofun, nofun, (positive ▸ ih.diagonal).conv
      (fun c hc j _ => same c j ▸ Numerators.notNegative_sound (signs c hc) j) nonzero⟩

theorem positive_diagonal {weights : Array Given} {table : Table} {bound : Powers}
    {rows : Nat → Bool} {y : Nat} (h : positivity weights table = .ok bound) (valid : table.tree.net.Valid)
    (sided : table.tree.Sided rows) (hy : y < table.tree.net.width) :
    RankGE (split rows (table.tree.eval (K := K) (numerator weights) y)) bound.value := by
  unfold positivity at h; accepted h
  obtain ⟨root, h, rfl⟩ := h
  let W := numerator weights
  refine (table.fold_induction (fun t (x : Signs) => t.net.Valid → ∀ rows, t.Sided rows →
      x.width = t.net.width ∧ x.Describe fun c => split rows (t.eval (K := K) W c)) h ?_ valid rows sided).elim
    fun width described => described.diagonal.rankGE (width ▸ hy)
  intro _ _ x over h valid rows sided
  cases over with
  | @input size notes =>
    cases h
    have isLeaf : (fun c => split rows ((Tree.input size notes).eval (K := K) W c)) =
        leaf notes.isRow fun c v => v c := by rw [sided]; rfl
    rw [isLeaf]
    exact ⟨rfl, ofLeaf_describe (Leaf.input_describes notes.isRow size)⟩
  | @conv k notes a below ih =>
    have ⟨width, ih⟩ := ih valid.2 rows sided
    rw [signs] at h; accepted h
    have ⟨nonzero, h⟩ := h
    have nonzero c (hc : c < k) : ∃ j < below.width, W notes.matrix c j ≠ 0 := by
      simpa only [W, numerator_eq] using Numerators.hasNonzero_sound (allBelow_iff.1 nonzero c hc)
    show _ ∧ x.Describe fun c u v => sum a.net.width fun j =>
      (W notes.matrix c j : K) * (fun j => split rows (a.eval W j)) j u v
    rw [← width]
    split at h <;> accepted h
    next l isLeaf =>
      obtain ⟨l', convolved, rfl⟩ := h
      have ⟨same, L, described, e⟩ := ih.isLeaf l isLeaf
      have ⟨width, side, described⟩ := Leaf.conv_describes convolved described (same ▸ nonzero)
      rw [e, ← same, ← side]
      exact ⟨width, ofLeaf_describe described⟩
    · exact upperSigns_describe h.2 (numerator_eq weights _) nonzero ih
  | @pool notes a b left right iha ihb =>
    cases h
    have ⟨widthA, iha⟩ := iha valid.2.1 rows sided.1
    have ⟨widthB, ihb⟩ := ihb valid.2.2 _ sided.2
    have same : right.width = left.width := by rw [widthA, widthB, valid.1]
    have pools := Tree.pools (K := K) W notes a b rows
    refine ⟨by rw [widthA, widthB]; rfl, nofun, fun lowest => ?_, ?_⟩ <;>
      simp only [same, Nat.min_self, Powers.value_mul]
    · rw [Bool.and_eq_true] at lowest
      exact (iha.selects lowest.1).pool pools (same ▸ ihb.selects lowest.2)
    · exact iha.diagonal.pool pools (same ▸ ihb.diagonal)

end Cac
