"""Contracting a network for only some rows and some columns of its matricization.

The plan's last operands are *leaves*. Each has a first axis of its own, which numbers its vectors.
A *line* is a row or a column, and picks one vector of each leaf of its side. Lines that agree on
the leaves in a partial product share its entries, so each tensor has a row axis and a column axis
that run over the distinct *parts* of the lines, and no further.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from cacsym.check import prices
from cacsym.engine.floats import Array, einsum, rescaled
from cacsym.engine.plan import ContractionPlan, Join
from cacsym.network.partition import COLUMN, ROW

#: For the rows and for the columns: an array that has, for each line, its vector of each leaf.
Lines: TypeAlias = "tuple[Array, Array]"


class Pairing(NamedTuple):
    """On one side, each part of a product as a part of its left operand and one of its right."""

    left: Array
    right: Array
    counts: tuple[int, int]  #: how many parts the two operands have

    @property
    def takes_all(self) -> bool:
        """Whether it is cheaper to multiply all pairs of parts, and then select these."""
        return prices.takes_all_pairs(*self.counts, len(self.left))


class LineContraction:
    """A plan for these lines. The leaves of the rows come before those of the columns."""

    def __init__(self, plan: ContractionPlan, lines: Lines) -> None:
        self.plan, self.lines = plan, lines
        picks = [(side, column) for side in (ROW, COLUMN) for column in lines[side].T]
        self._first_leaf = len(plan.inputs) - len(picks)
        #: For each leaf, by its number in the plan: its side, and the vectors that some line has.
        self.leaves: dict[int, tuple[int, Array]] = {}
        #: For each step, how it pairs the parts of rows, and those of columns.
        self.pairings: dict[Join, list[Pairing]] = {}

        # The value of a tensor says, for each side, which of its parts each line has.
        def load(number: int) -> list[Array]:
            parts = [np.zeros(len(each), int) for each in lines]
            if number >= self._first_leaf:
                side, column = picks[number - self._first_leaf]
                vectors, parts[side] = np.unique(column, return_inverse=True)
                self.leaves[number] = side, vectors
            return parts

        def join(step: Join, left: list[Array], right: list[Array]) -> list[Array]:
            self.pairings[step], parts = [], []
            for ours, theirs in zip(left, right, strict=True):
                counts = int(ours.max()) + 1, int(theirs.max()) + 1
                pairs, part = np.unique(ours * counts[1] + theirs, return_inverse=True)
                self.pairings[step].append(Pairing(*np.divmod(pairs, counts[1]), counts))
                parts.append(part)
            return parts

        self._parts = plan.fold(load, join)

    def product_shape(self, step: Join) -> tuple[int, int, int, int]:
        """A step as a stack of products of matrices: their count, rows, terms and columns."""
        groups = step.batch, step.rows, step.summed, step.columns
        batch, rows, terms, columns = map(self.plan.entries, groups)
        for pairing in self.pairings[step]:
            if pairing.takes_all:
                rows, columns = rows * pairing.counts[0], columns * pairing.counts[1]
            else:
                batch *= len(pairing.left)
        return batch, rows, terms, columns

    @property
    def largest(self) -> int:
        """The entries of the largest operand or result."""
        shapes = map(self.product_shape, self.plan.steps)
        return max((n * max(r * t, t * c, r * c) for n, r, t, c in shapes), default=1)

    def run(self, arrays: Sequence[Array]) -> tuple[Array, float]:
        """The matrix of these lines in floats, and log2 of what it has been divided by."""
        plan, log2_scale = self.plan, 0.0

        def load(number: int) -> Array:
            array, counts = arrays[number], [1, 1]
            if number in self.leaves:
                side, vectors = self.leaves[number]
                array, counts[side] = array[vectors], len(vectors)
            return array.reshape(counts + plan.shape(plan.inputs[number]))

        def join(step: Join, left: Array, right: Array) -> Array:
            nonlocal log2_scale
            ours, theirs = ["row", "column"], ["right row", "right column"]
            for side, pairing in enumerate(self.pairings[step]):
                if not pairing.takes_all:
                    left, right = left.take(pairing.left, side), right.take(pairing.right, side)
                    theirs[side] = ours[side]
            own_axes = dict.fromkeys([ours[ROW], theirs[ROW], ours[COLUMN], theirs[COLUMN]])
            product = einsum(
                (left, (*ours, *plan.indices(step.left))),
                (right, (*theirs, *plan.indices(step.right))),
                keep=(*own_axes, *step.result),
            )
            for side, pairing in enumerate(self.pairings[step]):
                if pairing.takes_all:
                    product = product[(slice(None),) * side + (pairing.left, pairing.right)]
            product, exponent = rescaled(product)
            log2_scale += exponent
            return product

        last = plan.fold(load, join)
        return last.reshape(*last.shape[:2], -1).sum(2)[np.ix_(*self._parts)], log2_scale
