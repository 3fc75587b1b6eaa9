import Cac.Tables.Partition
import Cac.Tables.Steps
/-!
# Every input is on the partition's side

A *place* is a row of the table and the start of its run of inputs. A set of places is sound if it has,
with each place, the standard places of the children, and its inputs are on the right side.
-/
namespace Cac
variable {rows : Nat → Bool} {table : Table} {shapes : Array (Option Shape)}

/-- The places of the children, or `none` if an input is on the wrong side. -/
def placesBelow (sides : Sides rows) (table : Table) (shapes : Array (Option Shape)) (i start : Nat) :
    Option (List (Nat × Nat)) :=
  match table[i]? with
  | some (.input _, notes) => if notes.isRow = sides.isRow start then some [] else none
  | some (.conv _ a, _) => if a < i then some [(a, start)] else none
  | some (.pool a b, _) =>
    match shapes[a]?, shapes[b]? with
    | some (some x), some (some y) =>
      if a < i ∧ b < i then some [(a, sides.standard start x.inputs), (b, sides.standard (start + x.inputs) y.inputs)]
      else none
    | _, _ => none
  | none => none

/-- The places below the root's, row by row. Nothing is proved of them. -/
def findPlaces (below : Nat → Nat → Option (List (Nat × Nat))) (size : Nat) : Check (Std.HashSet (Nat × Nat)) := do
  let mut places : Std.HashSet (Nat × Nat) := {(size - 1, 0)}
  let mut starts := (Array.replicate size []).setIfInBounds (size - 1) [0]
  for i in (List.range size).reverse do
    for start in starts.getD i [] do
      let some children := below i start | refuse s!"row {i}: the partition puts this input on the other side"
      for (child, start) in children do
        if !places.contains (child, start) then
          places := places.insert (child, start)
          starts := starts.modify child (start :: ·)
      limit places.size (2 ^ 23) "differently partitioned subnetworks"
  return places

def Table.requireSided (table : Table) (sides : Sides rows) : Check Unit := do
  let below := placesBelow sides table (← table.scan shape)
  let places ← findPlaces below table.size
  require (places.contains (table.size - 1, 0) ∧ places.toList.all fun (i, start) =>
    (below i start).any (·.all places.contains)) "the checker has missed a place"

theorem Table.requireSided_sound {sides : Sides rows} (h : table.requireSided sides = .ok ()) :
    table.tree.Sided rows := by
  unfold requireSided at h; accepted h
  obtain ⟨shapes, scanned, places, -, root, closed⟩ := h
  have described := scan_induction Shape.Describes scanned shape_sound
  suffices ∀ i start, places.contains (i, start) → ∀ rows' : Nat → Bool,
      (∀ k < (table.treeAt i).net.inputs, rows' k = rows (start + k)) → (table.treeAt i).Sided rows' from
    this _ 0 root rows fun k _ => by rw [Nat.zero_add]
  intro i
  induction i using Nat.strongRecOn with | ind i ih =>
  intro start mem rows'
  have ⟨children, below, inside⟩ := (Option.any_eq_true ..).1
    (List.all_eq_true.1 closed (i, start) (Std.HashSet.mem_toList.2 mem))
  rw [treeAt]
  unfold placesBelow at below
  split at below
  next row =>
    simp only [Option.ite_none_right_eq_some] at below
    simp only [row]
    exact fun alike => below.1.trans ((sides.isRow_eq _).trans (alike 0 Nat.one_pos).symm)
  next row =>
    obtain ⟨lt, ⟨⟩⟩ := Option.ite_none_right_eq_some.1 below
    simp only [row, if_pos lt]
    exact ih _ lt start (by simpa using inside) rows'
  next a b _ row =>
    split at below
    next x y hx hy =>
      obtain ⟨lt, ⟨⟩⟩ := Option.ite_none_right_eq_some.1 below
      simp only [List.all_cons, Bool.and_eq_true, (described _ _ hx).2.2, (described _ _ hy).2.2] at inside
      simp only [row, if_pos lt, Tree.net, Net.inputs]
      refine fun alike => ⟨ih a lt.1 _ inside.1 _ fun k hk => ?_, ih b lt.2 _ inside.2.1 _ fun k hk => ?_⟩
      · rw [sides.alike _ _ k hk, alike k (by omega)]
      · rw [sides.alike _ _ k hk, drop, alike _ (by omega), Nat.add_assoc]
    · cases below
  · cases below

end Cac
