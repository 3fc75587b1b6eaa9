"""Contraction plans: the order in which tensors are multiplied in pairs, and one loop to run it.

A plan is made from shapes alone, so its cost is known before any entry is touched. Indices of size
1 are left out, so no array that is small enough to hold has more axes than NumPy allows.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from math import prod
from operator import matmul
from typing import Any, NamedTuple, TypeAlias, TypeVar

Indices: TypeAlias = tuple[int, ...]
#: The pairs of tensors that a contraction multiplies, as a certificate lists them.
Order: TypeAlias = Sequence[tuple[int, int]]
#: A product of two stacks of matrices, as `numpy.matmul` is for floats and Python's integers.
Multiply: TypeAlias = Callable[[Any, Any], Any]
_Value = TypeVar("_Value")
#: opt_einsum's search weighs each pair of tensors that share some of their indices, but not all.
_MOST_PAIRS_TO_SEARCH = 2**18


class Join(NamedTuple):
    """A product of two tensors, as one product of matrices for each value of `batch`.

    Tensors are numbered from 0: first the given ones, then each step's result. Before the product,
    each operand is summed over the indices that are listed for neither it nor both.
    """

    left: int
    right: int
    number: int  #: of the result
    batch: Indices  #: on both, and still needed
    rows: Indices  #: on the left only, and still needed
    summed: Indices  #: on both, and nowhere else
    columns: Indices  #: on the right only, and still needed

    @property
    def result(self) -> Indices:
        return self.batch + self.rows + self.columns


class ContractionPlan(NamedTuple):
    """A plan. `largest` counts the entries of the largest result."""

    inputs: tuple[Indices, ...]
    output: Indices
    sizes: tuple[int, ...]
    steps: tuple[Join, ...]
    multiplications: int
    largest: int

    @property
    def order(self) -> Order:
        return [(step.left, step.right) for step in self.steps]

    @property
    def last(self) -> int:
        """The number of the tensor that is left at the end."""
        return len(self.inputs) + len(self.steps) - 1

    def indices(self, number: int) -> Indices:
        """Those of a given tensor, or of a step's result."""
        given = len(self.inputs)
        return self.inputs[number] if number < given else self.steps[number - given].result

    def shape(self, indices: Iterable[int]) -> list[int]:
        return [self.sizes[index] for index in indices]

    def entries(self, indices: Iterable[int]) -> int:
        return prod(self.shape(indices))

    def fold(
        self, load: Callable[[int], _Value], join: Callable[[Join, _Value, _Value], _Value]
    ) -> _Value:
        """Follow the plan with any value in place of each tensor: its entries, its price, ...

        `load` gives the value of a given tensor when its turn comes, and `join` that of a product.
        """
        waiting: dict[int, _Value] = {}

        def take(number: int) -> _Value:
            return waiting.pop(number) if number in waiting else load(number)

        for step in self.steps:
            waiting[step.number] = join(step, take(step.left), take(step.right))
        return take(self.last)

    def run(self, arrays: Sequence[Any], multiply: Multiply = matmul) -> Any:
        """Contract NumPy arrays, flat or shaped. The result is flat, with the last index fastest.

        >>> import numpy
        >>> plan = plan_contraction([(0, 1), (1,)], (0,), [2, 2])
        >>> arrays = [numpy.array([1, 2, 3, 4]), numpy.array([1, 10])]
        >>> from cacsym.engine.linear import multiply_modulo
        >>> plan.run(arrays).tolist(), plan.run(arrays, multiply_modulo(5)).tolist()
        ([21, 43], [1, 3])
        """
        result = self.fold(
            arrays.__getitem__, lambda step, left, right: multiply(*self.stacks(step, left, right))
        )
        return self._arranged(result, self.last, self.output)

    def gradients(
        self, arrays: Sequence[Any], multiply: Multiply = matmul, first: int = 0
    ) -> list[Any]:
        """For each tensor from `first` on, the derivatives of the result by its entries.

        The result must have one index, the batch. An array here has the batch first, and then an
        axis for each of the tensor's other distinct indices. This costs about three runs.

        >>> import numpy
        >>> plan = plan_contraction([(0, 1), (1,)], (0,), [2, 2])
        >>> [each.tolist() for each in plan.gradients([numpy.arange(4), numpy.array([1, 10])])]
        [[[1, 10], [1, 10]], [[0, 1], [2, 3]]]
        """
        import numpy

        values, needed = list(arrays), set(range(first, len(arrays)))
        for step in self.steps:
            values.append(multiply(*self.stacks(step, values[step.left], values[step.right])))
            if not needed.isdisjoint((step.left, step.right)):
                needed.add(step.number)
        found = {self.last: (numpy.ones(self.entries(self.output), values[-1].dtype), self.output)}
        for step in reversed([step for step in self.steps if step.number in needed]):
            above, indices = found.pop(step.number)
            for ours, theirs in (step.left, step.right), (step.right, step.left):
                if ours not in needed:
                    continue
                pair = indices, self.indices(theirs)
                kept = {*self.output, *self.indices(ours)} & {*pair[0], *pair[1]}
                back = Planner(pair, sorted(kept), self.sizes).finish([(0, 1)])
                found[ours] = back.run([above, values[theirs]], multiply), back.output

        def spread(number: int) -> Any:
            """It is constant along the indices that no other tensor has."""
            (array, has), wanted = (
                found[number],
                [*dict.fromkeys(self.output + self.inputs[number])],
            )
            turned = array.reshape(self.shape(has)).transpose(
                [has.index(i) for i in wanted if i in has]
            )
            shaped = turned.reshape([self.sizes[i] if i in has else 1 for i in wanted])
            return numpy.broadcast_to(shaped, self.shape(wanted))

        return [spread(number) for number in range(first, len(self.inputs))]

    def stacks(self, step: Join, left: Any, right: Any) -> tuple[Any, Any]:
        """The arrays of a step's operands, as the two stacks of matrices that it multiplies."""
        return (
            self._arranged(left, step.left, step.batch, step.rows, step.summed),
            self._arranged(right, step.right, step.batch, step.summed, step.columns),
        )

    def _arranged(self, array: Any, number: int, *groups: Indices) -> Any:
        """A tensor's array with one axis for each group of indices, summed over all the others."""
        indices, wanted = self.indices(number), sum(groups, ())
        if indices != wanted:
            import numpy

            labels = [list(map(indices.index, each)) for each in (indices, wanted)]
            shaped = array.reshape(self.shape(indices))
            array = numpy.asarray(numpy.einsum(shaped, *labels), array.dtype)
        return array.reshape(list(map(self.entries, groups)))


