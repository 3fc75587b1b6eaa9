import Cac.Network.Diagonal
import Cac.Refusal
import Cac.Sparse.Independent
import Cac.Tables.Tree
/-!
# `leaves_compose`: the leaves of the rule `positivity`

A *leaf* is an input, or a convolution of a leaf. Its matrix is the product of those that lead to it. That product
is computed only where it is needed: weights that are not negative keep positive channels positive, and independent
rows keep independent channels independent.
-/
namespace Cac
open Lean.Grind (Field IsCharP Ring Semiring)
attribute [local instance] Ring.intCast
variable {K : Type} [Field K]

@[inline] def allBelow (n : Nat) (test : Nat → Bool) : Bool := (List.range n).all test

@[inline] def noRowIsZero (rows k : Nat) (W : Nat → Nat → Int) : Bool :=
  allBelow rows fun c => (List.range k).any (W c · ≠ 0)

@[simp] theorem allBelow_iff {n : Nat} {test : Nat → Bool} : allBelow n test ↔ ∀ i < n, test i := by simp [allBelow]

@[simp] theorem noRowIsZero_iff {rows k : Nat} {W : Nat → Nat → Int} :
    noRowIsZero rows k W ↔ ∀ c < rows, ∃ j < k, W c j ≠ 0 := by simp [noRowIsZero]

@[inline] private def intSum (k : Nat) (f : Nat → Int) : Int := k.fold (fun j _ total => total + f j) 0

private theorem cast_intSum (k : Nat) (f : Nat → Int) : (intSum k f : K) = sum k fun j => (f j : K) := by
  induction k with
  | zero => exact Ring.intCast_zero
  | succ k ih => rw [sum, ← ih, ← Ring.intCast_add]; simp [intSum]

@[inline] private def arrayOf (m n : Nat) (f : Nat → Nat → Int) : Array (Array Int) :=
  .ofFn fun i : Fin m => .ofFn fun j : Fin n => f i j

private theorem entryOf_arrayOf {m n i j : Nat} (f : Nat → Nat → Int) (hi : i < m) (hj : j < n) :
    entryOf (arrayOf m n f) i j = f i j := by simp [entryOf, arrayOf, hi, hj]

structure Leaf where
  isRow : Bool
  size : Nat
  width : Nat
  /-- The product of its convolutions. An input has none. -/
  matrix : Option (Thunk (Array (Array Int)))
  /-- Its channels are linearly independent. -/
  spans : Bool
  /-- Its channels are positive when the input is all ones. -/
  positive : Bool

def Leaf.input (isRow : Bool) (size : Nat) : Leaf := ⟨isRow, size, size, none, true, true⟩

private def Leaf.product (below : Leaf) (rows : Nat) (W : Nat → Nat → Int) : Array (Array Int) :=
  match below.matrix with
  | none => arrayOf rows below.size W
  | some P => arrayOf rows below.size fun c i => intSum below.width fun j => W c j * entryOf P.get j i

/-- A convolution with the matrix `W`, of which no row is zero. -/
def Leaf.conv (below : Leaf) (rows : Nat) (W : Nat → Nat → Int) (basis : Bool) : Check Leaf := do
  let P : Thunk _ := .mk fun _ => below.product rows W
  let positive := below.positive && (allBelow rows fun c => allBelow below.width (0 ≤ W c ·)) ||
    allBelow rows fun c => 0 < intSum below.size (entryOf P.get c)
  require (positive || noRowIsZero rows below.size (entryOf P.get)) "a row of the product down to the input is zero"
  require (!basis ||
      if below.spans then independent rows below.width W else independent rows below.size (entryOf P.get))
    "the rows are not linearly independent"
  return { below with width := rows, matrix := P, spans := basis, positive }

/-- What `x` says of the channels `L` of one input. -/
structure Leaf.Describes (x : Leaf) (L : Nat → (Nat → K) → K) : Prop where
  input : x.matrix = none → x.width = x.size ∧ L = fun c v => v c
  matrix : ∀ P, x.matrix = some P → ∀ c < x.width, ∀ v, L c v = sum x.size fun i => (entryOf P.get c i : K) * v i
  spans : x.spans → ∀ y : Nat → K, ∃ v, ∀ c < x.width, L c v = y c
  positive : x.positive → ∀ c < x.width, Positive (L c fun _ => 1)
  nonzero : x.positive = false → ∃ v, ∀ c < x.width, L c v ≠ 0

