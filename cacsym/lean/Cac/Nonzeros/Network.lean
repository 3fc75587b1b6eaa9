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
