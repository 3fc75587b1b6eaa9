import Cac.Rivals.Spec
import Cac.Rules.ShallowFromTerms
import Cac.Tables.Circuit
import Cac.Tensors.Generic
import Cac.Tensors.Terms
/-! # What circuits and tensor networks have in common, so that a rule about any function is proved once -/
namespace Cac.Source
open Lean.Grind (Field IsCharP)
variable {K : Type} [Field K] {s : Source} {N : Nat}

def inputs : Source → Nat
  | circuit c => c.network.net.inputs
  | tensors net _ => net.variables.size

def weights : Source → Option (Array Given)
  | circuit c => c.weights
  | tensors _ weights => weights

/-- The function at a point of the space that `Has` means by almost all weights. -/
def output : Source → (w : Nat → K) → Inputs K → K
  | circuit c => c.output
  | tensors net _ => fun w => net.output (net.genericArrays w)

theorem isPoly (s : Source) (x : Inputs K) : IsPoly (s.output · x) :=
  match s with
  | circuit c => c.network.net.isPoly c.shared id (fun i => ⟨.var i, fun _ => rfl⟩) c.y _
  | tensors net _ => net.isPoly x

/-- Test that the network is well formed, and count its variables. -/
def validate : Source → Check Nat
  | circuit c => do
    let nodes ← c.network.nodes
    let (_, inputs) ← within (fun _ => "parameters") (c.table (plainSteps nodes))
    c.requireForm nodes
    pure inputs
  | tensors net _ => do
    require (0 < net.variables.size) "the network has no variable"
    pure net.variables.size

variable [IsCharP K 0] {P Q : (Inputs K → K) → Prop}

theorem has_iff (generic : s.weights = none) : s.Has P ↔ AlmostAll fun w => P (s.output w) := by
  cases s <;> simp only [weights] at generic <;> simp only [Has, Circuit.Has, TensorNetwork.Has, generic, output]

theorem Has.mono (h : s.Has P) (weaker : ∀ f, P f → Q f) : s.Has Q :=
  match s with
  | circuit _ => Circuit.Has.mono h weaker
  | tensors .. => TensorNetwork.Has.mono h fun _ => weaker _

theorem Has.and (hP : s.Has P) (hQ : s.Has Q) : s.Has fun f => P f ∧ Q f :=
  match s with
  | circuit _ => Circuit.Has.and hP hQ
  | tensors _ none => AlmostAll.and hP hQ
  | tensors _ (some _) => ⟨hP, hQ⟩

theorem Has.always (h : ∀ f, P f) : s.Has P :=
  match s with
  | circuit _ => Circuit.Has.always fun _ => h _
  | tensors net _ => net.has_of_forall h

theorem Has.all {α : Type} {P : α → (Inputs K → K) → Prop} :
    ∀ {l : List α}, (∀ a ∈ l, s.Has (P a)) → s.Has fun f => ∀ a ∈ l, P a f
  | [], _ => .always fun _ => nofun
  | _ :: _, h =>
    have ⟨first, rest⟩ := List.forall_mem_cons.1 h
    (first.and (all rest)).mono fun f => (List.forall_mem_cons (p := (P · f))).2

/-- The function is a sum of some number of terms. -/
theorem validate_sound (h : s.validate = .ok N) :
    N = s.inputs ∧ s.Has fun f : Inputs K → K => ∃ Z, Terms (List.range N) Z f := by
  cases s <;> rw [validate] at h <;> accepted h
  next c =>
    obtain ⟨_, -, ⟨table, _⟩, built, -, rfl⟩ := h
    obtain ⟨spells, rfl⟩ := Circuit.table_sound built
    refine ⟨rfl, Circuit.Has.always fun w => ⟨table.tree.net.terms, ?_⟩⟩
    rw [spells.output, ← spells.same.inputs]
    exact (((table.tree.net.terms_suffice c.shared w).1 _ spells.channel).map c.variable).perm spells.order
  next net weights =>
    obtain ⟨positive, rfl⟩ := h
    exact ⟨rfl, (net.has_of_forall (P := fun _ : Inputs K → K => True) fun _ => trivial).mono fun A _ =>
      ⟨_, net.shallow_from_indices (fixed := fun _ => true) (part := fun _ => 0) (tensorPart := fun _ => 0)
        (by simp [TensorNetwork.FallsApart, positive]) A⟩⟩

end Cac.Source
