import Cac.Rivals.Spec
/-!
# What an exact claim about a network's own edges says

Trusted, like `Cac.Spec`: definitions only.
-/
namespace Cac
open Lean.Grind (Field IsCharP)

structure EdgeBounds where
  /-- The variables below the edge. -/
  rows : Array Nat
  (atLeast atMost : Number)

structure EdgesClaim where
  source : Source
  inputs : Nat
  edges : Array EdgeBounds
  /-- The largest of the edges' bounds. -/
  (atLeast atMost : Number)

/-- The tree reads the claim's variables, and its edges are the listed ones. -/
def EdgesClaim.Lists (claim : EdgesClaim) (tree : Rival) : Prop :=
  tree.Valid ∧ tree.readers.size = claim.inputs ∧ tree.root = claim.edges.size ∧
    ∀ k (_ : k < claim.edges.size) v, v ∈ claim.edges[k].rows ↔ tree.Below k v

/-- Each edge's rank is within its bounds. A network on the tree needs each lower bound, and the upper ones suffice. -/
def EdgesClaim.Holds (K : Type) [Field K] [IsCharP K 0] (claim : EdgesClaim) : Prop :=
  claim.source.Has fun f : Inputs K → K => ∃ least most : Nat → Nat,
    (∀ k (_ : k < claim.edges.size), let edge := claim.edges[k]
      edge.atLeast.value = least k ∧ RankGE (split (· ∈ edge.rows) f) (least k) ∧
      edge.atMost.value = most k ∧ RankLE (split (· ∈ edge.rows) f) (most k) ∧ most k ≤ claim.atMost.value) ∧
    (∃ k < claim.edges.size, claim.atLeast.value = least k) ∧
    ∀ tree, claim.Lists tree →
      tree.Computes most f ∧ ∀ W, tree.Computes W f → ∀ k < claim.edges.size, least k ≤ W k

end Cac
