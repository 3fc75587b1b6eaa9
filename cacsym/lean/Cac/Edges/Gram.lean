import Cac.Edges.Sweep
import Cac.Rivals.FromRanks
/-!
# `edge_grams`: what a Gram matrix knows of a part's channels

Only the span of the channels' values counts. So a Gram matrix here is any sum of `u uᵀ`, over integer vectors `u` with
that span. Its rows lie in the span. In characteristic 0 they fill it, because a sum of squares of rationals is zero
only if each is. Spans are compared by the vectors that are orthogonal to them.
-/
namespace Cac.Edges
open Lean.Grind (Field IsCharP Ring Semiring)
attribute [local instance] Ring.intCast
variable {K α α' β β' : Type} [Field K] {n m : Nat} {G H : Nat → Nat → K} {φ ψ : Vectors K} {y : Nat → K}

/-- `y` is orthogonal to all the vectors of a family. -/
def Orthogonal (n : Nat) (φ : α → Nat → K) (y : Nat → K) : Prop := ∀ x, dot n (φ x) y = 0

def IsGram (n : Nat) (G : Nat → Nat → K) (φ : Vectors K) : Prop :=
  ∃ us : List (Nat → Int), (∀ a < n, ∀ b < n, G a b = total us fun u => (u a : K) * u b) ∧
    ∀ y, (∀ u ∈ us, dot n (fun a => (u a : K)) y = 0) ↔ Orthogonal n φ y

/-- The first `n` rows of a matrix, and then zeros. -/
def firstRows (n : Nat) (G : Nat → Nat → K) (a b : Nat) : K := if a < n then G a b else 0

theorem orthogonal_firstRows : Orthogonal n (firstRows n G) y ↔ ∀ a < n, dot n (G a) y = 0 :=
  forall_congr' fun a => by
    by_cases lt : a < n <;> simp only [dot, firstRows, lt, if_true, if_false, true_imp_iff, false_imp_iff, iff_true]
    exact sum_eq_zero fun _ _ => Semiring.zero_mul _

namespace IsGram

theorem congr (h : IsGram n G φ) (matrix : ∀ a < n, ∀ b < n, H a b = G a b) (channels : ∀ x, ∀ a < n, ψ x a = φ x a) :
    IsGram n H ψ :=
  have ⟨us, e, span⟩ := h
  ⟨us, fun a ha b hb => (matrix a ha b hb).trans (e a ha b hb), fun y => (span y).trans <| forall_congr' fun x => by
    rw [dot, dot, sum_congr fun a ha => congrArg (· * y a) (channels x a ha)]⟩

theorem ones : IsGram n (fun _ _ => (1 : K)) fun _ _ => 1 :=
  ⟨[fun _ => 1], fun _ _ _ _ => by simp [Ring.intCast_one, Semiring.mul_one, Semiring.add_zero],
    fun y => by simp [Orthogonal, Ring.intCast_one]⟩

/-- Channels that span everything. -/
theorem identity (full : ∀ y, Orthogonal n φ y → ∀ a < n, y a = 0) : IsGram n (unit (K := K)) φ := by
  have cast (e a : Nat) : ((if a = e then 1 else 0 : Int) : K) = unit e a := by
    unfold unit; split; exact Ring.intCast_one; exact Ring.intCast_zero
  refine ⟨(List.range n).map fun e a => if a = e then 1 else 0, fun a ha b _ => ?_, fun y => ?_⟩
  · simp only [total_map, total_range, cast]
    exact (sum_unit ha (unit · b)).symm.trans (sum_congr fun _ _ => by simp only [unit, eq_comm])
  · simp only [List.forall_mem_map, List.mem_range, cast]
    exact ⟨fun zero x => sum_eq_zero fun a ha => by rw [← sum_unit ha y, ← dot, zero a ha, Semiring.mul_zero],
      fun h a ha => (sum_unit ha y).trans (full y h a ha)⟩

