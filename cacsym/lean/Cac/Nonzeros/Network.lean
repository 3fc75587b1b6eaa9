import Cac.Nonzeros.Live
import Cac.Tensors.Integers
/-! # Networks of integer tensors, by their nonzeros. Both circuits and tensor networks with weights take this form -/
namespace Cac
open Lean.Grind (Field Ring)
attribute [local instance] Ring.intCast
variable {F K : Type} [Field F] [Field K]

structure SparseNetwork where
  sizes : Array Nat
  /-- Those of each tensor. -/
  indices : Array (List Nat)
  /-- Those of each tensor. They are made anew for each use, so that few are held at a time. -/
  entries : Nat → List (List Nat × Int)
  variables : Array Nat

namespace SparseNetwork
variable (net : SparseNetwork)

def size (i : Nat) : Nat := net.sizes.getD i 1

def index (v : Nat) : Nat := net.variables.getD v 0

def tensor (t : Nat) : Nonzeros Int := ⟨net.indices.getD t [], net.entries t⟩

/-- The product of the tensors. -/
def weight (σ : Assignment) : F := product net.indices.size fun t => (net.tensor t).get (fun z => (z : F)) σ

def output (x : Inputs F) : F :=
  sumOver net.size net.sizes.size fun σ => net.weight σ * product net.variables.size fun v => x v (σ (net.index v))

/-- `f` is the output of this network with some other tensors, of any entries. -/
def SameShape (f : Inputs F → F) : Prop :=
  ∃ T : Nat → Assignment → F, (∀ t, DependsOn (T t) (net.indices.getD t [])) ∧ ∀ x, f x =
    sumOver net.size net.sizes.size fun σ =>
      product net.indices.size (T · σ) * product net.variables.size fun v => x v (σ (net.index v))

/-- The live values, where variable `v` has the value `fixed v`, if any. -/
def liveAt (fixed : Nat → Option Nat) : Live :=
  let start : Live := (List.range net.variables.size).foldl (init := {}) fun live v =>
    (fixed v).elim live (live.keep net.size (net.index v) [·])
  start.narrow net.size net.indices net.tensor

/-- Where the variables have their fixed values, the tensors may keep only their live entries. -/
theorem live_values {fixed : Nat → Option Nat} {σ : Assignment}
    (h : ∀ v < net.variables.size, (fixed v).all (σ (net.index v) = ·)) :
    (product net.indices.size fun t => ((net.tensor t).filter (net.liveAt fixed).allows).get (fun z => (z : F)) σ) =
      net.weight σ := by
  refine Live.Has.product_narrow (List.foldlRecOn (motive := (Live.Has · σ)) _ _ Live.has_empty
    fun _ has v mem => ?_) _ _
  have := h v (List.mem_range.1 mem)
  revert this; cases fixed v
  · exact fun _ => has
  · exact fun same => has.keep (by simpa using same)

theorem weight_eq_zero {σ : Assignment} (dead : ¬ (net.liveAt fun _ => none).Has σ) : (net.weight σ : F) = 0 := by
  have start : Live.Has ((List.range net.variables.size).foldl (fun live _ => live) {}) σ :=
    List.foldlRecOn (motive := (Live.Has · σ)) _ _ Live.has_empty fun _ has _ _ => has
  have ⟨t, lt, misses⟩ : ∃ t < net.indices.size, ¬ (net.tensor t).Meets σ := by
    simpa using mt (start.narrow (size := net.size) (indices := net.indices) (tensor := net.tensor)) dead
  exact product_eq_zero.2 ⟨t, lt, Nonzeros.get_eq_zero _ misses⟩

theorem sameInteger {x : Inputs F} {y : Inputs K} (same : ∀ i j, SameInteger (x i j) (y i j)) :
    SameInteger (net.output x) (net.output y) := by
  have get (T : Nonzeros Int) σ : SameInteger (T.get (fun z => (z : F)) σ) (T.get (fun z => (z : K)) σ) := by
    unfold Nonzeros.get
    induction T.entries with
    | nil => exact .zero
    | cons e _ ih => exact .add (by dsimp only; split; exact .cast _; exact .zero) ih
  exact .sumOver (fun _ => (SameInteger.product (fun _ => get _ _) _).mul (.product (fun _ => same _ _) _))

end SparseNetwork
end Cac
