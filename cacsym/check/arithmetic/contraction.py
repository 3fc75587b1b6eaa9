"""Dense tensors of integers, or of residues modulo a small prime, multiplied in pairs."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from math import prod
from operator import mul
from typing import NamedTuple

from cacsym.check import prices
from cacsym.check.arithmetic import meter
from cacsym.check.arithmetic.linear import dense_rank, pack, unpack, words
from cacsym.check.arithmetic.matrices import Matrix, with_zeros


class Dense(NamedTuple):
    """An entry stands at `start`, plus each index's value times its stride.

    An index without a stride does not matter to the entry. With a modulus, entries are residues.
    """

    entries: Sequence[int]
    strides: Mapping[int, int]
    start: int = 0
    room: int = 0  #: what the meter holds for it


ONE = Dense([1], {})


class Contractor(NamedTuple):
    """The arithmetic on tensors whose indices have these sizes. It holds each result's entries."""

    sizes: Sequence[int]
    modulus: int | None

    def load(self, array: Matrix, indices: Sequence[int], fixed: Mapping[int, int]) -> Dense:
        """A given or a seeded array, with these indices on its axes, the last one fastest."""
        meter.require_room(array.entries)
        meter.spend(prices.loading(*array.shape, len(indices)))
        entries = [x for row in array.distinct_rows() for x in with_zeros(row, array.shape[1])]
        strides: dict[int, int] = {}
        start, stride = 0, 1
        for index in reversed(indices):
            if index in fixed:
                start += fixed[index] * stride
            elif self.sizes[index] > 1:
                strides[index] = strides.get(index, 0) + stride
            stride *= self.sizes[index]
        return self._held(entries, strides, start)

    def multiply(self, left: Dense, right: Dense, needed: Container[int]) -> Dense:
        """The product, summed over the indices that are not needed. It uses up both operands."""
        if self._count(right.strides) < self._count(left.strides):
            left, right = right, left  # so that the rows to pack are the longer ones
        batch = [i for i in left.strides if i in needed and i in right.strides]
        rows = [i for i in left.strides if i in needed and i not in right.strides]
        columns = [i for i in right.strides if i in needed and i not in left.strides]
        summed = [i for i in {**left.strides, **right.strides} if i not in needed]
        kept, shape = batch + rows + columns, map(self._count, (batch, rows, summed, columns))
        meter.require_room(self._count(kept))
        b, r, s, c = shape
        if self.modulus is not None and prices.packs_tensors(b, r, s, c):
            meter.spend(prices.packed_contraction(b, r, s, c))
            sums = self._by_packed_rows(left, right, batch, rows, summed, columns)
        else:
            length = 1 if self.modulus else words(left.entries) * words(right.entries)
            meter.require_room(b * r * c * length)
            meter.spend(prices.entrywise_contraction(b * r * c, s, length))
            sums = self._by_entries(left, right, kept, summed)
        meter.release(left.room + right.room)
        strides = {index: self._count(kept[k + 1 :]) for k, index in enumerate(kept)}
        return self._held(sums, strides)

    def rank(self, tensor: Dense, *groups: Sequence[int]) -> int:
        """The sum of the ranks of `_matrices`. The three groups are all the tensor's indices."""
        meter.spend(prices.matricizing(*map(self._count, groups)))
        return sum(dense_rank(block, self.modulus) for block in self._matrices(tensor, *groups))

    def _matrices(
        self, tensor: Dense, batch: Sequence[int], rows: Sequence[int], columns: Sequence[int]
    ) -> Iterator[list[list[int]]]:
        """One matrix for each value of the batch."""
        down, across = self._offsets(tensor, rows), self._offsets(tensor, columns)
        for corner in self._offsets(tensor, batch, tensor.start):
            yield [[tensor.entries[corner + i + j] for j in across] for i in down]

    def _by_entries(
        self, left: Dense, right: Dense, kept: Sequence[int], summed: Sequence[int]
    ) -> Iterable[int]:
        """Each term of the sum is added to all the entries at once."""
        ours, theirs = (self._offsets(tensor, kept, tensor.start) for tensor in (left, right))
        xs, ys, sums = left.entries, right.entries, [0] * len(ours)
        for a, b in zip(self._offsets(left, summed), self._offsets(right, summed), strict=True):
            sums = [s + xs[a + i] * ys[b + j] for s, i, j in zip(sums, ours, theirs, strict=True)]
        return sums

    def _by_packed_rows(self, left: Dense, right: Dense, *indices: Sequence[int]) -> Iterable[int]:
        """A product of matrices for each value of the batch, with one long integer for each row."""
        batch, rows, summed, columns = indices
        lefts, slots = self._matrices(left, batch, rows, summed), self._count(columns)
        rights = self._matrices(right, batch, summed, columns)
        for coefficients, matrix in zip(lefts, rights, strict=True):
            packed = list(map(pack, matrix))
            for row in coefficients:
                yield from unpack(sum(map(mul, row, packed)), slots)

    def _offsets(self, tensor: Dense, indices: Iterable[int], start: int = 0) -> list[int]:
        """Where each value of these indices leads, with the last index fastest."""
        offsets = [start]
        for index in indices:
            moves = [tensor.strides.get(index, 0) * value for value in range(self.sizes[index])]
            offsets = [offset + move for offset in offsets for move in moves]
        return offsets

    def _count(self, indices: Iterable[int]) -> int:
        return prod(self.sizes[index] for index in indices)

    def _held(self, entries: Iterable[int], strides: Mapping[int, int], start: int = 0) -> Dense:
        """A result, reduced by any modulus. Long entries count more while it waits to be used."""
        modulus = self.modulus
        listed = list(entries) if modulus is None else [x % modulus for x in entries]
        room = len(listed) if modulus else sum(map(prices.words, map(int.bit_length, listed)))
        meter.hold(room)
        return Dense(listed, strides, start, room)
