"""The number of maximal intervals of [0,1] on which one output of a ReLU network is linear."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from cacsym.check.arithmetic.feedforward import Layer
from cacsym.check.arithmetic.spans import spans_of
from cacsym.check.values.facts import Fact


class Pieces(NamedTuple):
    number: int
    fact: Fact


def piece_count(layers: Sequence[Layer], y: int) -> Pieces:
    """Neighbouring spans with one line are one piece."""
    *hidden, top = layers
    spans = spans_of([*hidden, Layer((top.units[y],), top.activation)])
    number = sum(1 for _ in groupby(span.lines for span in spans))
    return Pieces(number, Fact("piece_count", y=y, pieces=number, kinks=number - 1))
