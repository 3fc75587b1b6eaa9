import Cac.Network.Weights
import Cac.Tables.Fold
/-!
# A witness is a point of the weight space

Without sharing, any matrix may stand in any place. With sharing, both children of a pool read the same
weights, so they must have the same matrices from the top down.
-/
namespace Cac
open Lean.Grind (Field Ring)
attribute [local instance] Ring.intCast
variable {K : Type} [Field K] {A : Nat → Nat → Nat → Int}

/-- A matrix in a place. -/
structure Placed where
  rows : Nat
  columns : Nat
  matrix : Nat
  deriving DecidableEq

/-- The entries of a matrix, row by row, and then `w`. -/
def Placed.before (A : Nat → Nat → Nat → Int) (m : Placed) (w : Nat → K) : Nat → K :=
  append (m.rows * m.columns) (fun i => A m.matrix (i / m.columns) (i % m.columns)) w

theorem Placed.before_entry (m : Placed) (w : Nat → K) {c j : Nat} (hc : c < m.rows) (hj : j < m.columns) :
    m.before A w (c * m.columns + j) = A m.matrix c j := by
  rw [before, append, if_pos (entry_lt hc hj), Nat.mul_comm, Nat.mul_add_div (by omega), Nat.mul_add_mod,
    Nat.div_eq_of_lt hj, Nat.mod_eq_of_lt hj]; rfl

omit [Field K] in
theorem append_right (n i : Nat) (u v : Nat → K) : append n u v (n + i) = v i := by
  rw [append, if_neg (by omega), Nat.add_sub_cancel_left]

theorem Tree.unshared (A : Nat → Nat → Nat → Int) (t : Tree) : ∃ v : Nat → K, ∀ w : Nat → K,
    (∀ i < t.net.weights, w i = v i) → ∀ c < t.net.width, ∀ x, t.net.eval false w c x = t.eval A c x := by
  induction t with
  | input => exact ⟨fun _ => 0, fun _ _ _ _ _ => rfl⟩
  | conv rows notes a ih =>
    have ⟨v, ih⟩ := ih
    let m : Placed := ⟨rows, a.net.width, notes.matrix⟩
    refine ⟨m.before A v, fun w h c hc x => sum_congr fun j hj => ?_⟩
    rw [ih (drop (rows * a.net.width) w) (fun i hi => (h _ (Nat.add_lt_add_left hi _)).trans (append_right ..)) j hj,
      h _ (Nat.lt_add_right _ (entry_lt hc hj)), m.before_entry v hc hj]
  | pool _ a b iha ihb =>
    have ⟨u, iha⟩ := iha
    have ⟨v, ihb⟩ := ihb
    refine ⟨append a.net.weights u v, fun w h c hc x => ?_⟩
    have ⟨ha, hb⟩ := Nat.lt_min.1 hc
    rw [eval, ← iha w (fun i hi => (h i (Nat.lt_add_right _ hi)).trans (if_pos hi)) c ha,
      ← ihb (drop a.net.weights w) (fun i hi => (h _ (Nat.add_lt_add_left hi _)).trans (append_right ..)) c hb]
    rfl

/-- A step's width and, with shared weights, its matrices from the top down. -/
def layers (shared : Bool) (matrices : Array Matrix) : Layer (Nat × List Placed) → Check (Nat × List Placed)
  | .input size _ => pure (size, [])
  | .conv rows notes (columns, below) => do
    require (matrices[notes.matrix]?.any fun m => m.rows = rows ∧ m.columns = columns)
      s!"expected a matrix of shape {rows}x{columns}"
    pure (rows, if shared then ⟨rows, columns, notes.matrix⟩ :: below else [])
  | .pool _ left right => do
    require (left = right) "shared weights have one matrix in each layer"
    pure left

def Table.requireWitness (table : Table) (shared : Bool) (matrices : Array Matrix) : Check Unit := do
  let _ ← table.fold (layers shared matrices)
  let used := table.foldl (init := Array.replicate matrices.size false) fun
    | used, (.conv .., notes) => used.setIfInBounds notes.matrix true
    | used, _ => used
  require (used.all id) "a matrix is not used"

theorem Table.requireWitness_sound {table : Table} {shared : Bool} {matrices : Array Matrix} {y : Nat}
    (h : table.requireWitness shared matrices = .ok ()) (hy : y < table.tree.net.width) (A : Nat → Nat → Nat → Int) :
    ∃ w : Nat → K, ∀ x, table.tree.net.eval shared w y x = table.tree.eval A y x := by
  cases shared with
  | false => exact let ⟨v, h⟩ := table.tree.unshared A; ⟨v, h v (fun _ _ => rfl) y hy⟩
  | true =>
    unfold requireWitness at h; accepted h
    have ⟨_, h, _⟩ := h
    refine ⟨_, (fold_induction (fun t (x : Nat × List Placed) => x.1 = t.net.width ∧ ∀ c < t.net.width, ∀ input,
      t.net.eval true (x.2.foldr (Placed.before A) fun _ => (0 : K)) c input = t.eval A c input) h ?_).2 y hy⟩
    intro top t x over h
    cases over <;> rw [layers] at h <;> accepted h
    case input => exact h ▸ ⟨rfl, fun _ _ _ => rfl⟩
    case conv rows notes a below ih =>
      obtain ⟨-, rfl⟩ := h
      refine ⟨rfl, fun c hc input => sum_congr fun j hj => ?_⟩
      rw [← ih.2 j hj, ih.1, ← Placed.before_entry ⟨rows, a.net.width, notes.matrix⟩ _ hc hj]
      simp only [if_true, List.foldr_cons]
      congr 2; funext i; rw [drop, Placed.before, append_right]
    case pool left right =>
      obtain ⟨rfl, rfl⟩ := h
      refine ⟨by simp only [Tree.net, Net.width, ← left.1, ← right.1, Nat.min_self], fun c hc input => ?_⟩
      have ⟨ha, hb⟩ := Nat.lt_min.1 hc
      rw [Tree.eval, ← left.2 c ha, ← right.2 c hb]; rfl

end Cac
