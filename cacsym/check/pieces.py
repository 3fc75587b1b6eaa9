"""Kind `pieces`: count the linear pieces of a ReLU network on [0,1], in exact arithmetic.

[0,1] is kept cut into spans. On each span, every unit of the current layer is one line.
"""

from fractions import Fraction
from itertools import groupby, pairwise

from cacsym.check.chain import Conclusion
from cacsym.check.feedforward.layers import Layer, read_layers
from cacsym.check.numbers import Product, require_number
from cacsym.check.reading import Field

MAX_STEPS = 6_000_000
MAX_BITS = 32_768
BITS_A_STEP = 512

Line = tuple[Fraction, Fraction]  # slope and intercept
Span = tuple[Fraction, Fraction, list[Line]]  # start, end and each unit's line
ZERO, ONE = Fraction(0), Fraction(1)


def check(certificate: Field) -> Conclusion:
    parameters = certificate["parameters"].only("y", "network")
    claim = certificate["claim"].only("for", "pieces", "width_at_least")
    claim["for"].equals("given-weights")
    certificate["evidence"].equals({})
    *hidden, top = read_layers(parameters["network"], 1, "relu", "linear")
    y = parameters["y"].integer(0, len(top.units) - 1)
    layers = [*hidden, Layer([top.units[y]], top.activation)]

    meter = _Meter(parameters["network"])
    ahead = sum(map(_cost, layers))
    meter.charge(ahead)
    spans = [(ZERO, ONE, [(ONE, ZERO)])]
    for layer in layers:
        spans = _affine(spans, layer, meter)
        if layer.activation == "relu":
            spans = _rectified(spans, meter, ahead)
        ahead -= _cost(layer)
    pieces = sum(1 for _ in groupby(lines for _, _, lines in spans))

    require_number(claim["pieces"], Product.of(pieces))
    require_number(claim["width_at_least"], Product.of(pieces - 1))
    return Conclusion(
        f"Output {y} of this network has exactly {pieces} linear piece{'s' * (pieces > 1)} on "
        f"[0,1], so one hidden ReLU layer needs width at least {pieces - 1} to equal it there.",
        ["piece_count", "one_kink_per_unit", "width_from_pieces"],
        {"y": y, "pieces": pieces, "kinks": pieces - 1},
    )


class _Meter:
    """Counts steps before they are taken. A long number costs the square of its length."""

    def __init__(self, network: Field) -> None:
        self.network, self.steps = network, 0

    def charge(self, steps: int) -> None:
        self.steps += steps
        self.network.limit(self.steps, MAX_STEPS, "steps")

    def weigh(self, number: Fraction) -> Fraction:
        bits = number.numerator.bit_length() + number.denominator.bit_length()
        if bits >= BITS_A_STEP:
            self.network.limit(bits, MAX_BITS, "bits in a value")
            self.charge((bits // BITS_A_STEP) ** 2)
        return number


def _cost(layer: Layer) -> int:
    """The steps that one span costs in this layer."""
    return sum(len(weights) + 2 for weights, _ in layer.units)


def _affine(spans: list[Span], layer: Layer, meter: _Meter) -> list[Span]:
    result = []
    for start, end, below in spans:
        lines = []
        for weights, intercept in layer.units:
            slope = ZERO
            for weight, (a, b) in zip(weights, below, strict=True):
                slope = meter.weigh(slope + weight * a)
                intercept = meter.weigh(intercept + weight * b)
            lines.append((slope, intercept))
        result.append((start, end, lines))
    return result


def _rectified(spans: list[Span], meter: _Meter, ahead: int) -> list[Span]:
    """Cut each span at the roots strictly inside it; between cuts, no line changes sign.

    A new span pays at once for the layers ahead, so that a hopeless network is refused early.
    """
    result = []
    for start, end, lines in spans:
        roots = {root for a, b in lines if a and start < (root := -b / a) < end}
        meter.charge(len(roots) * ahead)
        for left, right in pairwise([start, *sorted(roots), end]):
            middle = (left + right) / 2
            kept = [(a, b) if meter.weigh(a * middle + b) > 0 else (ZERO, ZERO) for a, b in lines]
            result.append((left, right, kept))
    return result
