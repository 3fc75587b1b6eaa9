import Cac.Sparse.Dense
/-!
# Linear combinations of sparse matrices

In general the scaled matrices are joined and collected. Matrices that have their entries in the same
places are combined faster: the *fibre* of a place lists its entry in each matrix, and each new entry is
the inner product of a fibre with a row of coefficients.
-/
namespace Cac
open Lean.Grind (Field IsCharP Ring)
attribute [local instance] Ring.intCast
variable {F : Type} [Field F] {p : Nat} {channels : Array Sparse} {row : Row}

def Row.pair (row : Row) (f : Nat → F) : F := total row fun (j, a) => a * f j

theorem Row.pair_eq_sum {n : Nat} {f : Nat → F} (zero : ∀ j, n ≤ j → f j = 0) :
    row.pair f = sum n fun j => row.pair (unit j) * f j := by
  simp only [Row.pair, total_mul, sum_total]
  refine total_congr fun (j, a) _ => ?_
  by_cases h : j < n
  · rw [sum_single j h] <;> grind [unit]
  · rw [sum_eq_zero] <;> grind [unit]

/-- Each place that has an entry, with its value in each channel. -/
def fibres (channels : Array Sparse) : List ((Nat × Nat) × Row) :=
  (gather (fun x : Nat × Entry => (x.2.row, x.2.column))
    ((List.range channels.size).flatMap fun c => (channels.getD c []).map (c, ·))).map
    fun (place, group) => (place, group.map fun (c, e) => (c, e.value))

theorem total_fibres (t : Nat → Nat → Nat → F) :
    (total (fibres channels) fun (place, fibre) => fibre.pair (t · place.1 place.2)) =
      sum channels.size fun c => (channels.getD c []).pair (t c) := by
  simp only [fibres, Row.pair, total_map]
  rw [total_gather _ _ fun (place : Nat × Nat) (x : Nat × Entry) => x.2.value * t x.1 place.1 place.2]
  simp only [total_flatMap, total_map, total_range, Sparse.pair]

def combineSparse (p : Nat) (channels : Array Sparse) (row : Row) : Sparse :=
  Sparse.collect p (row.flatMap fun (j, a) => (channels.getD j []).scale p a)

theorem pair_combineSparse [IsCharP F p] (t : Nat → Nat → F) :
    (combineSparse p channels row).pair t = row.pair fun j => (channels.getD j []).pair t := by
  rw [combineSparse, Sparse.pair_collect, Sparse.pair, total_flatMap]
  exact total_congr fun _ _ => Sparse.pair_scale _

def Row.dense (n : Nat) (row : Row) : Array Int := (Sparse.dense 1 n (row.map fun (j, a) => ⟨0, j, a⟩)).getD 0 #[]

theorem Row.cast_dense {n j : Nat} (hj : j < n) : (((row.dense n).getD j 0 : Int) : F) = row.pair (unit j) := by
  rw [Row.dense, Sparse.dense_entry Nat.one_pos hj, Sparse.get, Sparse.pair, total_map]
  exact total_congr fun _ _ => by simp only [unit, if_true, Lean.Grind.Semiring.one_mul]

def Row.residues (p n : Nat) (row : Row) : Array Nat := Sparse.residues p (row.dense n)

theorem Row.cast_residues [IsCharP F p] (pos : 0 < p) {n j : Nat} (hj : j < n) :
    ((((row.residues p n).getD j 0 : Nat) : Int) : F) = row.pair (unit j) := by
  rw [Row.residues, Sparse.cast_residues pos, Row.cast_dense hj]

/-- `start` plus the first `n` products. -/
def innerProduct (u v : @& Array Nat) (start : Nat) : Nat → Nat
  | 0 => start
  | n + 1 => innerProduct u v (start + u.getD n 0 * v.getD n 0) n

theorem cast_innerProduct (u v : Array Nat) (start n : Nat) : (((innerProduct u v start n : Nat) : Int) : F) =
    (start : Int) + sum n fun j => (((u.getD j 0 : Nat) : Int) : F) * ((v.getD j 0 : Nat) : Int) := by
  induction n generalizing start with
  | zero => simp only [innerProduct, sum]; grind
  | succ n ih =>
    simp only [innerProduct, sum, ih, Int.natCast_add, Int.natCast_mul, Ring.intCast_add, Ring.intCast_mul]
    grind

def combineDense (p n : Nat) (fibres : List ((Nat × Nat) × Array Nat)) (row : Row) : Sparse :=
  let coefficients := row.residues p n
  fibres.filterMap fun ((i, j), fibre) => Entry.reduced p i j (innerProduct coefficients fibre 0 n % p : Nat)

theorem pair_combineDense [IsCharP F p] (pos : 0 < p) (t : Nat → Nat → F) :
    (combineDense p channels.size ((fibres channels).map fun (place, fibre) =>
      (place, fibre.residues p channels.size)) row).pair t = row.pair fun j => (channels.getD j []).pair t := by
  rw [Row.pair_eq_sum (n := channels.size) fun j hj => by simp [hj]]
  conv => lhs; simp only [combineDense, Sparse.pair, total_filterMap, total_map, Entry.reduced_elim,
    Int.natCast_emod, IsCharP.intCast_emod, cast_innerProduct, Int.natCast_zero, Ring.intCast_zero,
    Lean.Grind.AddCommMonoid.zero_add, sum_mul]
  rw [← sum_total]
  refine sum_congr fun c hc => ?_
  have := total_fibres (channels := channels) fun k i j => unit c k * t i j
  simp only [← Sparse.mul_pair, sum_unit hc] at this
  rw [← this, mul_total]
  refine total_congr fun (place, fibre) _ => ?_
  simp only [Row.cast_residues pos hc, Lean.Grind.Semiring.mul_assoc]
  congr 1
  simp only [Row.pair, total_mul, Lean.Grind.Semiring.mul_assoc]

def countEntries (channels : Array Sparse) : Nat := channels.foldl (· + ·.length) 0

/-- The fibres, written out densely, if that pays for so many coefficients. -/
def denseFibres (p : Nat) (channels : Array Sparse) (coefficients : Nat) : Option (List ((Nat × Nat) × Array Nat)) :=
  if 0 < p ∧ channels.size < coefficients then
    let places := fibres channels
    if channels.size * places.length ≤ 8 * countEntries channels then
      some (places.map fun (place, fibre) => (place, fibre.residues p channels.size))
    else none
  else none

/-- The linear combination of the channels with a row of coefficients. -/
def combine (p : Nat) (channels : Array Sparse) (fibres : Option (List ((Nat × Nat) × Array Nat))) (row : Row) :
    Sparse :=
  match fibres with
  | some fibres =>
    if channels.size ≤ 64 * row.length then combineDense p channels.size fibres row else combineSparse p channels row
  | none => combineSparse p channels row

theorem pair_combine [IsCharP F p] (coefficients : Nat) (t : Nat → Nat → F) :
    (combine p channels (denseFibres p channels coefficients) row).pair t =
      sum channels.size fun j => row.pair (unit j) * (channels.getD j []).pair t := by
  rw [← Row.pair_eq_sum fun j hj => by simp [hj], combine.eq_def]
  split
  next found =>
    simp only [denseFibres, Option.ite_none_right_eq_some, Option.some.injEq] at found
    obtain ⟨⟨pos, -⟩, -, rfl⟩ := found
    split
    · exact pair_combineDense pos t
    · exact pair_combineSparse t
  · exact pair_combineSparse t

end Cac
