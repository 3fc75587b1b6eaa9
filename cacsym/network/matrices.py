"""Weight matrices. Any sequence of rows is one; three classes keep the large ones small.

`RationalMatrix` is the one interface to given weights. The other two are for witnesses.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm
from operator import eq
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from cacsym.network.storage.floats import FloatStorage
from cacsym.network.storage.integers import IntegerStorage
from cacsym.network.storage.sparse import SparseStorage

if TYPE_CHECKING:
    import numpy as np
    from flint import fmpz_mat
    from numpy.typing import ArrayLike, NDArray

#: An element of a commutative ring: an int, a Fraction, a flint polynomial, a SymPy expression.
Scalar: TypeAlias = Any
Matrix: TypeAlias = Sequence[Sequence[Scalar]]
#: The nonzeros of a row, as (column, value) by increasing column.
SparseRow: TypeAlias = tuple[tuple[int, int], ...]
_Storage: TypeAlias = IntegerStorage | FloatStorage | SparseStorage

#: A matrix is mostly zero if it has this many entries for each nonzero and each row. A nonzero
#: with its coordinates takes five times the memory of a float32.
_ENTRIES_FOR_A_NONZERO = 8
#: On fewer entries in all, arrays of coordinates cost more than they save.
_FEWEST_SPARSE_ENTRIES = 64


class Shape(NamedTuple):
    rows: int
    columns: int

    @property
    def entries(self) -> int:
        return self.rows * self.columns


class Nonzeros(NamedTuple):
    """The entries of a matrix that are not 0, ordered by row and then by column.

    Entry k is `values[0][k]`, at `(rows[k], columns[k])`. `values` is one row, over the matrix's
    own denominator. The arrays are read-only.
    """

    rows: NDArray[np.intp]
    columns: NDArray[np.intp]
    values: RationalMatrix

    def residues(self, prime: int) -> NDArray[np.int64]:
        """Each numerator modulo a prime, which may divide some."""
        return self.values.residues(prime).ravel()

    def signs(self) -> NDArray[np.int8]:
        """1 or -1 for each."""
        return self.values.signs().ravel()


class RationalMatrix(Sequence[Sequence[Fraction]]):
    """Integer numerators over one positive denominator, in lowest terms. Rows read as Fractions.

    The numerators are held as integers, as floats, or by their nonzeros, whichever suits the data.
    No method's result depends on that, and equal weights are equal.

    The methods down to `transposed` cost what is `stored`. Those after it give every entry.

    >>> matrix = RationalMatrix.of([[1, Fraction(1, 2)], [0, -3]])
    >>> matrix
    RationalMatrix(((2, 1), (0, -6)), 2)
    >>> nonzeros = matrix.nonzeros()
    >>> nonzeros.rows.tolist(), nonzeros.columns.tolist(), nonzeros.residues(7).tolist()
    ([0, 0, 1], [0, 1, 1], [2, 1, 1])
    """

    def __init__(self, numerators: Iterable[Iterable[int]], denominator: int = 1) -> None:
        self._hold(*IntegerStorage(tuple(map(tuple, numerators))).reduced(denominator))

    @classmethod
    def of(cls, matrix: Matrix) -> RationalMatrix:
        """From rows of ints and Fractions."""
        if isinstance(matrix, RationalMatrix):
            return matrix
        over = lcm(*{int(x.denominator) for row in matrix for x in row})
        return cls(
            ([int(x.numerator) * (over // int(x.denominator)) for x in row] for row in matrix), over
        )

    @classmethod
    def from_floats(cls, array: NDArray[Any]) -> RationalMatrix:
        """From a NumPy matrix of finite numbers, exactly."""
        import numpy as np

        if array.dtype.char not in "efd" or not np.isfinite(array).all():
            return cls.of([list(map(Fraction, row)) for row in array.tolist()])
        storage = FloatStorage.of(array)
        return cls._holding(storage, 1 << storage.shift)

    @classmethod
    def from_nonzeros(
        cls, shape: Shape, rows: ArrayLike, columns: ArrayLike, values: RationalMatrix
    ) -> RationalMatrix:
        """With `values[0][k]` at `(rows[k], columns[k])`, and 0 elsewhere.

        The places are distinct and inside the shape, in any order. Values may be 0.
        """
        import numpy as np

        given = SparseStorage.of(values._storage)
        kept = given.in_column
        rows, columns = np.asarray(rows, np.intp)[kept], np.asarray(columns, np.intp)[kept]
        storage = given.rearranged(shape, rows, columns, np.arange(len(kept)))
        return cls._holding(storage, values.denominator)

    @classmethod
    def _holding(cls, storage: _Storage, denominator: int) -> RationalMatrix:
        matrix = cls.__new__(cls)
        matrix._hold(storage, denominator)
        return matrix

    def _hold(self, storage: _Storage, denominator: int) -> None:
        """Keep numerators that are in lowest terms, in the storage that suits them."""
        self._storage, self._denominator, self._shape = storage, denominator, Shape(*storage.shape)
        if self.is_mostly_zero:
            self._storage = SparseStorage.of(storage)
        elif isinstance(storage, SparseStorage):
            self._storage = storage.dense()

    @property
    def shape(self) -> Shape:
        return self._shape

    @property
    def denominator(self) -> int:
        return self._denominator

    @cached_property
    def largest(self) -> int:
        """The largest numerator in size, or the denominator if that is larger."""
        return max(self.denominator, self._storage.largest())

    @cached_property
    def nonzero_count(self) -> int:
        return self._storage.count_nonzeros()

    @property
    def has_negative(self) -> bool:
        storage = self._storage
        listed = storage.values if isinstance(storage, SparseStorage) else storage
        return bool(listed.signs().min(initial=0) < 0)

    @property
    def is_mostly_zero(self) -> bool:
        """Whether to list the nonzeros is much cheaper than to list the entries."""
        rows, columns = self._shape
        if rows * columns < _FEWEST_SPARSE_ENTRIES:
            return False
        return _ENTRIES_FOR_A_NONZERO * (self.nonzero_count + rows) <= rows * columns

    @property
    def stored(self) -> int:
        """What limits count: the nonzeros and rows if it is mostly zero, and else the entries."""
        return self.nonzero_count + len(self) if self.is_mostly_zero else self.shape.entries

    def nonzeros(self) -> Nonzeros:
        """The nonzeros as arrays."""
        sparse = SparseStorage.of(self._storage)
        values = RationalMatrix._holding(sparse.values, self.denominator)
        return Nonzeros(sparse.in_row, sparse.in_column, values)

    def nonzero_offsets(self) -> NDArray[np.intp]:
        """Where each of the `nonzeros` stands among all the entries, counted row by row."""
        rows, columns, _ = self.nonzeros()
        return rows * self.shape.columns + columns

    def sparse_rows(self) -> Iterator[SparseRow]:
        """Each row's nonzeros, as (column, numerator)."""
        return self._storage.sparse_rows()

    def select(
        self, rows: ArrayLike | None = None, columns: ArrayLike | None = None
    ) -> RationalMatrix:
        """The matrix of these rows and columns: one or more of each, in any order, or all.

        An index may repeat. The result is in lowest terms, so its denominator may be smaller.
        """
        import numpy as np

        rows, columns = (
            np.arange(size)[slice(None) if chosen is None else np.asarray(chosen, np.intp)]
            for chosen, size in zip((rows, columns), self.shape, strict=True)
        )
        chosen = self._storage.select(rows, columns)
        return RationalMatrix._holding(*chosen.reduced(self.denominator))

    def transposed(self) -> RationalMatrix:
        return RationalMatrix._holding(self._storage.transposed(), self.denominator)

    def integer_rows(self) -> Sequence[tuple[int, ...]]:
        """The numerators. A row may be made only while it is read."""
        return self._storage.rows()

    def integer_array(self) -> NDArray[np.object_]:
        """The numerators, as Python's integers in a NumPy matrix."""
        import numpy as np

        return np.array(list(self.integer_rows()), object)

    def to_flint(self) -> fmpz_mat:
        """The numerators."""
        from flint import fmpz_mat

        return fmpz_mat(list(map(list, self.integer_rows())))

    def residues(self, prime: int) -> NDArray[np.int64]:
        """The numerators modulo a prime below 2^63."""
        return self._storage.residues(prime)

    def signs(self) -> NDArray[np.int8]:
        """1, 0 or -1 for each entry."""
        return self._storage.signs()

    def floats(self) -> tuple[NDArray[np.float64], NDArray[np.int64] | int]:
        """Values and exponents. Each entry is its `value * 2**exponent`, within three roundings.

        No entry is too large or too small for that.
        """
        return self._storage.floats(self.denominator)

    def narrowest_floats(self) -> NDArray[Any] | None:
        """The entries in the first of float16, float32 and float64 that holds them all exactly."""
        import numpy as np

        if (floats := self._storage.exact_floats(self.denominator)) is None:
            return None
        with np.errstate(over="ignore"):
            for kind in ("<f2", "<f4"):  # most fail in their first row
                if all((part.astype(kind) == part).all() for part in (floats[0], floats)):
                    return floats.astype(kind, copy=False)
        return floats.astype("<f8", copy=False)

    def __len__(self) -> int:
        return self._shape.rows

    def __getitem__(self, i: Any) -> Any:
        if isinstance(i, slice):
            return tuple(self[row] for row in range(len(self))[i])
        return tuple(Fraction(x, self.denominator) for x in self.integer_rows()[i])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, RationalMatrix):
            return NotImplemented
        if (self.shape, self.denominator) != (other.shape, other.denominator):
            return False
        mine, theirs = self._storage, other._storage
        if isinstance(mine, FloatStorage) and isinstance(theirs, FloatStorage):
            return bool((mine.array == theirs.array).all())
        if self.is_mostly_zero:
            return all(map(eq, self.sparse_rows(), other.sparse_rows()))
        return all(map(eq, self.integer_rows(), other.integer_rows()))

    def __hash__(self) -> int:
        rows = self.sparse_rows() if self.is_mostly_zero else self.integer_rows()
        return hash((self.shape, self.denominator, *map(hash, rows)))

    def __repr__(self) -> str:
        if self.is_mostly_zero:
            rows, columns = self.shape
            return f"<RationalMatrix: {rows} x {columns}, {self.nonzero_count} nonzeros>"
        return f"RationalMatrix({tuple(self.integer_rows())}, {self.denominator})"


