"""Matrices as a file stores them. Rows are made anew each time, so that few are in memory."""

import hashlib
import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from math import trunc
from typing import NamedTuple

from cacsym.check import prices
from cacsym.check.core import meter

#: Pairs of a column and its entry.
Row = list[tuple[int, int]]


class DenseRows(NamedTuple):
    """Every entry of an integer matrix, divided by a positive scale, which keeps their signs.

    Binary weights are listed as the floats that they are. Each times the scale is exact.
    """

    values: Sequence[Sequence[float]]
    scale: float = 1

    def integers(self, columns: int | None = None) -> list[list[int]]:
        """The matrix, or its first columns."""
        scale = self.scale
        return [[trunc(x * scale) for x in row[:columns]] for row in self.values]

    def nonzeros(self) -> list[Row]:
        return [[(j, x) for j, x in enumerate(row) if x] for row in self.integers()]

    def has_zero_row(self) -> bool:
        return not all(map(any, self.values))

    def row_sums(self) -> list[int]:
        return list(map(sum, self.integers()))

    def smallest(self) -> float:
        """A number with the sign of the smallest entry."""
        return min(map(min, self.values))


class SparseRows(NamedTuple):
    """The nonzero entries of an integer matrix that has `width` columns."""

    rows: list[Row]
    width: int

    def nonzeros(self) -> list[Row]:
        return self.rows

    def has_zero_row(self) -> bool:
        return not all(self.rows)

    def row_sums(self) -> list[int]:
        return [sum(x for _, x in row) for row in self.rows]

    def smallest(self) -> float:
        zero = [0] * any(len(row) < self.width for row in self.rows)
        return min(chain(zero, (x for row in self.rows for _, x in row)))


#: A given matrix in memory, in the form in which the file has it.
Listing = DenseRows | SparseRows


@dataclass(frozen=True, eq=False)
class StoredMatrix:
    """An integer matrix. Row i is `distinct_rows()[pick[i]]`, and zero past the end of `pick`.

    A given or a seeded matrix makes all its rows in order, each with all its entries unless it is
    sparse. Only a circuit's witness may leave rows out.
    """

    shape: tuple[int, int]
    make_rows: Callable[[], Iterable[Row]]
    pick: Sequence[int]
    price: int = 0  #: of `make_rows`, beyond that of using what it makes
    name: str | None = None  #: in the AFP
    make_dense: Callable[[], DenseRows] | None = None  #: a quicker way than through `make_rows`
    nonzeros: int | None = None  #: of a sparse given matrix: at most this many
    #: For binary weights: the type of the floats as `struct` spells it, their bytes, and the scale
    #: that makes them the entries.
    binary: Callable[[], tuple[str, bytes | bytearray, int]] | None = None

    @property
    def entries(self) -> int:
        return self.shape[0] * self.shape[1]

    @property
    def stored(self) -> int:
        """The numbers that limits and allowances count it for."""
        return self.entries if self.nonzeros is None else self.nonzeros + self.shape[0]

    def distinct_rows(self) -> Iterable[Row]:
        meter.spend(self.price)
        return self.make_rows()

    def columns(self) -> list[Row]:
        """The rows of the transpose."""
        count = self.entries if self.nonzeros is None else self.stored + self.shape[1]
        meter.require_room(count)
        meter.spend(prices.copying(count))
        distinct = list(self.distinct_rows())
        columns: list[Row] = [[] for _ in range(self.shape[1])]
        for i, picked in enumerate(self.pick):
            for j, x in distinct[picked]:
                columns[j].append((i, x))
        return columns

    def listing(self) -> Listing:
        """The rows of a given or a seeded matrix, at a cost that follows what is stored."""
        meter.spend(prices.scanning(self.stored) + self.price)
        if self.nonzeros is not None:
            meter.require_room(self.stored)
            return SparseRows(list(self.make_rows()), self.shape[1])
        if self.make_dense is not None:
            return self.make_dense()
        return DenseRows([[x for _, x in row] for row in self.make_rows()])

    def dense(self) -> list[list[int]]:
        """Every entry of a given or a seeded matrix. A sparse one pays for its zeros first."""
        if self.nonzeros is not None:
            meter.require_room(self.entries)
            meter.spend(prices.scanning(self.entries))
        listing = self.listing()
        if isinstance(listing, DenseRows):
            return listing.integers()
        return [with_zeros(row, listing.width) for row in listing.rows]


def with_zeros(row: Row, width: int) -> list[int]:
    """All the entries of a row, whose columns increase."""
    if len(row) == width:
        return [x for _, x in row]
    entries = [0] * width
    for j, x in row:
        entries[j] = x
    return entries


def seeded_matrix(seed: int, rows: int, columns: int) -> StoredMatrix:
    make_rows = partial(seeded_rows, seed, rows, columns)
    return StoredMatrix((rows, columns), make_rows, range(rows), prices.copying(rows * columns))


def seeded_rows(seed: int, rows: int, columns: int) -> Iterator[Row]:
    """Pseudo-random entries below 2^24. Any others would do as well: they are only weights."""
    stream = hashlib.shake_256(str(seed).encode()).digest(4 * rows * columns)
    for words in struct.iter_unpack(f"<{columns}I", stream):
        yield list(enumerate(word >> 8 for word in words))
