import Cac.Rivals.EdgeRank
import Cac.Rivals.Evidence
import Cac.Rivals.FromRanks
import Cac.Rivals.Prefixes
import Cac.Tensors.Check
/-!
# The checker for the kind `tree-capacity`, and its theorem

The rules of the kind `rank` bound the rank at one edge from below, and at every edge from above. On a chain, the rule
`prefixes` bounds all edges at once.
-/
namespace Cac
open Lean.Grind (Field IsCharP)
variable {K : Type} [Field K] [IsCharP K 0]

namespace Source

def rankAtLeast (rows : Partition) : (s : Source) → s.Lower → Check Powers
  | circuit c, evidence => (·.rank) <$> lower c rows .rankFromBelow evidence
  | tensors net weights, evidence => TensorLower.apply net weights (rows.sides net.variables.size).isRow evidence

def rankAtMost (rows : Partition) : (s : Source) → Option s.Lower × s.Upper → Check Powers
  | circuit c, (evidence, rule) => do
    let found ← match evidence with
      | some evidence => lower c rows (RankUpper.goal rule) evidence
      | none => do
        require (RankUpper.goal rule = .rankFromBelow) "this rule rests on one from below"
        pure ⟨[(0, 1)], 0⟩
    RankUpper.apply c rows found rule
  | tensors net weights, (evidence, rule) => do
    let (evidence, rows) : TensorLower × _ :=
      (Option.getD evidence TensorLower.none, (rows.sides net.variables.size).isRow)
    TensorRankUpper.apply net weights rows evidence (← evidence.apply net weights rows) rule

variable {s : Source} {rows : Partition} {bound : Powers}

theorem rankAtLeast_sound {evidence : s.Lower} (h : s.rankAtLeast rows evidence = .ok bound) :
    s.Has fun f : Inputs K → K => RankGE (split (rows.isRow s.inputs) f) bound.value := by
  cases s <;> simp only [rankAtLeast, funext (rows.sides _).isRow_eq] at h
  · obtain ⟨_, found, rfl⟩ := map_ok.1 h
    exact (lower_sound found).atLeast
  · exact (TensorLower.apply_sound h).mono fun _ => And.left

theorem rankAtMost_sound {evidence : Option s.Lower × s.Upper} (h : s.rankAtMost rows evidence = .ok bound) :
    s.Has fun f : Inputs K → K => RankLE (split (rows.isRow s.inputs) f) bound.value := by
  obtain ⟨evidence, rule⟩ := evidence
  cases s <;> simp only [rankAtMost, funext (rows.sides _).isRow_eq] at h
  · cases evidence <;> accepted h
    · obtain ⟨goal, _, rfl, h⟩ := h
      exact RankUpper.apply_sound h fun lossless => nomatch goal.symm.trans lossless
    · have ⟨_, found, h⟩ := h
      exact RankUpper.apply_sound h (lower_sound found).atMost
  · have ⟨_, found, h⟩ := bind_ok.1 h
    exact TensorRankUpper.apply_sound found h

end Source

namespace Rival
variable (tree : Rival)

/-- The variables below an edge. The marks of the nodes are not proved, since they are tested. -/
def rows (edge : Nat) : Check (Array Nat) := do
  let marks : Array Bool := tree.root.foldRev (init := Array.replicate (tree.root + 1) false) fun k _ marks =>
    marks.setIfInBounds k (k = edge || marks.getD (tree.parent k) false)
  require ((List.range (tree.root + 1)).all fun k =>
    marks.getD k false == (k = edge || k < tree.root && marks.getD (tree.parent k) false)) "the checker has lost a node"
  pure ((Array.range tree.readers.size).filter fun v => marks.getD (tree.reader v) false)

/-- Soundness does not need this, but the format asks for it. -/
def requireForm : Check Unit := do
  let own := tree.readers.foldl (·.modify · (· + 1)) (Array.replicate (tree.root + 1) 0)
  let counts := tree.root.fold (init := own) fun k _ counts =>
    let count := counts.getD k 0
    counts.modify (tree.parent k) (· + count)
  require (counts.pop.all fun count => 0 < count ∧ count < tree.readers.size)
    "against: an edge has variables on one side only"

variable {tree}

theorem rows_sound {edge N : Nat} {rows : Array Nat} (valid : tree.Valid) (h : tree.rows edge = .ok rows) (v : Nat) :
    (Partition.listed rows).isRow N v ↔ tree.Below edge v := by
  unfold Rival.rows at h; accepted h
  generalize Nat.foldRev .. = marks at h
  obtain ⟨tested, rfl⟩ := h
  have marked k (hk : k ≤ tree.root) : marks.getD k false ↔ tree.Under k edge := by
    induction distance : tree.root - k using Nat.strongRecOn generalizing k with | ind _ ih =>
    rw [eq_of_beq (List.all_eq_true.1 tested k (List.mem_range.2 (by omega))), under_iff_parent, Bool.or_eq_true,
      Bool.and_eq_true, decide_eq_true_eq, decide_eq_true_eq]
    exact or_congr_right (and_congr_right fun lt => have := valid.lt lt; ih _ (by omega) _ this.2 rfl)
  simp only [Partition.isRow, decide_eq_true_eq, Array.mem_filter, Array.mem_range, Below]
  exact and_congr_right fun lt => marked _ (valid.2 v (List.mem_range.2 lt))

end Rival

