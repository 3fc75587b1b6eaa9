"""The heaviest rows and columns of a reduced matricization, and the entries that they meet in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import product
from math import inf, prod
from typing import NamedTuple, TypeAlias

import numpy as np

from cacsym.bounds.spectrum.reduced import Frame, Product, Reduced, rescaled
from cacsym.check import limits, prices
from cacsym.engine.floats import Array, einsum
from cacsym.engine.ledger import BALL_BITS
from cacsym.network.partition import COLUMN, ROW

#: For the rows and for the columns, an array with each line's vector of each leaf of that side.
Kept: TypeAlias = "tuple[Array, Array]"


def all_lines(counts: Sequence[int]) -> Array:
    """With the last leaf's vector running fastest."""
    return np.array(list(product(*map(range, counts))), int).reshape(prod(counts), len(counts))


def heaviest_lines(shares: Sequence[Array], count: int) -> Array:
    """Those with the largest product of their vectors' shares. Vector 0 counts as the heaviest.

    Leaves are ranked by their second share. Then each line follows from one that is no lighter.
    """
    costs = [-np.log(each.clip(1e-300)) for each in shares]
    ranked = sorted((n for n, each in enumerate(costs) if len(each) > 1), key=lambda n: costs[n][1])
    lines = np.zeros((count, len(shares)), int)
    queue: list[tuple[float, tuple[tuple[int, int], ...]]] = [(0.0, ())]
    for found, row in enumerate(lines):
        if not queue:
            return lines[:found]
        _, line = heappop(queue)
        for place, vector in line:
            row[ranked[place]] = vector
        place, vector = line[-1] if line else (-1, 0)
        later = []
        if line and vector + 1 < len(costs[ranked[place]]):
            later.append((*line[:-1], (place, vector + 1)))
        if place + 1 < len(ranked):
            later.append((*line, (place + 1, 1)))
            if vector == 1:
                later.append((*line[:-1], (place + 1, 1)))
        for each in later:
            heappush(queue, (sum(costs[ranked[p]][v] for p, v in each), each))
    return lines


class _Pairs(NamedTuple):
    """The distinct parts of lines in a product, as places in its two operands."""

    left: Array
    right: Array
    counts: tuple[int, int]  #: of the operands' own parts

    @property
    def all_at_once(self) -> bool:
        return prices.takes_all_pairs(*self.counts, len(self.left))


class Plan:
    """How to contract for the kept lines, with one entry for each distinct part of a line."""

    def __init__(self, reduced: Reduced, kept: Kept, order: Sequence[Product]) -> None:
        self.reduced, self.kept, self.order = reduced, kept, order
        nowhere = [np.zeros(len(lines), int) for lines in kept]
        places = [nowhere] * len(reduced.core)
        self._vectors: list[Array] = []  # of each leaf, those that some line has
        for side, lines in enumerate(kept):
            for column in lines.T:
                vectors, own = np.unique(column, return_inverse=True)
                self._vectors.append(vectors)
                places.append([own, nowhere[1]] if side == 0 else [nowhere[0], own])
        self._pairs: list[list[_Pairs]] = []
        for left, right, _ in order:
            self._pairs.append([])
            places.append([])
            for ours, theirs in zip(places[left], places[right], strict=True):
                counts = int(ours.max()) + 1, int(theirs.max()) + 1
                codes, own = np.unique(ours * counts[1] + theirs, return_inverse=True)
                self._pairs[-1].append(_Pairs(codes // counts[1], codes % counts[1], counts))
                places[-1].append(own)
            places[left] = places[right] = []
        self._places = places[-1]

    def costs(self) -> tuple[float, int]:
        """About what the checker spends, and the entries of the largest tensor."""
        work, largest = 0.0, 0
        for batch, rows, inner, columns in self._shapes():
            work += prices.ball_contraction(batch, rows, inner, columns, BALL_BITS)
            entries = [batch * rows * inner, batch * inner * columns, batch * rows * columns]
            work += 2 * prices.copying(sum(entries)) + 6 * sum(map(len, self.kept))
            largest = max(largest, *entries)
        return work, largest

    def price(self) -> float:
        work, largest = self.costs()
        return work if largest <= limits.MAX_BALLS else inf

    def _shapes(self) -> Iterator[tuple[int, int, int, int]]:
        sizes = self.reduced.network.sizes
        indices = [*map(set, self.reduced.indices), *(set(step.indices) for step in self.order)]
        for (left, right, kept), sides in zip(self.order, self._pairs, strict=True):
            ours, theirs = indices[left], indices[right]
            groups = ours & theirs & {*kept}, ours - theirs, ours & theirs - {*kept}, theirs - ours
            batch, rows, inner, columns = (prod(sizes[i] for i in group) for group in groups)
            for pairs in sides:
                if pairs.all_at_once:
                    rows, columns = rows * pairs.counts[0], columns * pairs.counts[1]
                else:
                    batch *= len(pairs.left)
            yield batch, rows, inner, columns

    def run(self, frames: Sequence[Frame]) -> tuple[Array, float]:
        """The matrix, and log2 of what it has been divided by."""
        reduced, exponent = self.reduced, 0.0
        arrays = {number: array[None, None] for number, (array, _) in enumerate(reduced.core)}
        for number, (leaf, frame) in enumerate(zip(reduced.leaves, frames, strict=True)):
            array = reduced.leaf_array(number, frame)[self._vectors[number]]
            arrays[len(arrays)] = np.expand_dims(array, {ROW: 1, COLUMN: 0}[leaf.side])
        indices = [*reduced.indices, *(step.indices for step in self.order)]
        steps = zip(self.order, self._pairs, strict=True)
        for number, ((left, right, kept), sides) in enumerate(steps, len(arrays)):
            ours, theirs = arrays.pop(left), arrays.pop(right)
            names = [(f"left {axis}", f"right {axis}") for axis in range(2)]
            for axis, pairs in enumerate(sides):
                if not pairs.all_at_once:
                    ours, theirs = ours.take(pairs.left, axis), theirs.take(pairs.right, axis)
                    names[axis] = names[axis][:1] * 2
            array = einsum(
                (ours, (names[0][0], names[1][0], *indices[left])),
                (theirs, (names[0][1], names[1][1], *indices[right])),
                keep=(*dict.fromkeys(names[0] + names[1]), *kept),
            )
            for axis, pairs in enumerate(sides):
                if pairs.all_at_once:
                    array = array[(slice(None),) * axis + (pairs.left, pairs.right)]
            arrays[number], more = rescaled(array)
            exponent += more
        [array] = arrays.values()
        return array.reshape(*array.shape[:2], -1).sum(2)[np.ix_(*self._places)], exponent
