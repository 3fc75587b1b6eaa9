import Cac.Algebra.Kronecker
import Cac.Algebra.Total
/-! # Exact ranks, and operations that raise no rank -/
namespace Cac
open Lean.Grind (Field)
variable {K α β α' β' : Type} [Field K] {M M' : α → β → K} {N : α' → β' → K} {R S Z : Nat}

def HasRank (M : α → β → K) (R : Nat) : Prop := RankGE M R ∧ RankLE M R

/-- The rank of `N` is at most that of `M`. -/
def RankBelow (N : α' → β' → K) (M : α → β → K) : Prop := ∀ Z, RankLE M Z → RankLE N Z

theorem RankLE.congr (h : RankLE M Z) (e : ∀ a b, M' a b = M a b) : RankLE M' Z :=
  (funext fun a => funext (e a) : M' = M) ▸ h

theorem RankLE.transpose (h : RankLE M Z) : RankLE (fun b a => M a b) Z :=
  let ⟨f, g, h⟩ := h
  ⟨g, f, fun b a => (h a b).trans (sum_congr (by grind))⟩

/-- Combinations of rows raise no rank. -/
theorem RankLE.combineRows (h : RankLE M Z) (n : Nat) (P : α' → Nat → K) (u : α' → Nat → α) :
    RankLE (fun a b => sum n fun i => P a i * M (u a i) b) Z := by
  have ⟨f, g, h⟩ := h
  refine ⟨fun z a => sum n fun i => P a i * f z (u a i), g, fun a b => ?_⟩
  simp only [h, mul_sum, sum_mul]
  exact (sum_swap _).trans (sum_congr fun _ _ => sum_congr (by grind))

theorem RankLE.plus (h : RankLE M R) (h' : RankLE M' S) : RankLE (fun a b => M a b + M' a b) (R + S) := by
  have ⟨f, g, h⟩ := h
  have ⟨f', g', h'⟩ := h'
  refine ⟨fun i => if i < R then f i else f' (i - R), fun i => if i < R then g i else g' (i - R), fun a b => ?_⟩
  simp only [sum_add_terms, h, h']
  congr 1 <;> exact sum_congr (by grind)

theorem RankLE.mono (h : RankLE M R) (le : R ≤ Z) : RankLE M Z :=
  Nat.add_sub_cancel' le ▸ (h.plus (rankLE_of_zero fun _ _ => rfl)).congr fun _ _ => (Lean.Grind.Semiring.add_zero _).symm

theorem RankLE.kronecker (h : RankLE M R) (h' : RankLE N S) : RankLE (kronecker M N) (R * S) := by
  induction S generalizing N with
  | zero => exact rankLE_of_zero fun a b => by rw [Cac.kronecker, rankLE_zero.1 h']; grind
  | succ S ih =>
    have ⟨f, g, h⟩ := h
    have ⟨f', g', h'⟩ := h'
    have last : RankLE (fun (a : α × α') (b : β × β') => M a.1 b.1 * (f' S a.2 * g' S b.2)) R :=
      ⟨fun i a => f i a.1 * f' S a.2, fun i b => g i b.1 * g' S b.2, fun a b => by
        simp only [h, sum_mul]; exact sum_congr (by grind)⟩
    exact ((ih ⟨f', g', fun _ _ => rfl⟩).plus last).congr fun a b => by
      simp only [Cac.kronecker, h', sum, Lean.Grind.Semiring.left_distrib]

/-- A matrix that is zero past row `n`. -/
theorem rankLE_of_rows {M : Nat → β → K} {n : Nat} (h : ∀ i, n ≤ i → ∀ b, M i b = 0) : RankLE M n :=
  ⟨fun k i => unit i k, M, fun i b => by
    by_cases lt : i < n
    · exact (sum_unit lt (M · b)).symm
    · rw [h i (by omega), sum_eq_zero]; grind [unit]⟩

theorem RankBelow.of_comp (u : α' → α) (v : β' → β) (e : ∀ a b, N a b = M (u a) (v b)) : RankBelow N M :=
  fun _ h => (h.comp u v).congr e

/-- Each row of `N` is a multiple of one of `M`. -/
theorem RankBelow.of_rows {N : α' → β → K} (e : ∀ a, ∃ s x, ∀ b, N a b = s * M x b) : RankBelow N M := by
  have ⟨s, e⟩ := Classical.skolem.1 e
  have ⟨x, e⟩ := Classical.skolem.1 e
  exact fun Z h => (h.combineRows 1 (fun a _ => s a) fun a _ => x a).congr (by grind [sum])

theorem RankGE.of_below (h : RankGE N R) (below : RankBelow N M) : RankGE M R :=
  fun Z hZ => h Z (below Z hZ)

theorem rankBelow_of_multiple {rows : Nat → Bool} {f g : Inputs K → K} {s : K} (e : ∀ x, f x = s * g x) :
    RankBelow (split rows f) (split rows g) :=
  .of_rows fun a => ⟨s, a, fun _ => e _⟩

theorem RankGE.of_multiple {rows : Nat → Bool} {f g : Inputs K → K} {s : K} (h : RankGE (split rows g) R) (ne : s ≠ 0)
    (e : ∀ x, f x = s * g x) : RankGE (split rows f) R :=
  h.of_below <| rankBelow_of_multiple (s := s⁻¹) fun x => by
    rw [e, ← Lean.Grind.Semiring.mul_assoc, Field.inv_mul_cancel ne, Lean.Grind.Semiring.one_mul]

theorem HasRank.of_below (h : HasRank N R) (below : RankBelow N M) (above : RankBelow M N) : HasRank M R :=
  ⟨h.1.of_below below, above R h.2⟩

theorem hasRank_zero (h : ∀ a b, M a b = 0) : HasRank M 0 := ⟨rankGE_zero, rankLE_of_zero h⟩

theorem HasRank.of_reduce {a : α} {b : β} (pivot : M a b ≠ 0) (h : HasRank (reduce M a b) R) :
    HasRank M (R + 1) :=
  ⟨rankGE_succ.2 ⟨a, b, pivot, h.1⟩, (rankLE_succ pivot).2 h.2⟩

end Cac
