"""Sparse storage: the coordinates of the nonzeros, and their values as one dense row."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

from cacsym.network.storage.floats import FloatStorage
from cacsym.network.storage.integers import IntegerStorage

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class SparseStorage(Sequence[tuple[int, ...]]):
    """Entry k of `values` is not 0, and is in row `in_row[k]` and column `in_column[k]`.

    They are ordered by row and then by column. As a sequence, it gives its rows in full.
    """

    shape: tuple[int, int]
    in_row: NDArray[np.intp]
    in_column: NDArray[np.intp]
    values: IntegerStorage | FloatStorage

    def __post_init__(self) -> None:
        self.in_row.flags.writeable = self.in_column.flags.writeable = False

    @classmethod
    def of(cls, storage: IntegerStorage | FloatStorage | SparseStorage) -> SparseStorage:
        if isinstance(storage, SparseStorage):
            return storage
        rows, columns = storage.signs().nonzero()
        return cls(storage.shape, rows, columns, storage.take(rows, columns))

    def dense(self) -> IntegerStorage | FloatStorage:
        if isinstance(self.values, FloatStorage):
            return replace(self.values, array=self._spread(self.values.array))
        return IntegerStorage(tuple(self))

    def reduced(self, denominator: int) -> tuple[SparseStorage, int]:
        values, denominator = self.values.reduced(denominator)
        return replace(self, values=values), denominator

    def count_nonzeros(self) -> int:
        return len(self.in_row)

    def largest(self) -> int:
        return self.values.largest()

    def rows(self) -> Sequence[tuple[int, ...]]:
        return self

    def sparse_rows(self) -> Iterator[tuple[tuple[int, int], ...]]:
        pairs = zip(self.in_column.tolist(), self.values.rows()[0], strict=True)
        counts = self._starts[1:] - self._starts[:-1]
        return (tuple(islice(pairs, count)) for count in counts.tolist())

    def residues(self, prime: int) -> NDArray[np.int64]:
        return self._spread(self.values.residues(prime))

    def signs(self) -> NDArray[np.int8]:
        return self._spread(self.values.signs())

    def floats(self, denominator: int) -> tuple[NDArray[np.float64], NDArray[np.int64] | int]:
        values, exponents = self.values.floats(denominator)
        return self._spread(values), 0 if isinstance(exponents, int) else self._spread(exponents)

    def exact_floats(self, denominator: int) -> NDArray[Any] | None:
        values = self.values.exact_floats(denominator)
        return None if values is None else self._spread(values)

    def select(self, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> SparseStorage:
        new_rows, kept = _ranges(self._starts[rows], self._starts[rows + 1])
        order = columns.argsort(kind="stable")
        ascending, wanted = columns[order], self.in_column[kept]
        copies, places = _ranges(*(ascending.searchsorted(wanted, side) for side in _SIDES))
        shape = len(rows), len(columns)
        return self.rearranged(shape, new_rows[copies], order[places], kept[copies])

    def transposed(self) -> SparseStorage:
        import numpy as np

        shape, every = (self.shape[1], self.shape[0]), np.arange(len(self.in_row))
        return self.rearranged(shape, self.in_column, self.in_row, every)

    def rearranged(
        self,
        shape: tuple[int, int],
        rows: NDArray[np.intp],
        columns: NDArray[np.intp],
        taken: NDArray[np.intp],
    ) -> SparseStorage:
        """With value number `taken[k]` at `(rows[k], columns[k])`, which may come in any order."""
        import numpy as np

        order = np.lexsort((columns, rows))
        values = self.values.take(np.zeros_like(order), taken[order])
        return SparseStorage(shape, rows[order], columns[order], values)

    @cached_property
    def _starts(self) -> NDArray[np.intp]:
        """Where each row's nonzeros begin, and then their number."""
        import numpy as np

        return self.in_row.searchsorted(np.arange(self.shape[0] + 1))

    def _spread(self, values: NDArray[Any]) -> NDArray[Any]:
        """The full array, from one row with an item for each nonzero."""
        import numpy as np

        array = np.zeros(self.shape, values.dtype)
        array[self.in_row, self.in_column] = values[0]
        return array

    def _in_full(self, pairs: Sequence[tuple[int, int]]) -> tuple[int, ...]:
        row = [0] * self.shape[1]
        for column, value in pairs:
            row[column] = value
        return tuple(row)

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, i: Any) -> Any:
        import numpy as np

        if isinstance(i := range(len(self))[i], range):
            return tuple(map(self.__getitem__, i))
        places = np.arange(self._starts[i], self._starts[i + 1])
        [values] = self.values.take(np.zeros_like(places), places).rows()
        return self._in_full(list(zip(self.in_column[places].tolist(), values, strict=True)))

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        return map(self._in_full, self.sparse_rows())


_SIDES: Any = ("left", "right")


def _ranges(
    starts: NDArray[np.intp], stops: NDArray[np.intp]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """All the members of these ranges in turn: the number of each one's range, and the member."""
    import numpy as np

    lengths = stops - starts
    owners = np.repeat(np.arange(len(starts)), lengths)
    return owners, np.arange(len(owners)) + (stops - lengths.cumsum())[owners]
