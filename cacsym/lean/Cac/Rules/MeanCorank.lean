import Cac.Algebra.Wedge
import Cac.Grid.Orders
import Cac.Network.Model
import Cac.Network.Weights
/-!
# `mean_corank`

Where a matrix of polynomials has rank `Z`, row operations make all but `Z` of its rows vanish. So a minor of size
`R` vanishes there to order `R - Z`, and its orders on a grid are bounded by its degree.
-/
namespace Cac
open Lean.Grind (Field IsCharP)
variable {K α β : Type} [Field K] {n C R : Nat} {o : Nat → K} {M : (Nat → K) → α → β → K}

private theorem Monomials.wedge {u : (Nat → K) → β → K} {φ : (Nat → K) → List β → K} {low low' d : Nat}
    (hu : ∀ b, Monomials n o low (C + 1) (u · b)) (hφ : ∀ l, Monomials n o low' (d + 1) (φ · l)) (columns : List β) :
    Monomials n o (low' + low) (d + C + 1) fun w => wedge (u w) (φ w) columns := by
  induction columns generalizing φ with
  | nil => exact .zero
  | cons b rest ih => exact (((hu b).mul (hφ rest)).mono (by omega) (by omega)).sub (ih fun _ => hφ _)

private theorem Monomials.minor (entries : ∀ a b, Monomials n o 0 (C + 1) (M · a b)) (rows : List α) {Z : Nat}
    (rank : Z < rows.length → RankLE (M o) Z) (columns : List β) :
    Monomials n o (rows.length - Z) (C * rows.length + 1) fun w => minor (M w) rows columns := by
  induction rows generalizing M Z columns with
  | nil => exact (Monomials.const (high := 0) _).mono (by simp) (Nat.le_refl _)
  | cons a rows ih =>
    rw [List.length_cons] at rank ⊢
    by_cases large : rows.length < Z
    · exact (Monomials.wedge (entries a) (ih entries (Z := Z) (by omega)) columns).mono (by omega) (Nat.le_refl _)
    have rank := rank (by omega)
    by_cases zero : ∀ b, M o a b = 0
    · exact (Monomials.wedge (fun b => (entries a b).vanishes (zero b)) (ih entries fun _ => rank) columns).mono
        (by omega) (Nat.le_refl _)
    have ⟨b, pivot⟩ := Classical.not_forall.1 zero
    obtain _ | Z := Z
    · exact absurd (rankLE_zero.1 rank a b) pivot
    have others := ih (M := fun w x y => 1 * M w x y + -(M o x b / M o a b) * M w a y)
      (fun x y => ((entries x y).smul _).add ((entries a y).smul _))
      fun _ => (rankBelow_cleared pivot).1 Z ((rankLE_succ pivot).1 rank)
    exact ((Monomials.wedge (entries a) others columns).mono (by omega) (Nat.le_refl _)).congr fun w =>
      congrFun (wedge_minor_add ..).symm columns

/-- The entries have degree at most `C`, and the rank is `R` somewhere. At each `w` it falls short of `R` by
`corank w` or more. Then the mean of `corank` over a grid with `g` values for each weight is at most `C R / g`. -/
theorem mean_corank [IsCharP K 0] {values : Nat → List K} {g : Nat} {corank : (Nat → K) → Nat}
    (sizes : ∀ i, (values i).Nodup ∧ (values i).length = g) (entries : ∀ o a b, Monomials n o 0 (C + 1) (M · a b))
    (witness : ∃ w, RankGE (M w) R) (short : ∀ w, 0 < corank w → ∃ Z, RankLE (M w) Z ∧ Z + corank w ≤ R) :
    g * ((grid values n).map corank).sum ≤ C * R * g ^ n := by
  obtain ⟨w, rank⟩ := witness
  obtain ⟨rows, columns, rfl, ne⟩ := rank.exists_minor
  have degree o : Monomials n o 0 (C * rows.length + 1) fun w => minor (M w) rows columns :=
    (Monomials.minor (entries o) rows (Z := rows.length) (by omega) columns).move o
  refine sum_orders sizes degree ⟨w, ne⟩ fun o => ?_
  rcases Nat.eq_zero_or_pos (corank o) with zero | positive
  · exact ⟨_, zero ▸ degree o⟩
  have ⟨Z, low, _⟩ := short o positive
  exact ⟨_, (Monomials.minor (entries o) rows (fun _ => low) columns).mono (by omega) (Nat.le_refl _)⟩

def Net.convolutions : Net → Nat
  | input _ => 0
  | conv _ a => a.convolutions + 1
  | pool a b => a.convolutions + b.convolutions

/-- The output's degree is at most the number of convolutions. The network's weights start at `first`. -/
theorem Net.degree (net : Net) (s : Bool) (first : Nat) (fits : first + net.weights ≤ n) {c : Nat} (hc : c < net.width)
    (x : Inputs K) : Monomials n o 0 (net.convolutions + 1) fun w => net.eval s (drop first w) c x := by
  induction net generalizing first c x with
  | input => exact .const _
  | conv rows a ih =>
    rw [weights] at fits
    refine .sum fun j hj => ?_
    have := entry_lt (rows := rows) hc hj
    have weight := (Monomials.step (n := n) (o := fun _ => (0 : K)) (low := 0) (i := first + (c * a.width + j))
      (by omega) (.const (high := 0) 1)).move o
    exact ((ih (first + rows * a.width) (by omega) hj x).mul weight).congr fun w => by
      rw [drop_drop, drop]; clear ih; grind
  | pool a b left right =>
    rw [weights] at fits
    have ⟨ha, hb⟩ := Nat.lt_min.1 hc
    refine (((left first (by omega) ha x).mul (right (if s then first else first + a.weights) (by split <;> omega) hb
      (drop a.inputs x))).mono (Nat.le_refl _) (by rw [convolutions]; omega)).congr fun w => ?_
    cases s <;> simp [eval, drop_drop]

end Cac
