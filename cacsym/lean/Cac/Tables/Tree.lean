import Cac.Evidence
/-!
# A network with notes at each place

A table of steps stands for such a tree, which may have 2^128 leaves. The proofs speak of the tree, and
the checker runs on the table.
-/
namespace Cac
open Lean.Grind (Field)
attribute [local instance] Lean.Grind.Ring.intCast
variable {K : Type} [Field K]

inductive Tree
  | input (size : Nat) (notes : Notes)
  | conv (rows : Nat) (notes : Notes) (of : Tree)
  | pool (notes : Notes) (left right : Tree)

def Tree.net : Tree → Net
  | input size _ => .input size
  | conv rows _ a => .conv rows a.net
  | pool _ a b => .pool a.net b.net

/-- No vector is empty, and the children of a pool are equally wide. -/
def Net.Valid : Net → Prop
  | input size => 0 < size
  | conv rows a => 0 < rows ∧ a.Valid
  | pool a b => a.width = b.width ∧ a.Valid ∧ b.Valid

/-- Every input notes the side that `rows` gives it. -/
def Tree.Sided : Tree → (rows : Nat → Bool) → Prop
  | input _ notes, rows => notes.isRow = rows 0
  | conv _ _ a, rows => a.Sided rows
  | pool _ a b, rows => a.Sided rows ∧ b.Sided (drop a.net.inputs rows)

/-- Channel `c` of the output, where `A k` is the matrix of the convolutions that note `matrix := k`. -/
def Tree.eval (A : Nat → Nat → Nat → Int) : Tree → (c : Nat) → Inputs K → K
  | input _ _, c, x => x 0 c
  | conv _ notes a, c, x => sum a.net.width fun j => (A notes.matrix c j : K) * a.eval A j x
  | pool _ a b, c, x => a.eval A c x * b.eval A c (drop a.net.inputs x)

/-- The length of a row, without writing it out. -/
def Numerators.size : Numerators → Nat
  | full entries => entries.size
  | sparse size _ => size

@[simp] theorem Numerators.size_toArray (row : Numerators) : row.toArray.size = row.size := by
  cases row with
  | full => rfl
  | sparse size nonzeros =>
    exact List.foldlRecOn (motive := fun row : Array Int => row.size = size) nonzeros _ Array.size_replicate
      fun _ same _ _ => Array.size_modify.trans same

def entryOf (A : Array (Array Int)) (i j : Nat) : Int := (A.getD i #[]).getD j 0

/-- The numerators of given matrix `k`, written out. -/
def numerators (weights : Array Given) (k : Nat) : Array (Array Int) :=
  ((weights[k]?.map (·.rows)).getD #[]).map (·.toArray)

/-- The numerator in row `c` and column `j` of given matrix `k`. -/
def numerator (weights : Array Given) (k c j : Nat) : Int := entryOf (numerators weights k) c j

end Cac
