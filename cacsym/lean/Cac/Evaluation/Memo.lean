import Std.Data.HashMap.Basic
/-!
# A cache that cannot be wrong

Each entry carries the proof that it is the function's value, and its argument is compared before it is used.
-/
namespace Cac
variable {α β : Type} [DecidableEq α] [Hashable α] {f : α → β}

structure Memo (f : α → β) where
  known : Std.HashMap UInt64 { entry : α × β // f entry.1 = entry.2 } := {}
  /-- The room that is left. -/
  room : Nat

/-- `f a`. It is remembered if there is room for its `size`. -/
@[inline] def Memo.call (memo : Memo f) (size : α → β → Nat) (a : α) : β × Memo f :=
  let key := hash a
  match memo.known[key]?.filter (·.1.1 = a) with
  | some entry => (entry.1.2, memo)
  | none =>
    let b := f a
    let needed := size a b
    (b, if needed ≤ memo.room then ⟨memo.known.insert key ⟨(a, b), rfl⟩, memo.room - needed⟩ else memo)

theorem Memo.call_eq (memo : Memo f) (size : α → β → Nat) (a : α) : (memo.call size a).1 = f a := by
  simp only [call]
  split
  next entry found => exact of_decide_eq_true (Option.filter_eq_some_iff.1 found).2 ▸ entry.2.symm
  · rfl

end Cac
