"""A feed-forward network as columns of units."""

from typing import NamedTuple

from markupsafe import Markup

from cacsym.feedforward import FeedForward
from cacsym.report.document import count
from cacsym.report.pictures import draw

MAX_COLUMNS = 7
MAX_UNITS = 7  #: in a column


class _Column(NamedTuple):
    name: str
    offsets: list[float]  #: of the units that are drawn, from the column's middle
    gap: str  #: the sign for units or layers that are left out


def draw_dense(network: FeedForward) -> Markup:
    columns = [_column(network.inputs, "input" if network.inputs == 1 else "inputs")]
    columns += (_column(len(layer.biases), layer.activation) for layer in network.layers)
    if len(columns) > MAX_COLUMNS:
        columns[3:-3] = [_Column(f"{count(len(columns) - 6)} more", [], "⋯")]
    return draw("dense.svg", columns=columns)


def _column(units: int, name: str) -> _Column:
    shown = min(units, MAX_UNITS)
    offsets = [i - (shown - 1) / 2 for i in range(shown) if shown == units or i != shown // 2]
    return _Column(f"{count(units)} {name}", offsets, "" if shown == units else "⋮")
