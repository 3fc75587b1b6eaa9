import Cac.Spec
/-!
# What a claim about a grid says

Trusted, like `Cac.Spec`: definitions only.
-/
namespace Cac
open Lean.Grind (Field)
variable {K : Type} [Field K]

def update (w : Nat → K) (n : Nat) (a : K) (i : Nat) : K := if i = n then a else w i

/-- Each way to give the first `n` weights a value, where weight `i` takes one of `values i`. -/
def grid (values : Nat → List K) : Nat → List (Nat → K)
  | 0 => [fun _ => 0]
  | n + 1 => (values n).flatMap fun a => (grid values n).map (update · n a)

/-- Some model of depth `D`, shared or not, computes `f` with a last hidden width below `bound`. -/
def Narrower (D N : Nat) (bound : Rat) (f : Inputs K → K) : Prop :=
  ∃ shared, ∃ Z : Nat, Z < bound ∧ Expressible shared D N Z f

structure GridClaim where
  circuit : Circuit
  bits : Nat
  depth : Nat
  atLeast : Number
  exceptions : Number

open Classical in
/-- Each weight takes any `2 ^ bits` values. With sharing, the output does not read all the weights, and those
that it ignores change no fraction. -/
def GridClaim.Holds (K : Type) [Field K] (claim : GridClaim) : Prop :=
  ∀ values : Nat → List K, (∀ i, (values i).Nodup ∧ (values i).length = 2 ^ claim.bits) →
    let net := claim.circuit.network.net
    let points := grid values net.weights
    (points.countP fun w => Narrower claim.depth net.inputs claim.atLeast.value (claim.circuit.output w) : Nat) ≤
      claim.exceptions.value * points.length

end Cac
