import Cac.Blocks.Rule
import Cac.Evaluation.Run
import Cac.Nonzeros.OfCircuit
import Cac.Rules.PositiveDiagonal
import Cac.Rules.ShallowFromEvaluation
import Cac.Tables.Circuit
import Cac.Tables.Given
import Cac.Tables.Witness
/-!
# Lower bounds, and the upper bounds that a lossless evaluation gives

A rule bounds the rank of a tree with integer matrices. With given weights the circuit is a multiple of that
tree. Otherwise the tree is the circuit at one point, and `generic_rank` carries the bound to almost all.
-/
namespace Cac
open Lean.Grind (Field IsCharP Ring)
attribute [local instance] Ring.intCast
variable {K : Type} [Field K] [IsCharP K 0] {c : Circuit} {rows : Partition} {goal : Goal} {table : Table} {R : Nat}

def Given.matrix (m : Given) : Matrix where
  rows := m.rows.size
  columns := (m.rows[0]?.map (·.size)).getD 0
  distinct _ := m.rows.map (·.pairs)
  pick := .range m.rows.size

theorem Given.matrix_entry (m : Given) (c j : Nat) :
    (m.matrix.row c).entry j = entryOf (m.rows.map (·.toArray)) c j := by
  by_cases lt : c < m.rows.size
  · simp [Matrix.row, matrix, entryOf, lt, Numerators.pairs_entry]
  · simp [Matrix.row, matrix, entryOf, lt, Row.entry]

