import Cac.Spec
/-!
# What a claim about a tensor network says

Trusted, like `Cac.Spec`: definitions only.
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
  /-- The array of each tensor. Tensors with one array are equal. If this is empty, each has its own. -/
  arrays : Array Nat := #[]

/-- Array `k` holds the entries of matrix `k`, row by row. -/
def givenArrays (matrices : Array Given) (k i : Nat) : K := (matrices.getD k ⟨1, #[]⟩).entries.getD i 0

namespace TensorNetwork
variable (net : TensorNetwork)

def size (i : Nat) : Nat := net.sizes.getD i 1

def indices (t : Nat) : List Nat := net.tensors.getD t []

def index (v : Nat) : Nat := net.variables.getD v 0

def array (t : Nat) : Nat := net.arrays.getD t t

/-- `A k` lists the entries of array `k`, with its last axis fastest. -/
def entry (A : Nat → Nat → K) (t : Nat) (σ : Assignment) : K :=
  A (net.array t) (position net.size σ (net.indices t).reverse)

/-- The contraction of all the tensors, with the input `x v` on the index of each variable `v`. -/
def output (A : Nat → Nat → K) (x : Inputs K) : K :=
  sumOver net.size net.sizes.size fun σ =>
    (product net.tensors.size fun t => net.entry A t σ) * product net.variables.size fun v => x v (σ (net.index v))

/-- Each entry of each array is a weight of its own. There are no more arrays than tensors. -/
def genericArrays (w : Nat → K) (k i : Nat) : K := w (k + net.tensors.size * i)

/-- The output has the property `P` at the given weights or, without any, at almost all weights. -/
def Has [IsCharP K 0] (weights : Option (Array Given)) (P : (Inputs K → K) → Prop) : Prop :=
  match weights with
  | some matrices => P (net.output (givenArrays matrices))
  | none => AlmostAll fun w => P (net.output (net.genericArrays w))

end TensorNetwork

structure TensorClaim where
  network : TensorNetwork
  weights : Option (Array Given)
  bounds : List Bound

def TensorClaim.Holds (K : Type) [Field K] [IsCharP K 0] (claim : TensorClaim) : Prop :=
  claim.network.Has claim.weights fun f : Inputs K → K =>
    ∀ bound ∈ claim.bounds, bound.Holds claim.network.variables.size f

end Cac
