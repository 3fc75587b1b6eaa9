import Cac.Algebra.Powers
import Cac.Evaluation.Close
import Cac.Evaluation.Memo
import Cac.Evaluation.Vectors
import Cac.Network.Model
import Cac.Tables.Fold
import Cac.Tables.Rows
/-!
# One step of the evaluation, from the inputs upwards

A step may stand in many places. Its value describes its subnetwork in each of them, whatever the number of
the first input there. A chain does the same sum at every link, so small results are remembered.
-/
namespace Cac
open Lean.Grind (Field IsCharP Ring)
attribute [local instance] Ring.intCast
variable {F : Type} [Field F] {rows : Nat → Bool} {inputs : List Nat} {T : Nat → Inputs F → F} {R S : Nat}

/-- What is the same for all steps. -/
structure Setting where
  /-- The modulus, or 0. -/
  p : Nat
  goal : Goal
  matrix : Nat → Matrix
  seeded : Nat → Nat → Nat → Array Row

theorem Row.cast_entry (row : Row) (j : Nat) : (row.entry j : F) = row.pair (unit j) := by
  rw [entry, Sparse.cast_foldl, Ring.intCast_zero, Lean.Grind.AddCommMonoid.zero_add]
  exact total_congr fun e _ => by
    simp only [unit]; split <;> simp only [Ring.intCast_zero, Lean.Grind.Semiring.mul_one, Lean.Grind.Semiring.mul_zero]

def Matrix.row (m : Matrix) (c : Nat) : Row := (m.distinct ()).getD (m.pick.getD c (m.distinct ()).size) []

def Setting.entry (s : Setting) (k c j : Nat) : Int := ((s.matrix k).row c).entry j

variable {s : Setting}

/-- A convolution and its notes. Those apply to the channels of the distinct rows. -/
def Setting.conv (s : Setting) (width : Nat) (notes : Notes) (v : Value) : Check (Value × Nat) := do
  let matrix := s.matrix notes.matrix
  let v ← v.convolve s.p (matrix.distinct ())
  let v ← v.keep s.goal notes.keep
  let (v, closed) ← v.close s.p s.goal notes.close
  let v ← v.span s.p notes.span
  let v ← v.basis s.p notes.basis
  pure (v.spread width matrix.pick, closed)

theorem Setting.conv_sound [IsCharP F s.p] {width : Nat} {notes : Notes} {v w : Value}
    (h : s.conv width notes v = .ok (w, S))
    (allowed : s.goal = .width → notes.span.isSome ∨ notes.basis → inputs.length = 1)
    (d : Derives rows s.goal inputs T v.channels R) : w.channels.size = width ∧ Derives rows s.goal inputs
      (fun c x => sum v.channels.size fun j => s.entry notes.matrix c j * T j x) w.channels (S * R) := by
  unfold conv at h; accepted h
  obtain ⟨_, convolved, _, kept, ⟨_, _⟩, closed, _, spanned, last, based, ⟨⟩⟩ := h
  have ⟨size₁, d⟩ := Value.convolve_sound convolved d
  have ⟨size₂, d⟩ := Value.keep_sound kept d
  have ⟨size₃, d⟩ := Value.close_sound closed d
  have ⟨size₄, d⟩ := Value.span_sound spanned (fun h g => allowed g (.inl h)) d
  have ⟨size₅, d⟩ := Value.basis_sound based (fun h g => allowed g (.inr h)) d
  have size : last.channels.size = ((s.matrix notes.matrix).distinct ()).size :=
    size₅.trans (size₄.trans (size₃.trans (size₂.trans size₁)))
  refine ⟨Array.size_ofFn, (Value.spread_sound _ _ d fun k hk x => sum_eq_zero fun j _ => ?_).same (.refl _)
    fun c _ x => by simp only [entry, Row.cast_entry, Matrix.row, size]⟩
  rw [Array.getD, dif_neg (by omega)]; exact Lean.Grind.Semiring.zero_mul _

/-- A value with its hash. Two are compared by their addresses first. -/
structure Hashed where
  digest : UInt64
  value : Value

instance : Hashable Hashed := ⟨(·.digest)⟩

instance : DecidableEq Hashed := fun a b => withPtrEqDecEq a b fun _ =>
  decidable_of_iff (a.digest = b.digest ∧ a.value = b.value) (by cases a; cases b; simp)

deriving instance DecidableEq, Hashable for Layer

def Value.hashed (v : Value) : Hashed := ⟨hash v, v⟩

