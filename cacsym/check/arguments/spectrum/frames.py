"""Orthonormal vectors from approximate ones, and bounds on eigenvalues, without an eigensolver.

Call these under `working_precision`.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from operator import mul
from typing import TYPE_CHECKING, Any, NamedTuple

from cacsym.check import limits, prices
from cacsym.check.core import meter
from cacsym.check.engine.balls import Balls, true_values
from cacsym.check.engine.matrices import StoredMatrix
from cacsym.check.precision import precision

if TYPE_CHECKING:
    from flint import arb, fmpz, fmpz_mat


#: A matrix of norm at most 1 is rounded to multiples of 2 to minus this.
FIXED_POINT_BITS = 72
#: Enclosures are handed out as multiples of 2 to minus this.
_ENCLOSURE_BITS = 100


def orthonormal_coordinates(channels: Balls, frame: StoredMatrix) -> tuple[list[arb], int]:
    """The inner products of orthonormal vectors with channels, and how many vectors are not 0.

    `channels` is their Gram matrix. The frame's rows combine the channels, each scaled to norm 1,
    and Gram-Schmidt's process makes those vectors orthonormal. One that may be 0 becomes 0.
    """
    from flint import arb, arb_mat

    count, size = frame.shape
    meter.spend(prices.ball_conversion(size * size, precision()))
    meter.spend(prices.gram_schmidt(count, size, precision()))
    gram = arb_mat(size, size, channels.entries)
    scales = [gram[i, i].rsqrt() if gram[i, i] > 0 else arb(0) for i in range(size)]
    given = list(map(mul, true_values(frame, 1), scales * count))
    done: list[tuple[arb_mat, arb_mat]] = []  # a vector, and its products with the channels
    coordinates: list[arb] = []
    for start in range(0, count * size, size):
        vector = guess = arb_mat(size, 1, given[start : start + size])
        for unit, products in done:
            vector = vector - unit * (products * guess)[0, 0]
        products = vector.transpose() * gram
        if (square := (products * vector)[0, 0]) > 0:
            done.append((vector * square.rsqrt(), products * square.rsqrt()))
        coordinates += done[-1][1].entries() if square > 0 else [arb(0)] * size
    return coordinates, len(done)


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


def at_least_zero(ball: arb) -> arb:
    """The ball's lower end as an exact number, or 0 if that may be negative."""
    from flint import arb

    return ball.lower() if ball > 0 else arb(0)


def root(ball: arb) -> arb:
    """An exact upper bound on the square root of a number that is in the ball."""
    return abs(ball.upper()).sqrt().upper()


def rounded_down(ball: arb) -> Fraction:
    """A fraction that is at most all of a finite ball of moderate size."""
    scaled = (ball * 2**_ENCLOSURE_BITS).lower()
    mantissa, exponent = map(int, scaled.man_exp())
    whole = mantissa << exponent if exponent >= 0 else mantissa >> min(-exponent, 2**20)
    return Fraction(whole, 2**_ENCLOSURE_BITS)


def rounded_up(ball: arb) -> Fraction:
    return -rounded_down(-ball)
