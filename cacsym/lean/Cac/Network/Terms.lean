import Cac.Algebra.Sum
/-! # Rank-one terms: a sum of `Z` of them is a shallow network of width `Z` -/
namespace Cac
open Lean.Grind (Field)
variable {K : Type} [Field K]

/-- A linear function of one input. -/
def Linear (g : (Nat → K) → K) : Prop := ∃ (size : Nat) (v : Nat → K), ∀ x, g x = sum size fun j => v j * x j

/-- A constant times one linear function of each of these inputs. -/
inductive Term : List Nat → (Inputs K → K) → Prop
  | const (k : K) : Term [] fun _ => k
  | cons {i inputs g f} : Linear g → Term inputs f → Term (i :: inputs) fun x => g (x i) * f x

/-- `f` is a sum of `Z` terms in these inputs. -/
def Terms (inputs : List Nat) (Z : Nat) (f : Inputs K → K) : Prop :=
  ∃ t : Nat → Inputs K → K, (∀ z < Z, Term inputs (t z)) ∧ ∀ x, f x = sum Z fun z => t z x

end Cac
