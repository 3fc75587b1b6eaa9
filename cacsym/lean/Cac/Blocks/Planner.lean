import Cac.Blocks.Recipe
/-!
# From the evidence to a recipe

Not proved: the recipe says which indices each product keeps and sums, and all of that is tested as it runs.
-/
namespace Cac.Blocks

/-- Indices in increasing order, each with a number of its holders. -/
private abbrev Holders := List (Nat × Nat)

private def addHolders (a b : Holders) : Holders :=
  (a.merge b (·.1 ≤ ·.1)).foldr (init := []) fun
    | (i, n), (j, m) :: rest => if i = j then (i, n + m) :: rest else (i, n) :: (j, m) :: rest
    | first, [] => [first]

/-- The indices that are kept, and those that are summed because all their holders are here. -/
private def divide (total : Nat → Nat) (held : Holders) : Holders × List Nat :=
  let (summed, kept) := held.partition fun (i, n) => n = total i
  (kept, summed.map (·.1))

private def planOf (total : Nat → Nat) (operands : Array Holders) (order : Array (Nat × Nat)) : Plan := Id.run do
  let mut plans : Array (Plan × Holders) := operands.mapIdx fun k held => (.tensor k, held)
  plans := if order.isEmpty then plans.push (.one, []) else plans
  for (a, b) in if order.isEmpty then #[(0, 1)] else order do
    let ((left, ours), (right, theirs)) := (plans[a]!, plans[b]!)
    let (kept, summed) := divide total (addHolders ours theirs)
    plans := plans.push (.pair (kept.map (·.1)) summed left right, kept)
  return plans.back!.1

/-- The recipe of the last part. The first `tensors` operands are tensors, and the others variables, each with its
`indices`. The evidence's variable `v` is the network's `input v`. -/
def plan (indices : Array (List Nat)) (tensors : Nat) (input : Nat → Nat) (live : Nat → List Nat)
    (parts : Array PartNotes) : Check Recipe := do
  let held := indices.map fun indices => indices.eraseDups.mergeSort.map (·, 1)
  let counts : Std.HashMap Nat Nat := held.foldl (List.foldl fun counts (i, _) =>
    counts.insert i (counts.getD i 0 + 1)) {}
  let total := (counts.getD · 0)
  let mut unused : Array (Option (Recipe × Holders)) := (Array.range indices.size).map fun k =>
    let k := if k < tensors then k else tensors + input (k - tensors)
    some (.operand k, held[k]!)
  for (notes, number) in parts.zipIdx do
    let mut operands := #[]
    for k in notes.of do
      let some (some operand) := unused[k]? | refuse s!"parts: operand {k} is used twice, or is not yet made"
      operands := operands.push operand
      unused := unused.set! k none
    let (kept, summed) := divide total (operands.foldl (addHolders · ·.2) [])
    let plans := notes.orders.map (planOf total (operands.map (·.2)))
    let method : Method ← match notes.split with
      | none => pure (.whole plans[0]!)
      | some i => do
        let holders := notes.of.countP fun k => k < tensors && indices[k]!.contains i
        require (0 < holders ∧ holders = total i ∧ plans.size = (live i).length)
          "parts: only a part's own tensors may have its split index, and each live value needs one order"
        pure (.split i ((live i).zip plans.toList))
    let of := operands.pop.foldr (.both ·.1 ·) operands.back!.1
    unused := unused.push (some (.part number (kept.map (·.1)) summed method notes of, kept))
  let #[(whole, _)] := unused.reduceOption | refuse "parts: an operand is not used"
  return whole

end Cac.Blocks
