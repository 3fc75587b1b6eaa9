import Cac.Algebra.AlmostAll
import Cac.Algebra.HasRank
import Cac.Network.Model
import Cac.Network.Shallow
import Cac.Tables.Sided
/-!
# From the tree of a table to the claim's circuit

The rules speak of a tree, whose inputs are counted from the left. A claim speaks of variables. These are
a permutation of the inputs, which changes no rank and no number of terms.
-/
namespace Cac
open Lean.Grind (Field IsCharP)
variable {K : Type} [Field K] {c : Circuit} {t : Tree} {R : Nat}

/-- The variable that input `i` reads. -/
def Circuit.variable (c : Circuit) (i : Nat) : Nat := c.variables.getD i i

/-- The inputs that read row variables. -/
def Circuit.rowInputs (c : Circuit) (rows : Partition) (i : Nat) : Bool :=
  rows.isRow c.network.net.inputs (c.variable i)

structure Circuit.Spells (c : Circuit) (t : Tree) : Prop where
  same : t.net.Same c.network.net
  valid : t.net.Valid
  channel : c.y < t.net.width
  order : ((List.range t.net.inputs).map c.variable).Perm (List.range t.net.inputs)

/-- The table that these steps make of the circuit, and its number of inputs. -/
def Circuit.table (c : Circuit) (steps : Array Step) : Check (Table × Nat) := do
  let table ← resolve (← c.network.nodes) steps
  let root ← table.fold shape
  require (c.y < root.width) "y: the network has no such output"
  if c.variables.size = 0 then pure (table, root.inputs) else do
    require (c.variables.size = root.inputs) "variables: expected one for each input"
    require (c.variables.toList.mergeSort = List.range c.variables.size) "variables: expected each variable once"
    pure (table, root.inputs)

theorem Circuit.table_sound {steps : Array Step} {table : Table} {N : Nat} (h : c.table steps = .ok (table, N)) :
    c.Spells table.tree ∧ N = c.network.net.inputs := by
  unfold Circuit.table at h; accepted h
  obtain ⟨nodes, built, table, resolved, root, shaped, channel, h⟩ := h
  have same := resolve_sound resolved ▸ Network.nodes_sound built
  have ⟨valid, width, inputs⟩ := Table.fold_induction Shape.Describes shaped shape_sound
  split at h <;> accepted h
  next empty =>
    cases h
    refine ⟨⟨same, valid, width ▸ channel, .of_eq (List.map_id'' (fun i => ?_) _)⟩, inputs.trans same.inputs⟩
    simp [Circuit.variable, empty]
  · obtain ⟨size, sorted, ⟨⟩⟩ := h
    refine ⟨⟨same, valid, width ▸ channel, ?_⟩, inputs.trans same.inputs⟩
    rw [← inputs, ← size]
    refine .trans (.of_eq ?_) (sorted ▸ (List.mergeSort_perm ..).symm)
    exact List.ext_getElem (by simp) fun i _ lt => by simp [Circuit.variable, show i < c.variables.size from lt]

/-- The same, for steps that note the side of each input. -/
def Circuit.sidedTable (c : Circuit) (rows : Partition) (steps : Array Step) : Check Table := do
  let (table, inputs) ← c.table steps
  table.requireSided ((rows.sides inputs).reading c.variables)
  pure table

theorem Circuit.sidedTable_sound {rows : Partition} {steps : Array Step} {table : Table}
    (h : c.sidedTable rows steps = .ok table) : c.Spells table.tree ∧ table.tree.Sided (c.rowInputs rows) := by
  unfold sidedTable at h; accepted h
  obtain ⟨⟨table, _⟩, built, sided, rfl⟩ := h
  obtain ⟨spells, rfl⟩ := table_sound built
  exact ⟨spells, Table.requireSided_sound sided⟩

namespace Circuit.Spells
variable {w : Nat → K} {rows : Partition}

theorem output (h : c.Spells t) (w : Nat → K) :
    c.output w = fun x => t.net.eval c.shared w c.y fun i => x (c.variable i) :=
  funext fun _ => (h.same.eval ..).symm

theorem rankLE (h : c.Spells t) (rank : RankLE (split (c.rowInputs rows) (t.net.eval c.shared w c.y)) R) :
    RankLE (split (rows.isRow c.network.net.inputs) (c.output w)) R :=
  h.output w ▸ rank.comp (fun (a : Inputs K) i => a (c.variable i)) fun (b : Inputs K) i => b (c.variable i)

theorem rankGE (h : c.Spells t) (rank : RankGE (split (c.rowInputs rows) (t.net.eval c.shared w c.y)) R) :
    RankGE (split (rows.isRow c.network.net.inputs) (c.output w)) R := by
  let variables := (List.range t.net.inputs).map c.variable
  have input i (lt : i < t.net.inputs) : variables.idxOf (c.variable i) = i := by
    have := List.Nodup.idxOf_getElem (h.order.nodup_iff.2 List.nodup_range) i (by simpa using lt)
    rwa [List.getElem_map, List.getElem_range] at this
  let rename (a : Inputs K) v := a (variables.idxOf v)
  refine rank.of_below (.of_comp rename rename fun a b => ?_)
  rw [h.output]
  exact t.net.eval_congr _ _ _ fun i lt => by simp only [rename, input i lt]; rfl

theorem expressible (h : c.Spells t) (terms : Terms (List.range t.net.inputs) R (t.net.eval c.shared w c.y)) :
    Expressible false 1 c.network.net.inputs R (c.output w) := by
  have positive (net : Net) : 0 < net.inputs := by induction net <;> simp only [Net.inputs] <;> omega
  rw [h.output, ← h.same.inputs]
  exact ((terms.map c.variable).perm h.order).expressible (positive _)

end Circuit.Spells

namespace Circuit.Has
variable [IsCharP K 0] {P Q : (Inputs K → K) → Prop}

theorem always (h : ∀ w, P (c.output w)) : c.Has P := by
  unfold Has; split
  · exact h _
  · exact ⟨.const 1, ⟨fun _ => 0, Field.zero_ne_one.symm⟩, fun w _ => h w⟩

theorem mono (h : c.Has P) (weaker : ∀ f, P f → Q f) : c.Has Q := by
  unfold Has at *; split at h
  · exact weaker _ h
  · exact h.mono fun _ => weaker _

theorem and (hP : c.Has P) (hQ : c.Has Q) : c.Has fun f => P f ∧ Q f := by
  revert hP hQ; unfold Has; split
  · exact And.intro
  · exact AlmostAll.and

theorem all {α : Type} {P : α → (Inputs K → K) → Prop} :
    ∀ {l : List α}, (∀ a ∈ l, c.Has (P a)) → c.Has fun f => ∀ a ∈ l, P a f
  | [], _ => .always fun _ => nofun
  | _ :: _, h =>
    have ⟨first, rest⟩ := List.forall_mem_cons.1 h
    (first.and (all rest)).mono fun f => (List.forall_mem_cons (p := (P · f))).2

end Circuit.Has

/-- The rules of the format that soundness does not need. -/
def Circuit.requireForm (c : Circuit) (nodes : Array Node) : Check Unit := do
  require ((Std.HashSet.ofArray nodes).size = nodes.size) "network: two nodes are equal"
  if c.shared then
    discard <| nodes.foldlM (init := (#[] : Array Nat)) fun repeated node => match node with
      | .pool a b => do
        require (repeated[a]? = repeated[b]?) "shared_weights: only a layered network can share weights"
        pure (repeated.push (repeated.getD a 0))
      | _ => pure (repeated.push repeated.size)

end Cac
