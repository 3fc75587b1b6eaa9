"""The exact linear pieces of a ReLU network with one input, on [0, 1].

Every unit is linear between neighbouring knots, so its values at the knots describe it. A ReLU
adds a knot wherever its argument changes sign strictly between two of them.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from operator import mul
from typing import TYPE_CHECKING, NamedTuple

from cacsym.check import limits, prices
from cacsym.errors import InputError, LimitError
from cacsym.feedforward.network import PIECEWISE_LINEAR, FeedForward
from cacsym.files.numbers import to_integer
from cacsym.meter import Meter

if TYPE_CHECKING:
    from flint import fmpq

    Knot = tuple[fmpq, list[fmpq]]  # a point, and each unit's value there

MAX_STEPS, MAX_BITS = limits.MAX_PIECES_STEPS, limits.MAX_VALUE_BITS
_BITS_A_STEP = 512


class Piece(NamedTuple):
    """From `start` to `end`, the output is slope · x + intercept."""

    start: Fraction
    end: Fraction
    slope: Fraction
    intercept: Fraction

    def __str__(self) -> str:
        from flint import fmpq  # Python will not print an integer of over 4,300 digits

        start, end, slope, intercept = (fmpq(*number.as_integer_ratio()) for number in self)
        line = f"{slope}*x {'-' if intercept < 0 else '+'} {abs(intercept)}".removesuffix(" + 0")
        return f"[{start}, {end}]: {line if slope else intercept}"


def linear_pieces(network: FeedForward, *, y: int = 0) -> list[Piece]:
    """The maximal intervals of [0, 1] on which output y is linear, from left to right.

    The cost is the sum, over the layers, of the knots below a layer times its weights.

    >>> from cacsym.feedforward import sawtooth
    >>> [str(piece) for piece in linear_pieces(sawtooth(1))]
    ['[0, 1/2]: 2*x', '[1/2, 1]: -2*x + 2']
    """
    found: list[list[fmpq]] = []
    for (start, [first]), (end, [last]) in pairwise(_knots(network, y)):
        slope = (last - first) / (end - start)
        if found and found[-1][2] == slope:
            found[-1][1] = end
        else:
            found.append([start, end, slope, first - slope * start])
    return [Piece(*(Fraction(int(q.p), int(q.q)) for q in piece)) for piece in found]


def require_piecewise_linear(network: FeedForward, y: int) -> None:
    """Refuse a network whose output y is not a piecewise linear function of one input."""
    if network.inputs != 1:
        raise InputError(f"linear pieces need a network with one input, found {network.inputs}")
    for i, layer in enumerate(network.layers):
        if layer.activation not in PIECEWISE_LINEAR:
            raise InputError(
                f"layers[{i}].activation: linear pieces need relu or linear, "
                f"found {layer.activation}"
            )
    if to_integer(y, "y", least=0) >= network.outputs:
        raise InputError(f"y: expected an output from 0 to {network.outputs - 1}, found {y}")


def _knots(network: FeedForward, y: int) -> list[Knot]:
    from flint import fmpq

    require_piecewise_linear(network, y)
    meter = Meter(MAX_STEPS, _past(MAX_STEPS, "steps"))
    zero, one = fmpq(0), fmpq(1)
    knots = [(zero, [zero]), (one, [one])]
    layers = [
        [
            ([fmpq(*w.as_integer_ratio()) for w in row], fmpq(*bias.as_integer_ratio()))
            for row, bias in zip(layer.weights, layer.biases, strict=True)
        ]
        for layer in network.layers
    ]
    layers[-1] = [layers[-1][y]]
    costs = [prices.span(len(units[0][0]), len(units)) for units in layers]
    meter.pay(ahead := sum(costs))  # a new knot pays at once for all the layers ahead of it
    for layer, units, cost in zip(network.layers, layers, costs, strict=True):
        knots = [(x, [_affine(row, bias, v, meter) for row, bias in units]) for x, v in knots]
        if layer.activation == "relu":
            knots = _with_crossings(knots, meter, ahead)
            knots = [(x, [max(z, zero) for z in values]) for x, values in knots]
        ahead -= cost
    return knots


def _affine(row: Sequence[fmpq], bias: fmpq, values: Sequence[fmpq], meter: Meter) -> fmpq:
    total = bias
    for term in map(mul, row, values):
        total = _paid_for(total + term, meter)
    return total


def _with_crossings(knots: Sequence[Knot], meter: Meter, price: int) -> list[Knot]:
    """These knots, and one at this price wherever a unit changes sign between two of them."""
    refined = [knots[0]]
    for (start, before), (end, after) in pairwise(knots):
        ends = list(zip(before, after, strict=True))
        shares = {a / (a - b) for a, b in ends if a < 0 < b or b < 0 < a}
        meter.pay(len(shares) * price)
        for t in sorted(shares):
            values = [_paid_for(a + t * (b - a), meter) for a, b in ends]
            refined.append((_paid_for(start + t * (end - start), meter), values))
        refined.append((end, after))
    return refined


def _paid_for(number: fmpq, meter: Meter) -> fmpq:
    """A long number costs more steps than the one that made it."""
    if (bits := number.height_bits()) >= _BITS_A_STEP:
        if bits > MAX_BITS:
            raise LimitError(_past(MAX_BITS, "bits in a value"))
        meter.pay(bits // _BITS_A_STEP)
    return number


def _past(limit: int, what: str) -> str:
    instead = "use fewer layers or units, or round the weights"
    return f"finding the pieces is past the limit of {limit:,} {what}; {instead}"