/-- A step's value, and the rank that it closes. -/
def Setting.compute (s : Setting) : Layer Hashed → Check (Hashed × Nat)
  | .input size notes => do pure ((← Value.input s.p s.goal s.seeded size notes.isRow notes.probes).hashed, 1)
  | .conv width notes a => do
    let (v, closed) ← s.conv width notes a.value
    pure (v.hashed, closed)
  | .pool notes a b => do pure ((← (← a.value.pool s.p b.value).keep s.goal notes.keep).hashed, 1)

structure Evaluated extends Hashed where
  closed : Powers
  inputs : Nat

def Layer.map {α β : Type} (f : α → β) : Layer α → Layer β
  | input size notes => input size notes
  | conv rows notes a => conv rows notes (f a)
  | pool notes a b => pool notes (f a) (f b)

/-- Join what a step has computed to what its children have closed. -/
def Evaluated.next (goal : Goal) (new : Hashed × Nat) : Layer Evaluated → Check Evaluated
  | .input .. => pure ⟨new.1, [], 1⟩
  | .conv _ notes a => do
    require (goal = .width → notes.span.isSome ∨ notes.basis → a.inputs = 1)
      "a width needs every change of basis to concern one input"
    pure ⟨new.1, a.closed.times new.2 1, a.inputs⟩
  | .pool _ a b => pure ⟨new.1, a.closed.mul b.closed, a.inputs + b.inputs⟩

/-- The room that a remembered step takes. -/
def roomOf (p : Nat) (top : Layer Hashed) (result : Check (Hashed × Nat)) : Nat :=
  let room (v : Hashed) := v.value.channels.foldl (· + 1 + ·.room p) 0
  (match top with | .input .. => 0 | .conv _ _ a => room a | .pool _ a b => room a + room b) +
    match result with | .ok (v, _) => room v | .error _ => 0

def Setting.upwards (s : Setting) (memo : Memo s.compute) (top : Layer Evaluated) :
    Check (Evaluated × Memo s.compute) := do
  let found := memo.call (roomOf s.p) (top.map (·.toHashed))
  pure (← Evaluated.next s.goal (← found.1) top, found.2)

/-- `e` is the value of the subnetwork `t`, wherever that stands. -/
structure Evaluated.Describes (F : Type) [Field F] (s : Setting) (rows : Nat → Bool) (t : Tree) (e : Evaluated) :
    Prop where
  inputs : e.inputs = t.net.inputs
  derives start : t.Sided (drop start rows) → e.value.channels.size = t.net.width ∧
    Derives rows s.goal (List.range' start t.net.inputs) (fun c (x : Inputs F) => t.eval s.entry c (drop start x))
      e.value.channels e.closed.value

theorem Setting.upwards_sound [IsCharP F s.p] {memo memo' : Memo s.compute} {top : Layer Evaluated} {t : Tree}
    {e : Evaluated} (over : top.Over (Evaluated.Describes F s rows) t) (h : s.upwards memo top = .ok (e, memo')) :
    e.Describes F s rows t := by
  simp only [upwards, Memo.call_eq] at h; accepted h
  obtain ⟨new, computed, _, next, ⟨⟩⟩ := h
  cases over <;> simp only [Layer.map, compute, Evaluated.next] at computed next <;> accepted computed <;> accepted next
  case input size notes =>
    obtain ⟨v, computed, rfl⟩ := computed
    subst next
    exact ⟨rfl, fun start sided => Value.input_sound (i := start) (sided ▸ computed :)⟩
  case conv width notes a below child =>
    obtain ⟨⟨v, closed⟩, computed, rfl⟩ := computed
    obtain ⟨allowed, rfl⟩ := next
    refine ⟨child.inputs, fun start sided => ?_⟩
    have ⟨size, d⟩ := child.derives start sided
    have := conv_sound computed (by simpa [child.inputs] using allowed) d
    rwa [size, ← Nat.pow_one closed, ← Powers.value_times] at this
  case pool notes a b x y left right =>
    obtain ⟨_, pooled, v, kept, rfl⟩ := computed
    subst next
    refine ⟨congr (congrArg _ left.inputs) right.inputs, fun start ⟨sided, sided'⟩ => ?_⟩
    have ⟨size, d⟩ := left.derives start sided
    have ⟨size', d'⟩ := right.derives _ (drop_drop .. ▸ sided')
    have ⟨size₁, size₂, d⟩ := Value.pool_sound pooled d d'
    have ⟨size₃, d⟩ := Value.keep_sound kept d
    simp only [Value.hashed, Tree.net, Net.width, Net.inputs, Tree.eval, drop_drop, Powers.value_mul]
    exact ⟨by omega, List.range'_append_1 ▸ d⟩

end Cac
