"""Choosing what to do with parts before they are multiplied, from their sizes alone.

A part's rows and columns multiply at each step, and soon outgrow any limit. Closing a part banks a
factor of the rank and makes it small again. It wastes nothing if its long side has just as many
lines as its short side times its channels. So the choice is what to close, and what to drop.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from math import log2, prod
from typing import NamedTuple

from cacsym.network.partition import COLUMN, ROW

#: What a bit of open lines is expected to add to the rank's logarithm. The cut would give 1/2.
_PROMISE = 0.36


class PartSize(NamedTuple):
    """The dimensions of a part T[x, y, a]."""

    lines: tuple[int, int]  #: the independent rows x, and the independent columns y
    channels: int  #: the dimension of the span of the vectors T[x, y, ·]
    depth: int  #: at most the rank of one channel T[·, ·, a]

    def flipped(self) -> PartSize:
        return self._replace(lines=self.lines[::-1])

    def within(self, rows: int, columns: int) -> PartSize:
        """What is left of it with at most this many lines."""
        channels = min(self.channels, rows * columns)
        depth = min(self.depth, rows, columns)
        rows, columns = min(rows, depth * channels), min(columns, depth * channels)
        return PartSize((rows, columns), channels, depth)

    def closable(self, side: int, longest: int) -> int:
        """The factor that closing it by this side should give, with so many lines on that side."""
        return max(1, min(self.depth, min(self.lines[side], longest) // self.channels))

    def closed(self, side: int) -> PartSize:
        """One line for each channel is left."""
        channels = min(self.channels, self.lines[side])
        return PartSize((channels, 1) if side == ROW else (1, channels), channels, 1)


class Junction(NamedTuple):
    """Where some parts are multiplied, with tensors that have no variables."""

    channels: int  #: the joint values of the indices that the result keeps
    summed: int  #: the joint values of the parts' other indices
    room: int  #: the most rows times columns that the result may have
    longest: int  #: the most lines on the long side of a part that is closed

    def result(self, parts: Sequence[PartSize]) -> PartSize:
        rows, columns = (prod([part.lines[side] for part in parts]) for side in (ROW, COLUMN))
        channels = min(self.channels, prod([part.channels for part in parts]))
        depth = self.summed * prod([part.depth for part in parts])
        return PartSize((rows, columns), channels, depth).within(rows, columns)

    def worth(self, size: PartSize) -> float:
        """The bits that a part promises: closed as it is, or left open to grow."""
        closings = (
            log2(size.closable(side, self.longest)) + _PROMISE * log2(prod(size.closed(side).lines))
            for side in (ROW, COLUMN)
        )
        if size.channels == 1:
            return max(closings)
        area = prod(size.lines)
        growing = _PROMISE * log2(area) if 4 * area <= self.room else 0
        return max(growing, *closings)


class Treatment(NamedTuple):
    """What to do with one part, in this order."""

    close: int | None  #: by this side
    flip: bool  #: exchange its sides
    lines: tuple[int, int]  #: keep only this many


#: For a part that stays open, and for each side that may close it: its size, and the factor gained.
Options = tuple[tuple[int | None, PartSize, int], ...]


@lru_cache(maxsize=2**14)
def choose(
    parts: tuple[Options, ...], junction: Junction, flips: bool, lean: int
) -> list[Treatment]:
    """The choices that promise the highest rank. A tie goes to more lines on the side `lean`."""

    def candidates() -> Iterator[tuple[tuple[float, float], list[Treatment]]]:
        turns = [(False, True) if flips and number else (False,) for number in range(len(parts))]
        for options, flipped in product(product(*parts), product(*turns)):
            sides, sizes, factors = zip(*options, strict=True)
            turned = tuple(s.flipped() if f else s for s, f in zip(sizes, flipped, strict=True))
            for side in lean, 1 - lean:
                kept = _fitted(turned, junction, side)
                result = junction.result(kept)
                worth = round(log2(prod(factors)) + junction.worth(result), 6)
                choices = list(map(Treatment, sides, flipped, (size.lines for size in kept)))
                yield (worth, log2(prod(result.lines))), choices

    return max(candidates(), key=lambda candidate: candidate[0])[1]


@lru_cache(maxsize=2**14)
def _fitted(parts: tuple[PartSize, ...], junction: Junction, side: int) -> tuple[PartSize, ...]:
    """The parts' sizes, with lines dropped until their product fits the junction's room.

    Each step drops those that least harm a closing by `side`.
    """

    def smaller() -> Iterator[tuple[PartSize, ...]]:
        for number, part in enumerate(parts):
            for axis in 1 - side, side:
                if (count := part.lines[axis]) > 1:
                    lines = list(part.lines)
                    lines[axis] = count * 3 // 4 if count > 4 else count - 1
                    yield (*parts[:number], part.within(*lines), *parts[number + 1 :])

    def merit(parts: tuple[PartSize, ...]) -> tuple[int, float]:
        """The factor, and then the room to spare in what limits it."""
        result = junction.result(parts)
        long = result.lines[side] / result.channels
        return result.closable(side, junction.longest), min(long, result.depth)

    while prod([prod(part.lines) for part in parts]) > junction.room:
        parts = max(smaller(), key=merit)
    return parts
