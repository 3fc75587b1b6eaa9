import Cac.Algebra.Wedge
import Cac.Network.Terms
/-!
# `koszul_flattening`

The exterior product with a vector `u` of `n + 1` entries takes forms of degree `q` to forms of degree `q + 1`, and
has rank at most `n` choose `q`: since `u ∧ u = 0`, the values at the sets that hold a nonzero entry of `u` give all
the others. The flattening is linear in the tensor, and that of a product `u v w` is this map times `v wᵀ`.
-/
namespace Cac
open Lean.Grind (Field Semiring)
variable {K : Type} [Field K] {u : Nat → K}

/-- The sublists of length `q`. -/
def subsets : List Nat → (q : Nat) → List (List Nat)
  | _, 0 => [[]]
  | [], _ + 1 => []
  | i :: rest, q + 1 => (subsets rest q).map (i :: ·) ++ subsets rest (q + 1)

def choose : Nat → Nat → Nat
  | _, 0 => 1
  | 0, _ + 1 => 0
  | n + 1, q + 1 => choose n q + choose n (q + 1)

private theorem length_subsets (l : List Nat) (q : Nat) : (subsets l q).length = choose l.length q := by
  fun_induction subsets l q <;> simp [choose, *]

private theorem mem_subsets {l V : List Nat} {q : Nat} : V ∈ subsets l q ↔ V.Sublist l ∧ V.length = q := by
  fun_induction subsets l q generalizing V with
  | case1 => simp +contextual
  | case2 => simp +contextual
  | case3 i rest q first second =>
    simp only [List.mem_append, List.mem_map, first, second, List.sublist_cons_iff]; clear first second; grind

/-- The product at `V` is a linear function of the form's values at `V` without one member. -/
private theorem wedge_eq_sum (u : Nat → K) (V : List Nat) {sets : List (List Nat)} (front : List Nat)
    (all : ∀ U : List Nat, U.Sublist V → U.length + 1 = V.length → front ++ U ∈ sets) :
    ∃ t : Nat → K, ∀ φ : List Nat → K,
      wedge u (fun U => φ (front ++ U)) V = sum sets.length fun z => t z * φ (sets.getD z []) := by
  induction V generalizing front with
  | nil => exact ⟨fun _ => 0, fun _ => (sum_eq_zero fun _ _ => Semiring.zero_mul _).symm⟩
  | cons i V ih =>
    have ⟨t, ih⟩ := ih (front ++ [i]) fun U sub length => by simpa using all (i :: U) (sub.cons_cons i) (by simpa)
    have ⟨k, hk, found⟩ := List.getElem_of_mem (all V (List.sublist_cons_self ..) rfl)
    refine ⟨fun z => u i * unit k z - t z, fun φ => ?_⟩
    have := sum_linear (n := sets.length) (u i) (-1) (fun z => unit k z * φ (sets.getD z []))
      fun z => t z * φ (sets.getD z [])
    rw [sum_unit hk, ← ih φ, List.getD_eq_getElem?_getD, List.getElem?_eq_getElem hk, found] at this
    simp only [List.append_assoc, List.singleton_append, Option.getD_some] at this
    refine .trans ?_ (this.symm.trans (sum_congr fun _ _ => ?_)) <;> clear this ih all
    · rw [wedge]; grind
    · grind

