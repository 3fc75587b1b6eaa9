import Cac.Algebra.HasRank
/-!
# The exterior product, and minors

A form is any function of a list of columns. The product with a vector is Laplace's expansion along a row, so the
product of some rows of a matrix is the function that gives their minors.
-/
namespace Cac
open Lean.Grind (Field)
variable {K α β : Type} [Field K] {u v : β → K} {φ ψ : List β → K} {M : α → β → K}

/-- The sum of `± u b * φ (the other columns)` over the columns `b`, with alternating signs. -/
def wedge (u : β → K) (φ : List β → K) : List β → K
  | [] => 0
  | b :: rest => u b * φ rest - wedge u (fun others => φ (b :: others)) rest

theorem wedge_linear (s t : K) (columns : List β) :
    wedge u (fun l => s * φ l + t * ψ l) columns = s * wedge u φ columns + t * wedge u ψ columns := by
  induction columns generalizing φ ψ with
  | nil => simp only [wedge]; grind
  | cons b rest ih => simp only [wedge, ih]; clear ih; grind

theorem linear_wedge (s t : K) (columns : List β) :
    wedge (fun b => s * u b + t * v b) φ columns = s * wedge u φ columns + t * wedge v φ columns := by
  induction columns generalizing φ with
  | nil => simp only [wedge]; grind
  | cons b rest ih => simp only [wedge, ih]; clear ih; grind

theorem wedge_of_linear {χ : List β → K} (s t : K) (e : ∀ l, χ l = s * φ l + t * ψ l) (columns : List β) :
    wedge u χ columns = s * wedge u φ columns + t * wedge u ψ columns :=
  funext e ▸ wedge_linear s t columns

theorem wedge_zero (zero : ∀ l, φ l = 0) (columns : List β) : wedge u φ columns = 0 :=
  (wedge_of_linear (φ := φ) (ψ := φ) 0 0 (by grind) columns).trans (by grind)

private theorem wedge_wedge_cons (b : β) (rest : List β) : wedge u (wedge v φ) (b :: rest) =
    u b * wedge v φ rest - v b * wedge u φ rest + wedge u (wedge v fun l => φ (b :: l)) rest := by
  rw [wedge, wedge_of_linear (χ := fun l => wedge v φ (b :: l)) (φ := φ) (ψ := wedge v fun l => φ (b :: l)) (v b) (-1)
    fun l => by rw [wedge]; grind]
  grind

theorem wedge_self (columns : List β) : wedge u (wedge u φ) columns = 0 := by
  induction columns generalizing φ with
  | nil => rfl
  | cons b rest ih => rw [wedge_wedge_cons, ih]; clear ih; grind

theorem wedge_swap (columns : List β) : wedge u (wedge v φ) columns = -wedge v (wedge u φ) columns := by
  induction columns generalizing φ with
  | nil => simp only [wedge]; grind
  | cons b rest ih => rw [wedge_wedge_cons, wedge_wedge_cons, ih]; clear ih; grind

/-- The determinant of these rows of `M` and as many columns. -/
def minor (M : α → β → K) : (rows : List α) → (columns : List β) → K
  | [] => fun columns => if columns.isEmpty then 1 else 0
  | a :: rows => wedge (M a) (minor M rows)

/-- Multiples of one row may be added to the others. -/
theorem wedge_minor_add (t : α → K) (rows : List α) :
    wedge u (minor (fun a b => 1 * M a b + t a * u b) rows) = wedge u (minor M rows) := by
  induction rows with
  | nil => rfl
  | cons a rows ih =>
    funext columns
    rw [minor, minor, wedge_swap, ih, linear_wedge, wedge_self, wedge_swap (u := u)]; clear ih; grind

/-- `M` with column `b` cleared by multiples of row `a`. -/
def cleared (M : α → β → K) (a : α) (b : β) (x : α) (y : β) : K := 1 * M x y + -(M x b / M a b) * M a y

theorem rankBelow_cleared {a : α} {b : β} (pivot : M a b ≠ 0) :
    RankBelow (cleared M a b) (reduce M a b) ∧ RankBelow (reduce M a b) (cleared M a b) :=
  ⟨.of_rows fun x => ⟨(M a b)⁻¹, x, fun y => by simp only [cleared, reduce]; grind⟩,
    .of_rows fun x => ⟨M a b, x, fun y => by simp only [cleared, reduce]; grind⟩⟩

private theorem minor_zero_column {b : β} (zero : ∀ a, M a b = 0) (rows : List α) (rest : List β) :
    minor M rows (b :: rest) = 0 := by
  induction rows generalizing rest with
  | nil => rfl
  | cons a rows ih => rw [minor, wedge, zero, wedge_zero ih]; clear ih zero; grind

theorem RankGE.exists_minor {R : Nat} (h : RankGE M R) :
    ∃ rows columns, rows.length = R ∧ minor M rows columns ≠ 0 := by
  induction R generalizing M with
  | zero => exact ⟨[], [], rfl, Field.zero_ne_one.symm⟩
  | succ R ih =>
    have ⟨a, b, pivot, h⟩ := rankGE_succ.1 h
    have ⟨rows, columns, length, ne⟩ := ih (h.of_below (rankBelow_cleared pivot).2)
    refine ⟨a :: rows, b :: columns, congrArg _ length, ?_⟩
    rw [minor, ← show wedge (M a) (minor (cleared M a b) rows) = _ from wedge_minor_add .., wedge,
      wedge_zero (minor_zero_column (fun x => by rw [cleared]; clear ih; grind) rows)]
    clear ih; grind

end Cac
