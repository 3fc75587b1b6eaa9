import Cac.Network.Terms
import Cac.Rules.RankLeWidth
/-!
# `width_from_cp_rank`

Each channel of a shallow network's pool is one rank-one term, whether weights are shared or not. So each output
is a sum of as many terms as the network is wide.
-/
namespace Cac
open Lean.Grind (Field)
variable {K : Type} [Field K]

theorem shallow_pool_term (Z M n : Nat) (shared : Bool) (w : Nat → K) (c : Nat) :
    Term (List.range (n + 1)) ((copies (.conv Z (.input M)) n).eval shared w c) := by
  have first (w : Nat → K) : Term (List.range 1) ((Net.conv Z (.input M)).eval shared w c) :=
    (Term.cons ⟨M, fun j => w (c * M + j), fun _ => rfl⟩ (.const 1)).congr fun _ => (Lean.Grind.Semiring.mul_one _).symm
  induction n generalizing w with
  | zero => exact first w
  | succ n ih => exact Nat.add_comm 1 _ ▸ (first w).pool (ih _)

theorem Expressible.terms {shared : Bool} {N Z : Nat} {f : Inputs K → K} (hN : 0 < N)
    (h : Expressible shared 1 N Z f) : Terms (List.range N) Z f := by
  obtain ⟨n, rfl⟩ : ∃ n, N = n + 1 := ⟨N - 1, by omega⟩
  obtain ⟨r, w, y, rfl, -, rfl⟩ := h
  refine ⟨_, fun c _ => (shallow_pool_term (r 1) (r 0) n shared (drop (r 2 * r 1) w) c).smul (w (y * r 1 + c)),
    fun x => ?_⟩
  simp only [model, block, Nat.sub_self, Nat.pow_zero, Nat.div_one, Nat.add_sub_cancel]
  rw [Net.eval, copies_width]; rfl

end Cac
