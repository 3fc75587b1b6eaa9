import Cac.Rules.GenericRank
import Cac.Tensors.Products
import Cac.Tensors.Sums
/-! # `generic_rank` on a tensor network -/
namespace Cac
open Lean.Grind (Field IsCharP)
variable {K : Type} [Field K] {n R : Nat} {size : Nat → Nat}

theorem IsPoly.product {f : Nat → (Nat → K) → K} (h : ∀ i, IsPoly (f i)) : ∀ n, IsPoly fun w => product n (f · w)
  | 0 => .const 1
  | n + 1 => (IsPoly.product h n).mul (h n)

theorem IsPoly.sumOver {f : Assignment → (Nat → K) → K} (h : ∀ σ, IsPoly (f σ)) :
    IsPoly fun w => sumOver size n (f · w) := by
  induction n generalizing f with
  | zero => exact h _
  | succ n ih => exact ih fun σ => .sum (fun v => h (σ.set n v)) _

namespace TensorNetwork
variable (net : TensorNetwork)

theorem isPoly (x : Inputs K) : IsPoly fun w => net.output (net.genericArrays w) x :=
  .sumOver fun _ => (IsPoly.product (fun _ => ⟨.var _, fun _ => rfl⟩) _).mul (.const _)

theorem exists_generic (A : Nat → Nat → K) (numbered : ∀ t < net.tensors.size, net.array t < net.tensors.size) :
    ∃ w, net.output (net.genericArrays w) = net.output A :=
  ⟨fun n => A (n % net.tensors.size) (n / net.tensors.size), funext fun _ =>
    sumOver_congr (fun _ _ => rfl) fun σ _ => congrArg (· * _) <| product_congr fun t ht => by
      simp only [entry, genericArrays, first_digit (numbered t ht)]⟩

variable [IsCharP K 0]

/-- One choice of the arrays serves almost all. -/
theorem almostAll_rankGE {rows : Nat → Bool} {A : Nat → Nat → K}
    (numbered : ∀ t < net.tensors.size, net.array t < net.tensors.size) (h : RankGE (split rows (net.output A)) R) :
    AlmostAll fun w : Nat → K => RankGE (split rows (net.output (net.genericArrays w))) R :=
  have ⟨w, same⟩ := net.exists_generic A numbered
  have ⟨p, atWitness, h⟩ := generic_rank (M := fun w : Nat → K => split rows (net.output (net.genericArrays w)))
    (w₀ := w) (fun _ _ => net.isPoly _) (same ▸ h)
  ⟨p, ⟨_, atWitness⟩, h⟩

theorem Has.mono {net : TensorNetwork} {weights : Option (Array Given)} {P Q : (Inputs K → K) → Prop}
    (h : net.Has weights P) (implies : ∀ A, P (net.output A) → Q (net.output A)) : net.Has weights Q := by
  cases weights
  · exact AlmostAll.mono h fun _ => implies _
  · exact implies _ h

theorem has_of_forall {weights : Option (Array Given)} {P : (Inputs K → K) → Prop} (h : ∀ f, P f) :
    net.Has weights P := by
  cases weights
  · exact ⟨.const 1, ⟨fun _ => 0, Field.zero_ne_one.symm⟩, fun _ _ => h _⟩
  · exact h _

end Cac.TensorNetwork