/-- The largest of the bounds for the edges before `count`, and its value. -/
private def widest (s : Source) (tree : Rival) (edges : Array (Option s.Lower × s.Upper)) :
    (count : Nat) → Check (Nat × Powers)
  | 0 => pure (0, [(0, 1)])
  | k + 1 => do
    let earlier ← widest s tree edges k
    let some evidence := edges[k]? | refuse "expected an entry for each edge"
    let bound ← within (fun _ => s!"item {k}") do s.rankAtMost (.listed (← tree.rows k)) evidence
    limit (bound.map fun (base, exponent) => base.log2 * exponent).sum (2 ^ 24) "bits in a width"
    pure (if earlier.1 < bound.value then (bound.value, bound) else earlier)

open Classical in
private theorem widest_sound {s : Source} {tree : Rival} {edges : Array (Option s.Lower × s.Upper)} {count : Nat}
    {found : Nat × Powers} (valid : tree.Valid) (h : widest s tree edges count = .ok found) : found.2.value = found.1 ∧
      s.Has fun f : Inputs K → K => ∀ k < count, RankLE (split (tree.Below k ·) f) found.1 := by
  induction count generalizing found with
  | zero => cases h; exact ⟨rfl, .always fun _ => nofun⟩
  | succ k ih =>
    rw [widest] at h; accepted h
    obtain ⟨earlier, before, h⟩ := h
    split at h <;> accepted h
    obtain ⟨bound, ⟨rows, below, rank⟩, -, rfl⟩ := h
    have ⟨value, before⟩ := ih before
    have same : (Partition.listed rows).isRow s.inputs = (decide <| tree.Below k ·) :=
      funext fun v => by rw [Bool.eq_iff_iff, Rival.rows_sound valid below, decide_eq_true_eq]
    refine ⟨by split; rfl; exact value, (before.and (same ▸ Source.rankAtMost_sound (K := K) rank)).mono
      fun f ⟨before, last⟩ => Nat.forall_lt_succ_right.2 ⟨fun j lt => (before j lt).mono ?_, last.mono ?_⟩⟩ <;>
      split <;> (try dsimp only) <;> omega

/-- A bound on the rank at every edge. -/
def RivalUpper.apply (tree : Rival) : (s : Source) → RivalUpper s → Check Powers
  | s, .edges each => do
    require (each.size = tree.root) "expected an entry for each edge"
    return (← widest s tree each tree.root).2
  | .circuit c, .prefixes => do
    require tree.IsChain "this needs a chain"
    return [(← c.prefixes, 1)]
  | .tensors .., .prefixes => refuse "this needs a circuit"

open Classical in
theorem RivalUpper.apply_sound {s : Source} {tree : Rival} {rule : RivalUpper s} {bound : Powers} (valid : tree.Valid)
    (inputs : tree.readers.size = s.inputs) (h : rule.apply tree s = .ok bound) :
    s.Has fun f : Inputs K → K => ∀ k < tree.root, RankLE (split (tree.Below k ·) f) bound.value := by
  unfold apply at h; split at h <;> accepted h
  · obtain ⟨-, _, widest, rfl⟩ := h
    have ⟨value, ranks⟩ := widest_sound (K := K) valid widest
    exact value ▸ ranks
  · obtain ⟨chain, _, cuts, rfl⟩ := h
    refine Circuit.Has.always fun w k lt => ?_
    simpa [chain.below_iff valid (Nat.le_of_lt lt), Powers.value] using
      Circuit.prefix_cuts (m := k + 1) cuts w k.succ_pos (Nat.lt_of_lt_of_eq (by have := chain.1; omega) inputs)

def checkRival (c : RivalCertificate) : Check Unit := do
  let inputs ← c.source.validate
  require (c.tree.Valid ∧ c.tree.readers.size = inputs) "against: expected a tree that reads each variable"
  c.tree.requireForm
  require (c.edge < c.tree.root) "edge: the tree has no such edge"
  require ((← c.tree.rows c.edge) = c.rows) "rows: these are not the variables below the edge"
  requireNumber "width_at_least" c.atLeast (← within (fun _ => "lower") (c.source.rankAtLeast (.listed c.rows) c.lower))
  whenSome c.atMost fun most => do
    most.require "width_at_most" c.atLeast (← within (fun _ => "upper") (most.rule.apply c.tree c.source))

/-- If the checker accepts a certificate, its claim holds in every field of characteristic 0. -/
theorem checkRival_sound {c : RivalCertificate} (h : checkRival c = .ok ()) (K : Type) [Field K] [IsCharP K 0] :
    c.claim.Holds K := by
  obtain ⟨s, tree, atLeast, edge, rows, evidence, atMost⟩ := c
  simp only [checkRival] at h; accepted h
  obtain ⟨_, validated, ⟨valid, rfl⟩, -, inside, _, below, rfl, _, lower, stated, upper⟩ := h
  refine Source.Has.and (s := s) ((Source.rankAtLeast_sound lower).mono fun f rank W computes => ?_)
    (.all fun n mem => ?_)
  · exact requireNumber_sound stated ▸
      Rat.natCast_le_natCast.2 (rank W (Rival.edge_needs_rank valid inside (Rival.rows_sound valid below) computes))
  · dsimp only [RivalCertificate.claim] at mem ⊢
    obtain ⟨most, present, claimed⟩ := List.mem_flatMap.1 mem
    obtain rfl := Option.mem_toList.1 present
    simp only [whenSome, Option.elim] at upper; accepted upper
    have ⟨_, found, stated⟩ := upper
    have ⟨inputs, terms⟩ := Source.validate_sound (K := K) validated
    exact (terms.and (RivalUpper.apply_sound valid inputs found)).mono fun f ⟨⟨_, terms⟩, ranks⟩ =>
      ⟨_, AtMost.require_sound stated n claimed, Rival.tree_from_ranks valid terms ranks⟩

end Cac
