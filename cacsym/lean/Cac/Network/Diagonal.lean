import Cac.Algebra.AlmostAll
import Cac.Algebra.Independent
/-!
# Diagonal submatrices, through pools and convolutions

The two invariants of `positive_diagonal`. `Selects` describes a pool of leaves, and `Diagonal` every vector.
Each speaks of a submatrix, with the same rows `u` and columns `v` in all the channels `T`.
-/
namespace Cac
open Lean.Grind (Field IsCharP Semiring Ring)
attribute [local instance] Ring.intCast
variable {K α β : Type} [Field K] {k R R' : Nat} {row column row' column' positive positive' : Bool}

/-- A positive integer. `K` has no order, but in characteristic 0 these behave as if it had. -/
def Positive (x : K) : Prop := ∃ n : Int, 0 < n ∧ x = n

theorem Positive.ne_zero [IsCharP K 0] {x : K} : Positive x → x ≠ 0
  | ⟨n, _, e⟩, zero => by have := (IsCharP.intCast_eq_zero_iff 0 n).1 (e ▸ zero); omega

theorem Positive.mul {x y : K} : Positive x → Positive y → Positive (x * y)
  | ⟨m, hm, e⟩, ⟨n, hn, e'⟩ => ⟨m * n, Int.mul_pos hm hn, by rw [e, e', Ring.intCast_mul]⟩

