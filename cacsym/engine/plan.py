"""Contraction plans: the order in which tensors are multiplied in pairs, and what that costs.

The cost is known before any entry is touched. Indices of size 1 are left out of a plan, so no
array that is small enough to hold has more axes than NumPy allows.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from math import prod
from operator import matmul
from typing import Any, NamedTuple, TypeAlias

Indices: TypeAlias = tuple[int, ...]
#: opt_einsum's search weighs each pair of tensors that share some of their indices, but not all.
_MOST_PAIRS_TO_SEARCH = 2**18


class Step(NamedTuple):
    """A product of two tensors, as one product of matrices for each value of `batch`.

    Tensors are numbered from 0: first the given ones, then each step's result. Before the product,
    each operand is summed over the indices that are listed for neither it nor both.
    """

    left: int
    right: int
    batch: Indices  #: on both, and still needed
    rows: Indices  #: on the left only, and still needed
    summed: Indices  #: on both, and nowhere else
    columns: Indices  #: on the right only, and still needed

    @property
    def result(self) -> Indices:
        return self.batch + self.rows + self.columns


class Contraction(NamedTuple):
    """A plan. `largest` counts the entries of the largest result."""

    inputs: tuple[Indices, ...]
    output: Indices
    sizes: Sequence[int]
    steps: tuple[Step, ...]
    multiplications: int
    largest: int

    def entries(self, indices: Iterable[int]) -> int:
        return prod(self.sizes[index] for index in indices)

    def run(self, arrays: Sequence[Any], multiply: Callable[[Any, Any], Any] = matmul) -> Any:
        """Contract NumPy arrays, flat or shaped. The result is flat, with the last index fastest.

        `multiply` takes stacks of matrices, as `numpy.matmul` does.

        >>> import numpy
        >>> plan = plan_contraction([(0, 1), (1,)], (0,), [2, 2])
        >>> plan.run([numpy.array([1, 2, 3, 4]), numpy.array([1, 10])]).tolist()
        [21, 43]
        """
        unused = dict(enumerate(zip(arrays, self.inputs, strict=True)))
        for number, step in enumerate(self.steps, len(arrays)):
            left = self._arrange(*unused.pop(step.left), step.batch, step.rows, step.summed)
            right = self._arrange(*unused.pop(step.right), step.batch, step.summed, step.columns)
            unused[number] = multiply(left, right), step.result
        [(array, indices)] = unused.values()
        return self._arrange(array, indices, self.output)

    def _arrange(self, array: Any, indices: Indices, *groups: Indices) -> Any:
        """The array with one axis for each group of indices, summed over all the others."""
        import numpy

        wanted = [index for group in groups for index in group]
        array = array.reshape([self.sizes[index] for index in indices])
        if list(indices) != wanted:
            labels = [list(map(indices.index, each)) for each in (indices, wanted)]
            array = numpy.asarray(numpy.einsum(array, *labels), array.dtype)
        return array.reshape(list(map(self.entries, groups)))


def plan_contraction(
    inputs: Iterable[Iterable[int]], output: Iterable[int], sizes: Sequence[int]
) -> Contraction:
    """The cheapest of three plans: two greedy ones by opt_einsum, and the tensors in their order.

    `inputs` has the indices of each tensor. `output` lists, once each, those that are not summed.
    The same arguments give the same plan.

    >>> plan = plan_contraction([(0, 1), (1, 2), (2,)], (0,), [10, 10, 10])
    >>> plan.multiplications, plan.largest
    (200, 10)
    """
    from opt_einsum.paths import ssa_greedy_optimize

    *tensors, kept = (tuple(i for i in each if sizes[i] > 1) for each in (*inputs, output))
    count = len(tensors)
    orders = [[(count + step - 1 if step else 0, step + 1) for step in range(count - 1)]]
    sets = list(map(frozenset, tensors))
    holders = Counter(index for indices in set(sets) for index in indices)
    if count > 2 and sum(n * n for n in holders.values()) <= _MOST_PAIRS_TO_SEARCH:
        problem = sets, frozenset(kept), dict(enumerate(sizes))
        for cost in ("memory-removed", lambda result_size, *_: result_size):
            orders.append(ssa_greedy_optimize(*problem, cost_fn=cost))
    plans = (_follow(order, tuple(tensors), kept, sizes) for order in orders)
    return min(plans, key=lambda plan: plan.multiplications)


def _follow(
    pairs: Iterable[tuple[int, int]],
    inputs: tuple[Indices, ...],
    output: Indices,
    sizes: Sequence[int],
) -> Contraction:
    """The plan that multiplies these pairs in turn."""
    unused = {number: set(indices) for number, indices in enumerate(inputs)}
    holders = Counter(index for indices in (*unused.values(), output) for index in indices)
    steps, multiplications, largest = [], 0, prod(sizes[index] for index in output)
    for number, (left, right) in enumerate(pairs, len(inputs)):
        ours, theirs = unused.pop(left), unused.pop(right)
        holders.subtract([*ours, *theirs])
        needed = unused[number] = {index for index in ours | theirs if holders[index]}
        holders.update(needed)
        both = ours & theirs
        groups = both & needed, needed - theirs, both - needed, needed - ours
        steps.append(Step(left, right, *(tuple(sorted(group)) for group in groups)))
        entries = prod(sizes[index] for index in needed)
        multiplications += entries * prod(sizes[index] for index in both - needed)
        largest = max(largest, entries)
    return Contraction(inputs, output, sizes, tuple(steps), multiplications, largest)
