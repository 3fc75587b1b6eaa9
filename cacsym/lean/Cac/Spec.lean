/-! # What the theorems say

This file is the trusted statement: definitions only. `K` is any field; the real numbers are one.
A vector is a function `Nat → K`, of which only the first few values are read. -/
namespace Cac
open Lean.Grind (Field IsCharP)
attribute [local instance] Lean.Grind.Ring.intCast
variable {K : Type} [Field K]

/-- `f 0 + ... + f (n - 1)`. -/
def sum : (n : Nat) → (f : Nat → K) → K
  | 0, _ => 0
  | n + 1, f => sum n f + f n

/-- A sequence without its first `n` terms. -/
def drop {α : Type} (n : Nat) (s : Nat → α) : Nat → α := fun i => s (n + i)

/-- `x i c` is component `c` of input `i`. -/
abbrev Inputs (K : Type) := Nat → Nat → K

/-! ## Networks -/

/-- The AFP's `convnet`. A convolution has as many columns as its child has channels. -/
inductive Net
  | input (size : Nat)
  | conv (rows : Nat) (of : Net)
  | pool (left right : Net)

/-- The number of channels that a network puts out. -/
def Net.width : Net → Nat
  | input size => size
  | conv rows _ => rows
  | pool a b => min a.width b.width

def Net.inputs : Net → Nat
  | input _ => 1
  | conv _ a => a.inputs
  | pool a b => a.inputs + b.inputs

/-- The number of weights, when none is shared. -/
def Net.weights : Net → Nat
  | input _ => 0
  | conv rows a => rows * a.width + a.weights
  | pool a b => a.weights + b.weights

/-- Channel `c` of the output: the AFP's `evaluate_net (insert_weights shared net w) x`.
A matrix comes before those below it, row by row; a left child comes before a right one. -/
def Net.eval (shared : Bool) : Net → (w : Nat → K) → (c : Nat) → (x : Inputs K) → K
  | input _, _, c, x => x 0 c
  | conv rows a, w, c, x =>
    sum a.width fun j => w (c * a.width + j) * a.eval shared (drop (rows * a.width) w) j x
  | pool a b, w, c, x =>
    a.eval shared w c x * b.eval shared (if shared then w else drop a.weights w) c (drop a.inputs x)

/-! ## The paper's models. `r` lists the widths from the inputs up: `r 0` is M, `r (l + 1)` is r_l -/

/-- Layers `0` to `l`, with binary pools between them. It has `2 ^ l` inputs. -/
def block (r : Nat → Nat) : Nat → Net
  | 0 => .conv (r 1) (.input (r 0))
  | l + 1 => .conv (r (l + 2)) (.pool (block r l) (block r l))

/-- One pool of `n + 1` copies of a network. -/
def copies (a : Net) : Nat → Net
  | 0 => a
  | n + 1 => .pool a (copies a n)

/-- The model of depth `D ≥ 1` with `N` inputs, a positive multiple of `2 ^ (D - 1)`.
Its last hidden width is `r D`. Depth 1 is the shallow network. -/
def model (r : Nat → Nat) (D N : Nat) : Net :=
  .conv (r (D + 1)) (copies (block r (D - 1)) (N / 2 ^ (D - 1) - 1))

/-- Some model with depth `D`, `N` inputs and last hidden width `Z` has `f` as an output. -/
def Expressible (shared : Bool) (D N Z : Nat) (f : Inputs K → K) : Prop :=
  ∃ r w y, r D = Z ∧ y < r (D + 1) ∧ f = (model r D N).eval shared w y

/-! ## Rank -/

/-- `M` is a sum of `Z` products, of any function of the row and any function of the column. -/
def RankLE {α β : Type} (M : α → β → K) (Z : Nat) : Prop :=
  ∃ (f : Nat → α → K) (g : Nat → β → K), ∀ a b, M a b = sum Z fun i => f i a * g i b

/-- `M` has rank at least `R`. -/
def RankGE {α β : Type} (M : α → β → K) (R : Nat) : Prop := ∀ Z, RankLE M Z → R ≤ Z

/-- `f` with the inputs in `rows` taken from `a`, and the others from `b`. -/
def split (rows : Nat → Bool) (f : Inputs K → K) (a b : Inputs K) : K :=
  f fun i => if rows i then a i else b i

/-! ## Almost all weights -/

inductive Poly (K : Type)
  | const (k : K)
  | var (i : Nat)
  | add (p q : Poly K)
  | mul (p q : Poly K)

def Poly.eval (w : Nat → K) : Poly K → K
  | const k => k
  | var i => w i
  | add p q => p.eval w + q.eval w
  | mul p q => p.eval w * q.eval w

