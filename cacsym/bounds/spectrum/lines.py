"""Choosing lines. Each is a row of an array, with the vector that it picks of each leaf."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import islice, product
from math import prod
from typing import TypeAlias

import numpy as np

from cacsym.engine.floats import Array

#: The leaves at which a line does not pick vector 0, in increasing order, each with its vector.
_Picks: TypeAlias = tuple[tuple[int, int], ...]


def all_lines(counts: Sequence[int]) -> Array:
    """For leaves with this many vectors each. The last leaf's vector runs fastest."""
    return np.array(list(product(*map(range, counts))), int).reshape(prod(counts), len(counts))


def heaviest_lines(weights: Sequence[Array], count: int) -> Array:
    """At most `count` lines, with the largest products of their vectors' weights.

    Each leaf's weights start at 1 and fall.

    >>> heaviest_lines([np.array([1, 0.1]), np.array([1, 0.5, 0.2])], 4).tolist()
    [[0, 0], [0, 1], [0, 2], [1, 0]]
    """
    costs = [-np.log(each.clip(1e-300)) for each in weights]
    ranked = sorted((n for n, each in enumerate(costs) if len(each) > 1), key=lambda n: costs[n][1])
    found = list(islice(_cheapest_first([costs[leaf] for leaf in ranked]), count))
    lines = np.zeros((len(found), len(weights)), int)
    for line, picks in zip(lines, found, strict=True):
        for leaf, vector in picks:
            line[ranked[leaf]] = vector
    return lines


def _cheapest_first(costs: Sequence[Array]) -> Iterator[_Picks]:
    """All lines, by the sum of their vectors' costs. The leaves are sorted by that of vector 1.

    Each line is reached from exactly one that costs no more: by raising its last pick, by adding
    vector 1 of the next leaf, or by moving a last pick of vector 1 on to the next leaf.
    """
    queue: list[tuple[float, _Picks]] = [(0.0, ())]
    while queue:
        _, line = heappop(queue)
        yield line
        leaf, vector = line[-1] if line else (-1, 0)
        successors = []
        if line and vector + 1 < len(costs[leaf]):
            successors.append((*line[:-1], (leaf, vector + 1)))
        if leaf + 1 < len(costs):
            successors.append((*line, (leaf + 1, 1)))
            if vector == 1:
                successors.append((*line[:-1], (leaf + 1, 1)))
        for picks in successors:
            heappush(queue, (sum(costs[leaf][vector] for leaf, vector in picks), picks))
