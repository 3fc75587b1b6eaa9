import Cac.Network.Terms
import Cac.Network.Weights
import Cac.Rules.RankLeWidth
/-!
# A sum of `Z` rank-one terms is an unshared shallow network of width `Z`

Channel `z` of the convolution over input `i` is the linear function of term `z` in that input, padded with
zeros to a size `M` that suffices for all of them. The pool multiplies these, and the top adds the terms up.
-/
namespace Cac
open Lean.Grind (Field Semiring)
variable {K : Type} [Field K] {M Z : Nat}

/-- `Z` linear functions are the rows of a matrix, with any large number of columns. -/
theorem Linear.matrix {g : Nat → (Nat → K) → K} (h : ∀ z < Z, Linear (g z)) :
    ∃ least, ∀ M ≥ least, ∃ A : Nat → Nat → K, ∀ z < Z, ∀ x, g z x = sum M fun j => A z j * x j := by
  have ⟨size, h⟩ := choose_below h
  have ⟨v, h⟩ := choose_below h
  refine ⟨((List.range Z).map size).max?.getD 0, fun M hM =>
    ⟨fun z j => if j < size z then v z j else 0, fun z hz x => ?_⟩⟩
  have le : size z ≤ M := Nat.le_trans (List.le_max?_getD_of_mem (List.mem_map_of_mem (List.mem_range.2 hz))) hM
  obtain ⟨padding, rfl⟩ := Nat.exists_eq_add_of_le le
  rw [h z hz, sum_add_terms, sum_eq_zero (n := padding), Semiring.add_zero]
  · exact sum_congr fun j hj => by simp only [if_pos hj]
  · exact fun j _ => by simp only [if_neg (Nat.not_lt.2 (Nat.le_add_right ..)), Semiring.zero_mul]

/-- The weights that start with the `Z × M` matrix `A`, and go on with `rest`. -/
private def startingWith (Z M : Nat) (A : Nat → Nat → K) (rest : Nat → K) : Nat → K :=
  append (Z * M) (fun i => A (i / M) (i % M)) rest

private theorem eval_startingWith (A : Nat → Nat → K) (rest : Nat → K) {z : Nat} (hz : z < Z) (x : Inputs K) :
    (Net.conv Z (.input M)).eval false (startingWith Z M A rest) z x = sum M fun j => A z j * x 0 j :=
  sum_congr (n := M) fun j hj => by
    simp only [Net.width, Net.eval]
    rw [startingWith, append, if_pos (entry_lt hz hj), Nat.mul_comm, Nat.mul_add_div (by omega), Nat.mul_add_mod,
      Nat.div_eq_of_lt hj, Nat.mod_eq_of_lt hj]; rfl

private theorem Term.uncons {i : Nat} {inputs : List Nat} {t : Inputs K → K} : Term (i :: inputs) t →
    ∃ g f, Linear g ∧ Term inputs f ∧ ∀ x, t x = g (x i) * f x
  | .cons hg hf => ⟨_, _, hg, hf, fun _ => rfl⟩

/-- Up to a factor each, the channels of a shallow network's pool can be any `Z` terms. -/
private theorem exists_pool (n first : Nat) (t : Nat → Inputs K → K)
    (h : ∀ z < Z, Term (List.range' first (n + 1)) (t z)) :
    ∃ least, ∀ M ≥ least, ∃ w factor : Nat → K, ∀ z < Z, ∀ x,
      t z x = factor z * (copies (.conv Z (.input M)) n).eval false w z (drop first x) := by
  have ⟨g, h⟩ := choose_below fun z hz => (h z hz).uncons
  have ⟨f, h⟩ := choose_below h
  have ⟨least, matrix⟩ := Linear.matrix fun z hz => (h z hz).1
  match n with
  | 0 =>
    refine ⟨least, fun M hM => ?_⟩
    have ⟨A, hA⟩ := matrix M hM
    refine ⟨startingWith Z M A fun _ => 0, fun z => f z fun _ _ => 0, fun z hz x => ?_⟩
    have ⟨_, constant, e⟩ := h z hz
    rw [copies, eval_startingWith A _ hz, e, hA z hz]
    dsimp only
    generalize f z = f at constant
    cases constant; exact Lean.Grind.CommSemiring.mul_comm ..
  | n + 1 =>
    have ⟨least', rest⟩ := exists_pool n (first + 1) f fun z hz => (h z hz).2.1
    refine ⟨max least least', fun M hM => ?_⟩
    have ⟨A, hA⟩ := matrix M (by omega)
    have ⟨w, factor, hw⟩ := rest M (by omega)
    refine ⟨startingWith Z M A w, factor, fun z hz x => ?_⟩
    have weights : drop (Net.conv Z (.input M)).weights (startingWith Z M A w) = w := funext fun i => by
      simp [drop, startingWith, append, Net.weights, Net.width, Nat.not_lt.2 (Nat.le_add_right ..)]
    have inputs : drop (Net.conv Z (.input M)).inputs (drop first x) = drop (first + 1) x :=
      funext fun i => congrArg x (Nat.add_assoc ..).symm
    rw [copies, Net.eval, eval_startingWith A w hz, (h z hz).2.2, hw z hz, hA z hz, if_neg nofun, weights, inputs]
    exact Lean.Grind.CommSemiring.mul_left_comm ..

theorem Terms.expressible {N : Nat} {f : Inputs K → K} (hN : 0 < N) (h : Terms (List.range N) Z f) :
    Expressible false 1 N Z f := by
  obtain ⟨n, rfl⟩ : ∃ n, N = n + 1 := ⟨N - 1, by omega⟩
  have ⟨t, h, e⟩ := h
  have ⟨M, pool⟩ := exists_pool n 0 t (List.range_eq_range' ▸ h)
  have ⟨v, factor, hv⟩ := pool M (Nat.le_refl M)
  have ⟨w, hw⟩ := (copies (.conv Z (.input M)) n).exists_conv false 1 (fun _ => factor) v
  refine ⟨fun | 0 => M | 1 => Z | _ => 1, w, 0, rfl, Nat.one_pos, funext fun x => ?_⟩
  simp only [model, block, Nat.sub_self, Nat.pow_zero, Nat.div_one, Nat.add_sub_cancel]
  rw [hw 0 Nat.one_pos, e, copies_width]
  exact sum_congr fun z hz => by rw [hv z hz, show drop 0 x = x from funext fun i => congrArg x (Nat.zero_add i)]

end Cac
