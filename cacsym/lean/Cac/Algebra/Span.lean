import Cac.Algebra.Rank
/-!
# Columns that have the whole rank span all the others

Eliminate with a pivot in one of those columns. By induction the reduced columns lie in their span, and
each column is a combination of its reduced one and the pivot's.
-/
namespace Cac
open Lean.Grind (Field)
variable {K α β γ : Type} [Field K]

/-- `S` is a linear subspace. -/
structure Subspace (S : (α → K) → Prop) : Prop where
  zero : S fun _ => 0
  linear (s t : K) {u v : α → K} : S u → S v → S fun a => s * u a + t * v a

theorem Subspace.columns {S : (α → K) → Prop} (space : Subspace S) {M : α → β → K} {R : Nat} (kept : γ → β)
    (whole : RankLE M R) (part : RankGE (fun a k => M a (kept k)) R) (inside : ∀ k, S (M · (kept k)))
    (b : β) : S (M · b) := by
  induction R generalizing M with
  | zero => simpa only [rankLE_zero.1 whole] using space.zero
  | succ R ih =>
    have ⟨a, k, pivot, part⟩ := rankGE_succ.1 part
    have reduced := ih ((rankLE_succ pivot).1 whole) part fun j => by
      refine cast (congrArg S (funext fun x => ?_))
        (space.linear (M a (kept k)) (-M a (kept j)) (inside j) (inside k))
      simp only [reduce]; grind
    refine cast (congrArg S (funext fun x => ?_))
      (space.linear (M a (kept k))⁻¹ ((M a (kept k))⁻¹ * M a b) reduced (inside k))
    simp only [reduce]; grind

end Cac