/-- A combination of positive numbers by a row that is not zero, and has no negative entry. -/
theorem Positive.combine {A : Nat → Int} {d : Nat → K} (hd : ∀ j < k, Positive (d j)) (signs : ∀ j < k, 0 ≤ A j)
    (nonzero : ∃ j < k, A j ≠ 0) : Positive (sum k fun j => (A j : K) * d j) := by
  suffices ∀ m ≤ k, ∃ n : Int, (sum m fun j => (A j : K) * d j) = n ∧ 0 ≤ n ∧ ∀ j < m, A j ≠ 0 → 0 < n from
    have ⟨n, e, _, h⟩ := this k (Nat.le_refl k)
    have ⟨j, hj, ne⟩ := nonzero
    ⟨n, h j hj ne, e⟩
  intro m hm
  induction m with
  | zero => exact ⟨0, Ring.intCast_zero.symm, Int.le_refl 0, nofun⟩
  | succ m ih =>
    have ⟨n, e, _, earlier⟩ := ih (by omega)
    have ⟨p, hp, e'⟩ := hd m hm
    have := Int.mul_nonneg (signs m hm) (Int.le_of_lt hp)
    refine ⟨n + A m * p, by rw [sum, e, e', Ring.intCast_add, Ring.intCast_mul], by omega,
      Nat.forall_lt_succ_right.2 ⟨fun j hj ne => ?_, fun ne => ?_⟩⟩
    · have := earlier j hj ne; omega
    · have := Int.mul_pos (a := A m) (by have := signs m hm; omega) hp; omega

/-- If `row`, row `u i` turns on channel `i` alone; if `column`, column `v j` does. Nothing else vanishes. -/
def Selects (k : Nat) (row column : Bool) (T : Nat → α → β → K) : Prop :=
  ∃ (u : Nat → α) (v : Nat → β), ∀ c < k, ∀ i < k, ∀ j < k,
    T c (u i) (v j) ≠ 0 ↔ (row → c = i) ∧ (column → c = j)

/-- Every channel has a diagonal submatrix of size `R`, with no zero on the diagonal. If `positive`, the
entries `d c i` are positive but for a `scale` that all the channels have in common. -/
def Diagonal (k R : Nat) (positive : Bool) (T : Nat → α → β → K) : Prop :=
  ∃ (u : Nat → α) (v : Nat → β) (scale : Nat → K) (d : Nat → Nat → K), ∀ i < R, scale i ≠ 0 ∧ ∀ c < k,
    d c i ≠ 0 ∧ (positive → Positive (d c i)) ∧ ∀ j < R, T c (u i) (v j) = if i = j then d c i * scale i else 0

/-- The channels `T` have the Kronecker products of `A` and `B` as a submatrix. -/
def Pools (T A B : Nat → α → β → K) : Prop :=
  ∃ (u : α → α → α) (v : β → β → β), ∀ c a a' b b', T c (u a a') (v b b') = A c a b * B c a' b'

variable {T A B : Nat → α → β → K}

theorem mul_ne_zero_iff {x y : K} : x * y ≠ 0 ↔ x ≠ 0 ∧ y ≠ 0 := by grind

theorem Selects.pool : Pools T A B → Selects k row column A → Selects k row' column' B →
    Selects k (row || row') (column || column') T
  | ⟨p, q, e⟩, ⟨u, v, h⟩, ⟨u', v', h'⟩ => ⟨fun i => p (u i) (u' i), fun j => q (v j) (v' j), fun c hc i hi j hj => by
    rw [e, mul_ne_zero_iff, h c hc i hi j hj, h' c hc i hi j hj]
    simp only [Bool.or_eq_true, or_imp, and_and_and_comm]⟩

theorem Diagonal.pool : Pools T A B → Diagonal k R positive A → Diagonal k R' positive' B →
    Diagonal k (R * R') (positive && positive') T
  | ⟨p, q, e⟩, ⟨u, v, s, d, h⟩, ⟨u', v', s', d', h'⟩ => by
    refine ⟨fun i => p (u (i / R')) (u' (i % R')), fun j => q (v (j / R')) (v' (j % R')),
      fun i => s (i / R') * s' (i % R'), fun c i => d c (i / R') * d' c (i % R'), fun i hi => ?_⟩
    have ⟨hs, h⟩ := h _ (pair_lt hi).1
    have ⟨hs', h'⟩ := h' _ (pair_lt hi).2
    refine ⟨mul_ne_zero_iff.2 ⟨hs, hs'⟩, fun c hc => ?_⟩
    have ⟨hd, sign, h⟩ := h c hc
    have ⟨hd', sign', h'⟩ := h' c hc
    refine ⟨mul_ne_zero_iff.2 ⟨hd, hd'⟩, fun both => ?_, fun j hj => ?_⟩
    · rw [Bool.and_eq_true] at both; exact (sign both.1).mul (sign' both.2)
    · rw [e, h _ (pair_lt hj).1, h' _ (pair_lt hj).2]
      by_cases same : i = j
      · simp only [same, if_true]; ac_rfl
      · rw [if_neg same]; split
        · next high => rw [if_neg fun low => same (Nat.ext_div_mod high low), Semiring.mul_zero]
        · exact Semiring.zero_mul _

/-- One entry that vanishes in no channel. -/
theorem Diagonal.selects : Diagonal k 1 positive T → Selects k false false T
  | ⟨u, v, _, _, h⟩ => ⟨fun _ => u 0, fun _ => v 0, fun c hc _ _ _ _ => by
    have ⟨hs, h⟩ := h 0 Nat.one_pos
    have ⟨hd, _, e⟩ := h c hc
    simpa [e 0 Nat.one_pos] using mul_ne_zero_iff.2 ⟨hd, hs⟩⟩

theorem Diagonal.rankGE {c : Nat} (hc : c < k) : Diagonal k R positive T → RankGE (T c) R
  | ⟨u, v, _, _, h⟩ => rankGE_of_diagonal u v fun i hi j hj => by
    have ⟨hs, h⟩ := h i hi
    have ⟨hd, _, e⟩ := h c hc
    simp [e j hj, mul_ne_zero_iff.2 ⟨hd, hs⟩]

variable [IsCharP K 0] {rows : Nat} {W : Nat → Nat → Int}

/-- Positive weights over a pool that selects on both sides: the pool is counted. -/
theorem Selects.conv (signs : ∀ c < rows, ∀ j < k, 0 < W c j) : Selects k true true T →
    Diagonal rows k true fun c a b => sum k fun j => (W c j : K) * T j a b
  | ⟨u, v, h⟩ => by
    refine ⟨u, v, fun i => T i (u i) (v i), fun c i => W c i, fun i hi => ⟨by simp [h i hi i hi i hi], fun c hc => ?_⟩⟩
    have sign : Positive (W c i : K) := ⟨_, signs c hc i hi, rfl⟩
    refine ⟨sign.ne_zero, fun _ => sign, fun j hj => ?_⟩
    have off {t} (ht : t < k) (ne : ¬ (t = i ∧ t = j)) : (W c t : K) * T t (u i) (v j) = 0 := by
      rw [Classical.not_not.1 (mt (h t ht i hi j hj).1 (by simpa using ne)), Semiring.mul_zero]
    split
    · subst j; exact sum_single i hi fun t ht ne => off ht (by omega)
    · exact sum_eq_zero fun t ht => off ht (by omega)

/-- Weights that are not negative keep a positive diagonal. -/
theorem Diagonal.conv (signs : ∀ c < rows, ∀ j < k, 0 ≤ W c j) (nonzero : ∀ c < rows, ∃ j < k, W c j ≠ 0) :
    Diagonal k R true T → Diagonal rows R true fun c a b => sum k fun j => (W c j : K) * T j a b
  | ⟨u, v, s, d, h⟩ => by
    refine ⟨u, v, s, fun c i => sum k fun j => (W c j : K) * d j i, fun i hi => ⟨(h i hi).1, fun c hc => ?_⟩⟩
    have h := (h i hi).2
    have sign := Positive.combine (fun j hj => (h j hj).2.1 rfl) (signs c hc) (nonzero c hc)
    refine ⟨sign.ne_zero, fun _ => sign, fun j hj => ?_⟩
    split
    · rw [sum_mul]; exact sum_congr fun t ht => by rw [(h t ht).2.2 j hj, if_pos ‹_›, Semiring.mul_assoc]
    · exact sum_eq_zero fun t ht => by rw [(h t ht).2.2 j hj, if_neg ‹_›, Semiring.mul_zero]

/-! ## Leaves -/

/-- The channels `L` of one input, which is on the side `isRow`. -/
def leaf (isRow : Bool) (L : Nat → (Nat → K) → K) (c : Nat) (a b : Inputs K) : K := L c (if isRow then a 0 else b 0)

omit [IsCharP K 0] in
theorem leaf_diagonal {isRow : Bool} {L : Nat → (Nat → K) → K} (x : Nat → K)
    (h : ∀ c < k, L c x ≠ 0 ∧ (positive → Positive (L c x))) : Diagonal k 1 positive (leaf isRow L) :=
  ⟨fun _ _ => x, fun _ _ => x, fun _ => 1, fun c _ => L c x, fun i hi => ⟨Field.zero_ne_one.symm, fun c hc =>
    ⟨(h c hc).1, (h c hc).2, fun j hj => by rw [leaf, ite_self, if_pos (by omega), Semiring.mul_one]⟩⟩⟩

omit [IsCharP K 0] in
theorem leaf_selects {isRow : Bool} {L : Nat → (Nat → K) → K}
    (h : ∀ i < k, ∃ x, ∀ c < k, L c x = if c = i then 1 else 0) : Selects k isRow (!isRow) (leaf isRow L) := by
  have ⟨x, h⟩ := choose_below h
  refine ⟨fun i _ => x i, fun j _ => x j, fun c hc i hi j hj => ?_⟩
  cases isRow <;> simp [leaf, h i hi c hc, h j hj c hc, Field.zero_ne_one.symm]

/-- Almost every vector is missed by rows that are not zero. -/
theorem exists_nonvanishing (nonzero : ∀ c < rows, ∃ j < k, W c j ≠ 0) :
    ∃ x : Nat → K, ∀ c < rows, (sum k fun j => (W c j : K) * x j) ≠ 0 := by
  apply AlmostAll.exists
  induction rows with
  | zero => exact ⟨.const 1, ⟨fun _ => 0, Field.zero_ne_one.symm⟩, fun _ _ => nofun⟩
  | succ c ih =>
    have ⟨earlier, i, hi, ne⟩ := Nat.forall_lt_succ_right.1 nonzero
    have ⟨p, hp⟩ := IsPoly.sum (fun j => (IsPoly.const (W c j : K)).mul ⟨.var j, fun _ => rfl⟩) k
    refine ((ih earlier).and ⟨p, ⟨fun j => if j = i then 1 else 0, ?_⟩, fun x h => mt (hp x).trans h⟩).mono
      fun _ => Nat.forall_lt_succ_right.2
    simp only [hp, Poly.eval, Lean.Grind.CommSemiring.mul_comm (W c _ : K), sum_pick hi]
    exact fun zero => ne (by simpa using (IsCharP.intCast_eq_zero_iff 0 _).1 zero)

end Cac
