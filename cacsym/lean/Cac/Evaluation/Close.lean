import Cac.Evaluation.Value
import Cac.Sparse.Rank
/-!
# The note `close`

Every channel must be `E ⊗ F`, up to one scalar, with a common `F`. The factors are guessed from one entry
and its neighbours, and their product is compared with the channel.
-/
namespace Cac
open Lean.Grind (Field IsCharP Ring)
attribute [local instance] Ring.intCast
variable {F : Type} [Field F] {p R S : Nat} {rows : Nat → Bool} {goal : Goal} {inputs : List Nat}
  {T : Nat → Inputs F → F} {v w : Value}

/-- The entries whose slow indices are those of `pivot`, by their fast indices. -/
def fastFactor (m n : Nat) (pivot : Entry) (A : Sparse) : Sparse :=
  A.filterMap fun e => if e.row / m = pivot.row / m ∧ e.column / n = pivot.column / n then
    some ⟨e.row % m, e.column % n, e.value⟩ else none

/-- The entries whose fast indices are those of `pivot`, by their slow indices. -/
def slowFactor (m n : Nat) (pivot : Entry) (A : Sparse) : Sparse :=
  A.filterMap fun e => if e.row % m = pivot.row % m ∧ e.column % n = pivot.column % n then
    some ⟨e.row / m, e.column / n, e.value⟩ else none

def isProduct (p : Nat) (s : Int) (m n : Nat) (A B C : Sparse) : Bool :=
  A.length * B.length = C.length && A.Within m n &&
    (Sparse.collect p (Sparse.product p m n A B ++ C.scale p (if p = 0 then -s else -s % p))).isEmpty

theorem isProduct_sound [IsCharP F p] {s : Int} {m n : Nat} {A B C : Sparse} (h : isProduct p s m n A B C) :
    IsProduct (s : F) m n A B C := by
  simp only [isProduct, Bool.and_eq_true, decide_eq_true_eq, List.isEmpty_iff] at h
  refine ⟨h.1.2, fun t => ?_⟩
  have minus : ((if p = 0 then -s else -s % p : Int) : F) = -(s : F) := by
    split <;> simp only [IsCharP.intCast_emod, Ring.intCast_neg]
  have := congrArg (Sparse.pair · t) h.2
  simp only [Sparse.pair_collect, Sparse.pair_append, Sparse.pair_product, Sparse.pair_scale, minus,
    Sparse.pair_nil] at this
  clear h minus; grind

/-- The value with the `m` by `n` factors, and the rank of the common one. -/
def Value.close (p : Nat) (goal : Goal) (v : Value) : Option (Nat × Nat) → Check (Value × Nat)
  | none => pure (v, 1)
  | some (m, n) => do
    require (goal ≠ .width) "a width needs an evaluation that closes nothing"
    let first := (v.channels.find? (!·.isEmpty)).getD []
    let pivot := first.headD ⟨0, 0, 1⟩
    let factor := slowFactor m n pivot first
    let rests := v.channels.map (fastFactor m n pivot)
    require (0 < m ∧ 0 < n ∧ pivot.value % p ≠ 0 ∧ (List.range v.channels.size).all fun c =>
      isProduct p pivot.value m n (rests.getD c []) factor (v.channels.getD c []))
      "the channels have no common factor of that shape"
    pure (⟨m, n, rests⟩, ← factor.rank p)

theorem Value.close_sound [IsCharP F p] {note : Option (Nat × Nat)} (h : v.close p goal note = .ok (w, S))
    (d : Derives rows goal inputs T v.channels R) :
    w.channels.size = v.channels.size ∧ Derives rows goal inputs T w.channels (S * R) := by
  unfold close at h
  split at h <;> accepted h
  · cases h; exact ⟨rfl, by rwa [Nat.one_mul]⟩
  · obtain ⟨allowed, ⟨-, -, pivot, products⟩, _, rank, ⟨⟩⟩ := h
    exact ⟨Array.size_map, d.close _ _ _ _ allowed (mt (IsCharP.intCast_eq_zero_iff p _).1 pivot)
      (Sparse.rank_sound rank) Array.size_map fun c hc =>
        isProduct_sound (List.all_eq_true.1 products c (List.mem_range.2 hc))⟩

end Cac
