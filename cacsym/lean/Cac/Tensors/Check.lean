import Cac.Check
import Cac.Nonzeros.OfTensors
import Cac.Tensors.Flow
import Cac.Tensors.Minor
import Cac.Tensors.Terms
/-!
# The checker for tensor networks, and its theorem

One rule bounds the rank from below. A cut and a count of terms hold at all weights.
-/
namespace Cac
open Lean.Grind (Field IsCharP)

def TensorLower.apply (net : TensorNetwork) (weights : Option (Array Given)) (rows : Nat → Bool) :
    TensorLower → Check Powers
  | .flow paths => do
    require weights.isNone "the rule flow is not for given weights"
    net.flow rows paths
  | .contraction minor => return [(← net.minor rows minor weights, 1)]
  | .blocks evidence => do (← net.sparse weights).blocks rows evidence
  | .none => pure [(0, 1)]

def TensorLower.lossless : TensorLower → Bool
  | .contraction minor => minor.lossless
  | _ => false

theorem TensorLower.apply_sound {K : Type} [Field K] [IsCharP K 0] {net : TensorNetwork} {rows : Nat → Bool}
    {weights : Option (Array Given)} {lower : TensorLower} {bound : Powers}
    (h : lower.apply net weights rows = .ok bound) : net.Has weights fun f : Inputs K → K =>
      RankGE (split rows f) bound.value ∧ (weights.isSome ∧ lower.lossless → RankLE (split rows f) bound.value) := by
  cases lower <;> rw [apply] at h <;> accepted h
  · obtain rfl := Option.isNone_iff_eq_none.1 h.1
    exact (net.flow_bound h.2).mono fun _ rank => ⟨rank, nofun⟩
  · obtain ⟨R, h, rfl⟩ := h
    simpa [Powers.value, lossless] using net.contraction_minor (K := K) h
  · have ⟨_, same, h⟩ := h
    exact net.sparse_sound same fun _ _ ne e => ⟨(SparseNetwork.blocks_sound _ h).of_multiple ne e, nofun⟩
  · exact h ▸ net.has_of_forall fun _ => ⟨rankGE_zero, nofun⟩

/-- `lower` has given the bound `least`. -/
def TensorRankUpper.apply (net : TensorNetwork) (weights : Option (Array Given)) (rows : Nat → Bool)
    (lower : TensorLower)
    (least : Powers) : TensorRankUpper → Check Powers
  | .cut rowTensors => pure (net.cut (Std.HashSet.ofArray rowTensors).contains rows)
  | .contraction => do
    require (weights.isSome ∧ lower.lossless) "upper: only a whole, exact contraction of given weights is lossless"
    pure least
  | .liveCut rowTensors matrices => do (← net.sparse weights).liveCut rows rowTensors matrices

theorem TensorRankUpper.apply_sound {K : Type} [Field K] [IsCharP K 0] {net : TensorNetwork} {rows : Nat → Bool}
    {weights : Option (Array Given)} {lower : TensorLower} {least bound : Powers} {rule : TensorRankUpper}
    (found : lower.apply net weights rows = .ok least) (h : rule.apply net weights rows lower least = .ok bound) :
    net.Has weights fun f : Inputs K → K => RankLE (split rows f) bound.value := by
  cases rule <;> rw [apply] at h <;> accepted h
  · exact (TensorLower.apply_sound found).mono fun A _ => h ▸ net.cut_bound _ _ A
  · exact (TensorLower.apply_sound found).mono fun _ holds => h.2 ▸ holds.2 h.1
  · have ⟨S, same, cost⟩ := h
    exact net.sparse_sound same fun _ _ _ e => rankBelow_of_multiple e _ (S.live_cut_bound cost)

