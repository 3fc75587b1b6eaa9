import Cac.Algebra.Powers
import Cac.Refusal
import Cac.Rules.NetworkCapacity
/-!
# The claim `paper_width_at_least`

It needs no evidence: the checker tests the hypotheses of `generalized_theorem_network_capacity`, the paper's
Theorem 4, and computes its bound m^(N / 2^D), where m is the least of the widths below layer D.
-/
namespace Cac
open Lean.Grind (Field IsCharP)
variable {K : Type} [Field K]

/-- The least of `r 0, ..., r D`. -/
def leastWidth (r : Nat → Nat) : Nat → Nat
  | 0 => r 0
  | D + 1 => min (r (D + 1)) (leastWidth r D)

theorem leastWidth_le (r : Nat → Nat) (D : Nat) : ∀ k ≤ D, leastWidth r D ≤ r k := by
  induction D <;> grind [leastWidth]

def paperWidth (c : Circuit) (depth : Nat) : Check Powers :=
  match c with
  | { network := .model rs N, variables, weights := none, y, .. } => do
    require (variables = #[]) "the paper's models read their variables in order"
    let d := rs.length - 2
    require (1 ≤ depth ∧ depth < d) "the paper's bound is against a lesser depth"
    require (N = 2 ^ N.log2 ∧ d ≤ N.log2) "the paper's bound needs 2^n inputs, with n at least the depth"
    require (0 < leastWidth (widths rs) depth ∧ ∀ k ≤ d, 0 < widths rs k) "a width is zero"
    require (y < widths rs (d + 1)) "the network has no such output"
    return [(leastWidth (widths rs) depth, N / 2 ^ depth)]
  | _ => refuse "the paper's bound is about its own models, at almost all weights"

theorem model_inputs_pow (r : Nat → Nat) {d n : Nat} (h : d - 1 ≤ n) : (model r d (2 ^ n)).inputs = 2 ^ n := by
  have inputs (a : Net) (k : Nat) : (copies a k).inputs = (k + 1) * a.inputs := by
    induction k <;> grind [copies, Net.inputs]
  rw [model, Net.inputs, inputs, block_inputs, Nat.pow_div h Nat.two_pos,
    Nat.sub_add_cancel (Nat.two_pow_pos _), Nat.pow_sub_mul_pow 2 h]

theorem paperWidth_sound [IsCharP K 0] {c : Circuit} {depth : Nat} {bound : Powers}
    (h : paperWidth c depth = .ok bound) :
    c.Has fun f : Inputs K → K =>
      ∀ shared Z, Expressible shared depth c.network.net.inputs Z f → bound.value ≤ Z := by
  unfold paperWidth at h
  split at h <;> accepted h
  next rs N variables shared y =>
  obtain ⟨rfl, ⟨hD, hd⟩, ⟨power, hn⟩, ⟨least, positive⟩, hy, rfl⟩ := h
  generalize N.log2 = n at power hn
  subst power
  refine (generalized_theorem_network_capacity (K := K) (widths rs) shared hD hd hn
    positive hy least (leastWidth_le _ depth)).mono
    fun w wide shared' Z expressible => ?_
  rw [Network.net, model_inputs_pow _ (by omega)] at expressible
  simpa only [Powers.value, Nat.mul_one] using wide shared' Z expressible

end Cac
