import Cac.CpRank.Evidence
/-!
# Certificates, decoded

Only `Certificate.claim` is trusted. The checker is sound whatever the evidence holds, so the code that
reads the evidence needs no proof. docs/certificates.md describes each field.
-/
namespace Cac

/-- Pairs of a column and its entry. -/
abbrev Row := List (Nat × Int)

/-- Row `i` is row `pick[i]` of `distinct ()`, and zero past the end of `pick`.
The rows are made anew for each use, so that only one matrix is held at a time. -/
structure Matrix where
  rows : Nat
  columns : Nat
  distinct : Unit → Array Row
  pick : Array Nat
  deriving Inhabited

/-- The rows and the columns to keep, in their new order. `none` keeps all. -/
structure Selection where
  rows : Option (Array Nat) := none
  columns : Option (Array Nat) := none
  deriving DecidableEq, Hashable, Inhabited

/-- What a step notes. A rule reads only the notes that it knows. -/
structure Notes where
  /-- `side`: true for `row`, false for `column`. -/
  isRow : Bool := false
  matrix : Nat := 0
  /-- `probes` and `seed`. -/
  probes : Option (Nat × Nat) := none
  keep : Selection := {}
  close : Option (Nat × Nat) := none
  span : Option (Array Nat) := none
  basis : Bool := false
  deriving DecidableEq, Hashable, Inhabited

structure Step where
  node : Nat
  of : List Nat
  notes : Notes

/-- What the rule `evaluation` is told, beside its steps. -/
structure Evaluation where
  /-- The witness. It is empty when the weights are given. -/
  matrices : Array Matrix
  modulus : Option Nat
  centre : Option Nat
  keep : Selection
  /-- The matrix with this seed, number of rows and number of columns, for `probes`. -/
  seeded : Nat → Nat → Nat → Array Row

/-- What the rule `blocks` is told about one part. -/
structure PartNotes where
  of : Array Nat
  /-- One order, or one for each live value of the index `split`. -/
  orders : Array (Array (Nat × Nat))
  split : Option Nat := none
  rows : Option Nat := none
  columns : Option Nat := none
  /-- The seeded array with this many entries. -/
  seeded : Nat → Array Nat := fun _ => #[]
  /-- `close`, which is true for `row` and false for `column`, and `factor`. -/
  close : Option (Bool × Nat) := none

/-- What the rule `blocks` is told. -/
structure Blocks where
  modulus : Nat
  /-- Pairs of a variable and its value. -/
  fixed : List (Nat × Nat) := []
  parts : Array PartNotes

inductive Lower
  | evaluation (steps : Array Step) (options : Evaluation)
  | positivity (steps : Array Step)
  | blocks (evidence : Blocks)

inductive RankUpper
  | cut (steps : Array Step)
  | evaluation
  | liveCut (rowTensors matrices : Array Nat)

inductive WidthUpper
  | terms
  | entries
  | evaluation
  | decomposition (evidence : Decomposition)
  | matrix (rank : RankUpper)
  | liveTerms (indices : Array Nat)

/-- The claim's upper bound, whether it says that the bounds meet, and the rule for it. -/
structure AtMost (Rule : Type) where
  number : Number
  exact : Bool
  rule : Rule

inductive Kind
  | rank (atMost : AtMost RankUpper)
  | capacity (depth : Nat) (atMost : Option (AtMost WidthUpper)) (paper : Option Number) (stronger : Option Koszul)

structure Certificate where
  circuit : Circuit
  rows : Partition
  atLeast : Number
  lower : Lower
  kind : Kind

/-- If the bounds are said to meet, the lower one is claimed from above too. -/
def AtMost.numbers {Rule : Type} (most : AtMost Rule) (atLeast : Number) : List Number :=
  if most.exact then [most.number, atLeast] else [most.number]

/-- All that a certificate claims. -/
def Certificate.claim (c : Certificate) : Claim where
  circuit := c.circuit
  bounds := match c.kind with
    | .rank most => .rankAtLeast c.rows c.atLeast :: (most.numbers c.atLeast).map (.rankAtMost c.rows)
    | .capacity depth most paper _ =>
      (c.atLeast :: paper.toList).map (.widthAtLeast depth) ++
        (most.toList.flatMap (·.numbers c.atLeast)).map .widthAtMost

end Cac
