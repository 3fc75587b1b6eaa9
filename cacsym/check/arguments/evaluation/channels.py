"""The matricized outputs of a subnetwork: one sparse matrix for each channel, all of one shape."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from cacsym.check import limits, prices
from cacsym.check.core import meter
from cacsym.check.core.refusals import Place
from cacsym.check.engine.linear import SparseMatrix, combine, rank, reduced, words_of
from cacsym.check.engine.matrices import Row, seeded_rows
from cacsym.check.network.partitions import Side


@dataclass(frozen=True)
class Selection:
    """Distinct rows or columns to keep, in the order in which to keep them."""

    kept: tuple[int, ...]
    place: Place = field(compare=False)


@dataclass(frozen=True, eq=False)
class Channels:
    """Entries are integers, or residues if there is a modulus."""

    rows: int
    columns: int
    matrices: Sequence[SparseMatrix]
    modulus: int | None

    @classmethod
    def selecting(cls, channel: int, count: int, modulus: int | None) -> Channels:
        """`count` scalars: 1 in this channel, and 0 in the others."""
        return cls(1, 1, [{(0, 0): 1} if c == channel else {} for c in range(count)], modulus)

    @classmethod
    def units(cls, side: Side, size: int, modulus: int | None) -> Channels:
        """Channel c is the c-th unit vector."""
        meter.spend(prices.unit_vectors(size))
        return cls._vectors(side, size, ([(c, 1)] for c in range(size)), modulus)

    @classmethod
    def seeded(cls, side: Side, count: int, size: int, seed: int, modulus: int | None) -> Channels:
        """`count` channels, each a pseudo-random vector of this size."""
        meter.require_room(count * size)
        meter.spend(prices.probing(count, size))
        return cls._vectors(side, size, seeded_rows(seed, count, size), modulus)

    @classmethod
    def _vectors(cls, side: Side, size: int, vectors: Iterable[Row], p: int | None) -> Channels:
        if side == "row":
            return cls(size, 1, [reduced({(i, 0): x for i, x in v}, p) for v in vectors], p)
        return cls(1, size, [reduced({(0, j): x for j, x in v}, p) for v in vectors], p)

    @cached_property
    def room(self) -> int:
        """Roughly the memory taken, in small entries. Channels that are one object count once."""
        distinct = {id(matrix): matrix for matrix in self.matrices}.values()
        entries = sum(1 + len(matrix) * words_of(matrix.values()) for matrix in distinct)
        return len(self.matrices) + prices.room(entries, self.rows, self.columns)

    def combined(self, coefficients: Iterable[Row]) -> Channels:
        """One linear combination of the channels for each row of coefficients."""
        matrices, entries = [], 0
        for matrix in combine(coefficients, self.matrices, self.modulus):
            entries += len(matrix) * words_of(matrix.values())
            meter.require_room(entries)
            matrices.append(matrix)
        return replace(self, matrices=matrices)

    def picked(self, pick: Sequence[int], count: int) -> Channels:
        """`count` channels: those that `pick` names, then zeros."""
        meter.spend(prices.copying(count))
        zeros: list[SparseMatrix] = [{}] * (count - len(pick))
        return replace(self, matrices=[self.matrices[c] for c in pick] + zeros)

    def kronecker(self, right: Channels) -> Channels:
        """The Kronecker product in each channel. The left index runs fastest."""
        m, n = self.rows, self.columns
        shape = self._product_shape(right)
        pairs = list(zip(self.matrices, right.matrices, strict=True))
        sizes = [(len(a), len(b), words_of(a.values()) * words_of(b.values())) for a, b in pairs]
        meter.require_room(prices.room(sum(a * b * length for a, b, length in sizes), *shape))
        meter.spend(sum(prices.kronecker(*size) for size in sizes))
        products = (
            {(i + m * k, j + n * l): x * y for (i, j), x in a.items() for (k, l), y in b.items()}
            for a, b in pairs
        )
        matrices = [reduced(p, self.modulus) if self.modulus else p for p in products]
        return Channels(*shape, matrices, self.modulus)

    def contracted(
        self, right: Channels, rows: Selection | None, columns: Selection | None
    ) -> SparseMatrix:
        """The sum of `self.kronecker(right).selected(rows, columns)` over the channels."""
        m, n = self.rows, self.columns
        height, width = self._product_shape(right)
        row_number, column_number = _numbering(rows, height), _numbering(columns, width)
        entries = sum(map(len, self.matrices))
        meter.require_room(entries)
        meter.spend(prices.copying(entries))
        fibres: dict[tuple[int, int], Row] = defaultdict(list)
        for c, matrix in enumerate(self.matrices):
            for at, x in matrix.items():
                fibres[at].append((c, x))
        total: SparseMatrix = {}
        sums = combine(fibres.values(), right.matrices, self.modulus)
        for (i, j), matrix in zip(fibres, sums, strict=True):
            meter.spend(prices.copying(len(matrix)))
            before = len(total)
            for (k, l), x in matrix.items():
                row, column = row_number(i + m * k), column_number(j + n * l)
                if row is not None and column is not None:
                    total[row, column] = x
            entries += (len(total) - before) * (1 + words_of(matrix.values()))
            meter.require_room(entries)
        return total

    def _product_shape(self, right: Channels) -> tuple[int, int]:
        shape = self.rows * right.rows, self.columns * right.columns
        meter.limit(max(shape), limits.MAX_INDEX, "rows or columns")
        return shape

    def selected(self, rows: Selection | None, columns: Selection | None) -> Channels:
        """Only these rows and columns of each channel. None stands for all."""
        row_number, column_number = _numbering(rows, self.rows), _numbering(columns, self.columns)
        meter.spend(prices.copying(self.room))
        matrices = [
            {
                (row, column): x
                for (i, j), x in matrix.items()
                if (row := row_number(i)) is not None and (column := column_number(j)) is not None
            }
            for matrix in self.matrices
        ]
        height = len(rows.kept) if rows else self.rows
        width = len(columns.kept) if columns else self.columns
        return Channels(height, width, matrices, self.modulus)

    def factored(self, m: int, n: int) -> tuple[Channels, SparseMatrix] | None:
        """Write each channel as E ⊗ F, up to one scalar, with an m by n matrix E of its own.

        Returns the Es and the common F, or None if there is no such F.
        """
        factor: SparseMatrix = {}
        rests: list[SparseMatrix] = []
        for matrix in self.matrices:
            meter.spend(prices.factoring(len(matrix), words_of(matrix.values())))
            blocks: dict[tuple[int, int], SparseMatrix] = defaultdict(dict)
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
                    return None
                rests[-1][at] = block[pivot]
        return Channels(m, n, rests, self.modulus), factor

    def dimension(self) -> int:
        """That of the space that the channels span, if they are vectors."""
        stacked = {
            (c, i + j): x for c, matrix in enumerate(self.matrices) for (i, j), x in matrix.items()
        }
        return rank(stacked, self.modulus)


def _numbering(indices: Selection | None, size: int) -> Callable[[int], int | None]:
    """The new number of each index, or None for one that is not kept."""
    if indices is None:
        return lambda index: index
    if max(indices.kept) >= size:
        indices.place.reject(f"expected indices from 0 to {size - 1}, found {max(indices.kept)}")
    return {index: number for number, index in enumerate(indices.kept)}.get