theorem times (first : IsGram n G φ) (second : IsGram n H ψ) (apart : Independent φ ψ) :
    IsGram n (fun a b => G a b * H a b) fun x a => φ x a * ψ x a := by
  have ⟨⟨us, eG, spanG⟩, ws, eH, spanH⟩ := And.intro first second
  refine ⟨us.flatMap fun u => ws.map fun w a => u a * w a, fun a ha b hb => ?_, fun y => ?_⟩
  · simp only [eG a ha b hb, eH a ha b hb, total_mul, total_flatMap, total_map, Ring.intCast_mul]
    exact total_congr fun _ _ => (mul_total _).trans (total_congr fun _ _ => by ac_rfl)
  have left (u w : Nat → K) : dot n (fun a => u a * w a) y = dot n u fun a => w a * y a :=
    sum_congr fun _ _ => by dsimp only; ac_rfl
  have right (u w : Nat → K) : dot n (fun a => u a * w a) y = dot n w fun a => u a * y a :=
    sum_congr fun _ _ => by dsimp only; ac_rfl
  simp only [List.forall_mem_flatMap, List.forall_mem_map, Ring.intCast_mul]
  calc _ ↔ ∀ x', ∀ u ∈ us, dot n (fun a => (u a : K) * ψ x' a) y = 0 := by
        simp only [right, spanH, Orthogonal]; exact ⟨fun h x u mem => h u mem x, fun h u mem x => h x u mem⟩
    _ ↔ ∀ x' x, dot n (fun a => φ x a * ψ x' a) y = 0 := by simp only [left, spanG, Orthogonal]
    _ ↔ _ := ⟨fun h x => h x x, fun h x' x => have ⟨z, e, e'⟩ := apart x x'; e ▸ e' ▸ h z⟩

/-- The channels behind an integer matrix. -/
theorem map (h : IsGram m G φ) (A : Nat → Nat → Int) :
    IsGram n (fun a b => sum m fun k => (A a k : K) * sum m fun l => G k l * A b l)
      fun x a => sum m fun k => (A a k : K) * φ x k := by
  have ⟨us, e, span⟩ := h
  have ⟨image, cast⟩ : ∃ image : (Nat → Int) → Nat → Int, ∀ u a, (image u a : K) = sum m fun k => (A a k : K) * u k :=
    ⟨fun u a => (List.range m).foldl (fun s k => s + A a k * u k) 0, fun u a => by
      simp only [Sparse.cast_foldl, total_range, Ring.intCast_mul, Ring.intCast_zero,
        Lean.Grind.AddCommMonoid.zero_add]⟩
  refine ⟨us.map image, fun a _ b _ => ?_, fun y => ?_⟩
  · simp only [total_map, cast, sum_mul]
    simp only [mul_sum, ← sum_total]
    refine sum_congr fun k hk => sum_congr fun l hl => ?_
    rw [e k hk l hl, total_mul, mul_total]
    exact total_congr fun _ _ => by ac_rfl
  have adjoint (u : Nat → K) : dot n (fun a => sum m fun k => (A a k : K) * u k) y =
      dot m u fun k => sum n fun a => y a * A a k :=
    (dot_comm ..).trans ((sum_assoc n y u fun a k => (A a k : K)).trans (dot_comm ..))
  simp only [List.forall_mem_map, cast, adjoint, span, Orthogonal]

/-- Channel `a` of the result is channel `r a`. -/
theorem select (h : IsGram m G φ) (r : Nat → Nat) (inside : ∀ a < n, r a < m) :
    IsGram n (fun a b => G (r a) (r b)) fun x a => φ x (r a) := by
  have pick {a} (ha : a < n) (f : Nat → K) :
      (sum m fun k => ((if k = r a then 1 else 0 : Int) : K) * f k) = f (r a) := by
    simp only [apply_ite (Int.cast (R := K)), Ring.intCast_one, Ring.intCast_zero, sum_pick (inside a ha)]
  refine (h.map fun a k => if k = r a then 1 else 0).congr (fun a ha b hb => ?_) fun x a ha => (pick ha _).symm
  rw [pick ha, ← pick hb (G (r a))]
  exact sum_congr fun _ _ => by ac_rfl

