import Cac.Edges.Branch
/-!
# The branches of a network, and its edges

This is not proved. The checker tests that the result is the whole network.
-/
namespace Cac.Edges

/-- A tensor, with its index towards the root, and its other indices. -/
private structure Hung where
  (tensor parent : Nat)
  children : List Nat

/-- The tensors, each after all those below it, and the root of each connected part: its last variable, if any. -/
private def hang (indices holders : Array (List Nat)) (read : Array Nat) : Check (Array Hung × List Nat) := do
  let mut (reached, hung, roots) := (Array.replicate holders.size false, (#[] : Array Hung), [])
  for root in read.reverse ++ .range holders.size do
    if reached.getD root true then continue
    (reached, roots) := (reached.set! root true, root :: roots)
    let mut pending := holders[root]!.map (·, root)
    for _ in [:indices.size] do
      let (tensor, parent) :: later := pending | break
      let children := indices[tensor]!.filter (· ≠ parent)
      (hung, pending) := (hung.push ⟨tensor, parent, children⟩, later)
      for child in children do
        require (!reached.getD child true) s!"the network must be a tree, and index {child} lies on a cycle"
        reached := reached.set! child true
        pending := (holders[child]!.filter (· ≠ tensor)).map (·, child) ++ pending
  return (hung.reverse, roots)

/-- For each set of rows, the first place at a narrowest index: a tensor and that index. The sets are nested or
disjoint, so each is told by its last variable and its size. -/
private def places (c : Contraction) (holders : Array (List Nat)) (hung : Array Hung) :
    Check (Std.HashSet (Nat × Nat)) := do
  let join (a b : Nat × Nat) := (max a.1 b.1, a.2 + b.2)
  let mut below :=
    c.variables.zipIdx.foldl (fun below (i, v) => below.modify i (join (v, 1))) (holders.map fun _ => (0, 0))
  let mut (edges, listed) := (({} : Std.HashMap (Nat × Nat) (Nat × Nat)), 0)
  for ⟨tensor, parent, children⟩ in hung do
    let sides := children.map fun child => (child, below[child]!)
    let whole := sides.foldl (join · ·.2) (0, 0)
    (below, listed) := (below.modify parent (join whole), listed + whole.2)
    for (i, rows) in sides ++ [(parent, whole)] do
      if 0 < rows.2 ∧ !holders[i]!.tail.isEmpty ∧ edges[rows]?.all (c.size i < c.size ·.2) then
        edges := edges.insert rows (tensor, i)
  limit listed (2 ^ 24) "variables in the rows of all edges"
  return .ofList edges.values

/-- The whole network as a branch, with a mark at each edge. -/
def layOut (c : Contraction) : Check Branch := do
  limit (c.tensors.size + c.variables.size) (2 ^ 16) "tensors and variables in a sweep"
  let indices := (Array.range c.tensors.size).map fun t => (c.indices t).eraseDups
  let holders := indices.zipIdx.foldl (init := c.sizes.map fun _ => []) fun holders (own, t) =>
    own.foldl (·.modify · (t :: ·)) holders
  let (hung, roots) ← hang indices holders c.variables
  let edges ← places c holders hung
  let join (earlier : Option Branch) (p : Branch) := some (earlier.elim p (.times · p))
  let nothing : Branch := .tensor none [] fun _ => default
  let marked t i (p : Branch) := if edges.contains (t, i) then .edge p else p
  let mut under :=
    c.variables.zipIdx.foldl (fun under (i, v) => under.modify i (join · (.input v))) (holders.map fun _ => none)
  -- An index that variables read and one tensor has needs no Gram matrix, so that tensor stands in for it as a root.
  let isLeg := under.zipWith (fun p own => p.isSome && own.tail.isEmpty) holders
  limit ((c.sizes.zip isLeg).foldl (fun most (size, leg) => if leg then most else max most size) 0) 2048
    "channels at an edge"
  let mut whole := none
  for ⟨t, parent, children⟩ in hung do
    let others := if isLeg[parent]! then parent :: children else children
    let below := others.map fun i => (i, marked t i (under[i]!.getD nothing))
    let p : Branch := .tensor t others fun i => (below.lookup i).getD nothing
    if isLeg[parent]! then whole := join whole p else under := under.modify parent (join · (marked t parent p))
  for root in roots do
    let p := under[root]!.getD nothing
    unless isLeg[root]! do whole := join whole (.tensor none [root] fun _ => p)
  for (own, t) in indices.zipIdx do
    if own.isEmpty then whole := join whole (.tensor t [] fun _ => nothing)
  return whole.getD nothing

end Cac.Edges
