"""The product of some parts and tensors, planned before it is taken."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache, reduce
from math import prod
from typing import NamedTuple

import numpy as np

from cacsym.bounds.blocks.parts import PRIME, BlockPart, multiply
from cacsym.bounds.blocks.recipes import Recipe
from cacsym.bounds.blocks.sizing import PartSize
from cacsym.engine.elimination import plan_elimination
from cacsym.engine.exact_prices import Price, price_of_part
from cacsym.engine.live import Live, Support
from cacsym.engine.plan import ContractionPlan, Indices, plan_contraction
from cacsym.network.partition import COLUMN, ROW

#: An index with at most this many live values, and at least this many tensors, may be split.
_FEW_VALUES, _MANY_HOLDERS = 8, 4


class _Case(NamedTuple):
    live: Live
    plan: ContractionPlan
    price: Price


class PartProduct:
    """`shared` counts the holders of the indices that stay. Only the tensors have those in `inner`.

    A sum over several ways to split a region, as in a quad graph, has one index that chooses the
    way. Taking its values one by one leaves a tree each time, where the whole has wide cycles.
    """

    def __init__(
        self,
        support: Support,
        live: Live,
        parts: Sequence[BlockPart],
        tensors: Sequence[int],
        shared: Mapping[int, int],
        inner: Collection[int],
    ) -> None:
        self._support, self._parts, self._tensors = support, parts, tensors
        self._shared, self._inner = shared, inner
        self._split: int | None = None
        self._cases = [self._case(live)]
        holders = support.network.holders
        index = max(sorted(inner), key=lambda index: len(holders[index]), default=None)
        if index is not None and len(holders[index]) >= _MANY_HOLDERS:
            values = np.flatnonzero(live[index]).tolist()
            if len(values) <= _FEW_VALUES:
                changes = (support.given(live, index, value, inner) for value in values)
                cases = [self._case(ChainMap(changed, live)) for changed in changes]
                if sum(case.price.work for case in cases) < self._cases[0].price.work:
                    self._split, self._cases = index, cases
        self.largest = max(case.plan.largest for case in self._cases)

    def run(self, size: PartSize) -> BlockPart:
        """`size` is what the result is expected to have."""
        parts, cases = self._parts, self._cases
        total = np.zeros(cases[0].plan.entries(cases[0].plan.output), np.int64)
        for live, plan, _ in cases:
            if all(live[index].any() for index in self._inner):
                given = (self._support.residues(tensor, live, PRIME) for tensor in self._tensors)
                total += plan.run([*(part.array for part in parts), *given], multiply)
        rows, columns = (prod(part.array.shape[side] for part in parts) for side in (ROW, COLUMN))
        recipe = Recipe(
            [*(part.recipe for part in parts), *self._tensors],
            total.size,
            reduce(Price.then, (case.price for case in cases)),
            split=self._split,
            orders=[case.plan.order for case in cases],
        )
        return BlockPart(total.reshape(rows, columns, -1) % PRIME, self._shared, size, recipe)

    def _case(self, live: Live) -> _Case:
        """The plan has the axes: each part's rows, each part's columns, and then the indices."""
        parts, numbers = self._parts, dict[int, int]()
        sizes = [part.array.shape[side] for side in (ROW, COLUMN) for part in parts]
        lines = len(sizes)

        def numbered(indices: Iterable[int]) -> Indices:
            return tuple(numbers.setdefault(index, lines + len(numbers)) for index in indices)

        inputs = [(k, len(parts) + k, *numbered(part.holders)) for k, part in enumerate(parts)]
        inputs += (numbered(self._support.network.tensors[t].indices) for t in self._tensors)
        sizes += (max(1, int(np.count_nonzero(live[index]))) for index in numbers)
        output = *range(lines), *numbered(self._shared)
        return _Case(live, *_planned(tuple(inputs), output, tuple(sizes)))


@lru_cache(maxsize=4096)
def _planned(
    inputs: tuple[Indices, ...], output: Indices, sizes: tuple[int, ...]
) -> tuple[ContractionPlan, Price]:
    plans = (planner(inputs, output, sizes) for planner in (plan_contraction, plan_elimination))
    return min(((plan, price_of_part(plan)) for plan in plans), key=lambda pair: pair[1])
