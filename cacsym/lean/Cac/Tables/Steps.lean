import Cac.Tables.Fold
/-!
# Steps spell the network

A step names a node, and steps for that node's children. So by induction its tree is that node's network.
-/
namespace Cac
variable {nodes : Array Node} {steps : Array Step} {table : Table}

deriving instance DecidableEq, Hashable for Node

/-- The step's node, with the step's children. -/
def Step.row (nodes : Array Node) (step : Step) : Node × Notes :=
  (match nodes[step.node]?, step.of with
    | some (.conv rows _), [a] => .conv rows a
    | some (.pool _ _), [a, b] => .pool a b
    | some (.input size), _ => .input size
    | _, _ => .input 0, step.notes)

/-- Whether the children of step `i` are earlier steps for the children of its node. -/
def Step.fits (nodes : Array Node) (steps : Array Step) (i : Nat) (step : Step) : Bool :=
  let stands (child node : Nat) : Bool := child < i && node < step.node && steps[child]?.any (·.node = node)
  match nodes[step.node]?, step.of with
  | some (.input _), [] => true
  | some (.conv _ a), [a'] => stands a' a
  | some (.pool a b), [a', b'] => stands a' a && stands b' b
  | _, _ => false

/-- Every row but the last is read. Soundness does not need this, but the format asks for it. -/
def Table.requireUsed (table : Table) : Check Unit :=
  let read := table.foldl (init := Array.replicate table.size false) fun read row =>
    row.1.children.foldl (·.setIfInBounds · true) read
  require (read.pop.all id) "a row is not used"

def resolve (nodes : Array Node) (steps : Array Step) : Check Table := do
  require (steps.size.all fun i _ => steps[i].fits nodes steps i) "a step's children are not those of its node"
  require (steps[steps.size - 1]?.any (·.node = nodes.size - 1)) "the last step must be the root"
  let table : Table := steps.map (·.row nodes)
  table.requireUsed
  pure table

theorem resolve_sound (h : resolve nodes steps = .ok table) : table.tree.net = unfold nodes (nodes.size - 1) := by
  unfold resolve at h; accepted h
  obtain ⟨fit, root, -, rfl⟩ := h
  suffices ∀ i node, steps[i]?.any (·.node = node) →
      (Table.treeAt (steps.map (·.row nodes)) i).net = unfold nodes node by
    rw [Table.tree, Array.size_map, this _ _ root]
  intro i
  induction i using Nat.strongRecOn with | ind i ih =>
  intro node named
  obtain ⟨step, found, named⟩ := (Option.any_eq_true ..).1 named
  obtain rfl := of_decide_eq_true named
  have ⟨lt, e⟩ := Array.getElem?_eq_some_iff.1 found
  have fit : step.fits nodes steps i := by
    rw [Nat.all_eq_finRange_all, List.all_eq_true] at fit
    exact e ▸ fit ⟨i, lt⟩ (List.mem_finRange _)
  rw [Table.treeAt, Array.getElem?_map, found, unfold, Option.map_some, Step.row]
  simp only [Step.fits] at fit
  split at fit
  next node of => simp only [node, of, Tree.net]
  next node of =>
    simp only [Bool.and_eq_true, decide_eq_true_eq] at fit
    simp only [node, of, fit.1, if_true, Tree.net, ih _ fit.1.1 _ fit.2]
  next node of =>
    simp only [Bool.and_eq_true, decide_eq_true_eq] at fit
    simp only [node, of, fit.1.1, fit.2.1, and_self, if_true, Tree.net, ih _ fit.1.1.1 _ fit.1.2,
      ih _ fit.2.1.1 _ fit.2.2]
  · cases fit

/-- The network's own table, with no notes. -/
def plainSteps (nodes : Array Node) : Array Step := nodes.mapIdx fun i node => ⟨i, node.children, {}⟩

structure Shape where
  width : Nat
  inputs : Nat

def shape : Layer Shape → Check Shape
  | .input size _ => do require (0 < size) "an input is empty"; limit size (2 ^ 14) "channels"; pure ⟨size, 1⟩
  | .conv rows _ a => do require (0 < rows) "a matrix is empty"; limit rows (2 ^ 14) "channels"; pure ⟨rows, a.inputs⟩
  | .pool _ a b => do
    require (a.width = b.width) "the pool's children differ in size"
    limit (a.inputs + b.inputs) (2 ^ 128) "inputs"
    pure ⟨a.width, a.inputs + b.inputs⟩

def Shape.Describes (t : Tree) (x : Shape) : Prop := t.net.Valid ∧ x.width = t.net.width ∧ x.inputs = t.net.inputs

theorem shape_sound {top : Layer Shape} {t : Tree} {x : Shape} (over : top.Over Shape.Describes t)
    (h : shape top = .ok x) : x.Describes t := by
  cases over <;> rw [shape] at h <;> accepted h <;> obtain ⟨fit, -, rfl⟩ := h
  case input => exact ⟨fit, rfl, rfl⟩
  case conv below => exact ⟨⟨fit, below.1⟩, rfl, below.2.2⟩
  case pool left right =>
    obtain ⟨_, _, _⟩ := left
    obtain ⟨_, _, _⟩ := right
    simp only [Shape.Describes, Tree.net, Net.Valid, Net.width, Net.inputs]
    exact ⟨⟨by omega, ‹_›, ‹_›⟩, by omega, by omega⟩

end Cac
