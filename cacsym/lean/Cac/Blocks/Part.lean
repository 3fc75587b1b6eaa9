import Cac.Algebra.Reaches
import Cac.Nonzeros.Live
import Cac.Sparse.Combine
/-!
# Parts of a network, modulo a prime

A part has a dense matrix of residues, its *block*, for each value of its indices at which it is not zero. Its rows
and its columns are counted cyclically, so that every number names one.
-/
namespace Cac.Blocks
open Lean.Grind (Field IsCharP Ring Semiring)
attribute [local instance] Ring.intCast
variable {F α : Type} [Field F] {p x y : Nat} {σ : Assignment}

/-- A natural number, read in the field. -/
def residue (n : Nat) : F := ((n : Int) : F)

theorem residue_mul (a b : Nat) : (residue (a * b) : F) = residue a * residue b := by
  simp only [residue, Int.natCast_mul, Ring.intCast_mul]

theorem residue_add (a b : Nat) : (residue (a + b) : F) = residue a + residue b := by
  simp only [residue, Int.natCast_add, Ring.intCast_add]

theorem residue_zero : (residue 0 : F) = 0 := Ring.intCast_zero

theorem residue_mod [IsCharP F p] (a : Nat) : (residue (a % p) : F) = residue a := by
  rw [residue, Int.natCast_emod, IsCharP.intCast_emod, residue]

@[inline] def addUp (l : List α) (f : α → Nat) : Nat := l.foldl (· + f ·) 0

theorem residue_addUp (l : List α) (f : α → Nat) : (residue (addUp l f) : F) = total l fun a => residue (f a) := by
  suffices ∀ start, (residue (l.foldl (· + f ·) start) : F) = residue start + total l fun a => residue (f a) by
    rw [addUp, this, residue_zero, Lean.Grind.AddCommMonoid.zero_add]
  induction l <;> simp [*, residue_add, Semiring.add_zero, Semiring.add_assoc]

@[specialize] def addBelow (f : Nat → Nat) (start : Nat) : Nat → Nat
  | 0 => start
  | n + 1 => addBelow f (start + f n) n

theorem residue_addBelow (f : Nat → Nat) (n : Nat) : (residue (addBelow f 0 n) : F) = sum n fun i => residue (f i) := by
  suffices ∀ start, (residue (addBelow f start n) : F) = residue start + sum n fun i => residue (f i) by
    rw [this, residue_zero, Lean.Grind.AddCommMonoid.zero_add]
  induction n <;> simp only [addBelow, sum, residue_add, *] <;> grind

structure Shape where
  rows : Nat
  columns : Nat
  positive : 0 < rows ∧ 0 < columns := by omega

def Shape.one : Shape := { rows := 1, columns := 1 }

def Shape.times (a b : Shape) : Shape :=
  ⟨a.rows * b.rows, a.columns * b.columns, Nat.mul_pos a.positive.1 b.positive.1, Nat.mul_pos a.positive.2 b.positive.2⟩

/-- A block lists its entries row by row. -/
def Shape.entry (s : Shape) (x y : Nat) (block : Array Nat) : F :=
  residue (block.getD (x % s.rows * s.columns + y % s.columns) 0)

@[inline] def Shape.block (s : Shape) (f : Nat → Nat → Nat) : Array Nat :=
  tabulate (s.rows * s.columns) fun k => f (k / s.columns) (k % s.columns)

theorem Shape.entry_block (s : Shape) (f : Nat → Nat → Nat) :
    (s.entry x y (s.block f) : F) = residue (f (x % s.rows) (y % s.columns)) := by
  have ⟨hx, hy⟩ := And.intro (Nat.mod_lt x s.positive.1) (Nat.mod_lt y s.positive.2)
  have lt : x % s.rows * s.columns + y % s.columns < s.rows * s.columns :=
    Nat.lt_of_lt_of_le (by rw [Nat.succ_mul]; omega) (Nat.mul_le_mul_right _ hx)
  rw [entry, block, getD_tabulate _ lt, Nat.add_comm, Nat.mul_comm,
    (first_digit hy _).1, (first_digit hy _).2]

structure Part extends Shape where
  blocks : Nonzeros (Array Nat)

namespace Part
variable {P : Part}

def get (P : Part) (x y : Nat) : Assignment → F := P.blocks.get (P.entry x y)

theorem get_mod : (P.get (x % P.rows) (y % P.columns) σ : F) = P.get x y σ :=
  Nonzeros.get_congr fun _ _ => by simp only [Shape.entry, Nat.mod_mod]

/-- The part with the block `f a` wherever `T` has `a`. -/
@[inline] def of (s : Shape) (T : Nonzeros α) (f : α → Nat → Nat → Nat) : Part := ⟨s, T.map fun a => s.block (f a)⟩

