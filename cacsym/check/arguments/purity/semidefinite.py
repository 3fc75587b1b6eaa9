"""Rounding in the positive semidefinite order, which keeps balls small along a chain.

A ball's radius grows at each matrix product by more than its value does. Where only an upper bound
in that order is needed, the radii can be traded for a little more on the diagonal.
"""

from collections.abc import Sequence
from math import isqrt

from cacsym.check import prices
from cacsym.check.core import meter
from cacsym.check.engine.balls import BALLS, Balls
from cacsym.check.engine.tensors import Axis, Tensor
from cacsym.check.precision import precision

#: Balls are left as they are until the diagonal has lost this many bits.
_SLACK = 32


def dominating(gram: Balls, rows: Sequence[Axis], columns: Sequence[Axis]) -> Balls:
    """Given balls around a symmetric matrix A, balls around one B with B - A positive semidefinite.

    Let M be the midpoints and r the radii, both mirrored from below the diagonal. B is M plus
    sum_j r_ij s_i / s_j in each diagonal place i. For any positive s, B - A scaled by 1 / s on both
    sides is then diagonally dominant.
    """
    from flint import arb, arb_mat

    gram = gram.arranged(*rows, *columns)
    entries, n = gram.entries, isqrt(len(gram.entries))
    diagonal = entries[:: n + 1]
    if min(ball.rel_accuracy_bits() for ball in diagonal) >= precision() - _SLACK:
        return gram
    meter.spend(3 * prices.ball_conversion(n * n, precision()))
    mirrored = [
        x for i in range(n) for x in (*entries[i * n : i * n + i], *entries[i * n + i :: n])
    ]
    roots = (ball.abs_upper().sqrt().mid() for ball in diagonal)
    scales = [root if root > 0 else arb(1) for root in roots]
    radii = arb_mat(n, n, [ball.rad() for ball in mirrored])
    sums = (radii * arb_mat(n, 1, [1 / scale for scale in scales])).entries()
    result = [ball.mid() for ball in mirrored]
    for i, (scale, total) in enumerate(zip(scales, sums, strict=True)):
        result[i * n + i] = (result[i * n + i] + scale * total).upper()
    return Tensor(gram.sizes, result, BALLS)
