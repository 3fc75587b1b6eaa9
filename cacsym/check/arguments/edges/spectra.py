"""The singular values at each edge, from bounds on the Gram matrices G and H of its two sides.

If G <= F F^T and H <= E E^T, no singular value passes that of F^T E. What their squares lack adds
up to |F^T E|^2 - |A|^2. This needs NumPy, whose SVD only proposes vectors.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from math import inf, nextafter, prod
from typing import NamedTuple

import numpy as np
from flint import arb

from cacsym.check import prices
from cacsym.check.core import meter
from cacsym.check.core.refusals import Place
from cacsym.check.core.spectra import Interval, Spectrum
from cacsym.check.engine.balls import BALLS, Balls
from cacsym.check.engine.floats import FLOATS, UNIT, Array, FloatBalls, in_floats
from cacsym.check.engine.rounding import root, scaled
from cacsym.check.engine.semidefinite import Between, BlockMatrix, carried, root_above
from cacsym.check.engine.tensors import Tensor, contract
from cacsym.check.network.edges import EdgedTree, sweep
from cacsym.check.network.grams import BoundedGrams, cheapest_cuts
from cacsym.check.precision import working_precision

_ZERO, _ONE = (Interval(Fraction(x), Fraction(x)) for x in (0, 1))
#: Added to errors, this covers any underflow in the last step.
_NEGLIGIBLE = 2.0**-200
#: Below this share of the largest ball of F^T E, the norm is not worth dividing by.
_LEAST_NORM = 2.0**-20


class _Values(NamedTuple):
    """The singular values of F^T E are within `error` of `proposed`, as a vector, and |A| is from
    `least` to `most`. Their squares add up to at most 1 + `excess` times that of |A|."""

    proposed: Array
    error: float
    least: float
    most: float
    excess: float


def edge_spectra(edged: EdgedTree, bits: int | None, place: Place) -> list[Spectrum]:
    """The enclosures at each edge, by Arb's balls of this many bits, or else in float64."""
    with working_precision(bits or 128):
        messages = BoundedGrams(edged, BALLS if bits else FLOATS)
        found, totals = sweep(edged, messages, partial(_values, place))
        squares = [total.form(1) for total in totals]
        if not all(square > 0 for square in squares):
            place.reject("the tensor is not shown to be other than zero")
        norm = scaled(prod((square.sqrt() for square in squares), start=arb(1)))
        cuts = zip(found, cheapest_cuts(edged), strict=True)
        return [Spectrum(*_enclosures(values, cut), *norm) for values, cut in cuts]


def _values(place: Place, first: Between, second: Between) -> _Values:
    """What bounds on the Gram matrices of an edge's two sides show of its singular values."""

    def trace(grams: Sequence[BlockMatrix]) -> BlockMatrix:
        total = contract(grams[0][0, 0], grams[1][0, 0], ())
        return {(0, 0): Tensor({0: 1, 1: 1}, total.entries, total.scalars)}

    square = carried(trace, [first, second]).form(1)
    left, right = root_above(first.upper[0, 0]), root_above(second.upper[0, 0])
    if left is None or right is None or not square > 0:
        place.reject("the tensor is not shown to be other than zero")
    core = contract(left.renamed(2, 0), right.renamed(2, 1), (0, 1)).arranged(0, 1)
    excess = contract(core, core, ()).total / square.lower() - 1
    balls = in_floats(core.entries)
    norm = square.sqrt() / arb(2) ** balls.exponent
    if not (norm > _LEAST_NORM and excess < 1):
        place.reject("the tensor is not shown to be other than zero")
    values, error = _singular_values(FloatBalls(balls.midpoints, balls.radii, 0), core.sizes[0])
    return _Values(values, _above(error), -_above(-norm), _above(norm), _above(excess))


def _above(ball: arb) -> float:
    return nextafter(float(ball.upper()), inf)


def _singular_values(matrix: FloatBalls, size: int) -> tuple[Array, arb]:
    """Decreasing numbers, and a bound on their Euclidean distance from the singular values."""
    meter.spend(prices.float_spectrum(size))
    try:
        u, s, v = np.linalg.svd(matrix.midpoints.reshape(size, size))
    except np.linalg.LinAlgError:
        u, s, v = np.eye(size), np.zeros(size), np.eye(size)
    s = np.sort(np.abs(s))[::-1]
    left, right, values = _exact(u, 0, 2), _exact(v, 2, 1), _exact(s, 2)
    product = contract(contract(left, values, (0, 2)), right, (0, 1)).arranged(0, 1)
    stretch, unit = arb(1), FloatBalls.around(np.eye(size))
    for vectors in left, right.renamed(0, 2):  # a square U has |U U^T - I| = |U^T U - I|
        gram = contract(vectors, vectors.renamed(1, 2), (0, 1))
        stretch *= 1 + _distance(gram.entries, unit)
    length = root(contract(values, values, ()).total)
    return s, _distance(product.entries, matrix) + (stretch - 1) * length


def _exact(array: Array, *axes: int) -> Balls:
    return Tensor(dict(zip(axes, array.shape, strict=True)), FloatBalls.around(array), FLOATS)


def _distance(first: Sequence[arb], second: Sequence[arb]) -> arb:
    """An upper bound on the distance between two matrices, in the Frobenius norm."""
    difference = Tensor({0: len(first)}, FLOATS.combination((1, first), (-1, second)), FLOATS)
    return root(contract(difference, difference, ()).total)


def _enclosures(found: _Values, cut: int) -> tuple[tuple[Interval, ...], tuple[Interval, ...]]:
    """The `relative` values and the `errors` of a `Spectrum`, whose rank is at most `cut`."""
    proposed, error, least, most, excess = found
    slack = (len(proposed) + 8) * UNIT  # for the few roundings in each line, and a sum of squares
    down, up = 1 - slack, 1 + slack

    def enclosures(near: Array) -> Iterator[Interval]:
        above = (near * up + (error + _NEGLIGIBLE)) / least * up
        below = (near * down - (error + _NEGLIGIBLE) * up).clip(0) / most * down
        below = np.sqrt((below * below * down - (excess + _NEGLIGIBLE**2) * up).clip(0)) * down
        ends = (map(Fraction, each.tolist()) for each in (below, above.clip(0, 1)))
        return map(Interval, *ends)

    tails = np.sqrt(np.cumsum(proposed[::-1] ** 2)[::-1])
    return tuple(enclosures(proposed[:cut])), (_ONE, *enclosures(tails[1:cut]), _ZERO)