/-- The exterior product with `u`, from degree `q`, as a bilinear form. -/
private theorem rankLE_wedge (u : Nat → K) (l : List Nat) (q : Nat) :
    RankLE (fun φ ψ : List Nat → K => total (subsets l (q + 1)) fun V => ψ V * wedge u φ V)
      (if l = [] then 0 else choose (l.length - 1) q) := by
  induction l generalizing q with
  | nil => exact rankLE_of_zero fun _ _ => rfl
  | cons i l ih =>
    simp only [subsets, total_append, total_map, reduceCtorEq, if_false, List.length_cons, Nat.add_sub_cancel]
    by_cases zero : u i = 0
    · obtain _ | q := q
      · refine ⟨fun _ φ => φ [], fun _ ψ => total (subsets l 1) fun V => ψ V * u (V.headD 0), fun φ ψ => ?_⟩
        simp only [subsets, total_cons, total_nil, wedge, zero, choose, sum, mul_total]
        rw [total_congr (g := fun V => φ [] * (ψ V * u (V.headD 0))) fun V mem => by
          obtain ⟨j, rfl⟩ := List.length_eq_one_iff.1 (mem_subsets.1 mem).2
          simp only [wedge, List.headD]; clear ih; grind]
        clear ih; grind
      · have both := ((ih q).comp (fun (φ : List Nat → K) U => φ (i :: U)) fun (ψ : List Nat → K) V => -ψ (i :: V)).plus
          (ih (q + 1))
        have count : (if l = [] then 0 else choose (l.length - 1) q) +
          (if l = [] then 0 else choose (l.length - 1) (q + 1)) =
            choose l.length (q + 1) := by cases l <;> rfl
        rw [count] at both
        exact both.congr fun φ ψ => congrArg (· + _)
          (total_congr fun V _ => by rw [wedge, zero]; clear ih both count; grind)
    have rest V : ∃ t : Nat → K, V ∈ subsets l (q + 1) → ∀ φ : List Nat → K,
        wedge u φ V = (u i)⁻¹ * sum (subsets l q).length fun z => t z * wedge u φ (i :: (subsets l q).getD z []) := by
      by_cases mem : V ∈ subsets l (q + 1)
      · have ⟨sub, _⟩ := mem_subsets.1 mem
        have ⟨t, e⟩ := wedge_eq_sum u V (sets := subsets l q) [] fun U h _ =>
          mem_subsets.2 ⟨h.trans sub, by simp; omega⟩
        refine ⟨t, fun _ φ => ?_⟩
        have twice := wedge_self (u := u) (φ := φ) (i :: V)
        rw [← e fun U => wedge u φ (i :: U)]
        rw [wedge] at twice; simp only [List.nil_append]; clear ih e; grind
      · exact ⟨u, (absurd · mem)⟩
    have ⟨t, rest⟩ := Classical.skolem.1 rest
    refine ⟨fun z φ => wedge u φ (i :: (subsets l q).getD z []),
      fun z ψ => ψ (i :: (subsets l q).getD z []) + total (subsets l (q + 1)) fun V => ψ V * ((u i)⁻¹ * t V z),
      fun φ ψ => ?_⟩
    simp only [← length_subsets, Semiring.left_distrib, mul_total]
    rw [← total_range, total_add, total_range, total_range, sum_total, total_eq_sum []]
    congr 1
    · exact sum_congr fun _ _ => by ac_rfl
    · exact total_congr fun V mem => by rw [rest V mem, mul_sum, mul_sum]; exact sum_congr fun _ _ => by ac_rfl

/-- Row `(U, j)` and column `(V, k)` have the numbers `row U j` and `column V k`. Their entry is `± S i j k` if `V` is
`U` and `i`, and else zero. -/
structure Flattening where
  (q m n : Nat)
  (row column : List Nat → Nat → Nat)

def Flattening.of (shape : Flattening) (S : Nat → Nat → Nat → K) (r c : Nat) : K :=
  total (subsets (List.range (2 * shape.q + 1)) (shape.q + 1)) fun V => sum shape.n fun k => sum shape.m fun j =>
    unit c (shape.column V k) * wedge (S · j k) (fun U => unit r (shape.row U j)) V

private theorem wedge_sum (n : Nat) (t : Nat → K) (φ : Nat → List Nat → K) (V : List Nat) :
    wedge u (fun U => sum n fun j => t j * φ j U) V = sum n fun j => t j * wedge u (φ j) V := by
  induction n with
  | zero => exact wedge_zero (fun _ => rfl) V
  | succ n ih =>
    rw [sum, ← ih, wedge_of_linear (φ := fun U => sum n fun j => t j * φ j U) (ψ := φ n) 1 (t n) fun _ => by
      rw [sum, Semiring.one_mul], Semiring.one_mul]

