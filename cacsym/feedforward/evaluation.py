"""A network's outputs: exact while it is piecewise linear, and rigorous enclosures otherwise."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from operator import mul
from typing import TYPE_CHECKING

from cacsym.check.precision import working_precision
from cacsym.errors import InputError, LimitError
from cacsym.feedforward.arguments import flattened
from cacsym.feedforward.network import PIECEWISE_LINEAR, FeedForward, Layer, read_vector
from cacsym.words import counted

if TYPE_CHECKING:
    from flint import arb

MAX_VALUE_BITS = 100_000
MAX_PRECISION = 2**15
ENCLOSURE_BITS = 100

Enclosure = tuple[Fraction, Fraction]


def evaluate(network: FeedForward, point: Iterable[object]) -> list[Fraction | Enclosure]:
    """Every output at one point: rationals, or pairs (low, high) less than 2^-98 apart.

    >>> from cacsym.feedforward import sawtooth
    >>> evaluate(sawtooth(3), ["1/10"])
    [Fraction(4, 5)]
    """
    entries = flattened(point, "the point", network.input_shape)
    values: Sequence[Fraction] = read_vector(entries, "the point")
    if len(values) != network.inputs:
        raise InputError(
            f"the point: expected {counted(network.inputs, 'number')}, one for each input, "
            f"found {len(values)}"
        )
    for i, layer in enumerate(network.layers):
        if layer.activation not in PIECEWISE_LINEAR:
            return [*_enclosures(network.layers[i:], values)]
        values = _exact_layer(layer, values)
    return [*values]


def _exact_layer(layer: Layer, values: Sequence[Fraction]) -> list[Fraction]:
    outputs = []
    for row, total in zip(layer.weights, layer.biases, strict=True):
        for term in (w * value for w, value in zip(row, values, strict=True) if w and value):
            total += term
            if total.numerator.bit_length() + total.denominator.bit_length() > MAX_VALUE_BITS:
                raise LimitError(
                    f"an exact value is past the limit of {MAX_VALUE_BITS:,} bits; "
                    "round the weights, or use fewer layers"
                )
        outputs.append(max(total, Fraction(0)) if layer.activation == "relu" else total)
    return outputs


def _enclosures(layers: Sequence[Layer], values: Sequence[Fraction]) -> list[Enclosure]:
    """Double the precision until every output's ball is narrow."""
    from cacsym.feedforward.spans import to_ball

    precision = 256
    while precision <= MAX_PRECISION:
        with working_precision(precision):
            balls = list(map(to_ball, values))
            for layer in layers:
                balls = _ball_layer(layer, balls)
            if all(ball.rad() < 2.0 ** -(ENCLOSURE_BITS + 1) for ball in balls):
                return [_outward(ball) for ball in balls]
        precision *= 2
    raise LimitError(
        f"the outputs need more than the limit of {MAX_PRECISION:,} bits of precision; "
        "use smaller weights or fewer layers"
    )


def _ball_layer(layer: Layer, balls: Sequence[arb]) -> list[arb]:
    from cacsym.feedforward.spans import to_ball

    sums = [
        sum(map(mul, map(to_ball, row), balls), to_ball(bias))
        for row, bias in zip(layer.weights, layer.biases, strict=True)
    ]
    match layer.activation:
        case "relu":
            return [(z + abs(z)) / 2 for z in sums]
        case "logistic":
            return [(1 + (z / 2).tanh()) / 2 for z in sums]
        case "tanh":
            return [z.tanh() for z in sums]
        case "softmax":
            peak = max(z.mid() for z in sums)
            powers = [(z - peak).exp() for z in sums]
            total = sum(powers)
            return [power / total for power in powers]
    return sums


def _outward(ball: arb) -> Enclosure:
    """The ball's ends, moved out to multiples of 2^-ENCLOSURE_BITS."""
    scale = 2**ENCLOSURE_BITS
    low, high = (ball * scale).lower().floor(), (ball * scale).upper().ceil()
    return Fraction(int(low.lower().fmpz()), scale), Fraction(int(high.upper().fmpz()), scale)
