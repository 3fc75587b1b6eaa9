"""Weight matrices. Their rows are made anew each time, so only one matrix is in memory at once."""

import hashlib
import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import trunc
from typing import NamedTuple

from cacsym.check import prices
from cacsym.check.arithmetic import meter

#: Pairs of a column and its entry.
Row = list[tuple[int, int]]


class Listing(NamedTuple):
    """The entries of an integer matrix, divided by a positive scale, which keeps their signs.

    Binary weights are listed as the floats that they are. Each times the scale is exact.
    """

    rows: Sequence[Sequence[float]]
    scale: float = 1

    def integers(self, columns: int | None = None) -> list[list[int]]:
        """The matrix, or its first columns."""
        scale = self.scale
        return [[trunc(x * scale) for x in row[:columns]] for row in self.rows]


@dataclass(frozen=True, eq=False)
class Matrix:
    """An integer matrix. Row i is `distinct_rows()[pick[i]]`, and zero past the end of `pick`.

    A given or a seeded matrix makes all its rows in order, each with all its entries, zeros too.
    Only a circuit's witness may leave some out.
    """

    shape: tuple[int, int]
    make_rows: Callable[[], Iterable[Row]]
    pick: Sequence[int]
    price: int = 0  #: of `make_rows`, beyond that of using what it makes
    name: str | None = None  #: in the AFP
    make_listing: Callable[[], Listing] | None = None  #: a quicker way than through `make_rows`

    @property
    def entries(self) -> int:
        return self.shape[0] * self.shape[1]

    def distinct_rows(self) -> Iterable[Row]:
        meter.spend(self.price)
        return self.make_rows()

    def columns(self) -> list[Row]:
        """The rows of the transpose."""
        meter.require_room(self.entries)
        meter.spend(prices.copying(self.entries))
        distinct = list(self.distinct_rows())
        columns: list[Row] = [[] for _ in range(self.shape[1])]
        for i, picked in enumerate(self.pick):
            for j, x in distinct[picked]:
                columns[j].append((i, x))
        return columns

    def dense(self) -> list[list[int]]:
        """The rows of a given matrix, which lists every row and every entry."""
        return self.listing().integers()

    def listing(self) -> Listing:
        """As `dense`, for a reader that needs few of the entries as integers."""
        meter.spend(prices.scanning(self.entries) + self.price)
        if self.make_listing is not None:
            return self.make_listing()
        return Listing([[x for _, x in row] for row in self.make_rows()])


def seeded_rows(seed: int, rows: int, columns: int) -> Iterator[Row]:
    """Pseudo-random entries below 2^24. Any others would do as well: they are only weights."""
    stream = hashlib.shake_256(str(seed).encode()).digest(4 * rows * columns)
    for words in struct.iter_unpack(f"<{columns}I", stream):
        yield list(enumerate(word >> 8 for word in words))