private theorem dot_total (us : List (Nat → Int)) (a : Nat) (y : Nat → K) :
    dot n (fun b => total us fun u => (u a : K) * u b) y =
      total us fun u => (u a : K) * dot n (fun b => (u b : K)) y := by
  simp only [dot, total_mul, sum_total, mul_sum, Semiring.mul_assoc]

/-- The rows lie in the span of the channels. -/
theorem rows_inside (h : IsGram n G φ) (y : Nat → K) (zero : Orthogonal n φ y) : Orthogonal n (firstRows n G) y := by
  have ⟨us, e, span⟩ := h
  refine orthogonal_firstRows.2 fun a ha =>
    .trans (sum_congr fun b hb => by rw [e a ha b hb]) ((dot_total us a y).trans ?_)
  exact total_eq_zero fun u mem => by rw [(span y).2 zero u mem, Semiring.mul_zero]

private theorem squares_eq_zero {l : List α} (f : α → Rat) :
    0 ≤ total l (fun a => f a * f a) ∧ (total l (fun a => f a * f a) = 0 → ∀ a ∈ l, f a = 0) := by
  induction l with
  | nil => exact ⟨Rat.le_refl, nofun⟩
  | cons a l ih =>
    have sign : 0 ≤ f a * f a := by simpa only [Semiring.pow_two] using Lean.Grind.OrderedRing.sq_nonneg (a := f a)
    have root : f a * f a = 0 → f a = 0 := fun h => (Field.of_mul_eq_zero h).elim id id
    rw [total_cons, List.forall_mem_cons]
    generalize f a * f a = s at sign root; grind

private theorem common_denominator (t : Nat → Rat) (n : Nat) :
    ∃ d : Int, d ≠ 0 ∧ ∀ a < n, ∃ z : Int, (z : Rat) = d * t a := by
  induction n with
  | zero => exact ⟨1, by decide, nofun⟩
  | succ n ih =>
    have ⟨d, ne, each⟩ := ih
    refine ⟨d * (t n).den, Int.mul_ne_zero ne (by simpa using (t n).den_nz),
      Nat.forall_lt_succ_right.2 ⟨fun a ha => ?_, ?_⟩⟩
    · have ⟨z, e⟩ := each a ha
      exact ⟨z * (t n).den, by simp only [Rat.intCast_mul, e]; ac_rfl⟩
    · have whole : t n * (((t n).den : Int) : Rat) = (t n).num := by
        conv => lhs; lhs; rw [← (t n).num_divInt_den, Rat.divInt_eq_div]
        exact Rat.div_mul_cancel (by simpa using (t n).den_nz)
      exact ⟨d * (t n).num, by simp only [Rat.intCast_mul, ← whole]; ac_rfl⟩

