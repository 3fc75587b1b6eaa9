"""Binary floats as the exact integers that they are, over one power of two.

Trained weights are floats. They stay in their NumPy array, at four or eight bytes each, and become
Python's integers, at forty bytes each, only while a row is being read.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_BLOCK = 2**16  # entries that are converted at a time


@dataclass(frozen=True, eq=False, repr=False)
class FloatRows(Sequence[tuple[int, ...]]):
    """The rows of `array * 2**shift`, which are integers of at most `bits` bits.

    It equals the tuple of those rows.
    """

    array: NDArray[np.floating[Any]]
    shift: int
    bits: int

    @classmethod
    def of(cls, array: NDArray[Any]) -> FloatRows | None:
        """With the least shift. None unless the entries are finite floats, and stay so if shifted.

        >>> import numpy
        >>> rows = FloatRows.of(numpy.array([[0.75, -2.0]]))
        >>> list(rows), rows.shift
        ([(3, -8)], 2)
        """
        import numpy as np

        if array.dtype.char not in "efd" or not np.isfinite(array).all():
            return None
        fractions, exponents = np.frexp(array[array != 0].astype(np.float64))
        digits = (fractions * 2.0**53).astype(np.int64)
        lowest_bits = np.frexp(digits & -digits)[1] + exponents - 54
        shift = -int(lowest_bits.min(initial=0))
        bits = int(exponents.max(initial=-shift)) + shift
        if bits > 1024 or shift > 1023:
            return None
        own = np.array(array, array.dtype.char, order="C")  # the user may go on training theirs
        own += 0  # -0.0 becomes 0.0, so that equal weights are equal bytes
        own.flags.writeable = False
        return cls(own, shift, bits)

    def residues(self, prime: int) -> NDArray[np.int64]:
        """The entries modulo a prime. The remainder of two floats is exact."""
        scaled = self._scaled(self.array)
        small = scaled if self.bits < 64 else scaled % prime
        residues: NDArray[np.int64] = small.astype("int64") % prime
        return residues

    def _scaled(self, block: NDArray[Any]) -> NDArray[Any]:
        scaled: NDArray[Any] = block.astype("float64") * 2.0**self.shift
        return scaled

    def _rows(self, block: NDArray[Any]) -> Iterator[tuple[int, ...]]:
        scaled = self._scaled(block)
        if self.bits < 64:
            return map(tuple, scaled.astype("int64").tolist())
        return (tuple(map(float.__trunc__, row)) for row in scaled.tolist())

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, i: Any) -> Any:
        if isinstance(i, slice):
            return tuple(self._rows(self.array[i]))
        return next(self._rows(self.array[i][None]))

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        rows = max(1, _BLOCK // self.array.shape[1])
        for start in range(0, len(self), rows):
            yield from self._rows(self.array[start : start + rows])

    def __eq__(self, other: object) -> bool:
        if isinstance(other, FloatRows) and self.shift == other.shift:
            return self.array.shape == other.array.shape and bool((self.array == other.array).all())
        return isinstance(other, FloatRows | tuple) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return repr(tuple(self))
