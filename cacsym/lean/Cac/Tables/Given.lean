import Cac.Network.Model
import Cac.Network.Weights
import Cac.Tables.Fold
/-!
# Given weights stand where the AFP's order puts them

Each step has a run of matrices. A convolution's comes just before its child's run, and a pool's right child
starts where the left one ends or, with sharing, where it starts. The denominators only scale the output.
-/
namespace Cac
open Lean.Grind (Field IsCharP Ring Semiring)
attribute [local instance] Ring.intCast
variable {K : Type} [Field K] {weights : Array Given} {shared : Bool}

/-- A step's width, and its `count` matrices from `first` on. If there are none, `first` means nothing. -/
structure Run where
  width : Nat
  first : Nat
  count : Nat

def Run.StartsAt (run : Run) (k : Nat) : Prop := run.count = 0 ∨ run.first = k

instance {run : Run} {k : Nat} : Decidable (run.StartsAt k) := inferInstanceAs (Decidable (_ ∨ _))

def Given.HasShape (m : Given) (rows columns : Nat) : Prop :=
  m.denominator ≠ 0 ∧ m.rows.size = rows ∧ m.rows.all (·.size = columns)

instance {m : Given} {rows columns : Nat} : Decidable (m.HasShape rows columns) := inferInstanceAs (Decidable (_ ∧ _))

def runs (shared : Bool) (weights : Array Given) : Layer Run → Check Run
  | .input size _ => pure ⟨size, 0, 0⟩
  | .conv rows notes a => do
    require (weights[notes.matrix]?.any (·.HasShape rows a.width)) s!"expected a matrix of shape {rows}x{a.width}"
    require (a.StartsAt (notes.matrix + 1)) "the matrices are not in the AFP's order"
    pure ⟨rows, notes.matrix, a.count + 1⟩
  | .pool _ a b => do
    require (a.count = 0 ∨ b.StartsAt (if shared then a.first else a.first + a.count))
      "the matrices are not in the AFP's order"
    pure ⟨min a.width b.width, if a.count = 0 then b.first else a.first,
      if shared then max a.count b.count else a.count + b.count⟩

def Table.requireGiven (table : Table) (shared : Bool) (weights : Array Given) : Check Unit := do
  let run ← table.fold (runs shared weights)
  require (run.StartsAt 0 ∧ run.count = weights.size) "a matrix is not used"

/-- The weights from matrix `k` on. -/
def weightsFrom (K : Type) [Field K] (weights : Array Given) (k i : Nat) : K :=
  ((weights.toList.drop k).flatMap Given.entries).getD i 0

/-- Rows of one length, joined: the length, and where each entry lands. -/
theorem flatMap_rows {α β : Type} {f : α → List β} {n : Nat} {l : List α} (h : ∀ a ∈ l, (f a).length = n) :
    (l.flatMap f).length = l.length * n ∧
      ∀ c (hc : c < l.length), ∀ j < n, (l.flatMap f)[c * n + j]? = (f l[c])[j]? := by
  induction l with
  | nil => simp
  | cons a l ih =>
    have ⟨first, rest⟩ := List.forall_mem_cons.1 h
    have ⟨length, ih⟩ := ih rest
    rw [List.flatMap_cons]
    refine ⟨by rw [List.length_append, length, first, List.length_cons, Nat.succ_mul, Nat.add_comm],
      fun c hc j hj => ?_⟩
    cases c with
    | zero => rw [Nat.zero_mul, Nat.zero_add, List.getElem?_append_left (first ▸ hj)]; rfl
    | succ c =>
      rw [Nat.succ_mul, List.getElem?_append_right (by omega), List.getElem_cons_succ, ← ih c _ j hj]
      congr 1; omega