theorem Flattening.of_linear (shape : Flattening) (s t : K) (S T : Nat → Nat → Nat → K) (r c : Nat) :
    shape.of (fun i j k => s * S i j k + t * T i j k) r c = s * shape.of S r c + t * shape.of T r c := by
  simp only [of, linear_wedge, mul_total, ← total_add, ← sum_linear]
  exact total_congr fun _ _ => sum_congr fun _ _ => sum_congr fun _ _ => by grind

private theorem Flattening.of_product (shape : Flattening) (u v w : Nat → K) :
    RankLE (shape.of fun i j k => u i * v j * w k) (choose (2 * shape.q) shape.q) := by
  have low := rankLE_wedge u (List.range (2 * shape.q + 1)) shape.q
  rw [if_neg (by simp), List.length_range] at low
  refine (low.comp (fun r U => sum shape.m fun j => v j * unit r (shape.row U j))
    fun c V => sum shape.n fun k => w k * unit c (shape.column V k)).congr fun r c => total_congr fun V _ => ?_
  simp only [wedge_sum, sum_mul]
  simp only [mul_sum]
  refine sum_congr fun k _ => sum_congr fun j _ => ?_
  rw [show (fun i => u i * v j * w k) = fun i => v j * w k * u i + 0 * u i from funext (by grind), linear_wedge]
  clear low; grind

/-- The tensor that `f` makes when input `v` is `probes v a`, with `a` the value of axis number `group v`. -/
def probed (group : Nat → Nat) (probes : Nat → Inputs K) (f : Inputs K → K) (i j k : Nat) : K :=
  f fun v => probes v (if group v = 0 then i else if group v = 1 then j else k)

variable {group : Nat → Nat} {probes : Nat → Inputs K} {inputs : List Nat} {f : Inputs K → K}

private theorem Term.probed (h : Term inputs f) :
    ∃ u v w : Nat → K, ∀ i j k, probed group probes f i j k = u i * v j * w k := by
  induction h with
  | const s => exact ⟨fun _ => s, fun _ => 1, fun _ => 1, fun _ _ _ => by rw [Cac.probed]; grind⟩
  | @cons x _ g _ _ _ ih =>
    have ⟨u, v, w, ih⟩ := ih
    let factor (on : Prop) [Decidable on] a := if on then g (probes x a) else 1
    refine ⟨fun i => factor (group x = 0) i * u i, fun j => factor (group x = 1) j * v j,
      fun k => factor (1 < group x) k * w k, fun i j k => (congrArg (_ * ·) (ih i j k)).trans ?_⟩
    clear ih; simp only [factor]; grind

theorem koszul_flattening (shape : Flattening) {Z : Nat} (h : Terms inputs Z f) :
    RankLE (shape.of (probed group probes f)) (choose (2 * shape.q) shape.q * Z) := by
  obtain ⟨t, terms, e⟩ := h
  obtain rfl := funext e
  clear e
  induction Z with
  | zero =>
    refine rankLE_of_zero fun r c => ?_
    have := shape.of_linear (0 : K) 0 (fun _ _ _ => 0) (fun _ _ _ => 0) r c
    simpa only [Semiring.zero_mul, Semiring.add_zero] using! this
  | succ Z ih =>
    have ⟨earlier, last⟩ := Nat.forall_lt_succ_right.1 terms
    have ⟨u, v, w, product⟩ := last.probed (group := group) (probes := probes)
    refine ((ih earlier).plus (shape.of_product u v w)).congr fun r c => ?_
    have := shape.of_linear 1 1 (probed group probes fun x => sum Z (t · x)) (probed group probes (t Z)) r c
    simp only [Semiring.one_mul] at this
    simp only [← product]; exact this

end Cac