def TensorWidthUpper.apply (c : TensorCertificate) (least : Powers) : TensorWidthUpper → Check Powers
  | .terms indices => do
    let (net, fixed) := (c.network, (Std.HashSet.ofArray indices).contains)
    let parts := net.parts fixed
    require (0 < net.variables.size ∧ net.FallsApart fixed (parts.1.getD · 0) (parts.2.getD · 0))
      "upper: these indices leave two variables joined"
    pure (cutCost net.size fixed fixed net.sizes.size [])
  | .decomposition evidence => (Source.tensors c.network c.weights).decomposition evidence
  | .matrix rank => do
    (Source.tensors c.network c.weights).requireMatrix c.rows
    rank.apply c.network c.weights (c.rows.sides c.network.variables.size).isRow c.lower least
  | .liveTerms indices => do
    require (0 < c.network.variables.size) "expected at least one variable"
    (← c.network.sparse c.weights).liveTerms c.network.variables.size indices

def checkTensors (c : TensorCertificate) : Check Unit := do
  let net := c.network
  let rows := (c.rows.sides net.variables.size).isRow
  let lower ← within (fun _ => "lower") (c.lower.apply net c.weights rows)
  match c.kind with
  | .rank most =>
    requireNumber "rank_at_least" c.atLeast lower
    most.require "rank_at_most" c.atLeast (← most.rule.apply net c.weights rows c.lower lower)
  | .capacity most stronger =>
    requireNumber "width_at_least" c.atLeast (← (Source.tensors net c.weights).widthAtLeast 1 lower stronger)
    most.require "width_at_most" c.atLeast (← most.rule.apply c lower)

/-- If the checker accepts a certificate, its claim holds in every field of characteristic 0. -/
theorem checkTensors_sound {c : TensorCertificate} (h : checkTensors c = .ok ()) (K : Type) [Field K] [IsCharP K 0] :
    c.claim.Holds K := by
  obtain ⟨net, weights, rows, atLeast, evidence, kind⟩ := c
  simp only [checkTensors, funext (rows.sides _).isRow_eq] at h; accepted h
  have ⟨lower, found, h⟩ := h
  have rank := (TensorLower.apply_sound (K := K) found).mono (Q := fun f => RankGE (split _ f) _) fun _ => And.left
  refine Source.Has.all (s := .tensors net weights) ?_
  rcases kind with most | ⟨most, stronger⟩ <;> accepted h <;>
    simp only [TensorCertificate.claim, List.forall_mem_cons, List.forall_mem_map]
  case rank =>
    have ⟨stated, bound, upper, stated'⟩ := h
    exact ⟨rank.mono fun _ rank => ⟨_, requireNumber_sound stated, rank⟩, fun n mem =>
      (TensorRankUpper.apply_sound found upper).mono fun _ rank => ⟨_, AtMost.require_sound stated' n mem, rank⟩⟩
  case capacity =>
    have ⟨_, least, stated, bound, upper, stated'⟩ := h
    refine ⟨(Source.widthAtLeast_sound least (.inl rfl) rank).mono fun _ wide => ⟨_, requireNumber_sound stated, wide⟩,
      fun n mem => .mono (P := Expressible false 1 _ bound.value) ?_
        fun _ h => ⟨_, AtMost.require_sound stated' n mem, h⟩⟩
    obtain ⟨_, _, _ | _ | _ | _⟩ := most <;> simp only [TensorWidthUpper.apply, funext (rows.sides _).isRow_eq] at upper
    · accepted upper
      exact rank.mono fun A _ => upper.2 ▸ (net.shallow_from_indices upper.1.2 A).expressible upper.1.1
    · exact Source.decomposition_sound upper
    · have ⟨_, matrix, upper⟩ := bind_ok.1 upper
      exact Source.requireMatrix_sound matrix (TensorRankUpper.apply_sound found upper)
    · accepted upper
      have ⟨positive, S, same, count⟩ := upper
      exact net.sparse_sound (K := K) (weights := weights) same fun _ s _ e =>
        (((S.liveTerms_sound count).smul s).congr e).expressible positive

end Cac
