"""Tensors of integers that are held by their nonzeros. A product costs only those that meet."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Sequence
from typing import NamedTuple

from cacsym.check import limits, prices
from cacsym.check.core import meter
from cacsym.check.engine.linear import words_of
from cacsym.check.engine.matrices import StoredMatrix
from cacsym.check.engine.tensors import Axis, Sizes, strides_of, volume


class SparseTensor(NamedTuple):
    """`entries` has each nonzero by its offset, with the last axis of `sizes` fastest."""

    sizes: Sizes
    entries: dict[int, int]
    words: int  #: how many small integers the longest entry counts for

    @classmethod
    def of(cls, sizes: Sizes, entries: dict[int, int]) -> SparseTensor:
        return cls(sizes, entries, words_of(entries.values()))

    @classmethod
    def load(cls, array: StoredMatrix, axes: Sequence[Axis], shape: Sequence[int]) -> SparseTensor:
        """A given array. An axis that occurs twice takes a diagonal."""
        meter.require_room(prices.sparse_room(array.stored, 1))
        meter.spend(prices.rearranging(array.stored, 0))
        columns, rows = array.shape[1], enumerate(array.distinct_rows())
        entries = {i * columns + j: x for i, row in rows for j, x in row if x}
        sizes = dict(zip(axes, shape, strict=True))
        if len(sizes) < len(axes):  # an entry is on the diagonal if its first axes lead back to it
            by_place = cls.of(dict(enumerate(shape)), entries)
            first = {axis: place for place, axis in reversed(list(enumerate(axes)))}
            back = by_place.offsets([first[axis] for axis in axes])
            moved = zip(by_place.offsets([first[axis] for axis in sizes]), back, strict=True)
            entries = {
                new: entries[at] for at, (new, to) in zip(entries, moved, strict=True) if at == to
            }
        return cls.of(sizes, entries)

    @property
    def room(self) -> int:
        return prices.sparse_room(len(self.entries), self.words)

    def offsets(self, axes: Sequence[Axis]) -> list[int]:
        """Where each nonzero falls in a tensor with these of its axes, which may repeat."""
        meter.spend(prices.rearranging(len(self.entries), len(axes)))
        own, offsets = strides_of(self.sizes, self.sizes.values()), [0] * len(self.entries)
        for axis in axes:
            stride, size = own[axis], self.sizes[axis]
            pairs = zip(offsets, self.entries, strict=True)
            offsets = [offset * size + at // stride % size for offset, at in pairs]
        return offsets

    def in_full(self, axes: Sequence[Axis], count: int) -> list[int]:
        """All the `count` entries over these axes, summed over the others."""
        meter.require_room(self.room + count * self.words)
        meter.spend(prices.copying(count))
        entries = [0] * count
        for offset, x in zip(self.offsets(axes), self.entries.values(), strict=True):
            entries[offset] += x
        return entries


def contract_sparse(left: SparseTensor, right: SparseTensor, keep: Container[Axis]) -> SparseTensor:
    """The product, summed over the axes that are not in `keep`."""
    shared = [axis for axis in left.sizes if axis in right.sizes]
    rows = {axis: size for axis, size in left.sizes.items() if axis in keep}
    columns = {x: size for x, size in right.sizes.items() if x in keep and x not in left.sizes}
    meter.limit(count := volume(rows | columns), limits.MAX_INDEX, "places in a tensor")
    partners: dict[int, list[tuple[int, int]]] = defaultdict(list)
    theirs = zip(right.offsets(list(columns)), right.entries.values(), strict=True)
    for key, partner in zip(right.offsets(shared), theirs, strict=True):
        partners[key].append(partner)
    met = [partners.get(key, ()) for key in left.offsets(shared)]
    terms, width = sum(map(len, met)), volume(columns)
    result_room = prices.sparse_room(min(terms, count), left.words + right.words)
    meter.require_room(left.room + right.room + result_room)
    meter.spend(prices.sparse_contraction(terms, left.words * right.words))
    sums: dict[int, int] = defaultdict(int)
    for row, x, others in zip(left.offsets(list(rows)), left.entries.values(), met, strict=True):
        for column, y in others:
            sums[row * width + column] += x * y
    return SparseTensor.of(rows | columns, sums)