theorem get_of (s : Shape) (T : Nonzeros α) (f : α → Nat → Nat → Nat) :
    ((of s T f).get x y σ : F) = T.get (fun a => residue (f a (x % s.rows) (y % s.columns))) σ := by
  simp only [get, of, Nonzeros.get_map, Shape.entry_block]

def ofIntegers (p : Nat) (T : Nonzeros Int) : Part := ⟨.one, T.map fun x => #[(x % p).toNat]⟩

theorem get_ofIntegers [IsCharP F p] (pos : 0 < p) (T : Nonzeros Int) :
    ((ofIntegers p T).get x y σ : F) = T.get (fun z => (z : F)) σ :=
  (Nonzeros.get_map ..).trans <| Nonzeros.get_congr fun e _ => by
    simpa [Shape.entry, ofIntegers, Shape.one, Nat.mod_one, residue] using Sparse.cast_residue (F := F) pos e.2

def one : Part := ⟨.one, [], [([], #[1])]⟩

theorem get_one : (one.get x y σ : F) = 1 := by
  simp [get, one, Nonzeros.get, Shape.entry, Shape.one, Nat.mod_one, residue, Ring.intCast_one, Semiring.add_zero]

def transpose (P : Part) : Part :=
  of ⟨P.columns, P.rows, P.positive.symm⟩ P.blocks fun block y x => block.getD (x * P.columns + y) 0

theorem get_transpose : (P.transpose.get : _ → _ → _ → F) = fun y x => P.get x y := by
  funext y x σ; exact get_of ..

/-- The product, from its terms. The lines of `B` run fastest. -/
def multiply (p : Nat) (A B : Shape) (terms : Nonzeros (List (List Nat × Array Nat × Array Nat))) : Part :=
  of (A.times B) terms fun group x y =>
    let (i, j) := (x / B.rows * A.columns + y / B.columns, x % B.rows * B.columns + y % B.columns)
    addUp group (fun e => e.2.1.getD i 0 * e.2.2.getD j 0) % p

theorem get_multiply [IsCharP F p] {size : Nat → Nat} {kept summed : List Nat} {A B : Part}
    (h : Nonzeros.Divides kept summed (A.blocks.indices ++ B.blocks.indices)) :
    ((multiply p A.toShape B.toShape (Nonzeros.join size kept summed A.blocks B.blocks).grouped).get x y σ : F) =
      sumOn size summed (fun τ => A.get (x / B.rows) (y / B.columns) τ * B.get x y τ) σ := by
  simp only [multiply, get_of, residue_mod, residue_addUp, residue_mul, Shape.times, Nat.mod_mul_left_div_self,
    Nat.mod_mul_left_mod]
  exact Nonzeros.get_grouped.trans (Nonzeros.get_join (A.entry (x / B.rows) (y / B.columns)) (B.entry x y) h)

/-- `count` combinations of the rows, with the coefficients listed row by row. -/
def combineRows (p count : Nat) (positive : 0 < count) (coefficients : Array Nat) (P : Part) : Part :=
  let s : Shape := ⟨count, P.columns, positive, P.positive.2⟩
  let lines := tabulate count fun x => tabulate P.rows fun i => coefficients.getD (x * P.rows + i) 0
  ⟨s, P.blocks.map fun block =>
    let columns := tabulate P.columns fun y => tabulate P.rows fun i => block.getD (i * P.columns + y) 0
    s.block fun x y => innerProduct (lines.getD x #[]) (columns.getD y #[]) 0 P.rows % p⟩

theorem reaches_combineRows [IsCharP F p] {count : Nat} (positive : 0 < count) (coefficients : Array Nat) :
    Reaches (P.get (F := F)) (P.combineRows p count positive coefficients).get := by
  refine .of_rows P.rows (fun x i => residue (coefficients.getD (x % count * P.rows + i) 0)) id fun x y σ => ?_
  simp only [combineRows, get, Nonzeros.get_map, Shape.entry_block, residue_mod, Nonzeros.mul_get, Nonzeros.sum_get,
    getD_tabulate _ (Nat.mod_lt x positive), getD_tabulate _ (Nat.mod_lt y P.positive.2)]
  refine Nonzeros.get_congr fun _ _ => (cast_innerProduct ..).trans ?_
  rw [Int.natCast_zero, Ring.intCast_zero, Lean.Grind.AddCommMonoid.zero_add]
  exact sum_congr fun i hi => by rw [getD_tabulate _ hi, getD_tabulate _ hi, Shape.entry, Nat.mod_eq_of_lt hi]; rfl

end Part
end Cac.Blocks
