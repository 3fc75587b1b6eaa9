"""A ReLU network along a segment, in exact arithmetic.

The segment is [0,1], kept cut into spans. On each, every unit of the current layer is one line.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from math import lcm
from operator import mul
from typing import NamedTuple

from cacsym.check import limits, prices
from cacsym.check.core import meter
from cacsym.check.feedforward.layers import Layer

Number = Fraction | int
Line = tuple[Number, Number]  # slope and intercept


class Span(NamedTuple):
    start: Fraction
    end: Fraction
    lines: list[Line]  #: one for each unit


class _Affine(NamedTuple):
    weights: Sequence[Number]
    bias: Number


def spans_of(layers: Sequence[Layer], inputs: Sequence[Line]) -> list[Span]:
    """Spans from left to right, with the lines of the top layer. Each input moves along a line.

    A new span pays at once for the layers ahead, so that a hopeless network is refused early.
    """
    own = [_Affine([slope], intercept) for slope, intercept in inputs]
    exact = [own, *([_Affine(*unit) for unit in layer.units] for layer in layers)]
    stack, scales = _in_integers(exact) or (exact, None)
    price = prices.span if scales is None else prices.integer_span
    costs = [price(len(units[0].weights), len(units)) for units in stack[1:]]
    meter.spend(ahead := sum(costs))
    spans = [Span(Fraction(0), Fraction(1), [(unit.weights[0], unit.bias) for unit in stack[0]])]
    affine = _long_affine if scales is None else _affine
    for units, layer, cost in zip(stack[1:], layers, costs, strict=True):
        spans = [Span(start, end, affine(units, lines)) for start, end, lines in spans]
        if layer.activation == "relu":
            spans = [part for span in spans for part in _rectified(span, ahead, scales is None)]
        ahead -= cost
    return spans if scales is None else [_divided(span, scales) for span in spans]


def _in_integers(layers: list[list[_Affine]]) -> tuple[list[list[_Affine]], list[int]] | None:
    """Integer layers whose every unit is a positive multiple of this one's, and the top multiples.

    A ReLU keeps such a multiple. None if some number on the way could be long.
    """
    scaled, scales, sizes = [], [1], [1]  # no line of a unit has a coefficient above its size
    for units in layers:
        below, scales, largest, sizes = scales, [], sizes, []
        scaled.append(layer := list[_Affine]())
        for weights, bias in units:
            row = [Fraction(w, s) if w else 0 for w, s in zip(weights, below, strict=True)]
            scale = 1
            for denominator in {number.denominator for number in (*row, bias)}:
                if (scale := lcm(scale, denominator)).bit_length() > limits.MAX_SHORT_BITS:
                    return None
            *whole, constant = (x.numerator * (scale // x.denominator) for x in (*row, bias))
            size = sum(map(mul, map(abs, whole), largest)) + abs(constant)
            if size.bit_length() > limits.MAX_SHORT_BITS:
                return None
            layer.append(_Affine(whole, constant))
            scales.append(scale)
            sizes.append(size)
    return scaled, scales


def _divided(span: Span, scales: list[int]) -> Span:
    pairs = zip(span.lines, scales, strict=True)
    return span._replace(
        lines=[(Fraction(a, scale), Fraction(b, scale)) for (a, b), scale in pairs]
    )


def _affine(units: list[_Affine], lines: list[Line]) -> list[Line]:
    slopes, intercepts = zip(*lines, strict=True)
    return [(sum(map(mul, w, slopes)), sum(map(mul, w, intercepts), bias)) for w, bias in units]


def _long_affine(units: list[_Affine], lines: list[Line]) -> list[Line]:
    """As `_affine`, where each partial sum may be long, and pays for its length."""
    result = []
    for weights, intercept in units:
        slope: Number = 0
        for weight, (a, b) in zip(weights, lines, strict=True):
            slope = _weighed(slope + weight * a)
            intercept = _weighed(intercept + weight * b)
        result.append((slope, intercept))
    return result


def _weighed(number: Number) -> Number:
    bits = number.numerator.bit_length() + number.denominator.bit_length()
    if bits >= prices.LONG_FRACTION:
        meter.limit(bits, limits.MAX_VALUE_BITS, "bits in a value")
        meter.spend(prices.long_fraction(bits))
    return number


def _rectified(span: Span, price: int, long: bool) -> list[Span]:
    """Cut a span at the roots strictly inside it. Between cuts, no line changes sign."""
    start, end, lines = span
    roots = {root for a, b in lines if a and start < (root := Fraction(-b, a)) < end}
    meter.spend(len(roots) * price)
    parts = []
    for left, right in pairwise([start, *sorted(roots), end]):
        middle = (left + right) / 2
        p, q = middle.as_integer_ratio()
        signs = (_weighed(a * middle + b) if long else a * p + b * q for a, b in lines)
        kept = [line if sign > 0 else (0, 0) for line, sign in zip(lines, signs, strict=True)]
        parts.append(Span(left, right, kept))
    return parts


def values_at(spans: Sequence[Span], points: Sequence[Fraction]) -> list[Number]:
    """The first unit's values at points of [0,1], which must not decrease."""
    meter.spend(len(points) * prices.span(1, 1))
    values, i = [], 0
    for t in points:
        while spans[i].end < t:
            i += 1
        slope, intercept = spans[i].lines[0]
        values.append(_weighed(slope * t + intercept))
    return values
