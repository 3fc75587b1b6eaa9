import Cac.Algebra.HasRank
import Cac.Evidence
import Cac.Sparse.Gather
/-!
# Sparse integer matrices

A matrix is a list of entries, in any order, and entries in one place add up. So every list is a matrix,
and no invariant is needed. Each operation is specified by `pair`: the sum of the entries, each times a
weight that depends on its place. The integers are read in a field of characteristic `p`, where `p = 0`
means exact arithmetic.
-/
namespace Cac
open Lean.Grind (Field IsCharP Ring)
attribute [local instance] Ring.intCast
variable {F α β : Type} [Field F] {p : Nat}

structure Entry where
  row : Nat
  column : Nat
  value : Int
  deriving DecidableEq, Hashable, Inhabited

abbrev Sparse := List Entry

/-- The product modulo `p`. Lean multiplies residues without allocating only as natural numbers. -/
@[inline] def mulMod (p : Nat) (x y : Int) : Int :=
  if p = 0 then x * y else if 0 ≤ x ∧ 0 ≤ y then (x.natAbs * y.natAbs % p : Nat) else x * y % p

@[simp] theorem cast_mulMod [IsCharP F p] (x y : Int) : (mulMod p x y : F) = x * y := by
  rw [mulMod, ← Ring.intCast_mul]
  split
  · rfl
  · split
    next h => rw [Int.natCast_emod, Int.natCast_mul, Int.natAbs_of_nonneg h.1, Int.natAbs_of_nonneg h.2,
      IsCharP.intCast_emod]
    · exact IsCharP.intCast_emod ..

/-- The entry at a place, unless it is zero modulo `p`. -/
@[inline] def Entry.reduced (p row column : Nat) (x : Int) : Option Entry :=
  let x := if p = 0 then x else x % p
  if x = 0 then none else some ⟨row, column, x⟩

theorem Entry.reduced_elim [IsCharP F p] (i j : Nat) (x : Int) (t : Nat → Nat → F) :
    (reduced p i j x).elim 0 (fun e => e.value * t e.row e.column) = x * t i j := by
  have : (if p = 0 then x else x % p) = x % p := by split <;> simp [*]
  simp only [reduced, this]
  split
  next h => rw [(IsCharP.intCast_eq_zero_iff p x).2 h]; simp; grind
  · simp [IsCharP.intCast_emod]

namespace Sparse
variable {A B : Sparse} {s t : Nat → Nat → F} {m n : Nat}

def pair (A : Sparse) (t : Nat → Nat → F) : F := total A fun e => e.value * t e.row e.column

def get (A : Sparse) (i j : Nat) : F := A.pair fun k l => unit i k * unit j l

/-- All entries lie in the first `m` rows and `n` columns. -/
def Within (A : Sparse) (m n : Nat) : Prop := ∀ e ∈ A, e.row < m ∧ e.column < n

instance : Decidable (A.Within m n) := decidable_of_iff (A.all fun e => e.row < m ∧ e.column < n) (by simp [Within])

@[simp] theorem pair_nil : pair [] t = 0 := rfl

@[simp] theorem pair_append : pair (A ++ B) t = A.pair t + B.pair t := total_append

theorem pair_congr (h : ∀ e ∈ A, s e.row e.column = t e.row e.column) : A.pair s = A.pair t :=
  total_congr fun e he => by rw [h e he]

theorem pair_eq_zero (h : ∀ e ∈ A, t e.row e.column = 0) : A.pair t = 0 :=
  total_eq_zero fun e he => by rw [h e he]; grind

theorem mul_pair (k : F) : k * A.pair t = A.pair fun i j => k * t i j :=
  (mul_total k).trans (total_congr (by grind))

theorem pair_mul (k : F) : A.pair t * k = A.pair fun i j => t i j * k :=
  (total_mul k).trans (total_congr (by grind))

theorem pair_add : (A.pair fun i j => s i j + t i j) = A.pair s + A.pair t :=
  (total_congr (by grind)).trans total_add

theorem sum_pair (t : Nat → Nat → Nat → F) :
    (sum n fun k => A.pair (t k)) = A.pair fun i j => sum n fun k => t k i j := by
  simp only [pair, sum_total, mul_sum]

theorem exists_within (A : Sparse) : ∃ n, A.Within n n := by
  induction A with
  | nil => exact ⟨0, nofun⟩
  | cons e A ih => exact let ⟨n, h⟩ := ih; ⟨n + e.row + e.column + 1, by grind [Within]⟩

theorem get_eq_zero {i j : Nat} (h : ∀ e ∈ A, ¬ (e.row = i ∧ e.column = j)) : (A.get i j : F) = 0 :=
  pair_eq_zero fun e he => by have := h e he; simp only [unit]; grind

