import Cac.Spec
/-!
# What a claim about a tensor network says

Trusted, like `Cac.Spec`: definitions only. The tensors are generic, and none is shared.
-/
namespace Cac
open Lean.Grind (Field IsCharP)
variable {K : Type} [Field K]

/-- `f 0 * ... * f (n - 1)`. -/
def product (n : Nat) (f : Nat → K) : K :=
  match n with
  | 0 => 1
  | n + 1 => product n f * f n

/-- A value for each index. -/
abbrev Assignment := Nat → Nat

def Assignment.set (σ : Assignment) (index value : Nat) : Assignment := fun i => if i = index then value else σ i

/-- The sum of `f` over all values of the first `n` indices. -/
def sumOver (size : Nat → Nat) (n : Nat) (f : Assignment → K) : K :=
  match n with
  | 0 => f fun _ => 0
  | n + 1 => sumOver size n fun σ => sum (size n) fun value => f (σ.set n value)

/-- The place of an entry in a tensor with these indices, the first one fastest. -/
def position (size : Nat → Nat) (σ : Assignment) : List Nat → Nat
  | [] => 0
  | i :: rest => σ i + size i * position size σ rest

/-- Indices are numbered. An index may occur in any number of tensors. -/
structure TensorNetwork where
  sizes : Array Nat
  /-- The indices of each tensor. -/
  tensors : Array (List Nat)
  /-- The index of each variable. -/
  variables : Array Nat

namespace TensorNetwork
variable (net : TensorNetwork)

def size (i : Nat) : Nat := net.sizes.getD i 1

def indices (t : Nat) : List Nat := net.tensors.getD t []

def index (v : Nat) : Nat := net.variables.getD v 0

/-- Each entry of each tensor `t` is a weight of its own. -/
def entry (w : Nat → K) (t : Nat) (σ : Assignment) : K :=
  w (t + net.tensors.size * position net.size σ (net.indices t))

/-- The contraction of all the tensors, with the input `x v` on the index of each variable `v`. -/
def output (w : Nat → K) (x : Inputs K) : K :=
  sumOver net.size net.sizes.size fun σ =>
    (product net.tensors.size fun t => net.entry w t σ) * product net.variables.size fun v => x v (σ (net.index v))

end TensorNetwork

structure TensorClaim where
  network : TensorNetwork
  bounds : List Bound

def TensorClaim.Holds (K : Type) [Field K] [IsCharP K 0] (claim : TensorClaim) : Prop :=
  AlmostAll fun w : Nat → K =>
    ∀ bound ∈ claim.bounds, bound.Holds claim.network.variables.size (claim.network.output w)

end Cac
