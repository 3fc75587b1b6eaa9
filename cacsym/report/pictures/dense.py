"""A feed-forward network as columns of units."""

from itertools import pairwise, product

from cacsym.feedforward import FeedForward
from cacsym.report.document import count
from cacsym.report.markup import Content, Markup
from cacsym.report.pictures.canvas import BLUE, GREY, dot, label, stroke, svg

MAX_COLUMNS = 7
MAX_UNITS = 7  #: in a column


def draw_dense(network: FeedForward) -> Markup:
    """A long column has a gap in its middle, and so has a long row of columns."""
    columns = [(network.inputs, "input"), *((len(l.biases), l.activation) for l in network.layers)]
    if len(columns) > MAX_COLUMNS:
        columns[3:-3] = [(0, f"{count(len(columns) - 6)} more")]
    tallest = min(MAX_UNITS, max(units for units, _ in columns))
    pitch, middle = min(130, 490 // len(columns)), 12 * tallest + 4
    shapes: list[Content] = []
    spots: list[list[tuple[float, float]]] = []
    for i, (units, name) in enumerate(columns):
        x, shown = pitch * (i + 0.5), min(units, MAX_UNITS)
        spots.append([(x, middle + 24 * (k - (shown - 1) / 2)) for k in range(shown)])
        if units > MAX_UNITS:
            del spots[-1][shown // 2]
        if not 0 < units <= MAX_UNITS:
            shapes.append(label(x, middle, "⋮" if units else "⋯", font_size=16))
        shapes += (dot(*spot, 8, BLUE if i else GREY) for spot in spots[-1])
        shapes.append(label(x, 2 * middle + 12, f"{count(units)} {name}" if units else name))
    pairs = (pair for left, right in pairwise(spots) for pair in product(left, right))
    wires = "".join(f"M{a} {b}L{c} {d}" for (a, b), (c, d) in pairs)
    size = pitch * len(columns), 2 * middle + 26
    return svg("The network's layers", *size, stroke(wires, opacity=0.4), shapes)
