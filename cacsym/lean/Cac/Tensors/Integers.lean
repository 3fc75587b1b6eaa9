import Cac.Rules.MinorModuloPrime
import Cac.Tensors.Spec
/-! # A network of integer tensors has the same integers as its values in every field -/
namespace Cac.SameInteger
open Lean.Grind (Field Ring)
variable {F K : Type} [Field F] [Field K]

theorem product {f : Nat → F} {g : Nat → K} (h : ∀ i, SameInteger (f i) (g i)) :
    ∀ n, SameInteger (product n f) (product n g)
  | 0 => ⟨1, Ring.intCast_one.symm, Ring.intCast_one.symm⟩
  | n + 1 => (product h n).mul (h n)

theorem sumOver {size : Nat → Nat} {n : Nat} {f : Assignment → F} {g : Assignment → K}
    (h : ∀ σ, SameInteger (f σ) (g σ)) : SameInteger (sumOver size n f) (sumOver size n g) := by
  induction n generalizing f g with
  | zero => exact h _
  | succ n ih => exact ih fun _ => .sum (fun _ => h _) _

end Cac.SameInteger
