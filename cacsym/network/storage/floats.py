"""Dense storage of binary floats, as the exact integers that they are over one power of two.

Trained weights are floats. They stay in their NumPy array, at four or eight bytes each, and become
Python's integers, at forty bytes each, only while a row is being read.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import lshift
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_BLOCK = 2**16  # entries that are converted at a time


@dataclass(frozen=True, eq=False)
class FloatStorage(Sequence[tuple[int, ...]]):
    """The rows of `array * 2**shift`, which are integers of at most `bits` bits.

    The denominator that goes with them is always `2**shift`.
    """

    array: NDArray[np.floating[Any]]
    shift: int
    bits: int

    @classmethod
    def of(cls, array: NDArray[Any]) -> FloatStorage:
        """A copy of a matrix of finite float16, float32 or float64, with the least shift.

        >>> import numpy
        >>> rows = FloatStorage.of(numpy.array([[0.75, -2.0]]))
        >>> list(rows), rows.shift
        ([(3, -8)], 2)
        """
        import numpy as np

        fractions, exponents = np.frexp(array[array != 0].astype(np.float64))
        digits = (fractions * 2.0**53).astype(np.int64)
        lowest_bits = np.frexp(digits & -digits)[1] + exponents - 54
        shift = -int(lowest_bits.min(initial=0))
        own = np.array(array, array.dtype.char, order="C")  # the user may go on training theirs
        own += 0  # -0.0 becomes 0.0, so that equal weights are equal bytes
        own.flags.writeable = False
        return cls(own, shift, int(exponents.max(initial=-shift)) + shift)

    @property
    def shape(self) -> tuple[int, int]:
        return self.array.shape[0], self.array.shape[1]

    def reduced(self, denominator: int) -> tuple[FloatStorage, int]:
        least = FloatStorage.of(self.array)
        return least, denominator >> (self.shift - least.shift)

    def count_nonzeros(self) -> int:
        return int((self.array != 0).sum())

    def largest(self) -> int:
        return int(Fraction(float(abs(self.array).max(initial=0))) * 2**self.shift)

    def rows(self) -> Sequence[tuple[int, ...]]:
        return self

    def sparse_rows(self) -> Iterator[tuple[tuple[int, int], ...]]:
        return (tuple([pair for pair in enumerate(row) if pair[1]]) for row in self)

    def residues(self, prime: int) -> NDArray[np.int64]:
        import numpy as np

        if self.bits < 64:
            return self._scaled(self.array).astype(np.int64) % prime
        if prime >= 2**31:  # a product of two residues would pass 64 bits
            return np.array([[x % prime for x in row] for row in self], np.int64)
        digits, shifts = self._digits(self.array)
        powers = np.array([pow(2, n, prime) for n in range(shifts.max(initial=0) + 1)], np.int64)
        residues: NDArray[np.int64] = digits % prime * powers[shifts] % prime
        return residues

    def signs(self) -> NDArray[np.int8]:
        signs: NDArray[np.int8] = (self.array > 0).astype("int8") - (self.array < 0)
        return signs

    def floats(self, denominator: int) -> tuple[NDArray[np.float64], int]:
        return self.array.astype("float64"), 0

    def exact_floats(self, denominator: int) -> NDArray[Any]:
        return self.array

    def select(self, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> FloatStorage:
        return FloatStorage(self.array[rows[:, None], columns], self.shift, self.bits)

    def take(self, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> FloatStorage:
        """One row, of the entries at these coordinates."""
        return FloatStorage(self.array[rows, columns][None], self.shift, self.bits)

    def transposed(self) -> FloatStorage:
        return FloatStorage(self.array.T.copy(), self.shift, self.bits)

    def _scaled(self, block: NDArray[Any]) -> NDArray[Any]:
        import numpy as np

        return np.ldexp(block.astype(np.float64), self.shift)

    def _digits(self, block: NDArray[Any]) -> tuple[NDArray[np.int64], NDArray[Any]]:
        """Each integer as 53 bits at most, and the number of zero bits that follow them."""
        import numpy as np

        fractions, exponents = np.frexp(block.astype(np.float64))
        lengths = exponents + self.shift
        digits = np.ldexp(fractions, np.minimum(lengths, 53)).astype(np.int64)
        return digits, np.maximum(lengths - 53, 0)

    def _rows(self, block: NDArray[Any]) -> Iterator[tuple[int, ...]]:
        if self.bits < 64:
            return map(tuple, self._scaled(block).astype("int64").tolist())
        digits, shifts = (part.tolist() for part in self._digits(block))
        return (tuple(map(lshift, *row)) for row in zip(digits, shifts, strict=True))

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, i: Any) -> Any:
        if isinstance(i, slice):
            return tuple(self._rows(self.array[i]))
        return next(self._rows(self.array[i][None]))

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        rows = _BLOCK // (1 + self.array.shape[1]) + 1
        for start in range(0, len(self), rows):
            yield from self._rows(self.array[start : start + rows])
