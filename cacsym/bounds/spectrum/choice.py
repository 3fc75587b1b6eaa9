"""Choosing the partition for a width within an error: any will do, so the highest bound is best.

A small tensor is written out, and each partition judged by its singular values. A larger tree's are
judged by their purity, and the best few by a small compression.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from math import inf, prod

import numpy as np

from cacsym.bounds.search import Search
from cacsym.bounds.spectrum.within import BoundWithin, Within
from cacsym.bounds.tensors.partitions import plain_partitions
from cacsym.engine.floats import Array, plan_einsum, squared_tails, unfolded
from cacsym.errors import LimitError
from cacsym.network.partition import Partition

_MOST_DENSE_ENTRIES = 2**20
#: The multiplications that the search may spend on dense matrices, and the least that one costs.
_DENSE_WORK, _OVERHEAD = 2**32, 2**20
#: The search by purity takes this many tensors in all, and fewer if they are wide.
_TENSORS_TO_WALK, _PURITY_WORK = 2**11, 2**28
TRIAL_LINES = 64


def best_bound(within: Within, suggested: Sequence[Partition], budget: int) -> BoundWithin:
    network, count = within.network, within.network.inputs
    even, *others = plain_partitions(network)
    starts = within.admitted([even, *suggested, *others], budget)
    if (dense := _dense(within)) is not None:
        tries = _DENSE_WORK // (_OVERHEAD + int(dense.size**1.5))
        ranked = Search(count, lambda rows: _rank_within(dense, rows, within)).explore(
            starts, tries
        )
        rows = next(rows for rows in ranked if within.can_be_checked(rows, budget))
        return within.bound(rows, budget)
    work = sum(max(shape, default=1) ** 3 * prod(shape) for shape in network.shapes)
    tries = min(_TENSORS_TO_WALK // len(network.tensors), _PURITY_WORK // work)
    if within.log2_inverse_purity(starts[0]) == -inf:
        tries = 0
    ranked = Search(count, within.log2_inverse_purity).explore(starts, tries)
    best = ranked[0]
    if within.rank_by_purity(within.log2_inverse_purity(best)) <= budget:
        finalists = [rows for rows in ranked if rows is best or rows in starts]
        best = max(finalists, key=lambda rows: _trial(within, rows, min(budget, TRIAL_LINES)))
    return within.bound(best, budget)


def _trial(within: Within, rows: Partition, lines: int) -> tuple[float, float]:
    """A quick score: the bound from this many lines, and then the cut to break ties."""
    with suppress(LimitError):
        return within.bound(rows, lines).value.log2(), within.cut(rows).cost.log2()
    return -inf, -inf


def _dense(within: Within) -> Array | None:
    """The tensor over its norm, with an axis for each variable, if that is small and plain."""
    network = within.network
    if not len(set(network.variables)) == network.inputs <= 32:
        return None
    if prod(network.input_sizes) > _MOST_DENSE_ENTRIES:
        return None
    shapes = [(network.shapes[array], indices) for array, indices in network.tensors]
    plan = plan_einsum(shapes, network.variables)
    if plan.largest > 16 * _MOST_DENSE_ENTRIES:
        return None
    tensor: Array = plan.run(within.arrays).reshape(network.input_sizes)
    return tensor / norm if 0 < (norm := float(np.linalg.norm(tensor))) < inf else None


def _rank_within(dense: Array, partition: Partition, within: Within) -> float:
    """The least rank within the error, plus a fraction that grows as the next one comes nearer."""
    values = np.linalg.svd(unfolded(dense, partition.variables(dense.ndim)), compute_uv=False)
    tails, allowed = squared_tails(values), max(float(within.epsilon**2), 1e-28)
    rank = max(1, int((tails > allowed).sum()))
    return rank + float(tails[rank]) / allowed / 2