/-- In characteristic 0 the rows span the channels. -/
theorem rows_fill [IsCharP K 0] (h : IsGram n G φ) (y : Nat → K) (zero : Orthogonal n (firstRows n G) y) :
    Orthogonal n φ y := by
  have ⟨us, e, span⟩ := h
  refine (span y).1 fun u mem => ?_
  -- Over the rationals, `u` is a combination of the rows.
  have ⟨t, combined⟩ := exists_combination (K := Rat) (k := n) (m := n)
    (fun a b => total us fun u => (u a : Rat) * u b) (fun a => u a) fun x zero => by
      refine (squares_eq_zero (l := us) fun u => dot n (fun a => (u a : Rat)) x).2 ?_ u mem
      refine .trans ?_ (sum_eq_zero (n := n) fun a ha => (congrArg (x a * ·) ((dot_total us a x).symm.trans
        (zero a ha))).trans (Semiring.mul_zero _))
      simp only [mul_total, sum_total]
      exact total_congr fun _ _ => (sum_mul ..).trans (sum_congr fun _ _ => by dsimp only; ac_rfl)
  have ⟨d, ne, whole⟩ := common_denominator t n
  have ⟨z, whole⟩ := choose_below whole
  have integers a b : SameInteger (total us fun u => (u a : Rat) * u b) (total us fun u => (u a : K) * u b) := by
    clear e span mem combined
    induction us with
    | nil => exact .zero
    | cons u us ih => exact ((SameInteger.cast _).mul (.cast _)).add ih
  have relation b (hb : b < n) : (d : K) * u b = sum n fun a => (z a : K) * G a b := by
    have ⟨s, rational, general⟩ := ((SameInteger.cast d).mul (.cast (u b))).sub
      (.sum (fun a => (SameInteger.cast (z a)).mul (integers a b)) n)
    rw [combined b hb, mul_sum,
      sum_congr (f := fun a => (z a : Rat) * _) fun a ha => by rw [whole a ha, Semiring.mul_assoc],
      Lean.Grind.AddCommGroup.sub_self] at rational
    rw [Rat.intCast_eq_zero_iff.1 rational.symm, Ring.intCast_zero, Lean.Grind.AddCommGroup.sub_eq_zero_iff] at general
    exact general.trans (sum_congr fun a ha => by rw [e a ha b hb])
  refine (Field.of_mul_eq_zero (a := (d : K)) ?_).resolve_left fun h => ne (by
    simpa using (IsCharP.intCast_eq_zero_iff 0 d).1 h)
  rw [dot, mul_sum, sum_congr fun b hb => by rw [← Semiring.mul_assoc, relation b hb], ← sum_assoc]
  exact sum_eq_zero fun a ha => by rw [← dot, orthogonal_firstRows.1 zero a ha, Semiring.mul_zero]

end IsGram

/-- Vectors in the span of others have inner products of no greater rank: the relations among the columns still hold. -/
private theorem rankBelow_of_rows [Nonempty β] {φ : α → Nat → K} {φ' : α' → Nat → K} (ψ : β → Nat → K)
    (inside : ∀ y, Orthogonal n φ y → Orthogonal n φ' y) :
    RankBelow (fun b a => dot n (ψ b) (φ' a)) fun a b => dot n (φ a) (ψ b) := fun Z low => by
  have ⟨kept, g, _, e⟩ := low.skeleton
  have linear (u : Nat → K) b : dot n u (fun j => ψ b j - 1 * sum Z fun z => ψ (kept z) j * g z b) = 0 ↔
      dot n u (ψ b) = sum Z fun z => dot n u (ψ (kept z)) * g z b := by
    rw [dot_comm, dot_sub, Semiring.one_mul, Lean.Grind.AddCommGroup.sub_eq_zero_iff, dot_comm _ u, dot_comm _ u]
    exact iff_of_eq (congrArg _ (sum_assoc n u (g · b) fun j z => ψ (kept z) j))
  exact RankLE.transpose ⟨_, g, fun a b => (dot_comm ..).trans <|
    (linear _ b).1 (inside _ (fun x => (linear _ b).2 (e x b)) a)⟩

theorem rankBelow_of_spans [Nonempty α'] [Nonempty β] {φ : α → Nat → K} {φ' : α' → Nat → K} {ψ : β → Nat → K}
    {ψ' : β' → Nat → K} (rows : ∀ y, Orthogonal n φ y → Orthogonal n φ' y)
    (columns : ∀ y, Orthogonal n ψ y → Orthogonal n ψ' y) :
    RankBelow (fun a b => dot n (φ' a) (ψ' b)) fun a b => dot n (φ a) (ψ b) :=
  fun Z low => rankBelow_of_rows φ' columns Z (rankBelow_of_rows ψ rows Z low)

end Cac.Edges
