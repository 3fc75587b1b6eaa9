"""A ReLU network on [0,1], in exact arithmetic.

[0,1] is kept cut into spans. On each span, every unit of the current layer is one line.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from cacsym.check import limits, prices
from cacsym.check.arithmetic import meter
from cacsym.check.arithmetic.feedforward import Layer

Line = tuple[Fraction, Fraction]  # slope and intercept
ZERO, ONE = Fraction(0), Fraction(1)


class Span(NamedTuple):
    start: Fraction
    end: Fraction
    lines: list[Line]  #: one for each unit


def spans_of(layers: Sequence[Layer]) -> list[Span]:
    """Spans that cover [0,1] from left to right, with the lines of the top layer.

    A new span pays at once for the layers ahead, so that a hopeless network is refused early.
    """
    ahead = sum(map(_price, layers))
    meter.spend(ahead)
    spans = [Span(ZERO, ONE, [(ONE, ZERO)])]
    for layer in layers:
        spans = [_affine(span, layer) for span in spans]
        if layer.activation == "relu":
            spans = [part for span in spans for part in _rectified(span, ahead)]
        ahead -= _price(layer)
    return spans


def _price(layer: Layer) -> int:
    return prices.span(len(layer.units[0].weights), len(layer.units))


def _weighed(number: Fraction) -> Fraction:
    bits = number.numerator.bit_length() + number.denominator.bit_length()
    if bits >= prices.LONG_FRACTION:
        meter.limit(bits, limits.MAX_VALUE_BITS, "bits in a value")
        meter.spend(prices.long_fraction(bits))
    return number


def _affine(span: Span, layer: Layer) -> Span:
    lines = []
    for weights, intercept in layer.units:
        slope = ZERO
        for weight, (a, b) in zip(weights, span.lines, strict=True):
            slope = _weighed(slope + weight * a)
            intercept = _weighed(intercept + weight * b)
        lines.append((slope, intercept))
    return Span(span.start, span.end, lines)


def _rectified(span: Span, price: int) -> list[Span]:
    """Cut a span at the roots strictly inside it. Between cuts, no line changes sign."""
    start, end, lines = span
    roots = {root for a, b in lines if a and start < (root := -b / a) < end}
    meter.spend(len(roots) * price)
    parts = []
    for left, right in pairwise([start, *sorted(roots), end]):
        middle = (left + right) / 2
        kept = [(a, b) if _weighed(a * middle + b) > 0 else (ZERO, ZERO) for a, b in lines]
        parts.append(Span(left, right, kept))
    return parts
