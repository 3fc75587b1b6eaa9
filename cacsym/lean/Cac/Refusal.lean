/-!
# Computations that may refuse

The tactic `accepted h` turns `h : (do ...) = .ok x` into the conditions that the block has tested.
-/
namespace Cac

inductive Refusal
  | refused (reason : String)
  | notCovered (reason : String)

abbrev Check := Except Refusal

def refuse {α : Type} (reason : String) : Check α := .error (.refused reason)

@[macro_inline] def require (condition : Prop) [Decidable condition] (reason : String) : Check Unit :=
  if condition then .ok () else refuse reason

/-- A certificate that asks for more than this is not covered. That says nothing about its claim. -/
def limit (amount most : Nat) (what : String) : Check Unit :=
  if amount ≤ most then .ok () else .error (.notCovered s!"past the limit of {most} {what}")

/-- Name the place in front of the reason for a refusal. -/
@[inline] def within {α : Type} (place : Unit → String) : Check α → Check α
  | .error (.refused reason) => refuse s!"{place ()}: {reason}"
  | result => result

variable {α β : Type} {a : α} {b : β} {reason : String}

@[simp] theorem bind_ok {x : Check α} {f : α → Check β} :
    (x >>= f) = .ok b ↔ ∃ a, x = .ok a ∧ f a = .ok b := by
  cases x <;> simp [bind, Except.bind]

@[simp] theorem map_ok {x : Check α} {f : α → β} : (f <$> x) = .ok b ↔ ∃ a, x = .ok a ∧ f a = b := by
  cases x <;> simp [Functor.map, Except.map]

@[simp] theorem pure_ok {a' : α} : (pure a' : Check α) = .ok a ↔ a' = a := by
  simp [pure, Except.pure]

@[simp] theorem refuse_ok : refuse reason = .ok a ↔ False := by simp [refuse]

@[simp] theorem require_ok {p : Prop} [Decidable p] {u : Unit} : require p reason = .ok u ↔ p := by
  unfold require; split <;> simp [*]

@[simp] theorem within_ok {place : Unit → String} {x : Check α} : within place x = .ok a ↔ x = .ok a := by
  unfold within; split <;> simp

@[simp] theorem exists_unit {p : Unit → Prop} : (∃ u, p u) ↔ p () := ⟨fun ⟨_, h⟩ => h, fun h => ⟨_, h⟩⟩

/-- Turn `h : (do ...) = .ok x` into what the block has computed and tested. -/
macro "accepted" h:ident : tactic =>
  `(tactic| simp only [bind_ok, map_ok, pure_ok, refuse_ok, require_ok, within_ok, exists_unit,
      Except.ok.injEq] at $h:ident)

end Cac
