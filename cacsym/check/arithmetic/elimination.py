"""Contracting many tensors of balls, by summing out one label at a time.

The order decides only the cost. It is planned before any entry is touched.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from heapq import heapify, heappop, heappush
from math import prod
from typing import NamedTuple, TypeAlias

from cacsym.check import limits, prices
from cacsym.check.arithmetic import meter
from cacsym.check.arithmetic.balls import Balls, Label, contract, hold, release, require_room


class Deferred(NamedTuple):
    """A tensor that is made when its turn comes, so that few are in memory at once."""

    sizes: Mapping[Label, int]
    make: Callable[[], Balls]


class _Product(NamedTuple):
    """A planned product. `first` has more tensors in it than `second`, and is computed first."""

    sizes: Mapping[Label, int]
    first: _Term
    second: _Term
    tensors: int


Operand: TypeAlias = Balls | Deferred
_Term: TypeAlias = Balls | Deferred | _Product


def contract_all(operands: Iterable[Operand], keep: Sequence[Label] = ()) -> Balls:
    """The product of one or more tensors, with the axes `keep`, and summed over all others."""
    pending: list[_Term | set[Label]] = [_plan(list(operands), keep)]
    done: list[Balls] = []
    while pending:
        term = pending.pop()
        if isinstance(term, _Product):
            pending += [set(term.sizes), term.second, term.first]
            continue
        if isinstance(term, set):
            second, first = done.pop(), done.pop()
            release(first, second)
            term = contract(first, second, term)
        done.append(term.make() if isinstance(term, Deferred) else term)
        hold(done[-1])
    release(done[0])
    return done[0].arranged(*keep)


def _plan(operands: Sequence[Operand], keep: Sequence[Label]) -> _Term:
    meter.spend(prices.planning([len(operand.sizes) for operand in operands]))
    terms: dict[int, _Term] = dict(enumerate(operands))
    holders: dict[Label, set[int]] = defaultdict(set)
    for number, operand in enumerate(operands):
        for label in operand.sizes:
            holders[label].add(number)
    kept = set(keep)

    def multiply(numbers: Iterable[int]) -> None:
        """Replace these terms by their product, taken from the smallest up."""
        number, *others = sorted(numbers, key=lambda n: (prod(terms[n].sizes.values()), n))
        for other in others:
            left, right = terms[number], terms.pop(other)
            for label in right.sizes:
                holders[label].remove(other)
                holders[label].add(number)
            both = {**left.sizes, **right.sizes}
            sizes = {x: size for x, size in both.items() if x in kept or len(holders[x]) > 1}
            for label in both.keys() - sizes.keys():
                holders[label].clear()
            require_room(prod(sizes.values()))
            meter.spend(prices.planning([len(both)]))
            first, second = sorted((left, right), key=_tensors, reverse=True)
            terms[number] = _Product(sizes, first, second, _tensors(left) + _tensors(right))

    for label in _order(operands, kept):
        if holders[label]:
            multiply(holders[label])
    multiply(terms)
    return terms.popitem()[1]


def _tensors(term: _Term) -> int:
    return term.tensors if isinstance(term, _Product) else 1


def _order(operands: Sequence[Operand], kept: set[Label]) -> Iterator[Label]:
    """The labels to sum out: next is always the one whose neighbours span the fewest entries.

    Neighbours are labels on one tensor. Summing a label out makes its own neighbours neighbours.
    """
    sizes = {label: size for operand in operands for label, size in operand.sizes.items()}
    labels, numbers = list(sizes), {label: number for number, label in enumerate(sizes)}
    neighbours: dict[Label, set[Label]] = {label: set() for label in labels}
    for operand in operands:
        for label in operand.sizes:
            neighbours[label].update(operand.sizes)

    def entry(label: Label) -> tuple[int, int]:
        near = neighbours[label]
        if len(near) > limits.MAX_BALLS.bit_length():  # too many to be worth multiplying out
            return limits.MAX_BALLS * len(near), numbers[label]
        return prod(sizes[other] for other in near) // sizes[label], numbers[label]

    queue = [entry(label) for label in labels if label not in kept]
    heapify(queue)
    while queue:
        best = heappop(queue)
        label = labels[best[1]]
        if label in neighbours and best == entry(label):
            yield label
            near = neighbours.pop(label) - {label}
            meter.spend(prices.planning([len(near)]))
            for other in near:
                neighbours[other] |= near
                neighbours[other].remove(label)
                if other not in kept:
                    heappush(queue, entry(other))
