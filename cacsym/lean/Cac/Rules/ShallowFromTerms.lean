import Cac.Algebra.Powers
import Cac.Network.Terms
import Cac.Tables.Fold
/-!
# `shallow_from_terms`: the rule `terms`

By induction, each channel of a subnetwork is a sum of `Net.terms` rank-one terms. All channels use the same
terms, unless a subnetwork with one input writes the vector: that one has a linear function of its own for
each channel. A convolution that reads such a vector needs the terms of all its channels, which multiplies
their number by the width.
-/
namespace Cac
open Lean.Grind (Field)
variable {K : Type} [Field K]

/-- A subnetwork with one input writes the output, through any pools. -/
def Net.single : Net → Bool
  | input _ => true
  | conv _ a => a.inputs == 1
  | pool a b => a.single || b.single

def Net.terms : Net → Nat
  | input _ => 1
  | conv _ a => if a.inputs = 1 then 1 else if a.single then a.width * a.terms else a.terms
  | pool a b => a.terms * b.terms

/-- With one input, every combination of the channels is a linear function. -/
theorem Net.one_term (net : Net) (s : Bool) (w v : Nat → K) (one : net.inputs = 1) :
    Terms [0] 1 fun x => sum net.width fun c => v c * net.eval s w c x := by
  have positive (net : Net) : 0 < net.inputs := by induction net <;> simp only [inputs] <;> omega
  induction net generalizing w v with
  | input size => exact .linear 0 size v
  | conv rows a ih => exact (ih _ _ one).congr fun _ => sum_assoc ..
  | pool a b => have := positive a; have := positive b; simp only [inputs] at one; omega

theorem Net.terms_suffice (net : Net) (s : Bool) (w : Nat → K) :
    (∀ c < net.width, Terms (List.range net.inputs) net.terms (net.eval s w c)) ∧
    (net.single = false → Spanned (List.range net.inputs) net.terms net.width (net.eval s w)) := by
  induction net generalizing w with
  | input size => exact ⟨fun c hc => (Terms.linear 0 size _).congr fun x => (sum_pick hc (x 0)).symm, nofun⟩
  | conv rows a ih =>
    by_cases one : a.inputs = 1
    · simp only [inputs, terms, single, one, if_true]
      exact ⟨fun c _ => a.one_term s _ _ one, nofun⟩
    · have ⟨each, all⟩ := ih (drop (rows * a.width) w)
      have below : Spanned (List.range a.inputs) (conv rows a).terms a.width
          (a.eval s (drop (rows * a.width) w)) := by
        rw [terms, if_neg one]; split
        · exact .of_terms each
        · exact all (Bool.eq_false_iff.2 ‹_›)
      have := below.conv rows fun c j => w (c * a.width + j)
      exact ⟨fun c hc => this.terms hc, fun _ => this⟩
  | pool a b iha ihb =>
    have ⟨eachA, allA⟩ := iha w
    have ⟨eachB, allB⟩ := ihb (if s then w else drop a.weights w)
    exact ⟨fun c hc => (eachA c (Nat.lt_min.1 hc).1).pool (eachB c (Nat.lt_min.1 hc).2),
      fun h => (allA (Bool.or_eq_false_iff.1 h).1).pool (allB (Bool.or_eq_false_iff.1 h).2)⟩

/-! ## The count, on a table -/

private structure Count where
  width : Nat
  inputs : Nat
  single : Bool
  terms : Powers

private def count : Layer Count → Count
  | .input size _ => ⟨size, 1, true, []⟩
  | .conv rows _ a => ⟨rows, a.inputs, a.inputs == 1,
      if a.inputs = 1 then [] else if a.single then a.terms.times a.width 1 else a.terms⟩
  | .pool _ a b => ⟨min a.width b.width, a.inputs + b.inputs, a.single || b.single, a.terms.mul b.terms⟩

def terms (table : Table) : Check Powers := (·.terms) <$> table.fold (pure ∘ count)

theorem shallow_from_terms {table : Table} {bound : Powers} {y : Nat} (h : terms table = .ok bound)
    (_ : table.tree.net.Valid) (hy : y < table.tree.net.width) (shared : Bool) (w : Nat → K) :
    Terms (List.range table.tree.net.inputs) bound.value (table.tree.net.eval shared w y) := by
  unfold terms at h; accepted h
  obtain ⟨root, h, rfl⟩ := h
  have counted := table.fold_induction (fun t (x : Count) => x.width = t.net.width ∧ x.inputs = t.net.inputs ∧
      x.single = t.net.single ∧ x.terms.value = t.net.terms) h fun over h => by
    cases h
    cases over <;> simp [count, Tree.net, Net.width, Net.inputs, Net.single, Net.terms, apply_ite Powers.value, *]
  exact counted.2.2.2 ▸ (table.tree.net.terms_suffice shared w).1 y hy

end Cac
