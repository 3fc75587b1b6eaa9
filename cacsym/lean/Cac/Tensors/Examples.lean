import Cac.Tensors.Check
/-!
# The definitions mean what they should, and the checker accepts something

tests/formal/test_spec.py also holds `Tensors.Spec` against cacsym's own values, on seeded random networks.
-/
namespace Cac

/-- The product of two 2 × 2 matrices. -/
private def twoMatrices (arrays : Array Nat) : TensorNetwork := ⟨#[2, 2, 2], #[[0, 2], [2, 1]], #[0, 1], arrays⟩

private def upper : Given := ⟨2, #[.full #[1, 3], .sparse 2 [(1, 5)]]⟩

-- The square of [[1, 3], [0, 5]] / 2 has 18 / 4 in row 0 and column 1.
example : (twoMatrices #[0, 0]).Has #[upper] fun f : Inputs Rat → Rat => f unit = 9 / 2 := by
  show _ = _; decide +kernel

/-- The product of a 3 × 2 and a 2 × 3 matrix, with a path of this dimension, and a cut at the inner index. -/
private def thin (dimension : Nat) : TensorCertificate where
  network := { sizes := #[3, 3, 2], tensors := #[[0, 2], [2, 1]], variables := #[0, 1] }
  rows := .firstHalf
  atLeast := [(dimension, 1)]
  lower := .flow [⟨dimension, 0, [(0, 2), (1, 1)], 1⟩]
  kind := .rank ⟨[(2, 1)], dimension = 2, .cut #[0]⟩

#guard (checkTensors (thin 2)).isOk
#guard !(checkTensors (thin 3)).isOk

/-- The claim that the square of this matrix has rank exactly `n`, with a lossless contraction for evidence. -/
private def square (matrix : Given) (n : Nat) : TensorCertificate where
  network := twoMatrices #[0, 0]
  weights := #[matrix]
  rows := .firstHalf
  atLeast := [(n, 1)]
  lower := .contraction { order := #[(0, 1)] }
  kind := .rank ⟨[(n, 1)], true, .contraction⟩

-- The checker accepts the true rank, and no other. The second matrix has rank 1, and its square is zero.
#guard (List.range 4).filter (fun n => (checkTensors (square upper n)).isOk) = [2]
#guard (List.range 4).filter (fun n => (checkTensors (square ⟨1, #[.full #[1, 1], .full #[-1, -1]]⟩ n)).isOk) = [0]

end Cac
