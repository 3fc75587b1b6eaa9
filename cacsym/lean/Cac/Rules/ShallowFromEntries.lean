import Cac.Algebra.Powers
import Cac.Network.Terms
import Cac.Tables.Fold
/-!
# `shallow_from_entries`: the rule `entries`

Fix an index for every input but a largest. What remains is a fibre of the tensor: a linear function, so one
rank-one term. The induction follows the path to that input, and spans each subnetwork beside the path by the
entries of its tensor.
-/
namespace Cac
open Lean.Grind (Field)
variable {K : Type} [Field K]

/-- The size of the largest input. -/
def Net.largest : Net → Nat
  | input size => size
  | conv _ a => a.largest
  | pool a b => max a.largest b.largest

/-- The product of the inputs' sizes. -/
def Net.entries : Net → Nat
  | input size => size
  | conv _ a => a.entries
  | pool a b => a.entries * b.entries

/-- The product of the inputs' sizes, but for a largest. -/
def Net.fibres : Net → Nat
  | input _ => 1
  | conv _ a => a.fibres
  | pool a b => if b.largest ≤ a.largest then b.entries * a.fibres else a.entries * b.fibres

theorem Net.entries_span (net : Net) (s : Bool) (w : Nat → K) :
    Spanned (List.range net.inputs) net.entries net.width (net.eval s w) := by
  induction net generalizing w with
  | input size =>
    have := Spanned.of_terms (k := size) fun c hc =>
      (Terms.linear (K := K) 0 size _).congr fun x => (sum_pick hc (x 0)).symm
    rwa [Nat.mul_one] at this
  | conv rows a ih => exact (ih _).conv rows _
  | pool a b iha ihb => exact (iha w).pool (ihb _)

/-- Expand the channels `g` in the terms `t`, and collect what multiplies each term. -/
private theorem collect {k Z : Nat} {g t : Nat → K} {A : Nat → Nat → K} (v f : Nat → K)
    (e : ∀ c < k, g c = sum Z fun z => A c z * t z) :
    (sum k fun c => v c * (f c * g c)) = sum Z fun z => (sum k fun c => v c * A c z * f c) * t z :=
  .trans (sum_congr fun c hc => by rw [e c hc, Lean.Grind.Semiring.mul_assoc]) <|
    (sum_assoc k (fun c => v c * f c) t A).trans <|
      sum_congr fun _ _ => congrArg (· * _) (sum_congr fun _ _ => by ac_rfl)

theorem Net.fibres_suffice (net : Net) (s : Bool) (w v : Nat → K) {k : Nat} (hk : k ≤ net.width) :
    Terms (List.range net.inputs) net.fibres fun x => sum k fun c => v c * net.eval s w c x := by
  induction net generalizing w v k with
  | input => exact .linear 0 k v
  | conv rows a ih => exact (ih _ _ (Nat.le_refl _)).congr fun _ => sum_assoc ..
  | pool a b iha ihb =>
    have ⟨hka, hkb⟩ := Nat.le_min.1 hk
    simp only [fibres, eval]
    generalize (if s then w else drop a.weights w) = w'
    split
    · have ⟨t, A, term, e⟩ := b.entries_span s w'
      have each z hz := (iha w (fun c => v c * A c z) hka).pool (term z hz).terms
      exact (Nat.mul_one a.fibres ▸ Terms.sum each).congr fun x => collect _ _ fun c _ => e c (by omega) _
    · have ⟨t, A, term, e⟩ := a.entries_span s w
      have each z hz := (term z hz).terms.pool (ihb w' (fun c => v c * A c z) hkb)
      refine (Nat.one_mul b.fibres ▸ Terms.sum each).congr fun x => ?_
      simp only [Lean.Grind.CommSemiring.mul_comm (a.eval ..), Lean.Grind.CommSemiring.mul_comm (t ..)]
      exact collect _ _ fun c _ => e c (by omega) _

/-! ## The count, on a table -/

private structure Sizes where
  largest : Nat
  entries : Powers
  fibres : Powers

private def sizes : Layer Sizes → Sizes
  | .input size _ => ⟨size, .times size 1 [], []⟩
  | .conv _ _ a => a
  | .pool _ a b => ⟨max a.largest b.largest, a.entries.mul b.entries,
      if b.largest ≤ a.largest then b.entries.mul a.fibres else a.entries.mul b.fibres⟩

def entries (table : Table) : Check Powers := (·.fibres) <$> table.fold (pure ∘ sizes)

theorem shallow_from_entries {table : Table} {bound : Powers} {y : Nat} (h : entries table = .ok bound)
    (_ : table.tree.net.Valid) (hy : y < table.tree.net.width) (shared : Bool) (w : Nat → K) :
    Terms (List.range table.tree.net.inputs) bound.value (table.tree.net.eval shared w y) := by
  unfold entries at h; accepted h
  obtain ⟨root, h, rfl⟩ := h
  have counted := table.fold_induction (fun t (x : Sizes) => x.largest = t.net.largest ∧
      x.entries.value = t.net.entries ∧ x.fibres.value = t.net.fibres) h fun over h => by
    cases h
    cases over <;> simp [sizes, Tree.net, Net.largest, Net.entries, Net.fibres, apply_ite Powers.value, *]
  exact counted.2.2 ▸ (table.tree.net.fibres_suffice shared w _ (Nat.le_refl _)).congr fun x =>
    (sum_pick hy (table.tree.net.eval shared w · x)).symm

end Cac
