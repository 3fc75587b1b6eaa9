"""The matricized outputs of a subnetwork, and what the evaluation rule may do to them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from cacsym.check.linear import Budget, Sparse, combine, length, rank, reduced
from cacsym.check.matrices import Matrix, Row
from cacsym.check.reading import Field

MAX_ENTRIES = 2**23
MAX_INDEX = 2**53  # Python hashes larger integers modulo 2^61 - 1, so they could be made to collide

#: Where the lists of indices `rows` and `columns` are found, if there are any.
Lists = Field | dict[str, Field]


@dataclass(frozen=True, eq=False)
class Channels:
    """One `rows` by `columns` matrix for each channel."""

    rows: int
    columns: int
    matrices: list[Sparse]

    @cached_property
    def size(self) -> int:
        """Roughly the memory taken, in small entries. Channels that are one object count once."""
        distinct = {id(matrix): matrix for matrix in self.matrices}.values()
        entries = sum(1 + len(m) * length(m.values()) for m in distinct)
        return len(self.matrices) + entries * _room(self.rows, self.columns)


def _room(rows: int, columns: int) -> int:
    """An entry takes more memory when its indices are not among Python's shared small integers."""
    return 1 if max(rows, columns) <= 256 else 2


@dataclass
class Algebra:
    """Operations on channels, in one ring. `held` counts the entries that are kept for later."""

    modulus: int | None
    budget: Budget
    held: int = 0

    def reserve(self, entries: int) -> None:
        self.budget.where.limit(self.held + entries, MAX_ENTRIES, "matrix entries at a time")

    def vectors(self, side: str, size: int, rows: Iterable[Row]) -> Channels:
        """Each channel is a column vector (for the row side) or a row vector."""
        if side == "row":
            matrices = [{(i, 0): x for i, x in row} for row in rows]
            return Channels(size, 1, [reduced(matrix, self.modulus) for matrix in matrices])
        matrices = [{(0, j): x for j, x in row} for row in rows]
        return Channels(1, size, [reduced(matrix, self.modulus) for matrix in matrices])

    def units(self, side: str, size: int) -> Channels:
        self.budget.spend(8 * size)
        return self.vectors(side, size, ([(c, 1)] for c in range(size)))

    def convolve(self, rows: Iterable[Row], below: Channels) -> Channels:
        matrices, entries = [], 0
        for matrix in combine(rows, below.matrices, self.modulus, self.budget):
            entries += len(matrix) * length(matrix.values())
            self.reserve(entries)
            matrices.append(matrix)
        return Channels(below.rows, below.columns, matrices)

    def transpose(self, matrix: Matrix) -> list[Row]:
        self.reserve(matrix.shape[0] * matrix.shape[1])
        self.budget.spend(matrix.shape[0] * matrix.shape[1])
        distinct = list(self.budget.read(matrix))
        columns: list[Row] = [[] for _ in range(matrix.shape[1])]
        for i, picked in enumerate(matrix.pick):
            for j, x in distinct[picked]:
                columns[j].append((i, x))
        return columns

    def pool(self, left: Channels, right: Channels) -> Channels:
        """The Kronecker product in each channel. The left index runs fastest."""
        m, n = self._strides(left, right)
        pairs = list(zip(left.matrices, right.matrices, strict=True))
        self.budget.spend(sum(16 + len(a) + len(b) for a, b in pairs))
        cost = sum(len(a) * len(b) * length(a.values()) * length(b.values()) for a, b in pairs)
        self.reserve(cost * _room(m * right.rows, n * right.columns))
        self.budget.spend(2 * cost)
        products = (
            {(i + m * k, j + n * l): x * y for (i, j), x in a.items() for (k, l), y in b.items()}
            for a, b in pairs
        )
        matrices = [reduced(p, self.modulus) if self.modulus else p for p in products]
        return Channels(m * right.rows, n * right.columns, matrices)

    def contract(self, left: Channels, right: Channels, notes: Field) -> Sparse:
        """The sum of `pool(left, right)` over the channels, on the rows and columns in `notes`."""
        m, n = self._strides(left, right)
        _, row_number = self._selection(notes, "rows", m * right.rows)
        _, column_number = self._selection(notes, "columns", n * right.columns)
        entries = sum(map(len, left.matrices))
        self.reserve(entries)
        self.budget.spend(entries)
        fibres: dict[tuple[int, int], Row] = defaultdict(list)
        for c, matrix in enumerate(left.matrices):
            for at, x in matrix.items():
                fibres[at].append((c, x))
        total: Sparse = {}
        sums = combine(fibres.values(), right.matrices, self.modulus, self.budget)
        for (i, j), matrix in zip(fibres, sums, strict=True):
            self.budget.spend(len(matrix))
            before = len(total)
            for (k, l), x in matrix.items():
                row, column = row_number(i + m * k), column_number(j + n * l)
                if row is not None and column is not None:
                    total[row, column] = x
            entries += (len(total) - before) * (1 + length(matrix.values()))
            self.reserve(entries)
        return total

    def _strides(self, left: Channels, right: Channels) -> tuple[int, int]:
        largest = max(left.rows * right.rows, left.columns * right.columns)
        self.budget.where.limit(largest, MAX_INDEX, "rows or columns")
        return left.rows, left.columns

    def _selection(
        self, notes: Lists, key: str, size: int
    ) -> tuple[int, Callable[[int], int | None]]:
        """How many indices are kept, and the new number of each."""
        if key not in notes:
            return size, lambda index: index
        kept = [index.integer(0, size - 1) for index in notes[key].items()]
        if not kept or len(set(kept)) < len(kept):
            notes[key].expected("distinct indices, at least one")
        return len(kept), {index: number for number, index in enumerate(kept)}.get

    def keep(self, channels: Channels, notes: Lists) -> Channels:
        """Only the rows and columns that the notes list, in that order. No rank can grow."""
        m, row_number = self._selection(notes, "rows", channels.rows)
        n, column_number = self._selection(notes, "columns", channels.columns)
        self.budget.spend(channels.size)
        kept = [
            {
                (row, column): x
                for (i, j), x in matrix.items()
                if (row := row_number(i)) is not None and (column := column_number(j)) is not None
            }
            for matrix in channels.matrices
        ]
        return Channels(m, n, kept)

    def close(self, channels: Channels, note: Field) -> tuple[Channels, Sparse]:
        """Write every channel as E ⊗ F, up to one scalar, with a common F. Returns the Es and F."""
        m, n = (size.integer(1) for size in note.items(2))
        factor: Sparse = {}
        rests: list[Sparse] = []
        for matrix in channels.matrices:
            self.budget.spend(8 + 8 * len(matrix) * length(matrix.values()) ** 2)
            blocks: dict[tuple[int, int], Sparse] = defaultdict(dict)
            for (i, j), x in matrix.items():
                blocks[i % m, j % n][i // m, j // n] = x
            rests.append({})
            for at, block in blocks.items():
                factor = factor or block
                pivot = next(iter(factor))
                if block.keys() != factor.keys() or reduced(
                    {k: x * factor[pivot] - factor[k] * block[pivot] for k, x in block.items()},
                    self.modulus,
                ):
                    note.reject("the channels have no common factor of that shape")
                rests[-1][at] = block[pivot]
        return Channels(m, n, rests), factor

    def span(self, channels: Channels, note: Field) -> Channels:
        """Some coordinates of the vectors, from which the others follow. Nothing is lost."""
        whole = self._dimension(channels, note)
        kept = self.keep(channels, {"rows" if channels.columns == 1 else "columns": note})
        if self._dimension(kept, note) < whole:
            note.reject("these coordinates do not determine the others")
        return kept

    def basis(self, channels: Channels, note: Field) -> Channels:
        """Independent vectors become unit vectors, by a change of basis that keeps every rank."""
        note.equals(True)
        if self._dimension(channels, note) < len(channels.matrices):
            note.reject("the channels are not linearly independent")
        return self.units("row" if channels.columns == 1 else "column", len(channels.matrices))

    def _dimension(self, channels: Channels, note: Field) -> int:
        """That of the space spanned by the channels, which must be vectors."""
        if channels.rows > 1 and channels.columns > 1:
            note.reject("the channels are not vectors")
        stacked = {
            (c, i + j): x
            for c, matrix in enumerate(channels.matrices)
            for (i, j), x in matrix.items()
        }
        return rank(stacked, self.modulus, self.budget)