variable {x below : Leaf} {L : Nat → (Nat → K) → K} {rows : Nat} {W : Nat → Nat → Int}

theorem Leaf.input_describes (isRow : Bool) (size : Nat) : (input isRow size).Describes fun c (v : Nat → K) => v c :=
  ⟨fun _ => ⟨rfl, rfl⟩, nofun, fun _ y => ⟨y, fun _ _ => rfl⟩,
    fun _ _ _ => ⟨1, Int.one_pos, Ring.intCast_one.symm⟩, nofun⟩

private theorem Leaf.Describes.product (h : below.Describes L) {c : Nat} (hc : c < rows) (v : Nat → K) :
    (sum below.width fun j => (W c j : K) * L j v) =
      sum below.size fun i => (entryOf (below.product rows W) c i : K) * v i := by
  unfold Leaf.product; split
  next none =>
    obtain ⟨same, rfl⟩ := h.input none
    exact same ▸ sum_congr fun i hi => by rw [entryOf_arrayOf _ hc hi]
  next P some =>
    refine (sum_congr fun j hj => by rw [h.matrix P some j hj]).trans ((sum_assoc ..).trans (sum_congr fun i hi => ?_))
    simp only [entryOf_arrayOf _ hc hi, cast_intSum, Ring.intCast_mul]

variable [IsCharP K 0]

theorem Leaf.conv_describes {basis : Bool} (h : below.conv rows W basis = .ok x) (ih : below.Describes L)
    (nonzero : ∀ c < rows, ∃ j < below.width, W c j ≠ 0) :
    x.width = rows ∧ x.isRow = below.isRow ∧ x.Describes fun c v => sum below.width fun j => (W c j : K) * L j v := by
  unfold conv at h; accepted h
  obtain ⟨visible, independent, rfl⟩ := h
  refine ⟨rfl, rfl, nofun, fun _ same c hc v => Option.some.inj same ▸ ih.product hc v,
    fun (noted : basis = true) y => ?_, fun positive c (hc : c < rows) => ?_, fun negative => ?_⟩
  · simp only [noted, Bool.not_true, Bool.false_or] at independent
    split at independent
    next spans =>
      have ⟨u, hu⟩ := (independent_sound (K := K) independent).onto (A := fun c j => (W c j : K)) y
      have ⟨v, hv⟩ := ih.spans spans u
      exact ⟨v, fun c hc => (sum_congr fun j hj => by rw [hv j hj]).trans (hu c hc)⟩
    · have ⟨v, hv⟩ := (independent_sound (K := K) independent).onto (A := fun c i => (entryOf _ c i : K)) y
      exact ⟨v, fun c hc => (ih.product hc v).trans (hv c hc)⟩
  · simp only [Bool.or_eq_true, Bool.and_eq_true, allBelow_iff, decide_eq_true_eq] at positive
    rcases positive with ⟨kept, signs⟩ | sums
    · exact .combine (ih.positive kept) (signs c hc) (nonzero c hc)
    · refine ⟨_, sums c hc, (ih.product hc _).trans ?_⟩
      simp only [cast_intSum, Semiring.mul_one]; rfl
  · dsimp only at negative
    rw [negative, Bool.false_or, noRowIsZero_iff] at visible
    have ⟨v, hv⟩ := exists_nonvanishing (K := K) visible
    exact ⟨v, fun c hc => mt (ih.product hc v).symm.trans (hv c hc)⟩

theorem Leaf.Describes.diagonal (h : x.Describes L) : Diagonal x.width 1 x.positive (leaf x.isRow L) := by
  cases positive : x.positive
  · have ⟨v, hv⟩ := h.nonzero positive
    exact leaf_diagonal v fun c hc => ⟨hv c hc, nofun⟩
  · exact leaf_diagonal _ fun c hc => ⟨(h.positive positive c hc).ne_zero, fun _ => h.positive positive c hc⟩

theorem Leaf.Describes.selects (h : x.Describes L) :
    Selects x.width (x.spans && x.isRow) (x.spans && !x.isRow) (leaf x.isRow L) := by
  cases spans : x.spans
  · exact h.diagonal.selects
  · exact leaf_selects fun i _ => h.spans spans _

end Cac
