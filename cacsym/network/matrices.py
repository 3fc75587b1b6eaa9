"""Weight matrices. Any sequence of rows is one; three classes keep the large ones small."""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import gcd, lcm
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from cacsym.network.float_rows import FloatRows

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

#: An element of a commutative ring: an int, a Fraction, a flint polynomial, a SymPy expression.
Scalar: TypeAlias = Any
Matrix: TypeAlias = Sequence[Sequence[Scalar]]
SparseRow: TypeAlias = tuple[tuple[int, int], ...]


class Shape(NamedTuple):
    rows: int
    columns: int


@dataclass(frozen=True)
class RationalMatrix(Sequence[Sequence[Fraction]]):
    """Integers over one positive denominator, in lowest terms. Rows read as Fractions.

    >>> RationalMatrix.of([[1, Fraction(1, 2)]])
    RationalMatrix(numerators=((2, 1),), denominator=2)
    """

    numerators: Sequence[tuple[int, ...]]
    denominator: int = 1

    def __post_init__(self) -> None:
        if self.floats is not None:
            return
        common = self.denominator
        for row in self.numerators:
            if common == 1:
                return
            common = gcd(common, *row)
        reduced = tuple(tuple(x // common for x in row) for row in self.numerators)
        object.__setattr__(self, "numerators", reduced)
        object.__setattr__(self, "denominator", self.denominator // common)

    @classmethod
    def of(cls, matrix: Matrix) -> RationalMatrix:
        """From rows of ints and Fractions."""
        if isinstance(matrix, RationalMatrix):
            return matrix
        over = lcm(*{int(x.denominator) for row in matrix for x in row})
        scaled = (
            tuple(int(x.numerator) * (over // int(x.denominator)) for x in row) for row in matrix
        )
        return cls(tuple(scaled), over)

    @classmethod
    def from_floats(cls, array: NDArray[Any]) -> RationalMatrix:
        """From a NumPy matrix of finite floats, which is held as such wherever it can be."""
        if (rows := FloatRows.of(array)) is None:
            return cls.of([list(map(Fraction, row)) for row in array.tolist()])
        return cls(rows, 2**rows.shift)

    @property
    def floats(self) -> NDArray[Any] | None:
        """The entries themselves, if they are held as floats."""
        rows = self.numerators
        if isinstance(rows, FloatRows) and self.denominator == 2**rows.shift:
            return rows.array
        return None

    def narrowest_floats(self) -> NDArray[Any] | None:
        """The entries in the first of float16, float32 and float64 that holds them all exactly.

        None if there is none, or if a numerator or the denominator is itself too large for a float.
        """
        import numpy as np

        if (floats := self.floats) is None:
            if self.denominator.bit_count() != 1 or self.largest > int(sys.float_info.max):
                return None
            floats = np.array(self.numerators, float)
            if self.largest > 2**53 and list(map(tuple, floats.tolist())) != list(self.numerators):
                return None
            floats /= float(self.denominator)
        with np.errstate(over="ignore"):
            for kind in ("<f2", "<f4"):  # most fail in their first row
                if all((part.astype(kind) == part).all() for part in (floats[0], floats)):
                    return floats.astype(kind, copy=False)
        return floats.astype("<f8", copy=False)

    def residues(self, prime: int) -> NDArray[np.int64]:
        """The numerators modulo a prime."""
        import numpy as np

        if isinstance(self.numerators, FloatRows):
            return self.numerators.residues(prime)
        return np.array([[x % prime for x in row] for row in self.numerators], np.int64)

    @property
    def shape(self) -> Shape:
        if isinstance(self.numerators, FloatRows):
            return Shape(*self.numerators.array.shape)
        return Shape(len(self.numerators), len(self.numerators[0]))

    @cached_property
    def largest(self) -> int:
        """The largest numerator in size, or the denominator if that is larger."""
        if (floats := self.floats) is not None:
            return int(max(1.0, float(abs(floats).max())) * self.denominator)
        rows = self.numerators
        return max(self.denominator, *map(max, rows), -min(map(min, rows)))

    def __len__(self) -> int:
        return len(self.numerators)

    def __getitem__(self, i: Any) -> Any:
        return tuple(Fraction(x, self.denominator) for x in self.numerators[i])


@dataclass(frozen=True)
class SparseMatrix(Sequence[Sequence[int]]):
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


def id_matrix(rows: int, columns: int) -> SparseMatrix:
    """Ones on the diagonal.

    >>> list(id_matrix(3, 2))
    [(1, 0), (0, 1), (0, 0)]
    """
    diagonal = tuple(range(min(rows, columns)))
    units = tuple(ones([i]) for i in diagonal)
    return SparseMatrix(Shape(rows, columns), units, diagonal, "id_matrix")


def all1_matrix(rows: int, columns: int) -> SparseMatrix:
    """Ones everywhere."""
    return SparseMatrix(Shape(rows, columns), (ones(range(columns)),), (0,) * rows, "all1_matrix")


def copy_first_matrix(rows: int, columns: int) -> SparseMatrix:
    """Ones in the first column."""
    return SparseMatrix(Shape(rows, columns), (ones([0]),), (0,) * rows, "copy_first_matrix")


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