@dataclass(frozen=True)
class RepeatedRows(Sequence[Sequence[int]]):
    """An integer matrix with few distinct rows, each a tuple of (column, value).

    Row i is `distinct[pick[i]]`, and zero past the end of `pick`.
    """

    shape: Shape
    distinct: tuple[SparseRow, ...]
    pick: tuple[int, ...]
    name: Literal["id_matrix", "all1_matrix", "copy_first_matrix"] | None = None

    def __len__(self) -> int:
        return self.shape.rows

    def __getitem__(self, i: Any) -> Any:
        i = range(len(self))[i]
        entries = dict(self.distinct[self.pick[i]]) if i < len(self.pick) else {}
        return tuple(entries.get(j, 0) for j in range(self.shape.columns))


@dataclass(frozen=True)
class SeededMatrix(Sequence[Sequence[int]]):
    """The pseudo-random entries below 2^24 that a seed stands for in a certificate."""

    shape: Shape
    seed: int

    def array(self) -> NDArray[np.int64]:
        import numpy as np

        rows, columns = self.shape
        stream = hashlib.shake_256(b"%d" % self.seed).digest(4 * rows * columns)
        entries: NDArray[np.int64] = np.frombuffer(stream, "<u4").astype(np.int64) >> 8
        return entries.reshape(rows, columns)

    def __len__(self) -> int:
        return self.shape.rows

    def __getitem__(self, i: Any) -> Any:
        return self.array()[i].tolist()