/-- The weights from matrix `k` on are its entries, and then those from the next matrix on. -/
theorem weightsFrom_matrix {k rows columns : Nat} {m : Given} (found : weights[k]? = some m)
    (shape : m.HasShape rows columns) :
    drop (rows * columns) (weightsFrom K weights k) = weightsFrom K weights (k + 1) ∧ ∀ c < rows, ∀ j < columns,
      weightsFrom K weights k (c * columns + j) = (numerator weights k c j : K) / (m.denominator : Int) := by
  obtain ⟨-, rfl, sizes⟩ := shape
  have ⟨lt, e⟩ := Array.getElem?_eq_some_iff.1 found
  have sizes : ∀ row ∈ m.rows, row.size = columns := by simpa only [Array.all_eq_true', decide_eq_true_eq] using sizes
  have ⟨length, entry⟩ := flatMap_rows (l := m.rows.toList) (n := columns)
    (f := fun row => row.toArray.toList.map fun x : Int => (x : K) / (m.denominator : Int)) (by simpa using sizes)
  have split i : weightsFrom K weights k i =
      ((m.entries ++ (weights.toList.drop (k + 1)).flatMap Given.entries)[i]?).getD 0 := by
    rw [weightsFrom, List.drop_eq_getElem_cons lt, Array.getElem_toList, e]; rfl
  have length : (m.entries : List K).length = m.rows.size * columns := length
  refine ⟨funext fun i => ?_, fun c hc j hj => ?_⟩
  · rw [drop, split, List.getElem?_append_right (by omega), length, Nat.add_sub_cancel_left]; rfl
  · rw [split, List.getElem?_append_left (length ▸ entry_lt hc hj), Given.entries, entry c hc j hj]
    simp [numerator, numerators, entryOf, found, hc, sizes _ (Array.getElem_mem hc), hj]

/-- Wherever the run may start, the network computes a multiple of what the numerators give. -/
def Run.Describes (K : Type) [Field K] (shared : Bool) (weights : Array Given) (t : Tree) (run : Run) : Prop :=
  run.width = t.net.width ∧ ∀ k, run.StartsAt k →
    (shared = false → drop t.net.weights (weightsFrom K weights k) = weightsFrom K weights (k + run.count)) ∧
    ∃ s : K, s ≠ 0 ∧ ∀ c < t.net.width, ∀ x,
      t.net.eval shared (weightsFrom K weights k) c x = s * t.eval (numerator weights) c x

theorem runs_sound [IsCharP K 0] {top : Layer Run} {t : Tree} {run : Run}
    (over : top.Over (Run.Describes K shared weights) t) (h : runs shared weights top = .ok run) :
    run.Describes K shared weights t := by
  have nonzero {a b : K} (ha : a ≠ 0) (hb : b ≠ 0) : a * b ≠ 0 := fun h => (Field.of_mul_eq_zero h).elim ha hb
  cases over <;> rw [runs] at h <;> accepted h
  case input =>
    exact h ▸ ⟨rfl, fun k _ =>
      ⟨fun _ => drop_zero _, 1, Field.zero_ne_one.symm, fun _ _ _ => (Semiring.one_mul _).symm⟩⟩
  case conv rows notes a below ih =>
    obtain ⟨shape, next, rfl⟩ := h
    refine ⟨rfl, fun k start => ?_⟩
    obtain rfl : notes.matrix = k := start.resolve_left (Nat.succ_ne_zero _)
    have ⟨m, found, shape⟩ := (Option.any_eq_true ..).1 shape
    have shape := ih.1 ▸ of_decide_eq_true shape
    have ⟨rest, entry⟩ := weightsFrom_matrix (K := K) found shape
    have ⟨after, s, ne, ih⟩ := ih.2 _ next
    refine ⟨fun e => ?_, ((m.denominator : Int) : K)⁻¹ * s, nonzero (fun zero => shape.1 ?_) ne, fun c hc x => ?_⟩
    · rw [Tree.net, Net.weights, ← drop_drop, rest, after e, Nat.add_assoc, Nat.add_comm 1]
    · simpa using (IsCharP.intCast_eq_zero_iff 0 _).1 (Field.inv_eq_zero_iff.1 zero)
    · rw [Tree.eval, mul_sum]
      exact sum_congr fun j hj => by rw [rest, ih j hj, entry c hc j hj, Field.div_eq_mul_inv]; ac_rfl
  case pool notes a b x y left right =>
    obtain ⟨next, rfl⟩ := h
    refine ⟨by simp only [left.1, right.1]; rfl, fun k start => ?_⟩
    have starts : x.StartsAt k ∧ y.StartsAt (if shared then k else k + x.count) := by
      simp only [Run.StartsAt] at start next ⊢
      clear left right nonzero; grind
    have ⟨after, s, ne, left⟩ := left.2 _ starts.1
    have ⟨after', s', ne', right⟩ := right.2 _ starts.2
    refine ⟨?_, s * s', nonzero ne ne', fun c hc input => ?_⟩
    · rintro rfl
      rw [Tree.net, Net.weights, ← drop_drop, after rfl]
      exact (after' rfl).trans (congrArg _ (Nat.add_assoc ..))
    · have ⟨ha, hb⟩ := Nat.lt_min.1 hc
      have : (if shared then weightsFrom K weights k else drop a.net.weights (weightsFrom K weights k)) =
          weightsFrom K weights (if shared then k else k + x.count) := by cases shared; exact after rfl; rfl
      rw [Tree.net, Net.eval, this, left c ha, right c hb, Tree.eval]; ac_rfl

theorem Table.requireGiven_sound [IsCharP K 0] {table : Table} {y : Nat}
    (h : table.requireGiven shared weights = .ok ()) (hy : y < table.tree.net.width) : ∃ s : K, s ≠ 0 ∧ ∀ x,
      table.tree.net.eval shared (weightsFrom K weights 0) y x = s * table.tree.eval (numerator weights) y x := by
  unfold requireGiven at h; accepted h
  have ⟨_, h, start, _⟩ := h
  have ⟨_, s, ne, e⟩ := (fold_induction (Run.Describes K shared weights) h runs_sound).2 0 start
  exact ⟨s, ne, e y hy⟩

end Cac
