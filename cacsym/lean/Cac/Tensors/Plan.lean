import Cac.Refusal
import Cac.Tensors.Dense
import Cac.Tensors.Products
/-!
# Contraction by a plan

A plan is a tree of products, each of which names the indices that it sums. If no index is summed twice, and each
product keeps the other indices of its operands, then no tensor elsewhere has a summed index, and the sums may be
taken that early. The code that makes a plan is not proved.
-/
namespace Cac
open Lean.Grind (Field IsCharP Ring Semiring)
attribute [local instance] Ring.intCast
variable {F : Type} [Field F] {p : Nat} {size : Nat → Nat} {tensors : Array Dense} {D : Dense}

inductive Plan
  | one
  | tensor (t : Nat)
  | pair (kept summed : List Nat) (left right : Plan)
  deriving Inhabited

namespace Plan

/-- The tensors that it multiplies, and then `rest`. -/
def leaves : Plan → (rest : List Nat) → List Nat
  | one, rest => rest
  | tensor t, rest => t :: rest
  | pair _ _ left right, rest => left.leaves (right.leaves rest)

/-- The indices that it sums, and then `rest`. -/
def sums : Plan → (rest : List Nat) → List Nat
  | pair _ summed left right, rest => summed ++ left.sums (right.sums rest)
  | _, rest => rest

theorem leaves_eq (plan : Plan) (rest : List Nat) : plan.leaves rest = plan.leaves [] ++ rest := by
  induction plan generalizing rest with
  | pair _ _ left right first second => rw [leaves, first, second, leaves, first (right.leaves []), List.append_assoc]
  | _ => rfl

theorem sums_eq (plan : Plan) (rest : List Nat) : plan.sums rest = plan.sums [] ++ rest := by
  induction plan generalizing rest with
  | pair _ _ left right first second => rw [sums, first, second, sums, first (right.sums [])]; simp
  | _ => rfl

