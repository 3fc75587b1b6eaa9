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

/-- The same matrix twice, between its variables, has rank `n` by the rules `blocks` and `live-cut`. The first part is
closed with this factor. -/
private def byParts (matrix : Given) (factor n : Nat) : TensorCertificate where
  network := ⟨#[2, 2, 2, 2], #[[0, 1], [2, 3]], #[0, 1, 2, 3], #[0, 0]⟩
  weights := #[matrix]
  rows := .blocks 1
  atLeast := [(n, 1)]
  lower := .blocks { modulus := 101, parts := #[
    { of := #[0, 2, 3], orders := #[#[(0, 1), (2, 3)]], close := (true, factor) },
    { of := #[1, 4, 5, 6], orders := #[#[(0, 1), (2, 4), (3, 5)]] }] }
  kind := .rank ⟨[(n, 1)], true, .liveCut #[0, 1] #[0, 1]⟩

#guard (List.range 6).filter (fun n => (checkTensors (byParts upper 2 n)).isOk) = [4]
-- A singular matrix cannot be closed.
#guard (List.range 6).all fun n => !(checkTensors (byParts ⟨1, #[.full #[1, 1], .full #[2, 2]]⟩ 2 n)).isOk

end Cac
