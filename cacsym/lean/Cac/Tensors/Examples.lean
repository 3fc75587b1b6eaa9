import Cac.Tensors.Check
/-! # The definition means what it should, and the checker accepts something -/
namespace Cac

-- `cacsym.evaluate` and `numpy.einsum` give this for `ai,bij,ijj->ab`, with the same entries and inputs.
example : TensorNetwork.output (K := Rat) ⟨#[2, 3, 2, 2], #[[0, 2], [1, 2, 3], [2, 3, 3]], #[0, 1]⟩
    (fun i => (i * i % 11 : Nat) - 4) (fun v c => v + 1 - 3 * c) = 28 := by decide +kernel

/-- The product of a 3 × 2 and a 2 × 3 matrix, with a path of this dimension, and a cut at the inner index. -/
private def thin (dimension : Nat) : TensorCertificate where
  network := ⟨#[3, 3, 2], #[[0, 2], [2, 1]], #[0, 1]⟩
  rows := .firstHalf
  atLeast := [(dimension, 1)]
  paths := [⟨dimension, 0, [(0, 2), (1, 1)], 1⟩]
  kind := .rank ⟨[(2, 1)], dimension = 2, #[0]⟩

#guard (checkTensors (thin 2)).isOk
#guard !(checkTensors (thin 3)).isOk

end Cac
