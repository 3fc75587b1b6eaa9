import Cac.Algebra.DoubleSum
import Cac.Algebra.Powers
import Cac.Tables.Fold
/-!
# `cut_bound`: the rule `cut`

Each channel of a subnetwork is a sum of as many products, of a function of the rows and a function of the
columns, as the cut costs below it. The channel matters only to the factors on the sides of the vector's
writers. A convolution on the side of all these writers goes into that factor. Any other convolution needs
the products of all the channels that it reads, which multiplies their number by the width.
-/
namespace Cac
open Lean.Grind (Field Semiring)
variable {K α β : Type} [Field K] {Z Z' : Nat} {row column row' column' : Bool} {T T' : Nat → α → β → K}

/-- Each channel is a sum of `Z` products. Their row factors differ between channels only if `row`, and
their column factors only if `column`. -/
def Factored (Z : Nat) (row column : Bool) (T : Nat → α → β → K) : Prop :=
  ∃ (f : Nat → Nat → α → K) (g : Nat → Nat → β → K),
    (∀ c a b, T c a b = sum Z fun z => f c z a * g c z b) ∧
    (row = false → ∀ c, f c = f 0) ∧ (column = false → ∀ c, g c = g 0)

namespace Factored

theorem transpose : Factored Z row column T → Factored Z column row fun c b a => T c a b
  | ⟨f, g, e, hf, hg⟩ =>
    ⟨g, f, fun c b a => (e c a b).trans (sum_congr fun _ _ => Lean.Grind.CommSemiring.mul_comm ..), hg, hf⟩

theorem of_rows (f : Nat → α → K) : Factored 1 true false fun c a (_ : β) => f c a :=
  ⟨fun c _ => f c, fun _ _ _ => 1, fun _ _ _ => by simp only [sum]; grind, nofun, fun _ _ => rfl⟩

theorem pool (u : α → α) (v : β → β) : Factored Z row column T → Factored Z' row' column' T' →
    Factored (Z * Z') (row || row') (column || column') fun c a b => T c a b * T' c (u a) (v b)
  | ⟨f, g, e, hf, hg⟩, ⟨f', g', e', hf', hg'⟩ => by
    refine ⟨fun c z a => f c (z / Z') a * f' c (z % Z') (u a), fun c z b => g c (z / Z') b * g' c (z % Z') (v b),
      fun c a b => ?_, fun h c => ?_, fun h c => ?_⟩
    · simp only [e, e', sum_mul_sum]; exact sum_congr fun _ _ => by ac_rfl
    · rw [Bool.or_eq_false_iff] at h; simp only [hf h.1 c, hf' h.2 c]
    · rw [Bool.or_eq_false_iff] at h; simp only [hg h.1 c, hg' h.2 c]

/-- A convolution on the row side is free if no writer is on the column side. -/
theorem conv (k : Nat) (A : Nat → Nat → K) : Factored Z row column T →
    Factored (if column then k * Z else Z) true false fun c a b => sum k fun j => A c j * T j a b
  | ⟨f, g, e, _, hg⟩ => by
    cases column
    · refine ⟨fun c z a => sum k fun j => A c j * f j z a, fun _ => g 0, fun c a b => ?_, nofun, fun _ _ => rfl⟩
      exact (sum_congr fun j _ => by rw [e, hg rfl j]; rfl).trans (sum_assoc ..)
    · refine ⟨fun c z a => A c (z / Z) * f (z / Z) (z % Z) a, fun _ z => g (z / Z) (z % Z), fun c a b => ?_,
        nofun, fun _ _ => rfl⟩
      simp only [e, mul_sum, Semiring.mul_assoc]; exact sum_pairs ..

end Factored

/-- A vector's width, the sides of its writers, and the cost of the cut below it. -/
private structure Writers where
  width : Nat
  row : Bool
  column : Bool
  cost : Powers

private def writers : Layer Writers → Writers
  | .input size notes => ⟨size, notes.isRow, !notes.isRow, []⟩
  | .conv rows notes a => ⟨rows, notes.isRow, !notes.isRow,
      if (if notes.isRow then a.column else a.row) then a.cost.times a.width 1 else a.cost⟩
  | .pool _ a b => ⟨min a.width b.width, a.row || b.row, a.column || b.column, a.cost.mul b.cost⟩

private def Writers.Describe (K : Type) [Field K] (t : Tree) (x : Writers) : Prop :=
  x.width = t.net.width ∧ ∀ rows shared (w : Nat → K), t.Sided rows →
    Factored x.cost.value x.row x.column fun c => split rows (t.net.eval shared w c)

private theorem writers_describe {top : Layer Writers} {t : Tree} (over : top.Over (Writers.Describe K) t) :
    (writers top).Describe K t := by
  cases over with
  | @input size notes =>
    refine ⟨rfl, fun rows shared w (side : notes.isRow = rows 0) => ?_⟩
    unfold split
    simp only [writers, Tree.net, Net.eval, side]
    cases rows 0
    · exact (Factored.of_rows fun c (b : Inputs K) => b 0 c).transpose
    · exact Factored.of_rows fun c (a : Inputs K) => a 0 c
  | @conv k notes a x ih =>
    refine ⟨rfl, fun rows shared w sided => ?_⟩
    have below := ih.2 rows shared (drop (k * a.net.width) w) sided
    simp only [writers, apply_ite Powers.value, Powers.value_times, Nat.pow_one, ih.1]
    cases notes.isRow
    · exact (below.transpose.conv a.net.width fun c j => w (c * a.net.width + j)).transpose
    · exact below.conv a.net.width fun c j => w (c * a.net.width + j)
  | @pool _ a b x y iha ihb =>
    refine ⟨by simp only [writers, iha.1, ihb.1]; rfl, fun rows shared w sided => ?_⟩
    simp only [writers, Powers.value_mul]
    exact (iha.2 rows shared w sided.1).pool (drop a.net.inputs) (drop a.net.inputs) (ihb.2 _ shared _ sided.2)

def cut (table : Table) : Check Powers := (·.cost) <$> table.fold (pure ∘ writers)

/-- At all weights, the rank is at most the cost of any cut. -/
theorem cut_bound {table : Table} {bound : Powers} {rows : Nat → Bool} {y : Nat} (h : cut table = .ok bound)
    (_ : table.tree.net.Valid) (sided : table.tree.Sided rows) (_ : y < table.tree.net.width)
    (shared : Bool) (w : Nat → K) : RankLE (split rows (table.tree.net.eval shared w y)) bound.value := by
  unfold cut at h; accepted h
  obtain ⟨root, h, rfl⟩ := h
  have described := table.fold_induction (Writers.Describe K) h fun over h => by
    cases h; exact writers_describe over
  have ⟨f, g, e, _⟩ := described.2 rows shared w sided
  exact ⟨f y, g y, e y⟩

end Cac