def ones(columns: Iterable[int]) -> SparseRow:
    return tuple((j, 1) for j in columns)


def id_matrix(rows: int, columns: int) -> RepeatedRows:
    """Ones on the diagonal.

    >>> list(id_matrix(3, 2))
    [(1, 0), (0, 1), (0, 0)]
    """
    diagonal = tuple(range(min(rows, columns)))
    units = tuple(ones([i]) for i in diagonal)
    return RepeatedRows(Shape(rows, columns), units, diagonal, "id_matrix")


def all1_matrix(rows: int, columns: int) -> RepeatedRows:
    """Ones everywhere."""
    return RepeatedRows(Shape(rows, columns), (ones(range(columns)),), (0,) * rows, "all1_matrix")


def copy_first_matrix(rows: int, columns: int) -> RepeatedRows:
    """Ones in the first column."""
    return RepeatedRows(Shape(rows, columns), (ones([0]),), (0,) * rows, "copy_first_matrix")


NAMED_MATRICES = {make.__name__: make for make in (id_matrix, all1_matrix, copy_first_matrix)}


def extract_matrix(weights: Sequence[Scalar], rows: int, columns: int, offset: int = 0) -> Matrix:
    """The matrix whose entries, row by row, start at `weights[offset]`.

    >>> extract_matrix(range(9), 2, 3)
    ((0, 1, 2), (3, 4, 5))
    """
    starts = range(offset, offset + rows * columns, columns)
    return tuple(tuple(weights[start : start + columns]) for start in starts)


def flatten_matrix(matrix: Matrix) -> list[Scalar]:
    """The entries, row by row."""
    return [entry for row in matrix for entry in row]
