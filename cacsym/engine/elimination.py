"""Plans that sum out one index at a time. They take linear time on a tree, and keep it narrow.

The checker plans its own contractions of balls by the same rule, so these plans foresee its work.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import reduce
from heapq import heapify, heappop, heappush
from math import inf, prod

from cacsym.engine.plan import ContractionPlan, Indices, Planner, plan_contraction

#: An index with more neighbours than this comes last: no tensor with them all could be held.
_MOST_NEIGHBOURS = 22


def plan_elimination(
    inputs: Sequence[Indices], output: Indices, sizes: Sequence[int], alike_first: bool = False
) -> ContractionPlan:
    """For each index that is summed, multiply the tensors that have it, from the smallest up.

    With `alike_first`, those with the same indices meet first, which the checker's rule lacks.

    >>> plan_elimination([(0, 1), (1, 2), (2,)], (0,), [10, 10, 10]).order
    [(2, 1), (3, 0)]
    """
    planner = Planner(inputs, output, sizes)

    def multiply(numbers: Iterable[int]) -> None:
        if alike_first:
            groups: dict[frozenset[int], list[int]] = {}
            for number in sorted(numbers):
                groups.setdefault(frozenset(planner.unused[number]), []).append(number)
            numbers = [reduce(planner.join, group) for group in groups.values()]
        reduce(planner.join, sorted(numbers, key=lambda n: (planner.entries(planner.unused[n]), n)))

    for index in _cheapest_first(inputs, set(output), sizes):
        if planner.holders[index]:
            multiply(planner.holders[index])
    multiply(planner.unused)
    return planner.finish()


def plan_alike_first(
    inputs: Sequence[Indices], output: Indices, sizes: Sequence[int]
) -> ContractionPlan:
    """An elimination that joins the Gram matrices at a pool before the matrix above meets them."""
    return plan_elimination(inputs, output, sizes, alike_first=True)


def plan_narrow(
    inputs: Sequence[Indices], output: Indices, sizes: Sequence[int]
) -> ContractionPlan:
    """A plan with small results. opt_einsum is asked only if elimination outgrows the operands."""
    plan = plan_elimination(inputs, output, sizes)
    if plan.largest <= max(map(plan.entries, (*inputs, output))):
        return plan
    return min(plan_contraction(inputs, output, sizes), plan, key=lambda each: each.largest)


def _cheapest_first(
    inputs: Sequence[Indices], kept: Collection[int], sizes: Sequence[int]
) -> Iterator[int]:
    """The indices to sum. Each is the one that leaves the smallest tensor, after those before it.

    That tensor has the index's neighbours: the other indices of the tensors that have it.
    """
    neighbours: dict[int, set[int]] = {}
    for indices in inputs:
        for index in indices:
            neighbours.setdefault(index, set()).update(indices)

    def cost(index: int) -> tuple[float, int, int]:
        if len(near := neighbours[index]) > _MOST_NEIGHBOURS:
            return inf, len(near), index
        return prod([sizes[other] for other in near]) // sizes[index], 0, index

    queue = [cost(index) for index in neighbours if index not in kept]
    heapify(queue)
    while queue:
        index = (queued := heappop(queue))[-1]
        if index in neighbours and queued == cost(index):  # otherwise it is queued again
            yield index
            near = neighbours.pop(index) - {index}
            for other in near:
                neighbours[other] |= near
                neighbours[other].discard(index)
                if other not in kept:
                    heappush(queue, cost(other))