def run (p : Nat) (size : Nat → Nat) (tensors : Array Dense) : Plan → Check Dense
  | one => pure { entries := #[1], axes := [] }
  | tensor t => pure (tensors.getD t default)
  | pair kept summed left right => do
    limit (max (countValues size kept) (countValues size summed)) (2 ^ 27) "entries in a tensor"
    let (A, B) := (← left.run p size tensors, ← right.run p size tensors)
    require ((kept ++ summed).Nodup ∧ A.axes.Within size (kept ++ summed) ∧ B.axes.Within size (kept ++ summed))
      "the checker has lost an index"
    pure (.multiply p size kept summed A B)

private theorem run_sound [IsCharP F p] {plan : Plan} {outer : List Nat} (h : plan.run p size tensors = .ok D)
    (within : D.axes.Within size outer) (distinct : (outer ++ plan.sums []).Nodup) :
    (∀ t ∈ plan.leaves [], (tensors.getD t default).axes.Within size (outer ++ plan.sums [])) ∧ ∀ σ, InRange size σ →
      (D.get σ : F) =
        sumOn size (plan.sums []) (fun τ => productOf (plan.leaves []) fun t => (tensors.getD t default).get τ) σ := by
  induction plan generalizing D outer with
  | one => cases h; exact ⟨nofun, fun _ _ => Ring.intCast_one⟩
  | tensor t => cases h; exact ⟨by simpa [leaves, sums] using within, fun _ _ => (Semiring.mul_one _).symm⟩
  | pair kept summed left right first second =>
    rw [run] at h; accepted h
    obtain ⟨-, A, ranA, B, ranB, ⟨apart, hA, hB⟩, rfl⟩ := h
    rw [sums, sums_eq left] at distinct ⊢
    rw [leaves, leaves_eq left]
    have widen i (hi : i ∈ kept ++ summed) : size i = 1 ∨ i ∈ outer ++ summed := by
      have := Axes.within_of.1 within i; clear first second; grind
    have ⟨inA, valueA⟩ := first ranA (hA.mono widen) (distinct.sublist (by simp))
    have ⟨inB, valueB⟩ := second ranB (hB.mono widen) (distinct.sublist (by simp))
    clear first second
    have notLeft i (hi : i ∈ outer ++ summed) : i ∉ left.sums [] := by
      simp only [List.nodup_append, List.mem_append] at distinct hi; clear widen inA inB valueA valueB; grind
    have notRight i (hi : i ∈ outer ++ summed ++ left.sums []) : i ∉ right.sums [] := by
      simp only [← List.append_assoc] at distinct; exact fun hi' => (List.nodup_append.1 distinct).2.2 i hi i hi' rfl
    refine ⟨List.forall_mem_append.2 ⟨fun t ht => (inA t ht).mono ?_, fun t ht => (inB t ht).mono ?_⟩, fun σ hσ => ?_⟩
    · simp +contextual [or_imp]
    · simp +contextual [or_imp]
    rw [Dense.get_multiply apart hA hB hσ, sumOn_append]
    refine sumOn_congr hσ fun τ hτ _ => ?_
    rw [sumOn_append, Lean.Grind.CommSemiring.mul_comm, valueA τ hτ,
      ← sumOn_factor hτ fun ρ hρ same => B.get_eq (hB.mono widen) hρ hτ fun i hi => same i (notLeft i hi)]
    refine sumOn_congr hτ fun ρ hρ _ => ?_
    simp only [productOf_append]
    rw [sumOn_factor hρ, ← valueB ρ hρ, Lean.Grind.CommSemiring.mul_comm]
    exact fun π hπ same => productOf_congr fun t ht => Dense.get_eq (inA t ht) hπ hρ fun i hi => same i (notRight i hi)

/-- The plan that multiplies these pairs, and the indices that it leaves. Each product takes the next number. An
index is summed as soon as no other tensor has it, unless it is `needed`. -/
def ofOrder (size : Nat → Nat) (n : Nat) (tensors : Array Dense) (needed : Array Nat) (order : Array (Nat × Nat)) :
    Plan × List Nat := Id.run do
  let held := tensors.map fun D => ((D.axes.map (·.1)).filter (size · ≠ 1)).eraseDups
  let mut holders := (needed.toList :: held.toList).foldl (List.foldl (·.modify · (· + 1))) (Array.replicate n 0)
  let mut plans : Array (Plan × List Nat) := held.mapIdx fun t indices =>
    let (summed, kept) := indices.partition (holders[·]! = 1)
    (if summed.isEmpty then .tensor t else .pair kept summed (.tensor t) .one, kept)
  for (a, b) in order do
    let ((left, ours), (right, theirs)) := (plans[a]!, plans[b]!)
    let both := ours.filter theirs.contains
    holders := both.foldl (·.modify · (· - 1)) holders
    let (summed, kept) := (ours ++ theirs.filter (!both.contains ·)).partition (holders[·]! = 1)
    plans := plans.push (.pair kept summed left right, kept)
  return plans.back?.getD (.one, [])

end Plan

/-- The product of all the tensors, summed over those of the first `n` indices that are not `kept`. -/
def Plan.contract (p : Nat) (size : Nat → Nat) (n : Nat) (tensors : Array Dense) (plan : Plan)
    (kept : List Nat) : Check Dense := do
  require ((plan.leaves []).mergeSort = List.range tensors.size) "order: each tensor must be used once"
  require ((kept ++ plan.sums []).mergeSort = (List.range n).filter (size · ≠ 1)) "each index must be kept or summed"
  let D ← plan.run p size tensors
  require (D.axes.Within size kept) "the checker has lost an index"
  pure D

/-- The result stands for all the tensors, against any function `g` of the kept indices. -/
theorem Plan.contract_sound [IsCharP F p] {n : Nat} {plan : Plan} {kept : List Nat} (positive : ∀ i, 0 < size i)
    (h : plan.contract p size n tensors kept = .ok D) : kept.Nodup ∧ D.axes.Within size kept ∧
    ∀ g : Assignment → F, (∀ σ τ, InRange size σ → InRange size τ → (∀ i ∈ kept, σ i = τ i) → g σ = g τ) →
      (sumOver size n fun σ => (product tensors.size fun t => (tensors.getD t default).get σ) * g σ) =
        sumOn size kept (fun σ => D.get σ * g σ) fun _ => 0 := by
  unfold Plan.contract at h; accepted h
  obtain ⟨leaves, sums, _, ran, within, rfl⟩ := h
  have leaves := leaves ▸ List.mergeSort_perm (plan.leaves []) _
  have sums := sums ▸ List.mergeSort_perm (kept ++ plan.sums []) _
  have distinct := sums.nodup (List.nodup_range.filter _)
  have ⟨once, _, apart⟩ := List.nodup_append.1 distinct
  refine ⟨once, within, fun g reads => ?_⟩
  rw [sumOver_eq_sumOn, ← sumOn_filter positive, sumOn_perm sums, sumOn_append]
  refine sumOn_congr positive fun σ hσ _ => ?_
  simp only [Lean.Grind.CommSemiring.mul_comm _ (g _), ← productOf_range, productOf_perm leaves]
  rw [sumOn_factor hσ fun τ hτ same => reads τ σ hτ hσ fun i hi => same i fun hi' => apart i hi i hi' rfl,
    (Plan.run_sound ran within distinct).2 σ hσ]

end Cac
