"""The exact linear pieces of a ReLU network along a segment, which [0, 1] stands for.

Every unit is linear between neighbouring knots, so its values at the knots describe it. A ReLU
adds a knot wherever its argument changes sign strictly between two of them.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from math import lcm
from operator import mul
from typing import TYPE_CHECKING, NamedTuple

from cacsym.check import limits, prices
from cacsym.errors import InputError, LimitError
from cacsym.feedforward.arguments import Point, read_point
from cacsym.feedforward.network import PIECEWISE_LINEAR, FeedForward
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


def linear_pieces(
    network: FeedForward, *, y: int = 0, start: object = None, end: object = None
) -> list[Piece]:
    """The maximal intervals of [0, 1] on which output y is linear, from left to right.

    With `start` and `end`, x in [0, 1] stands for the input start + x (end - start).
    The cost is the sum, over the layers, of the knots below a layer times its weights.

    >>> from cacsym.feedforward import sawtooth
    >>> [str(piece) for piece in linear_pieces(sawtooth(1))]
    ['[0, 1/2]: 2*x', '[1/2, 1]: -2*x + 2']
    """
    found: list[list[fmpq]] = []
    ends = read_segment(network, y, start, end)
    for (left, [first]), (right, [last]) in pairwise(_knots(network.output(y), *ends)):
        slope = (last - first) / (right - left)
        if found and found[-1][2] == slope:
            found[-1][1] = right
        else:
            found.append([left, right, slope, first - slope * left])
    return [Piece(*(Fraction(int(q.p), int(q.q)) for q in piece)) for piece in found]


def read_segment(network: FeedForward, y: int, start: object, end: object) -> tuple[Point, Point]:
    """The segment's ends. Refuses a network whose output y is not piecewise linear."""
    if network.inputs != 1 and (start is None or end is None):
        raise InputError(
            f"linear pieces need a network with one input, found {network.inputs}; "
            "give --from and --to for a segment"
        )
    for i, layer in enumerate(network.layers):
        if layer.activation not in PIECEWISE_LINEAR:
            raise InputError(
                f"layers[{i}].activation: linear pieces need relu or linear, "
                f"found {layer.activation}"
            )
    network.output(y)
    first = read_point(0 if start is None else start, "--from", network.input_shape)
    if first == (last := read_point(1 if end is None else end, "--to", network.input_shape)):
        raise InputError("--from and --to are the same point")
    return first, last


def _knots(network: FeedForward, start: Point, end: Point) -> list[Knot]:
    from flint import fmpq, fmpq_mat

    def exact(numbers: Sequence[Fraction]) -> list[fmpq]:
        return [fmpq(*number.as_integer_ratio()) for number in numbers]

    meter, zero = Meter(MAX_STEPS, _past(MAX_STEPS, "steps")), fmpq(0)
    knots = [(zero, exact(start)), (fmpq(1), exact(end))]
    short = _has_short_denominators(network, start + end)
    price = prices.integer_span if short else prices.span
    costs = [price(len(layer.weights[0]), len(layer.biases)) for layer in network.layers]
    meter.pay(ahead := sum(costs))  # a new knot pays at once for all the layers ahead of it
    for layer, cost in zip(network.layers, costs, strict=True):
        units = [exact([*row, b]) for row, b in zip(layer.weights, layer.biases, strict=True)]
        if short:
            product = fmpq_mat([[*v, fmpq(1)] for _, v in knots]) * fmpq_mat(units).transpose()
            sums = [[_paid_for(z, meter) for z in row] for row in product.tolist()]
        else:
            sums = [[_affine(unit[:-1], unit[-1], v, meter) for unit in units] for _, v in knots]
        knots = [(x, values) for (x, _), values in zip(knots, sums, strict=True)]
        if layer.activation == "relu":
            knots = _with_crossings(knots, meter, ahead)
            knots = [(x, [max(z, zero) for z in values]) for x, values in knots]
        ahead -= cost
    return knots


def _has_short_denominators(network: FeedForward, point: Point) -> bool:
    """Whether FLINT's matrix product is quick. It takes a common denominator, unmetered."""
    rows = (point, *(row for layer in network.layers for row in (layer.biases, *layer.weights)))
    common = 1
    for denominator in {number.denominator for row in rows for number in row}:
        if (common := lcm(common, denominator)).bit_length() > limits.MAX_SHORT_BITS:
            return False
    return True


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
    """The number, once the meter has been paid for its length."""
    if (bits := number.height_bits()) >= _BITS_A_STEP:
        if bits > MAX_BITS:
            raise LimitError(_past(MAX_BITS, "bits in a value"))
        meter.pay(bits // _BITS_A_STEP)
    return number


def _past(limit: int, what: str) -> str:
    instead = "use fewer layers or units, or round the weights"
    return f"finding the pieces is past the limit of {limit:,} {what}; {instead}"
