"""The number of maximal parts of a segment on which one output of a ReLU network is linear."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from cacsym.check.arithmetic.feedforward import Layer
from cacsym.check.arithmetic.spans import Span, spans_of
from cacsym.check.values.facts import Fact
from cacsym.check.values.targets import Segment


class Pieces(NamedTuple):
    number: int
    spans: list[Span]
    fact: Fact


def piece_count(layers: Sequence[Layer], y: int, segment: Segment | None) -> Pieces:
    """The top layer is output y alone. Neighbouring spans with one line are one piece."""
    inputs = [(1, 0)] if segment is None else [(b - a, a) for a, b in zip(*segment, strict=True)]
    spans = spans_of(layers, inputs)
    number = sum(1 for _ in groupby(span.lines for span in spans))
    premises = [] if segment is None else [Fact("along_a_segment")]
    fact = Fact("piece_count", *premises, y=y, pieces=number, kinks=number - 1)
    return Pieces(number, spans, fact)
