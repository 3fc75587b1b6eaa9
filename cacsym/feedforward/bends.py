"""The most intervals on which no line stays within epsilon of a piecewise linear function.

From the left, each interval ends as soon as no line fits, which is the best that can be done. A
line fits until the function rises above the steepest one that fitted so far, or falls below the
least steep (O'Rourke's method). That takes time linear in the number of pieces.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from cacsym.feedforward.segments import Piece

#: The ends of a chord, and between them a point that is more than twice epsilon from it.
Bend = tuple[Fraction, Fraction, Fraction]

_OVERSHOOT_BITS = 40


class _Point(NamedTuple):
    t: Fraction
    value: Fraction


class _Steepest:
    """The steepest line within epsilon of some points. It is epsilon below `hull[0]` and above
    `middle`, so any later point that is more than epsilon above it makes a bend with those two."""

    def __init__(self, first: _Point, epsilon: Fraction) -> None:
        self.gap, self.hull = 2 * epsilon, deque([first])  # the points' upper hull
        self.middle: _Point | None = None

    def excess(self, point: _Point) -> Fraction:
        """How far the point is above the line, beyond epsilon."""
        if self.middle is None:
            return -2 * self.gap
        low = self.hull[0]
        return point.value - low.value - self._slope(low, self.middle) * (point.t - low.t)

    def add(self, point: _Point) -> None:
        hull = self.hull
        if self.excess(point) < -self.gap:  # the line passes more than epsilon above the point
            self.middle = point
            while len(hull) > 1 and self._slope(hull[1], point) <= self._slope(hull[0], point):
                hull.popleft()
        while len(hull) > 1 and _rise(hull[-2], hull[-1]) <= _rise(hull[-1], point):
            hull.pop()
        hull.append(point)

    def _slope(self, low: _Point, high: _Point) -> Fraction:
        return (high.value - low.value + self.gap) / (high.t - low.t)


def bends(pieces: Sequence[Piece], epsilon: Fraction) -> Iterator[Bend]:
    def start(t: Fraction, piece: Piece) -> dict[int, _Steepest]:
        """The least steep line is the steepest for the function's negative."""
        return {sign: _Steepest(_at(piece, t, sign), epsilon) for sign in (1, -1)}

    lines = start(pieces[0].start, pieces[0])
    for piece in pieces:
        for sign, line in lines.items():
            if line.middle and (above := line.excess(_at(piece, piece.end, sign))) > 0:
                below = line.excess(_at(piece, piece.start, sign))
                end = _just_after(piece.start + _length(piece) * below / (below - above), piece.end)
                yield line.hull[0].t, line.middle.t, end
                lines = start(end, piece)
                break
        for sign, line in lines.items():
            line.add(_at(piece, piece.end, sign))


def _at(piece: Piece, t: Fraction, sign: int) -> _Point:
    return _Point(t, sign * (piece.slope * t + piece.intercept))


def _length(piece: Piece) -> Fraction:
    return piece.end - piece.start


def _rise(a: _Point, b: _Point) -> Fraction:
    return (b.value - a.value) / (b.t - a.t)


def _just_after(t: Fraction, end: Fraction) -> Fraction:
    """A short number strictly between the two, and far nearer to t."""
    grid = 2 ** (int(1 / (end - t)).bit_length() + _OVERSHOOT_BITS)
    return Fraction(int(t * grid) + 1, grid)
