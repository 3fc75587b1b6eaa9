"""Contractions without negative entries, in floats that carry their scale. Matrices may be sparse.

`PlanSweep` gives each operand's environment in any plan, so it serves networks with cycles too.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from math import inf, log
from typing import Any, NamedTuple

import numpy as np

from cacsym.engine.floats import Array, einsum
from cacsym.engine.plan import ContractionPlan, Indices, Join
from cacsym.engine.sweep import Sweep
from cacsym.engine.trees import Branch

#: Up to this many pairs of entries, a plain loop in NumPy is quicker than a plan.
_FEW_PAIRS = 2**14


class Mass(NamedTuple):
    """exp(`log_scale`) times a NumPy array, or times a sparse matrix of SciPy."""

    array: Any
    indices: Indices
    log_scale: float = 0.0

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.array, np.ndarray)

    @property
    def dense(self) -> Array:
        array: Array = self.array.toarray() if self.is_sparse else self.array
        return array

    @property
    def log_total(self) -> float:
        """The logarithm of the sum of its entries."""
        return self.log_scale + log(total) if (total := float(self.array.sum())) else -inf

    def arranged(self, indices: Sequence[int]) -> Array:
        """The array alone, summed over all other indices. One that it lacks gets size 1."""
        present = [index for index in indices if index in self.indices]
        missing = tuple(axis for axis, index in enumerate(indices) if index not in self.indices)
        return np.expand_dims(einsum((self.dense, self.indices), keep=present), missing)


def multiply(left: Mass, right: Mass, keep: Collection[int]) -> Mass:
    """The product, summed over the indices that are not in `keep`, with a largest entry of 1."""
    kept = tuple(i for i in dict.fromkeys(left.indices + right.indices) if i in keep)
    for matrix, other in (left, right), (right, left):
        shared = set(matrix.indices) & set(other.indices)
        if matrix.is_sparse and len(shared) == 1 and shared.isdisjoint(keep):
            array, kept = _apply(matrix, other, shared.pop(), keep)
            break
    else:
        array = _dense_product(left, right, kept)
    largest = float(array.max()) or 1.0
    return Mass(np.asarray(array / largest), kept, left.log_scale + right.log_scale + log(largest))


def _dense_product(left: Mass, right: Mass, kept: Indices) -> Array:
    a, b = left.dense, right.dense
    labels = {index: n for n, index in enumerate(dict.fromkeys(left.indices + right.indices))}
    if a.size * b.size > _FEW_PAIRS or len(labels) > 26:
        return np.asarray(einsum((a, left.indices), (b, right.indices), keep=kept))
    ours, theirs, wanted = ([labels[i] for i in x] for x in (left.indices, right.indices, kept))
    return np.asarray(np.einsum(a, ours, b, theirs, wanted))


def _apply(matrix: Mass, other: Mass, summed: int, keep: Collection[int]) -> tuple[Array, Indices]:
    rest = [index for index in dict.fromkeys(other.indices) if index in keep]
    lines = other.arranged([summed, *rest])
    sparse, new = matrix.array, matrix.indices[0]
    if new == summed:
        sparse, new = sparse.T, matrix.indices[1]
    result = (sparse @ lines.reshape(len(lines), -1)).reshape(-1, *lines.shape[1:])
    return (result, (new, *rest)) if new in keep else (np.asarray(result.sum(0)), tuple(rest))


def contract(plan: ContractionPlan, operands: Sequence[Mass]) -> Mass:
    return plan.fold(operands.__getitem__, lambda step, a, b: multiply(a, b, step.result))


class PlanSweep(Sweep[int, Mass]):
    """A contraction to one number, as a tree whose sources are the operands that are `free`.

    Each place in that tree is a tensor of the plan. What no free operand enters is contracted once.
    """

    def __init__(
        self, plan: ContractionPlan, operands: Sequence[Mass], free: Collection[int]
    ) -> None:
        self._plan, self._fixed = plan, dict[int, Mass]()
        branches = []

        def join(step: Join, left: Mass | None, right: Mass | None) -> Mass | None:
            if left and right:
                return multiply(left, right, step.result)
            if fixed := left or right:
                self._fixed[step.number] = fixed
            children = [step.left] * (left is None) + [step.right] * (right is None)
            branches.append(Branch(step.number, step.number, tuple(children)))
            return None

        plan.fold(lambda number: None if number in free else operands[number], join)
        super().__init__(branches, {number: number for number in free})
        self.up({number: operands[number] for number in free})

    @property
    def log_total(self) -> float:
        return self.at(self._plan.last).log_total

    def visit(self, update: Callable[[int, Mass], Mass | None]) -> None:
        """Show `update` each free operand's number and environment. It may return a new operand."""
        self.down(self._plan.last, lambda number, rest: update(number, rest) or self.sent[number])

    def environments(self) -> list[Mass]:
        """Those of the free operands, in the order of their numbers."""
        found: dict[int, Mass] = {}
        self.visit(found.__setitem__)
        return [found[number] for number in sorted(found)]

    def through(self, branch: Branch, target: int, others: Mapping[int, Mass]) -> Mass:
        first, *rest = others.values()
        second = rest[0] if rest else self._fixed[branch.tensor]
        return multiply(first, second, self._plan.indices(target))

    def times(self, first: Mass, second: Mass) -> Mass:
        return multiply(first, second, first.indices + second.indices)

    def one(self, index: int) -> Mass:
        return Mass(np.ones(()), ())
