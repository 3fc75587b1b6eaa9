"""Graphs of functions on [0,1]."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from cacsym.feedforward import Piece
from cacsym.report.document import rounded
from cacsym.report.markup import Content, Markup
from cacsym.report.pictures.canvas import BLUE, dot, label, legend, polyline, stroke, svg

Real = Fraction | float

_LEFT, _TOP, _WIDTH, _HEIGHT = 68, 34, 300, 190
_MARKED_KINKS = 64


class Curve(NamedTuple):
    name: str
    points: Sequence[tuple[Real, Real]]  #: from left to right, with x from 0 to 1 across the plot
    colour: str
    width: float = 1.8
    dashes: str | None = None
    marked: bool = False


def draw_pieces(pieces: Sequence[Piece], name: str) -> Markup:
    """Pieces that start at 0."""
    end = pieces[-1].end
    points = [(Fraction(0), pieces[0].intercept)]
    points += [(piece.end / end, piece.slope * piece.end + piece.intercept) for piece in pieces]
    curve = Curve(name, points, BLUE, marked=len(pieces) <= _MARKED_KINKS)
    return draw_curves(f"The linear pieces: {name}", [curve], end)


def draw_curves(title: str, curves: Sequence[Curve], end: Fraction = Fraction(1)) -> Markup:
    """Values are scaled before they become floats, so exact ones may have any size."""
    values = [Fraction(y) for curve in curves for _, y in curve.points]
    low, high = min(values), max(values)
    if low == high:
        low, high = low - abs(low) - 1, high + abs(high) + 1
    shapes: list[Content] = [_axes(low, high, end)]
    key = []
    for name, points, colour, width, dashes, marked in curves:
        scaled = [
            (_LEFT + _WIDTH * float(x), _TOP + _HEIGHT * float((high - y) / (high - low)))
            for x, y in points
        ]
        style = {"stroke_dasharray": dashes, "stroke_linejoin": "round"}
        shapes.append(stroke(polyline(_thinned(scaled)), colour, width, class_="curve", **style))
        shapes += [dot(*point, 2.8, colour) for point in scaled[1:-1] if marked]
        if name:
            key.append((stroke("M-10 0h20", colour, width, **style), name))
    shapes.append(legend(_LEFT + _WIDTH / 2, 12, key))
    return svg(title, _LEFT + _WIDTH + 12, _TOP + _HEIGHT + 28, shapes)


def _axes(low: Fraction, high: Fraction, end: Fraction) -> Iterator[Markup]:
    ticks = [high, (low + high) / 2, low]
    digits = next((d for d in range(3, 7) if len({rounded(t, d) for t in ticks}) == 3), 7)
    if abs(ticks[1]) < (high - low) / 1000:
        ticks[1] = Fraction(0)
    for i, tick in enumerate(ticks):
        x, y = _LEFT + _WIDTH * i / 2, _TOP + _HEIGHT * i / 2
        yield stroke(f"M{_LEFT} {y}h{_WIDTH}M{x} {_TOP}v{_HEIGHT}", width=1, opacity=0.2)
        anchor = ("start", "middle", "end")[i]
        yield label(x, _TOP + _HEIGHT + 16, rounded(end * i / 2), text_anchor=anchor)
        value = rounded(tick, digits).replace("-", "−")
        yield label(_LEFT - 7, y, value, text_anchor="end", room=_LEFT - 9)


def _thinned(points: Iterable[tuple[float, float]]) -> Iterator[tuple[float, float]]:
    """The first, lowest, highest and last point in each pixel's column: no spike is lost."""
    for _, group in groupby(points, lambda point: int(point[0])):
        column = list(group)
        heights = [y for _, y in column]
        kept = {0, heights.index(min(heights)), heights.index(max(heights)), len(column) - 1}
        yield from (column[i] for i in sorted(kept))
