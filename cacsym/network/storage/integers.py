"""Dense storage of any integers, as tuples. It loads NumPy only when asked for an array."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import gcd
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class IntegerStorage:
    """A tuple for each row."""

    integers: tuple[tuple[int, ...], ...]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.integers), len(self.integers[0])

    def reduced(self, denominator: int) -> tuple[IntegerStorage, int]:
        """The numerators and the denominator, divided by their greatest common divisor."""
        common = denominator
        for row in self.integers:
            if (common := gcd(common, *row)) == 1:
                return self, denominator
        rows = tuple(tuple(x // common for x in row) for row in self.integers)
        return IntegerStorage(rows), denominator // common

    def count_nonzeros(self) -> int:
        return sum(len(row) - row.count(0) for row in self.integers)

    def largest(self) -> int:
        rows = self.integers
        return max(*map(max, rows), -min(map(min, rows))) if rows[0] else 0

    def rows(self) -> Sequence[tuple[int, ...]]:
        return self.integers

    def sparse_rows(self) -> Iterator[tuple[tuple[int, int], ...]]:
        return (tuple([pair for pair in enumerate(row) if pair[1]]) for row in self.integers)

    def residues(self, prime: int) -> NDArray[np.int64]:
        import numpy as np

        return np.array([[x % prime for x in row] for row in self.integers], np.int64)

    def signs(self) -> NDArray[np.int8]:
        import numpy as np

        return np.array([[(x > 0) - (x < 0) for x in row] for row in self.integers], np.int8)

    def floats(self, denominator: int) -> tuple[NDArray[np.float64], NDArray[np.int64] | int]:
        import numpy as np

        if max(self.largest(), denominator) < 2**1000:
            return np.array(self.integers, float) / float(denominator), 0
        bits = denominator.bit_length()
        values = np.array([[x / (1 << x.bit_length()) for x in row] for row in self.integers])
        exponents = np.array([[x.bit_length() - bits for x in row] for row in self.integers], int)
        return values / (denominator / (1 << bits)), exponents

    def exact_floats(self, denominator: int) -> NDArray[Any] | None:
        import numpy as np

        shift, largest = denominator.bit_length() - 1, self.largest()
        if denominator != 1 << shift or shift > 1074 or largest >> shift > sys.float_info.max:
            return None
        if largest <= 2**53:
            return np.asarray(np.ldexp(np.array(self.integers, float), -shift))
        if any(x.bit_length() - (x & -x).bit_length() >= 53 for row in self.integers for x in row):
            return None
        return np.array([[x / denominator for x in row] for row in self.integers])

    def select(self, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> IntegerStorage:
        kept = columns.tolist()
        chosen = (self.integers[i] for i in rows.tolist())
        return IntegerStorage(tuple(tuple([row[j] for j in kept]) for row in chosen))

    def take(self, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> IntegerStorage:
        """One row, of the entries at these coordinates."""
        places = zip(rows.tolist(), columns.tolist(), strict=True)
        return IntegerStorage((tuple([self.integers[i][j] for i, j in places]),))

    def transposed(self) -> IntegerStorage:
        return IntegerStorage(tuple(zip(*self.integers, strict=True)))