theorem pair_eq_sum (h : A.Within m n) : A.pair t = sum m fun i => sum n fun j => A.get i j * t i j := by
  simp only [get, pair_mul, sum_pair]
  refine pair_congr fun e he => ?_
  rw [sum_single _ (h e he).1, sum_single _ (h e he).2]
  · simp only [unit]; grind
  · intro j _ _; simp only [unit]; grind
  · intro i _ _; exact sum_eq_zero fun j _ => by simp only [unit]; grind

/-- `P A Qᵀ`, written out. -/
theorem pair_separable (h : A.Within m n) (P Q : Nat → F) :
    (A.pair fun i j => P i * Q j) = sum m fun i => P i * sum n fun j => Q j * A.get i j := by
  simp only [pair_eq_sum h, mul_sum]
  exact sum_congr fun _ _ => sum_congr (by grind)

/-- `P A Qᵀ` has no greater rank than `A`. -/
theorem rankBelow {N : α → β → F} (P : α → Nat → F) (Q : β → Nat → F)
    (e : ∀ a b, N a b = A.pair fun i j => P a i * Q b j) : RankBelow N (A.get (F := F)) := fun _ h =>
  let ⟨n, within⟩ := A.exists_within
  ((h.transpose.combineRows n Q fun _ j => j).transpose.combineRows n P fun _ i => i).congr fun a b =>
    (e a b).trans (pair_separable within ..)

def scale (p : Nat) (k : Int) (A : Sparse) : Sparse := A.map fun e => { e with value := mulMod p k e.value }

theorem pair_scale [IsCharP F p] (k : Int) : (A.scale p k).pair t = k * A.pair t := by
  simp only [pair, scale, total_map, cast_mulMod, mul_total, Lean.Grind.Semiring.mul_assoc]

/-- Move each entry to a new row and column, or drop it. -/
@[inline] def move (u v : Nat → Option Nat) (A : Sparse) : Sparse :=
  A.filterMap fun e => match u e.row, v e.column with
    | some i, some j => some ⟨i, j, e.value⟩
    | _, _ => none

theorem pair_move (u v : Nat → Option Nat) :
    (A.move u v).pair t = A.pair fun i j => (u i).elim 0 fun i => (v j).elim 0 (t i) := by
  simp only [pair, move, total_filterMap]
  exact total_congr fun e _ => by cases u e.row <;> cases v e.column <;> simp <;> grind

theorem get_move (u v : Nat → Option Nat) (i j : Nat) :
    ((A.move u v).get i j : F) = A.pair fun k l => (u k).elim 0 (unit i) * (v l).elim 0 (unit j) := by
  rw [get, pair_move]
  exact pair_congr fun e _ => by cases u e.row <;> cases v e.column <;> simp <;> grind

theorem rankBelow_move (u v : Nat → Option Nat) : RankBelow ((A.move u v).get (F := F)) (A.get (F := F)) :=
  rankBelow _ _ (get_move u v)

/-- The same matrix, with one entry in each place and none that is zero. -/
def collect (p : Nat) (A : Sparse) : Sparse :=
  (gather (fun e => (e.row, e.column)) A).filterMap fun ((i, j), group) =>
    Entry.reduced p i j (group.foldl (· + ·.value) 0)

theorem cast_foldl (f : α → Int) (l : List α) (start : Int) :
    ((l.foldl (· + f ·) start : Int) : F) = start + total l fun a => (f a : F) := by
  induction l generalizing start <;> simp [*, Ring.intCast_add] <;> grind

theorem pair_collect [IsCharP F p] : (A.collect p).pair t = A.pair t := by
  refine .trans ?_ (total_gather (fun e => (e.row, e.column)) A fun place e => e.value * t place.1 place.2)
  rw [pair, collect, total_filterMap]
  refine total_congr fun g _ => ?_
  rw [Entry.reduced_elim, cast_foldl, Ring.intCast_zero, ← total_mul]; grind

/-- The Kronecker product. The indices of `A`, which is `m` by `n`, run fastest. -/
def product (p m n : Nat) (A B : Sparse) : Sparse :=
  A.flatMap fun a => B.map fun b => ⟨a.row + m * b.row, a.column + n * b.column, mulMod p a.value b.value⟩

theorem pair_product [IsCharP F p] :
    (product p m n A B).pair t = A.pair fun i j => B.pair fun k l => t (i + m * k) (j + n * l) := by
  simp only [pair, product, total_flatMap, total_map, cast_mulMod, mul_total, Lean.Grind.Semiring.mul_assoc]

end Sparse
end Cac
