import Cac.Check
import Cac.Tensors.Flow
import Cac.Tensors.Terms
/-!
# The checker for tensor networks, and its theorem

The flow bounds the rank from below, for almost all weights. The upper bounds hold at all weights.
-/
namespace Cac
open Lean.Grind (Field IsCharP)

/-- The part of each index and of each tensor, once these indices are fixed: the variable that it is joined to,
or else 0. This is not proved, since `FallsApart` tests the result. -/
def TensorNetwork.parts (net : TensorNetwork) (fixed : Nat → Bool) : Array Nat × Array Nat :=
  let n := net.sizes.size
  let links := (List.range net.tensors.size).flatMap fun t => (net.indices t).filter (!fixed ·) |>.map (⟨·, t, 1⟩)
  let block := Sparse.blocks n net.tensors.size links
  let owner := Std.HashMap.ofList (net.variables.toList.zipIdx.map fun (i, v) => (block.getD i 0, v))
  let part := block.map (owner.getD · 0)
  (part.take n, part.drop n)

def checkTensors (c : TensorCertificate) : Check Unit := do
  let net := c.network
  let rows := (c.rows.sides net.variables.size).isRow
  let lower ← within (fun _ => "lower") (net.flow rows c.paths)
  match c.kind with
  | .rank most =>
    requireNumber "rank_at_least" c.atLeast lower
    most.require "rank_at_most" c.atLeast (net.cut (Std.HashSet.ofArray most.rule).contains rows)
  | .capacity most =>
    requireNumber "width_at_least" c.atLeast lower
    let fixed := (Std.HashSet.ofArray most.rule).contains
    let parts := net.parts fixed
    require (0 < net.variables.size ∧ net.FallsApart fixed (parts.1.getD · 0) (parts.2.getD · 0))
      "upper: these indices leave two variables joined"
    most.require "width_at_most" c.atLeast (cutCost net.size fixed fixed net.sizes.size [])

/-- If the checker accepts a certificate, its claim holds in every field of characteristic 0. -/
theorem checkTensors_sound {c : TensorCertificate} (h : checkTensors c = .ok ()) (K : Type) [Field K] [IsCharP K 0] :
    c.claim.Holds K := by
  obtain ⟨net, rows, atLeast, paths, kind⟩ := c
  simp only [checkTensors, funext (rows.sides _).isRow_eq] at h; accepted h
  have ⟨lower, flow, h⟩ := h
  refine (net.flow_bound (K := K) flow).mono fun w rank => ?_
  cases kind <;> accepted h <;> simp only [TensorCertificate.claim, List.forall_mem_cons, List.forall_mem_map]
  · exact ⟨⟨_, requireNumber_sound h.1, rank⟩, fun n mem => ⟨_, AtMost.require_sound h.2 n mem, net.cut_bound _ _ w⟩⟩
  · have ⟨stated, ⟨positive, apart⟩, stated'⟩ := h
    exact ⟨⟨_, requireNumber_sound stated, fun _ _ => width_lower_bound (.inl rfl) rank⟩,
      fun n mem => ⟨_, AtMost.require_sound stated' n mem, (net.shallow_from_indices apart w).expressible positive⟩⟩

end Cac
