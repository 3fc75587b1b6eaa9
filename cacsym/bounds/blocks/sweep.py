"""One pass up a network, which multiplies parts together and closes them before they grow large."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from itertools import count
from math import prod
from typing import NamedTuple

import numpy as np

from cacsym.bounds.blocks.parts import BlockPart
from cacsym.bounds.blocks.products import PartProduct
from cacsym.bounds.blocks.recipes import Recipe
from cacsym.bounds.blocks.sizing import Junction, Options, PartSize, choose
from cacsym.engine.elimination import plan_elimination
from cacsym.engine.live import Live, Support
from cacsym.engine.sweep import Sweep
from cacsym.engine.trees import Branch, ClusterTree
from cacsym.meter import TooCostly
from cacsym.network.partition import COLUMN, ROW

#: A cluster with more children than this is taken a few tensors at a time.
_MOST_PARTS_AT_ONCE = 4


class Pending(NamedTuple):
    """Parts and tensors that are to be multiplied in one step."""

    parts: tuple[BlockPart, ...] = ()
    tensors: tuple[int, ...] = ()


class BlockSweep(Sweep[int, Pending]):
    """Its sources are the variables. No elimination has more than `longest` columns.

    `is_row` has each variable's side. If it is None, the sweep chooses the sides as it goes.
    """

    def __init__(
        self,
        support: Support,
        live: Live,
        clusters: ClusterTree,
        is_row: Sequence[bool] | None,
        longest: int,
    ) -> None:
        network = self._network = support.network
        super().__init__(clusters.tree.branches, dict(enumerate(network.variables)))
        self._support, self._live, self._clusters = support, live, clusters
        self._is_row, self._longest = is_row, longest
        self._sizes = [int(np.count_nonzero(live[index])) for index in range(len(live))]
        self._holders = Counter(network.variables)
        self._holders.update(i for tensor in network.tensors for i in set(tensor.indices))
        self._seeds, self._lean = count(1), ROW

    def whole(self) -> Recipe:
        """The recipe for the part that has everything in it, closed."""
        self.up({v: Pending((self._variable(v),)) for v in range(self._network.inputs)}, True)
        tree, members = self._clusters
        scalars = Pending((), tuple(t for cluster in tree.scalars for t in members[cluster]))
        whole = self._multiplied(reduce(self.times, map(self.at, tree.roots), scalars))
        return whole.closed(ROW, self._longest, next(self._seeds)).recipe

    def one(self, index: int) -> Pending:
        return Pending()

    def times(self, first: Pending, second: Pending) -> Pending:
        """Tensors wait for the parts' product. Where both sides have parts, each is made first."""
        if first.parts and second.parts:
            return Pending((self._multiplied(first), self._multiplied(second)))
        return Pending(first.parts + second.parts, first.tensors + second.tensors)

    def through(self, branch: Branch, target: int, others: Mapping[int, Pending]) -> Pending:
        tensors = self._clusters.members[branch.tensor]
        if len(others) == 1:
            return reduce(self.times, [*others.values(), Pending((), tensors)])
        if len(others) <= _MOST_PARTS_AT_ONCE:
            below = (each for each in others.values() if each.parts or each.tensors)
            return Pending(tuple(map(self._multiplied, below)), tensors)
        operands = [*(Pending((), (tensor,)) for tensor in tensors), *others.values()]
        indices = [*(self._network.tensors[t].indices for t in tensors), *zip(others)]
        plan = plan_elimination(indices, (target,), self._sizes)
        if plan.largest > self._longest**2:
            raise TooCostly
        return plan.fold(operands.__getitem__, lambda _, left, right: self.times(left, right))

    def _variable(self, variable: int) -> BlockPart:
        """One line for each live value of its index."""
        index = self._network.variables[variable]
        if (size := self._sizes[index]) > 4 * self._longest:
            raise TooCostly
        array, lines = np.identity(size, np.int64)[:, None, :], (size, 1)
        if self._is_row is not None and not self._is_row[variable]:
            array, lines = array.transpose(1, 0, 2), (1, size)
        recipe = Recipe([len(self._network.tensors) + variable], array.size)
        return BlockPart(array, {index: 1}, PartSize(lines, size, 1), recipe)

    def _multiplied(self, pending: Pending) -> BlockPart:
        parts, tensors = pending
        if len(parts) == 1 and not tensors:
            return parts[0]
        held = Counter(i for t in tensors for i in set(self._network.tensors[t].indices))
        for part in parts:
            held.update(part.holders)
        shared = {i: held[i] for i in sorted(held) if held[i] < self._holders[i]}
        channels = self._entries(shared)
        summed = self._entries({i for part in parts for i in part.holders} - shared.keys())
        inner = {i for i in held if i not in shared and all(i not in p.holders for p in parts)}
        room = 5 * self._longest**2 // 4 // channels
        while room:
            junction = Junction(channels, summed, room, self._longest)
            chosen = self._prepared(parts, junction)
            product = PartProduct(self._support, self._live, chosen, tensors, shared, inner)
            if product.largest <= 8 * self._longest**2:
                part = product.run(junction.result([part.size for part in chosen]))
                return part.independent(next(self._seeds))
            room //= 2
        raise TooCostly

    def _prepared(self, parts: Sequence[BlockPart], junction: Junction) -> list[BlockPart]:
        """The parts, closed, flipped and restricted as `choose` says, ready to be multiplied.

        If a closing gives less than was expected, the choice is made again.
        """
        if not parts:
            return []
        while True:
            options = tuple(map(self._options, parts))
            choices = choose(options, junction, self._is_row is None, self._lean)
            closed = [
                part if side is None else part.closed(side, self._longest, next(self._seeds))
                for part, (side, _, _) in zip(parts, choices, strict=True)
            ]
            if options == tuple(map(self._options, parts)):
                break
        if prod(prod(part.size.lines) for part in closed) > junction.room:
            self._lean = 1 - self._lean
        return [
            (part.flipped() if flip else part).restricted(lines, next(self._seeds))
            for part, (_, flip, lines) in zip(closed, choices, strict=True)
        ]

    def _options(self, part: BlockPart) -> Options:
        size = part.size
        options: list[tuple[int | None, PartSize, int]] = [(None, size, 1)]
        for side in (ROW, COLUMN) if min(size.lines) > 1 else ():
            if side in part.closings:
                left = part.closings[side]
                options.append((side, left.size, left.recipe.factor))
            else:
                options.append((side, size.closed(side), size.closable(side, self._longest)))
        return tuple(options)

    def _entries(self, indices: Iterable[int]) -> int:
        return prod([self._sizes[index] for index in indices])
