"""Contracting many tensors: one loop that follows an order, and a planner that finds one.

An order lists pairs of tensors by number, and each pair's product takes the next number. It uses
every tensor, and every product but the last, exactly once. Which order it is decides only the cost.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import heapify, heappop, heappush
from itertools import chain
from math import prod
from typing import Generic, NamedTuple, Protocol, TypeAlias, TypeVar

from cacsym.check import limits, prices
from cacsym.check.core import meter
from cacsym.check.core.fields import Field
from cacsym.check.engine.tensors import Axis, Scalar, Scalars, Sizes, Tensor, contract, volume

Order: TypeAlias = Sequence[tuple[int, int]]


class _HasAxes(Protocol):
    """A tensor, perhaps with more that a rule carries along."""

    @property
    def sizes(self) -> Sizes: ...

    @property
    def room(self) -> int: ...


_Value = TypeVar("_Value", bound=_HasAxes)
_Made = TypeVar("_Made", covariant=True)


class Deferred(NamedTuple, Generic[_Made]):
    """A tensor that is made when its turn comes, so that few are in memory at once."""

    sizes: Sizes
    make: Callable[[], _Made]


def read_order(field: Field, tensors: int) -> Order:
    """An order that multiplies this many tensors."""
    order, used = [], set()
    for product, pair in enumerate(field.items(tensors - 1), tensors):
        left, right = (operand.integer(0, product - 1) for operand in pair.items(2))
        if left == right or left in used or right in used:
            pair.reject("a tensor is used twice")
        used |= {left, right}
        order.append((left, right))
    return tuple(order)


def run(
    order: Order,
    axes: Sequence[Iterable[Axis]],
    make: Callable[[int], _Value],
    multiply: Callable[[_Value, _Value, set[Axis]], _Value],
    keep: Iterable[Axis] = (),
) -> _Value:
    """The product of the tensors `make(0)`, `make(1)` and so on, which have these axes.

    `multiply` is told which axes to keep: those in `keep`, and those that another tensor still has.
    """
    holders = Counter(chain(keep, *map(set, axes)))
    waiting: dict[int, _Value] = {}

    def take(number: int) -> _Value:
        if number < len(axes):
            return make(number)
        meter.release(waiting[number].room)
        return waiting.pop(number)

    for number, (i, j) in enumerate(order, len(axes)):
        first, second = take(i), take(j)
        for axis in first.sizes.keys() & second.sizes.keys():
            holders[axis] -= 1
        needed = {axis for axis in (*first.sizes, *second.sizes) if holders[axis] > 1}
        waiting[number] = multiply(first, second, needed)
        meter.hold(waiting[number].room)
    return take(len(axes) + len(order) - 1)


def contract_all(
    operands: Sequence[Tensor[Scalar] | Deferred[Tensor[Scalar]]],
    scalars: Scalars[Scalar],
    keep: Sequence[Axis] = (),
) -> Tensor[Scalar]:
    """The product of one or more tensors, with the axes `keep`. This plans the order."""

    def make(number: int) -> Tensor[Scalar]:
        operand = operands[number]
        return operand.make() if isinstance(operand, Deferred) else operand

    sizes = [operand.sizes for operand in operands]
    order = _plan(sizes, set(keep), scalars.require_room)
    return run(order, sizes, make, contract, keep).arranged(*keep)


def total_in_order(operands: Sequence[Deferred[Tensor[Scalar]]], order: Order) -> Scalar:
    """The product of the tensors, summed over all axes, in the order that a file gives."""
    sizes = [operand.sizes for operand in operands]
    return run(order, sizes, lambda number: operands[number].make().squeezed(), contract).total


def run_summing_early(
    order: Order,
    axes: Sequence[Iterable[Axis]],
    make: Callable[[int], Tensor[int]],
    multiply: Callable[[Tensor[int], Tensor[int], set[Axis]], Tensor[int]] = contract,
    keep: Sequence[Axis] = (),
) -> Tensor[int]:
    """As `run`, but an axis that only one tensor has, and `keep` lacks, is summed as that is made.

    This is for `Integers`, whose products would pay for every term of such a sum.
    """
    holders = Counter(chain(keep, *map(set, axes)))

    def summed(number: int) -> Tensor[int]:
        tensor = make(number)
        shared = [axis for axis in tensor.sizes if holders[axis] > 1]
        return tensor if len(shared) == len(tensor.sizes) else tensor.arranged(*shared)

    return run(order, axes, summed, multiply, keep)


class _Term(NamedTuple):
    """A tensor by its number, or the planned product of two terms."""

    sizes: Sizes
    parts: int | tuple[_Term, _Term]
    tensors: int = 1


def _plan(operands: Sequence[Sizes], kept: set[Axis], require_room: Callable[[int], None]) -> Order:
    """Sum out one axis at a time. A product that is too large is refused before any is taken."""
    meter.spend(prices.planning(map(len, operands)))
    terms = {number: _Term(sizes, number) for number, sizes in enumerate(operands)}
    holders: dict[Axis, set[int]] = defaultdict(set)
    for number, sizes in enumerate(operands):
        for axis in sizes:
            holders[axis].add(number)

    def multiply(numbers: Iterable[int]) -> None:
        """Replace these terms by their product, taken from the smallest up."""
        number, *others = sorted(numbers, key=lambda n: (volume(terms[n].sizes), n))
        for other in others:
            left, right = terms[number], terms.pop(other)
            for axis in right.sizes:
                holders[axis].remove(other)
                holders[axis].add(number)
            both = {**left.sizes, **right.sizes}
            sizes = {x: size for x, size in both.items() if x in kept or len(holders[x]) > 1}
            for axis in both.keys() - sizes.keys():
                holders[axis].clear()
            require_room(volume(sizes))
            meter.spend(prices.planning([len(both)]))
            parts = (left, right) if left.tensors >= right.tensors else (right, left)
            terms[number] = _Term(sizes, parts, left.tensors + right.tensors)

    for axis in _axes_to_sum(operands, kept):
        if holders[axis]:
            multiply(holders[axis])
    multiply(terms)
    return _depth_first(terms.popitem()[1])


def _depth_first(whole: _Term) -> Order:
    """The order of a planned product. The part with more tensors comes first, so few wait."""
    order: list[tuple[int, int]] = []
    done: list[int] = []
    pending: list[_Term | None] = [whole]  # None stands for the product of the last two done
    while pending:
        if (term := pending.pop()) is None:
            order.append((done.pop(-2), done.pop()))
            done.append(whole.tensors + len(order) - 1)
        elif isinstance(term.parts, int):
            done.append(term.parts)
        else:
            pending += [None, *reversed(term.parts)]
    return order


def _axes_to_sum(operands: Sequence[Sizes], kept: set[Axis]) -> Iterator[Axis]:
    """The axes to sum out. Next is always the one whose neighbours span the fewest entries.

    Neighbours are axes of one tensor. Summing an axis out joins its neighbours to each other.
    """
    sizes = {axis: size for operand in operands for axis, size in operand.items()}
    axes, numbers = list(sizes), {axis: number for number, axis in enumerate(sizes)}
    neighbours: dict[Axis, set[Axis]] = {axis: set() for axis in axes}
    for operand in operands:
        for axis in operand:
            neighbours[axis].update(operand)

    def entry(axis: Axis) -> tuple[int, int]:
        near = neighbours[axis]
        if len(near) > limits.MAX_BALLS.bit_length():  # too many to be worth multiplying out
            return limits.MAX_BALLS * len(near), numbers[axis]
        return prod(sizes[other] for other in near) // sizes[axis], numbers[axis]

    queue = [entry(axis) for axis in axes if axis not in kept]
    heapify(queue)
    while queue:
        best = heappop(queue)
        axis = axes[best[1]]
        if axis in neighbours and best == entry(axis):
            yield axis
            near = neighbours.pop(axis) - {axis}
            meter.spend(prices.planning([len(near)]))
            for other in near:
                neighbours[other] |= near
                neighbours[other].remove(axis)
                if other not in kept:
                    heappush(queue, entry(other))
