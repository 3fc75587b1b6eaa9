import Cac.Tensors.Spec
/-!
# What a claim against another tree says

Trusted, like `Cac.Spec`: definitions only.
-/
namespace Cac
open Lean.Grind (Field IsCharP)
variable {K : Type} [Field K]

/-- A vector that depends on the inputs: its size, and its components. -/
abbrev Channels (K : Type) := Nat × (Nat → Inputs K → K)

/-- `f` is linear in each of these vectors, and reads nothing else: it is their contraction with some tensor. -/
def Multilinear : List (Channels K) → (f : Inputs K → K) → Prop
  | [], f => ∃ k, ∀ x, f x = k
  | (size, u) :: rest, f =>
    ∃ g : Nat → Inputs K → K, (∀ c, Multilinear rest (g c)) ∧ ∀ x, f x = sum size fun c => u c x * g c x

/-- A tree. Node `k` has the parent `parents[k]`, and the node after those is the root. Variable `v` is read by node
`readers[v]`. -/
structure Rival where
  parents : Array Nat
  readers : Array Nat

namespace Rival
variable (tree : Rival)

abbrev root : Nat := tree.parents.size

abbrev parent (k : Nat) : Nat := tree.parents.getD k 0

abbrev reader (v : Nat) : Nat := tree.readers.getD v 0

/-- Each parent is a later node, and each reader is a node. -/
def Valid : Prop := (∀ k ∈ List.range tree.root, k < tree.parent k ∧ tree.parent k ≤ tree.root) ∧
    ∀ v ∈ List.range tree.readers.size, tree.reader v ≤ tree.root
  deriving Decidable

/-- The second node is `j`, or an ancestor of `j`. -/
inductive Under (j : Nat) : Nat → Prop
  | self : Under j j
  | step {k : Nat} : Under j k → k < tree.root → Under j (tree.parent k)

/-- Node `k` or one below it reads variable `v`. -/
def Below (k v : Nat) : Prop := v < tree.readers.size ∧ tree.Under (tree.reader v) k

end Rival

/-- The places at which a list has the entry `k`. -/
def placesOf (k : Nat) (list : Array Nat) : List Nat := (List.range list.size).filter (list.getD · 0 = k)

/-- Some network on the tree, in which node `k` sends `W k` channels up, computes `f`. Channel `c` is `out k c`. -/
def Rival.Computes (tree : Rival) (W : Nat → Nat) (f : Inputs K → K) : Prop :=
  ∃ (M : Nat) (out : Nat → Nat → Inputs K → K), f = out tree.parents.size 0 ∧ ∀ k ≤ tree.parents.size, ∀ c,
    Multilinear ((placesOf k tree.readers).map (fun v => (M, fun j x => x v j)) ++
      (placesOf k tree.parents).map fun child => (W child, out child)) (out k c)

/-- What a claim is about. -/
inductive Source
  | circuit (c : Circuit)
  | tensors (net : TensorNetwork) (weights : Option (Array Given))

abbrev Source.Has [IsCharP K 0] (s : Source) (P : (Inputs K → K) → Prop) : Prop :=
  match s with
  | circuit c => c.Has P
  | tensors net weights => net.Has weights P

structure RivalClaim where
  source : Source
  tree : Rival
  atLeast : Number
  /-- Widths that suffice. An exact width is claimed from both sides. -/
  atMost : List Number

def RivalClaim.Holds (K : Type) [Field K] [IsCharP K 0] (claim : RivalClaim) : Prop :=
  claim.source.Has fun f : Inputs K → K => (∀ W : Nat, claim.tree.Computes (fun _ => W) f → claim.atLeast.value ≤ W) ∧
    ∀ n ∈ claim.atMost, ∃ W : Nat, n.value = W ∧ claim.tree.Computes (fun _ => W) f

end Cac