def Evaluation.setting (options : Evaluation) (c : Circuit) (goal : Goal) : Setting where
  p := options.modulus.getD 0
  goal
  seeded := options.seeded
  matrix k := match c.weights with
    | some weights => (weights.getD k ⟨1, #[]⟩).matrix
    | none => options.matrices.getD k default

theorem Evaluation.setting_entry (options : Evaluation) {weights : Array Given} (given : c.weights = some weights) :
    (options.setting c goal).entry = numerator weights := by
  funext k i j
  simp only [Setting.entry, setting, given, Given.matrix_entry, numerator, numerators,
    Array.getD_eq_getD_getElem? (xs := weights)]
  cases weights[k]? <;> rfl

theorem Circuit.Spells.given_rankGE {weights : Array Given} (spells : c.Spells table.tree)
    (given : c.weights = some weights) (placed : table.requireGiven c.shared weights = .ok ())
    (rank : RankGE (split (c.rowInputs rows) (table.tree.eval (K := K) (numerator weights) c.y)) R) :
    c.Has fun f : Inputs K → K => RankGE (split (rows.isRow c.network.net.inputs) f) R := by
  have ⟨s, ne, e⟩ := Table.requireGiven_sound (K := K) placed spells.channel
  rw [Circuit.Has, given]
  exact spells.rankGE (w := weightsFrom K weights 0) (rank.of_multiple ne e)

/-- What the rule for the lower bound has found. -/
structure Found where
  rank : Powers
  /-- The number of entries that an evaluation has left. -/
  entries : Nat

/-- What was found holds, as far as the goal asks. -/
structure Found.Holds (K : Type) [Field K] [IsCharP K 0] (c : Circuit) (rows : Partition) (goal : Goal)
    (found : Found) : Prop where
  atLeast : c.Has fun f : Inputs K → K => RankGE (split (rows.isRow c.network.net.inputs) f) found.rank.value
  atMost : goal = .rank →
    c.Has fun f : Inputs K → K => RankLE (split (rows.isRow c.network.net.inputs) f) found.rank.value
  width : goal = .width → c.Has fun f : Inputs K → K => Expressible false 1 c.network.net.inputs found.entries f

def Circuit.requirePoint (c : Circuit) (table : Table) (witness : Array Matrix) : Check Unit :=
  match c.weights with
  | some weights => table.requireGiven c.shared weights
  | none => table.requireWitness c.shared witness

def lower (c : Circuit) (rows : Partition) (goal : Goal) : Lower → Check Found
  | .positivity steps => do
    require (goal = .rankFromBelow) "only an evaluation bounds from above"
    let some weights := c.weights | refuse "the rule positivity needs given weights"
    let table ← c.sidedTable rows steps
    table.requireGiven c.shared weights
    pure ⟨← positivity weights table, 0⟩
  | .blocks evidence => do
    require (goal = .rankFromBelow) "only an evaluation bounds from above"
    let (net, inputs) ← c.sparse
    let input := Std.HashMap.ofList c.variables.toList.zipIdx
    pure ⟨← net.blocks ((rows.sides inputs).reading c.variables).isRow evidence fun v => input.getD v v, 0⟩
  | .evaluation steps options => do
    require (options.modulus.all isPrime) "modulus: expected a prime below 2^24"
    require (goal = .rankFromBelow ∨ c.weights.isSome ∧ options.modulus = none)
      "only a lossless evaluation at given weights bounds from above"
    let table ← c.sidedTable rows steps
    c.requirePoint table options.matrices
    let s := options.setting c goal
    let (last, closed) ← s.evaluate table (options.centre.getD (table.size - 1)) options.keep c.y
    let entries := last.length
    pure ⟨closed.times (← last.rank s.p) 1, entries⟩

theorem lower_sound {evidence : Lower} {found : Found} (h : lower c rows goal evidence = .ok found) :
    found.Holds K c rows goal := by
  cases evidence with
  | positivity steps =>
    rw [lower] at h; accepted h
    obtain ⟨rfl, h⟩ := h
    split at h <;> accepted h
    next weights given =>
    obtain ⟨table, built, placed, _, positive, rfl⟩ := h
    have ⟨spells, sided⟩ := Circuit.sidedTable_sound built
    exact ⟨spells.given_rankGE given placed
      (positive_diagonal positive spells.valid sided spells.channel), nofun, nofun⟩
  | blocks evidence =>
    rw [lower] at h; accepted h
    obtain ⟨rfl, ⟨net, _⟩, same, _, bound, rfl⟩ := h
    obtain ⟨rfl, t, spells, has⟩ := Circuit.sparse_sound (K := K) same
    rw [funext (Sides.isRow_eq _)] at bound
    exact ⟨has fun _ _ ne e => spells.rankGE ((net.blocks_sound bound).of_multiple ne e), nofun, nofun⟩
  | evaluation steps options =>
    rw [lower] at h; accepted h
    obtain ⟨prime, lossless, table, built, placed, ⟨last, closed⟩, evaluated, R, rank, rfl⟩ := h
    have ⟨spells, sided⟩ := Circuit.sidedTable_sound built
    have value : (closed.times R 1).value = R * closed.value := by rw [Powers.value_times, Nat.pow_one]
    have atLeast := value ▸ Setting.evaluate_rankGE (K := K) (by
      simp only [Evaluation.setting]; revert prime; cases options.modulus <;> simp +contextual)
      evaluated rank sided spells.channel
    cases given : c.weights with
    | none =>
      obtain rfl := lossless.resolve_right (by simp [given])
      rw [Circuit.requirePoint, given] at placed
      have ⟨w, point⟩ :=
        Table.requireWitness_sound (K := K) placed spells.channel (options.setting c .rankFromBelow).entry
      refine ⟨?_, nofun, nofun⟩
      rw [Circuit.Has, given]
      exact (Net.almostAll_rankGE (funext point ▸ atLeast)).mono fun _ => spells.rankGE
    | some weights =>
      rw [Circuit.requirePoint, given] at placed
      have ⟨s, _, e⟩ := Table.requireGiven_sound (K := K) placed spells.channel
      have exact (ne : goal ≠ .rankFromBelow) :=
        have : IsCharP K (options.setting c goal).p := by
          simpa only [Evaluation.setting, (lossless.resolve_left ne).2, Option.getD_none]
        And.intro (Setting.evaluate_sound (F := K) evaluated sided spells.channel) (Sparse.rank_sound (F := K) rank).2
      rw [options.setting_entry given] at atLeast exact
      refine ⟨spells.given_rankGE given placed atLeast, ?_, ?_⟩ <;> rintro rfl <;>
        have ⟨derived, atMost⟩ := exact nofun <;> rw [Circuit.Has, given]
      · exact spells.rankLE (w := weightsFrom K weights 0) (rankBelow_of_multiple e _
          (value ▸ evaluation_is_lossless derived List.nodup_range nofun atMost))
      · exact spells.expressible (w := weightsFrom K weights 0) (((shallow_from_evaluation derived).smul s).congr e)

end Cac
