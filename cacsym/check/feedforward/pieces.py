"""Kind `pieces`: the linear pieces of a ReLU network on a segment, and the width they force."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby, pairwise
from typing import NamedTuple

from cacsym.check import limits
from cacsym.check.core.facts import AtLeast, Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.meter import Budget
from cacsym.check.core.products import Product
from cacsym.check.core.refusals import Place
from cacsym.check.core.table import Stages, Wording
from cacsym.check.feedforward.layers import Layer, decimal, read_output, read_point
from cacsym.check.feedforward.spans import Span, spans_of, values_at


class Segment(NamedTuple):
    """The points start + t (end - start), for t in [0,1]."""

    start: tuple[Fraction, ...]
    end: tuple[Fraction, ...]


class Bend(NamedTuple):
    """The ends of a chord, and a point between them."""

    start: Fraction
    middle: Fraction
    end: Fraction


class Bends(NamedTuple):
    epsilon: Fraction
    bends: tuple[Bend, ...]
    place: Place


class Output(NamedTuple):
    layers: tuple[Layer, ...]  #: the top one has output y alone
    y: int
    segment: Segment | None  #: None is [0,1], for a network with one input
    bends: Bends | None  #: if the rival need only come close


class Pieces(NamedTuple):
    number: int
    spans: list[Span]
    fact: Fact


def _read(certificate: Field) -> tuple[Output, Budget]:
    parameters = certificate["parameters"].only("y", "network", "from", "to", "epsilon")
    segment = _segment(parameters) if "from" in parameters or "to" in parameters else None
    layers, y = read_output(parameters, len(segment.start) if segment else 1, "relu", "linear")
    bends = (
        _bends(parameters["epsilon"], certificate["evidence"]) if "epsilon" in parameters else None
    )
    if bends is None:
        certificate["evidence"].equals({})
    budget = Budget(parameters["network"], limits.MAX_PIECES_STEPS, "steps")
    return Output(layers, y, segment, bends), budget


def _segment(parameters: Field) -> Segment:
    start = read_point(parameters["from"])
    end = read_point(parameters["to"], len(start))
    if start == end:
        parameters["to"].reject("the segment's ends must differ")
    return Segment(start, end)


def _bends(epsilon: Field, evidence: Field) -> Bends:
    error, listed = epsilon.positive(), evidence.only("bends")["bends"]
    bends = tuple(Bend(*(t.rational() for t in bend.items(3))) for bend in listed.items())
    return Bends(error, bends, listed)


def _derive(output: Output) -> tuple[int, AtLeast]:
    layers, y, segment, bends = output
    pieces = piece_count(layers, y, segment)
    width = one_kink_per_unit(pieces, y) if bends is None else bend_forces_kink(pieces, y, bends)
    return pieces.number, width


def piece_count(layers: Sequence[Layer], y: int, segment: Segment | None) -> Pieces:
    """The top layer is output y alone. Neighbouring spans with one line are one piece."""
    inputs = [(1, 0)] if segment is None else [(b - a, a) for a, b in zip(*segment, strict=True)]
    spans = spans_of(layers, inputs)
    number = sum(1 for _ in groupby(span.lines for span in spans))
    premises = [] if segment is None else [Fact("along_a_segment")]
    fact = Fact("piece_count", *premises, y=y, pieces=number, kinks=number - 1)
    return Pieces(number, spans, fact)


def one_kink_per_unit(pieces: Pieces, y: int) -> AtLeast:
    """One hidden ReLU layer under a linear top needs a unit for each kink."""
    kinks = pieces.number - 1
    premises = pieces.fact, Fact("one_kink_per_unit")
    return AtLeast("width_from_pieces", *premises, bound=Product.of(kinks), y=y, kinks=kinks)


def bend_forces_kink(pieces: Pieces, y: int, evidence: Bends) -> AtLeast:
    """Where a function strays more than 2ε from a chord, whatever is within ε of it has a kink.

    Each kink lies strictly between its chord's ends, so touching chords share none.
    """
    epsilon, bends, place = evidence
    points = [t for bend in bends for t in bend]
    if any(a > b for a, b in pairwise([Fraction(0), *points, Fraction(1)])):
        place.reject("the points must lie in [0,1], and must not decrease")
    values = values_at(pieces.spans, points)
    for i, (a, m, b) in enumerate(bends):
        at_a, at_m, at_b = values[3 * i : 3 * i + 3]
        # The distance from the chord, times b - a. That is 0 unless a < m < b.
        if abs(at_m * (b - a) - at_a * (b - m) - at_b * (m - a)) <= 2 * epsilon * (b - a):
            (place / i).reject("the middle point is not more than twice epsilon from the chord")
    found = Fact("bends", pieces.fact, y=y, count=len(bends), epsilon=epsilon)
    premises = found, Fact("bend_forces_kink"), Fact("one_kink_per_unit")
    bound = Product.of(len(bends))
    return AtLeast("width_from_bends", *premises, bound=bound, y=y, epsilon=epsilon)


def _word(output: Output, result: tuple[int, AtLeast]) -> Wording:
    (_, y, segment, bends), (pieces, width) = output, result
    where = "[0,1]"
    if segment is not None:
        where = f"the segment from {_point(segment.start, 'from')} to {_point(segment.end, 'to')}"
    counted = f"Output {y} of this network has exactly {pieces} linear piece{'s' * (pieces > 1)}"
    needs = f"hidden ReLU layer with a linear top needs width at least {width.bound}"
    if bends is None:
        sentence = f"{counted} on {where}, so one {needs} to equal it there."
    else:
        close = f"to be within {bends.epsilon} of it at every point there"
        sentence = f"{counted} on {where}. One {needs} {close}."
    claim = {"for": "given-weights", "pieces": Product.of(pieces), "width_at_least": width.bound}
    return Wording([sentence], [width], claim)


def _point(coordinates: Sequence[Fraction], field: str) -> str:
    """A point with many coordinates is named by its field in the parameters."""
    text = f"({', '.join(map(decimal, coordinates))})"
    return text if len(text) <= 80 else f"the point parameters.{field}"


PIECES = Stages(_read, _derive, _word)
