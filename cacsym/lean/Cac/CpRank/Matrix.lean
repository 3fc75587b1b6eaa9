import Cac.Algebra.HasRank
import Cac.Network.Linear
/-!
# `width_of_matrix`

A function that is linear in each of two inputs is given by its values at unit vectors. There the factors of any
decomposition by rank are the coefficients of linear functions.
-/
namespace Cac
open Lean.Grind (Field)
variable {K : Type} [Field K] {f : Inputs K → K} {rows : Nat → Bool} {Z R : Nat}

theorem width_of_matrix (terms : Terms (List.range 2) Z f) (apart : rows 0 ≠ rows 1) (rank : RankLE (split rows f) R) :
    Terms (List.range 2) R f := by
  have ⟨M, linear⟩ := terms.linearIn List.nodup_range
  have two {x y : Inputs K} (first : x 0 = y 0) (second : x 1 = y 1) : f x = f y :=
    terms.reads x y (by simp [List.range_succ, first, second])
  have ⟨g, h, e⟩ : RankLE (fun i j => f fun v => unit (if v = 0 then i else j)) R := by
    cases first : rows 0 <;> have second := first ▸ apart.symm <;>
      simp only [ne_eq, Bool.not_eq_false, Bool.not_eq_true] at second
    · exact (rank.transpose.comp (fun i _ => unit i) fun j _ => unit j).congr fun _ _ =>
        two (by simp [first]) (by simp [second])
    · exact (rank.comp (fun i _ => unit i) fun j _ => unit j).congr fun _ _ => two (by simp [first]) (by simp [second])
  refine Nat.mul_one R ▸ (Terms.sum fun z _ => (Terms.linear 0 M (g z)).mul (.linear 1 M (h z))).congr fun x => ?_
  have entry i j : f (withUnit 1 j (withUnit 0 i x)) = sum R fun z => g z i * h z j :=
    .trans (two (y := fun v => unit (if v = 0 then i else j)) rfl rfl) (e i j)
  rw [linear 0 (by decide) x, sum_congr fun i _ => by rw [linear 1 (by decide) (withUnit 0 i x)]]
  simp only [entry, sum_mul]
  simp only [mul_sum]
  rw [sum_swap (m := R)]
  exact sum_congr fun i _ => (sum_swap _).trans (sum_congr fun _ _ => sum_congr fun _ _ => by
    rw [show withUnit 0 i x 1 = x 1 from rfl]; ac_rfl)

end Cac
