"""Sharing out an error among the edges of a tree, where it saves the most weights."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import inf, prod
from typing import Any, NamedTuple

import numpy as np

from cacsym.engine.floats import Array

_BISECTIONS = 14


class Narrowing(NamedTuple):
    """An index of a tensor, at which an edge can be narrowed."""

    edge: int
    at: int
    is_bond: bool  #: the index itself shrinks. Otherwise a matrix is split off the tensor


class WeightCounts:
    """How many weights a network has, if its edges are narrowed to given ranks.

    For each tensor, `shapes` has the size of each index, and `narrowings` the places to narrow it.
    """

    def __init__(
        self, shapes: Sequence[Mapping[int, int]], narrowings: Mapping[int, list[Narrowing]]
    ) -> None:
        self._shapes = shapes
        self._narrowings = [
            sorted(narrowings.get(t, ()), key=lambda x: not x.is_bond) for t in range(len(shapes))
        ]
        self._touched: dict[int, set[int]] = defaultdict(set)
        for tensor, each in enumerate(self._narrowings):
            for narrowing in each:
                self._touched[narrowing.edge].add(tensor)

    def total(self, ranks: Sequence[int]) -> float:
        """The weights of the network at these ranks."""
        return sum(float(self._narrowed(tensor, ranks)[0]) for tensor in range(len(self._shapes)))

    def around(self, edge: int, ranks: Sequence[int], most: int) -> Array:
        """The weights of the tensors at an edge, for each of its ranks from 1 to `most`."""
        tensors, choices = self._touched[edge], np.arange(1.0, most + 1)
        tried = {
            narrowing.edge: ranks[narrowing.edge]
            for t in tensors
            for narrowing in self._narrowings[t]
        }
        return np.asarray(sum(self._narrowed(t, {**tried, edge: choices})[0] for t in tensors))

    def worthwhile(self, tensor: int, ranks: Sequence[int]) -> list[Narrowing]:
        """The narrowings that save weights at these ranks."""
        saves = self._narrowed(tensor, ranks)[1]
        return [
            narrowing
            for narrowing, is_made in zip(self._narrowings[tensor], saves, strict=True)
            if is_made
        ]

    def _narrowed(self, tensor: int, ranks: Any) -> tuple[Any, list[Any]]:
        """A tensor's weights, and which narrowings are made. A rank may be an array of choices."""
        shape = self._shapes[tensor]
        core, outer, made = float(prod(shape.values())), 0.0, []
        for edge, index, is_bond in self._narrowings[tensor]:
            rank, size = ranks[edge], shape[index]
            narrow, matrix = core / size * rank, 0 if is_bond else size * rank
            made.append(saves := narrow + matrix < core)
            core, outer = core + saves * (narrow - core), outer + saves * matrix
        return core + outer, made


def allocate(counts: WeightCounts, tails: Sequence[Array], budget: float) -> list[int]:
    """Ranks whose errors add up to at most the budget. `tails[e][r - 1]` is edge e's at rank r.

    They leave no more weights than an equal share of the budget for each edge does.
    """
    equal = [1 + int(np.argmax(tail <= budget / len(tails))) for tail in tails]
    starts = equal, _at_one_price(counts, tails, budget, equal)
    return min((_filled(counts, tails, budget, ranks) for ranks in starts), key=counts.total)


def _spent(tails: Sequence[Array], ranks: Sequence[int]) -> float:
    return float(sum(tail[rank - 1] for tail, rank in zip(tails, ranks, strict=True)))


def _at_one_price(
    counts: WeightCounts, tails: Sequence[Array], budget: float, start: list[int]
) -> list[int]:
    """Ranks at which every edge trades error for weights at one rate, the lowest within budget."""
    best, low, high = start, 0.0, np.log2(2 * counts.total(start))
    for _ in range(_BISECTIONS if budget > 1e-200 else 0):
        ranks, rate = list(best), (low + high) / 2
        for edge, tail in enumerate(tails):
            weights = counts.around(edge, ranks, len(tail))
            ranks[edge] = 1 + int(np.argmin(weights + 2**rate / budget * tail))
        if _spent(tails, ranks) <= budget:
            best, high = ranks, rate
        else:
            low = rate
    return best


def _filled(
    counts: WeightCounts, tails: Sequence[Array], budget: float, start: list[int]
) -> list[int]:
    """These ranks, raised where that costs no weights, then lowered until the budget is spent."""
    ranks = list(start)
    for edge, tail in enumerate(tails):
        weights = counts.around(edge, ranks, len(tail))
        ranks[edge] = 1 + int(np.flatnonzero(weights <= weights[ranks[edge] - 1])[-1])
    left, pending = budget - _spent(tails, ranks), list(range(len(tails)))

    def best_step(edge: int) -> tuple[float, int]:
        """The least error for each weight saved, and the rank that has it."""
        weights, tail = counts.around(edge, ranks, ranks[edge]), tails[edge][: ranks[edge]]
        saved, added = weights[-1] - weights, tail - tail[-1]
        rates = np.where((saved > 0) & (added <= left), added / saved.clip(1), inf)
        return float(rates.min()), 1 + int(rates.argmin())

    while pending:
        rates = {edge: best_step(edge)[0] for edge in pending}
        pending = sorted((edge for edge in pending if rates[edge] < inf), key=rates.__getitem__)
        for edge in pending[: 1 + len(pending) // 4]:
            rate, rank = best_step(edge)
            if rate < inf:
                left -= tails[edge][rank - 1] - tails[edge][ranks[edge] - 1]
                ranks[edge] = rank
    return ranks
