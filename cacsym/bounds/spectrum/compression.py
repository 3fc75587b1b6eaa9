"""The search for a compression that decides the rank within an error, at a fair price."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from cacsym.bounds.spectrum.basis import Basis, choose_basis
from cacsym.bounds.spectrum.leaves import Leaf, find_leaves
from cacsym.bounds.spectrum.lines import Kept, Plan, all_lines, heaviest_lines
from cacsym.bounds.spectrum.reduced import Frame, Reduced, products
from cacsym.bounds.tensors.flow import Cut
from cacsym.check import limits, prices
from cacsym.engine.floats import Array
from cacsym.engine.ledger import BALL_BITS
from cacsym.engine.plan import plan_contraction
from cacsym.errors import LimitError
from cacsym.network.partition import COLUMN, ROW
from cacsym.network.tensor_network import TensorNetwork

#: The first try keeps this many rows and columns, and each later one twice as many.
_FIRST_LINES = 256
#: What the checker may be asked to spend on contracting all lines, and on only some.
_WORK_FOR_ALL, _WORK_FOR_SOME = limits.MAX_BALL_WORK, 80_000_000
_MOST_FLOATS = 2**24
#: The rounding error of floats in the share of the squared norm that a compression loses.
_ROUNDING = 2.0**-46


class Compression(NamedTuple):
    """The evidence, in floats. `kept` has None for a side that keeps all its lines."""

    leaves: Sequence[Leaf]
    frames: Sequence[Array | None]
    kept: Sequence[Array | None]
    order: Sequence[tuple[int, int]]
    basis: Basis


class Search:
    """`arrays` are the network's tensors in floats, with scales that keep them from overflow."""

    def __init__(
        self, network: TensorNetwork, arrays: Sequence[Array], is_row: Sequence[bool], cut: Cut
    ) -> None:
        self._reduced = reduced = Reduced(network, arrays, find_leaves(network, is_row, cut))
        #: For the rows and for the columns: the numbers of their leaves, and each one's vectors.
        self._sides = [
            [number for number, leaf in enumerate(reduced.leaves) if leaf.side == side]
            for side in (ROW, COLUMN)
        ]
        self._counts = [[len(reduced.frames[n].coordinates) for n in side] for side in self._sides]
        self._orders = [reduced.order]
        if len(reduced.leaves) <= 64:  # the leaves' own axes may call for another order
            sizes = [*network.sizes, *self._counts[0], *self._counts[1]]
            own = range(len(network.sizes), len(sizes))
            leaves = [(*edge, axis) for edge, axis in zip(reduced.boundaries, own, strict=True)]
            plan = plan_contraction([*reduced.indices[: len(reduced.core)], *leaves], own, sizes)
            self._orders.append(products((step[:2] for step in plan.steps), reduced.indices))

    def best(self, epsilon: float, budget: int) -> Compression:
        """Keep more and more lines, until the bounds meet or the budget or the work runs out."""
        best = None
        for plan, frames, matrix, lost in self._compressions(budget):
            basis = choose_basis(matrix, lost, epsilon)
            if best is None or basis.merit > best.basis.merit:
                best = self._evidence(plan, frames, basis)
            if basis.least == basis.most:
                break
        if best is None:
            raise LimitError(
                "contracting this network for even one row and one column is past the checker's "
                "limits; a claim within an error needs a narrower network, or one with fewer cycles"
            )
        return best

    def _compressions(self, budget: int) -> Iterator[tuple[Plan, Sequence[Frame], Array, float]]:
        """Each has its matrix over the network's norm, and the share of the square it loses."""
        longest, whole = max(map(prod, self._counts)), None
        if longest <= budget:
            rows, columns = map(all_lines, self._counts)
            whole = self._plan((rows, columns))
            whole = whole if whole.price() <= _WORK_FOR_ALL else None
        count = min(budget, _FIRST_LINES)
        if whole is None:
            self._require_an_affordable_norm()
            while (found := self._some(count)) is None and count > 1:
                count //= 2
            while found is not None:
                yield found
                is_last = count >= min(budget, longest) or count < _FIRST_LINES
                count = min(2 * count, budget)
                found = None if is_last else self._some(count)
        else:
            matrix, _ = whole.run(self._reduced.frames)
            yield whole, self._reduced.frames, matrix / (np.linalg.norm(matrix) or 1), 0.0

    def _require_an_affordable_norm(self) -> None:
        """The checker multiplies each tensor by its twin, which is a cubic cost in its width."""
        network, work = self._reduced.network, 0
        for tensor in network.tensors:
            width = min(shape := network.shapes[tensor.array], default=1)
            work += 2 * prices.ball_contraction(1, width, prod(shape) // width, width, BALL_BITS)
        if work > (most := prices.spectrum_allowance(network.weight_space_dim)):
            raise LimitError(
                f"the norm of this network takes about {work:,} units of work, past the checker's "
                f"limit of {most:,}; a claim within an error needs a narrower network"
            )

    def _some(self, count: int) -> tuple[Plan, Sequence[Frame], Array, float] | None:
        """The heaviest lines out of more that promise to be, or None if they cost too much."""
        log2_norm, frames, shares = self._reduced.weighed

        def promising(lines: int) -> Plan:
            rows, columns = (heaviest_lines([shares[n] for n in x], lines) for x in self._sides)
            return self._plan((rows, columns))

        if (plan := promising(count)).price() > _WORK_FOR_SOME:
            return None
        if (wider := promising(2 * count)).costs()[1] <= _MOST_FLOATS:
            squares = wider.run(frames)[0] ** 2
            heaviest = (np.argsort(-squares.sum(axis), kind="stable")[:count] for axis in (1, 0))
            rows, columns = (lines[x] for lines, x in zip(wider.kept, heaviest, strict=True))
            if (better := self._plan((rows, columns))).price() <= 1.5 * _WORK_FOR_SOME:
                plan = better
        matrix, exponent = plan.run(frames)
        matrix = matrix * 2.0 ** min(exponent - log2_norm, 64)
        return plan, frames, matrix, max(0.0, 1 - float((matrix**2).sum())) + _ROUNDING

    def _plan(self, kept: Kept) -> Plan:
        return min((Plan(self._reduced, kept, order) for order in self._orders), key=Plan.price)

    def _evidence(self, plan: Plan, frames: Sequence[Frame], basis: Basis) -> Compression:
        """A frame ends with the last vector that some line has."""
        counts = [int(column.max()) + 1 for lines in plan.kept for column in lines.T]
        stored = [
            None if frame.combinations is None else frame.combinations[:count]
            for frame, count in zip(frames, counts, strict=True)
        ]
        kept = [None, None] if frames is self._reduced.frames else list(plan.kept)
        order = [(left, right) for left, right, _ in plan.order]
        return Compression(self._reduced.leaves, stored, kept, order, basis)
