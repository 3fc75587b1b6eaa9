"""Exact Gram matrices of a rounded matrix, and bounds on their eigenvalues, with no eigensolver.

Call these under `working_precision`.
"""

from __future__ import annotations

from collections.abc import Sequence
from operator import mul
from typing import TYPE_CHECKING, Any, NamedTuple

from cacsym.check import limits, prices
from cacsym.check.core import meter
from cacsym.check.engine.matrices import StoredMatrix
from cacsym.check.engine.rounding import at_least_zero, root
from cacsym.check.precision import precision

if TYPE_CHECKING:
    from flint import arb, fmpz, fmpz_mat

#: A matrix of norm at most 1 is rounded to multiples of 2 to minus this.
FIXED_POINT_BITS = 72


class FixedPoint(NamedTuple):
    """A matrix is within `rounding` of `numerators` / 2^FIXED_POINT_BITS, in Frobenius norm."""

    numerators: fmpz_mat
    squares: fmpz  #: the sum of the squared numerators
    rounding: arb


def fixed_point(entries: Sequence[arb], rows: int) -> FixedPoint:
    """The balls must be finite, and about as small as the entries of a matrix of norm 1."""
    from flint import arb, fmpz, fmpz_mat

    meter.spend(3 * prices.ball_conversion(len(entries), precision()))
    unit = arb(2) ** FIXED_POINT_BITS
    numerators: list[Any] = [(entry.mid() * unit).mid().floor().unique_fmpz() for entry in entries]
    radius = max(entry.rad() for entry in entries)
    rounding = (radius + 2 / unit) * arb(len(entries)).sqrt()
    squares = sum(map(mul, numerators, numerators), fmpz(0))
    return FixedPoint(fmpz_mat(rows, len(entries) // rows, numerators), squares, rounding)


def gram_matrices(
    matrix: fmpz_mat, basis: StoredMatrix
) -> tuple[list[list[fmpz]], list[list[fmpz]]]:
    """The exact inner products of the basis's rows, and those of their images under the matrix."""
    from flint import fmpz_mat

    rows = basis.dense()
    bits = max(entry.bit_length() for row in rows for entry in row)
    meter.limit(bits, limits.MAX_BASIS_BITS, "bits in a numerator of the basis")
    meter.spend(prices.diagonalising(matrix.nrows(), matrix.ncols(), len(rows)))
    vectors = fmpz_mat(rows)
    images = vectors * matrix.transpose()
    return (vectors * vectors.transpose()).tolist(), (images * images.transpose()).tolist()


def least_eigenvalues(gram: Sequence[Sequence[fmpz]]) -> list[arb]:
    """For each leading square of a Gram matrix, a lower bound on its least eigenvalue.

    Scaled to a unit diagonal, the square is I + E, whose eigenvalues are at least 1 - |E|.
    """
    from flint import arb

    inverses: list[arb] = []
    bounds, defect, least = [], arb(0), gram[0][0]
    for i, row in enumerate(gram):
        if (least := min(least, row[i])) == 0:
            break
        inverse = 1 / arb(row[i])
        defect += 2 * inverse * sum(map(mul, inverses, map(mul, row, row)))
        inverses.append(inverse)
        bounds.append(at_least_zero(least * (1 - root(defect))))
    return bounds + [arb(0)] * (len(gram) - len(bounds))


def greatest_eigenvalues(gram: Sequence[Sequence[fmpz]]) -> list[arb]:
    """Likewise from above: the greatest diagonal entry, plus the norm off the diagonal."""
    from flint import arb

    bounds, defect, greatest = [], 0, gram[0][0]
    for i, row in enumerate(gram):
        greatest = max(greatest, row[i])
        defect += 2 * sum(map(mul, row[:i], row))
        bounds.append((greatest + root(arb(defect))).upper())
    return bounds
