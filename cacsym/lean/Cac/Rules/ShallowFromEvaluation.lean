import Cac.Evaluation.Derives
import Cac.Network.Shallow
/-!
# Each entry that an evaluation leaves is one rank-one term

If nothing is lost or closed, each place of a value stands for one term, the same in all channels. A pool
multiplies the terms. A change of basis combines them, and with one input a combination of terms is a term.
-/
namespace Cac
open Lean.Grind (Field Ring Semiring)
attribute [local instance] Ring.intCast
variable {K : Type} [Field K] {rows : Nat → Bool} {inputs : List Nat} {T : Nat → Inputs K → K} {R : Nat}

theorem Term.sum_of_one {i Z : Nat} {f : Nat → Inputs K → K} (h : ∀ z, Term [i] (f z)) :
    Term [i] fun x => sum Z (f · x) := by
  have linear {f : Inputs K → K} (h : Term [i] f) :
      ∃ (g : (Nat → K) → K) (k : K), Linear g ∧ ∀ x, f x = g (x i) * k := by
    cases h with | cons linear rest => cases rest with | const k => exact ⟨_, k, linear, fun _ => rfl⟩
  have ⟨g, h⟩ := Classical.skolem.1 fun z => linear (h z)
  have ⟨k, h⟩ := Classical.skolem.1 h
  have ⟨size, matrix⟩ := Linear.matrix (Z := Z) fun z _ => (h z).1
  have ⟨A, matrix⟩ := matrix size (Nat.le_refl _)
  refine (Term.cons ⟨size, fun j => sum Z fun z => k z * A z j, fun _ => rfl⟩ (.const 1)).congr fun x => ?_
  rw [Semiring.mul_one, ← sum_assoc]
  exact sum_congr fun z hz => by rw [(h z).2, matrix z hz]; ac_rfl

theorem Derives.terms {E : Array Sparse} (h : Derives rows .width inputs T E R) :
    ∃ t : Nat → Nat → Inputs K → K, (∀ i j, Term inputs (t i j)) ∧
      ∀ c < E.size, ∀ x, T c x = (E.getD c []).pair (t · · x) := by
  induction h with
  | input i size =>
    refine ⟨fun k l x => x i (k + l), fun k l => ?_, fun c hc x => ?_⟩
    · exact (Term.cons ⟨k + l + 1, unit (k + l), fun _ => rfl⟩ (.const 1)).congr fun x => by
        rw [Semiring.mul_one, sum_unit (Nat.lt_succ_self _)]
    · rw [pair_unitVectors (by simpa using hc)]; simp
  | constant k e => exact ⟨fun _ _ _ => 1, fun _ _ => .const 1, fun c hc _ => by rw [e c hc, Semiring.mul_one]⟩
  | conv A _ e ih =>
    have ⟨t, terms, ih⟩ := ih
    exact ⟨t, terms, fun c hc x => by rw [e c hc]; exact sum_congr fun j hj => by rw [ih j hj]⟩
  | pool m n _ _ size size' product ih ih' =>
    have ⟨t, terms, ih⟩ := ih
    have ⟨t', terms', ih'⟩ := ih'
    refine ⟨fun i j x => t (i % m) (j % n) x * t' (i / m) (j / n) x, fun _ _ => (terms ..).mul (terms' ..),
      fun c hc x => ?_⟩
    have ⟨within, product⟩ := product c hc
    refine Eq.trans ?_ ((product _).symm.trans (Semiring.one_mul _))
    simp only [ih c (size ▸ hc), ih' c (size' ▸ hc)]
    rw [Sparse.pair_mul]
    refine Sparse.pair_congr fun a ha => ?_
    have ⟨hm, hn⟩ := within a ha
    simp only [Sparse.mul_pair, Nat.add_mul_mod_self_left, Nat.add_mul_div_left _ _ (Nat.zero_lt_of_lt hm),
      Nat.add_mul_div_left _ _ (Nat.zero_lt_of_lt hn), Nat.mod_eq_of_lt, Nat.div_eq_of_lt, hm, hn, Nat.zero_add]
  | lose _ lossy => cases lossy
  | @change inputs _ E _ _ _ one _ back ih =>
    obtain ⟨input, rfl⟩ := List.length_eq_one_iff.1 (one rfl)
    have ⟨t, terms, ih⟩ := ih
    have ⟨size, P, Q, back⟩ := back
    have ⟨n, within⟩ := exists_within E
    refine ⟨fun k l x => sum n fun i => sum n fun j => P i k * Q j l * t i j x,
      fun _ _ => .sum_of_one fun i => .sum_of_one fun j => (terms i j).smul _, fun c hc x => ?_⟩
    rw [ih c (size ▸ hc), Sparse.pair_eq_sum (within c)]
    simp only [back, Sparse.pair_mul, Sparse.sum_pair]
  | close _ _ _ _ _ allowed => exact absurd rfl allowed
  | same _ perm e ih =>
    have ⟨t, terms, ih⟩ := ih
    exact ⟨t, fun i j => (terms i j).perm perm, fun c hc x => (e c hc x).trans (ih c hc x)⟩

theorem shallow_from_evaluation {last : Sparse} (h : Derives rows .width inputs T #[last] R) :
    Terms inputs last.length (T 0) :=
  have ⟨_, terms, e⟩ := h.terms
  ⟨_, fun z _ => let e := last.getD z default; (terms e.row e.column).smul (e.value : K),
    fun x => (e 0 Nat.one_pos x).trans (total_eq_sum default)⟩

end Cac