class Planner:
    """A plan in the making. It knows which indices each product must keep."""

    def __init__(
        self, inputs: Iterable[Iterable[int]], output: Iterable[int], sizes: Sequence[int]
    ) -> None:
        self._inputs, self._output = tuple(map(tuple, inputs)), tuple(output)
        self._sizes, self._steps = tuple(sizes), list[Join]()
        self.multiplications, self._largest = 0, self.entries(self._output)
        #: The indices of each tensor that is not yet multiplied, and those tensors for each index.
        self.unused = {number: set(indices) for number, indices in enumerate(self._inputs)}
        self.holders: dict[int, set[int]] = defaultdict(set)
        for number, indices in (*self.unused.items(), (-1, self._output)):
            for index in indices:
                self.holders[index].add(number)

    def entries(self, indices: Iterable[int]) -> int:
        return prod([self._sizes[index] for index in indices])

    def join(self, left: int, right: int) -> int:
        """Plan the product of two unused tensors, and return its number."""
        number, needed = len(self._inputs) + len(self._steps), set()
        ours, theirs = self.unused.pop(left), self.unused.pop(right)
        for index in ours | theirs:
            holders = self.holders[index]
            holders.difference_update((left, right))
            if holders:
                holders.add(number)
                needed.add(index)
        self.unused[number], both = needed, ours & theirs
        groups = both & needed, needed - theirs, both - needed, needed - ours
        self._steps.append(Join(left, right, number, *map(self._long, map(sorted, groups))))
        entries = self.entries(needed)
        self.multiplications += entries * self.entries(both - needed)
        self._largest = max(self._largest, entries)
        return number

    def finish(self, pairs: Iterable[tuple[int, int]] = ()) -> ContractionPlan:
        """The plan, after these further products. They must leave one tensor."""
        for left, right in pairs:
            self.join(left, right)
        inputs, output = tuple(map(self._long, self._inputs)), self._long(self._output)
        costs = self.multiplications, self._largest
        return ContractionPlan(inputs, output, self._sizes, tuple(self._steps), *costs)

    def _long(self, indices: Iterable[int]) -> Indices:
        return tuple([index for index in indices if self._sizes[index] > 1])


def plan_contraction(
    inputs: Iterable[Iterable[int]], output: Iterable[int], sizes: Sequence[int]
) -> ContractionPlan:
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
    # The tensors' own order comes last, so that it is given up as soon as it costs more.
    best = Planner(tensors, kept, sizes).finish(orders.pop())
    for order in reversed(orders):
        planner = Planner(tensors, kept, sizes)
        for left, right in order:
            planner.join(left, right)
            if planner.multiplications > best.multiplications:
                break
        else:
            best = planner.finish()
    return best