/-- `P` fails only at zeros of a polynomial that is not always zero. Over the reals, those form a
Lebesgue null set. Over a finite field they need not be few, so the characteristic must be 0. -/
def AlmostAll [IsCharP K 0] (P : (Nat → K) → Prop) : Prop :=
  ∃ p : Poly K, (∃ w, p.eval w ≠ 0) ∧ ∀ w, p.eval w ≠ 0 → P w

/-! ## What a certificate claims -/

/-- A row of a network's table. Its children are earlier rows. -/
inductive Node
  | input (size : Nat)
  | conv (rows of : Nat)
  | pool (left right : Nat)

/-- The network that row `i` of a table stands for. -/
def unfold (table : Array Node) (i : Nat) : Net :=
  match table[i]? with
  | some (.input size) => .input size
  | some (.conv rows a) => if a < i then .conv rows (unfold table a) else .input 0
  | some (.pool a b) => if a < i ∧ b < i then .pool (unfold table a) (unfold table b) else .input 0
  | none => .input 0

/-- The widths in the paper's list `rs = [Y, ..., r_0, M]`, from the inputs up. -/
def widths (rs : List Nat) (l : Nat) : Nat := rs.reverse.getD l 0

inductive Network
  | model (rs : List Nat) (inputs : Nat)
  | table (nodes : Array Node)

def Network.net : Network → Net
  | .model rs N => Cac.model (widths rs) (rs.length - 2) N
  | .table nodes => unfold nodes (nodes.size - 1)

/-- A row of integers: all of them, or its length and pairs of a column and an entry. -/
inductive Numerators
  | full (entries : Array Int)
  | sparse (size : Nat) (nonzeros : List (Nat × Int))

def Numerators.toArray : Numerators → Array Int
  | full entries => entries
  | sparse size nonzeros => nonzeros.foldl (fun row (j, x) => row.modify j (· + x)) (.replicate size 0)

/-- A matrix of given weights: rows of numerators, over one denominator. -/
structure Given where
  denominator : Nat
  rows : Array Numerators

def Given.entries (m : Given) : List K :=
  m.rows.toList.flatMap fun row => row.toArray.toList.map fun x : Int => (x : K) / (m.denominator : Int)

/-- Output `y` of a network. Input `i` reads `variables[i]`, or variable `i` if that list is empty. -/
structure Circuit where
  network : Network
  variables : Array Nat
  shared : Bool
  y : Nat
  weights : Option (Array Given)

def Circuit.output (c : Circuit) (w : Nat → K) (x : Inputs K) : K :=
  c.network.net.eval c.shared w c.y fun i => x (c.variables.getD i i)

/-- The output has the property `P` at the given weights or, without any, at almost all weights. -/
def Circuit.Has [IsCharP K 0] (c : Circuit) (P : (Inputs K → K) → Prop) : Prop :=
  match c.weights with
  | some matrices => P (c.output fun i => (matrices.toList.flatMap Given.entries).getD i 0)
  | none => AlmostAll fun w => P (c.output w)

/-- The variables that index the rows of a matricization. `even` is `blocks 1`. -/
inductive Partition
  | blocks (size : Nat)
  | firstHalf
  | listed (rows : Array Nat)

def Partition.isRow (inputs : Nat) : Partition → Nat → Bool
  | blocks size, i => i / size % 2 = 0
  | firstHalf, i => i < inputs / 2
  | listed rows, i => i ∈ rows

/-- Pairs of a base and an exponent: `3/8` is `[(3, 1), (8, -1)]`. -/
abbrev Number := List (Nat × Int)

def Number.value (x : Number) : Rat := (x.map fun (base, exponent) => (base : Rat) ^ exponent).prod

inductive Bound
  | rankAtLeast (rows : Partition) (n : Number)
  | rankAtMost (rows : Partition) (n : Number)
  | widthAtLeast (depth : Nat) (n : Number)
  | widthAtMost (n : Number)

/-- What a bound says of a function `f` of `N` inputs. -/
def Bound.Holds (N : Nat) (f : Inputs K → K) : Bound → Prop
  | rankAtLeast rows n => ∃ R : Nat, n.value = R ∧ RankGE (split (rows.isRow N) f) R
  | rankAtMost rows n => ∃ Z : Nat, n.value = Z ∧ RankLE (split (rows.isRow N) f) Z
  | widthAtLeast D n => ∃ R : Nat, n.value = R ∧ ∀ shared Z, Expressible shared D N Z f → R ≤ Z
  | widthAtMost n => ∃ Z : Nat, n.value = Z ∧ Expressible false 1 N Z f

/-- An exact value is claimed as two bounds with one number. -/
structure Claim where
  circuit : Circuit
  bounds : List Bound

def Claim.Holds (K : Type) [Field K] [IsCharP K 0] (claim : Claim) : Prop :=
  claim.circuit.Has fun f : Inputs K → K =>
    ∀ bound ∈ claim.bounds, bound.Holds claim.circuit.network.net.inputs f

end Cac
