"""Bounding the norm of f - N: halve the box that is most in doubt, again and again."""

from __future__ import annotations

import heapq
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import hypot, inf, nextafter

from cacsym.check import limits, prices
from cacsym.feedforward import spans
from cacsym.feedforward.arguments import Box, Point
from cacsym.feedforward.domain import SHORTEST_SIDE, compared, halves, widest
from cacsym.feedforward.expression import POWERS, VARIABLES, Expression
from cacsym.feedforward.jets import Jet, enclose
from cacsym.feedforward.network import FeedForward
from cacsym.feedforward.network_jets import NetworkJets
from cacsym.meter import Meter

_UNBOUNDED = 1e150  # stands for infinity in sums, which could not be taken apart again


@dataclass(order=True)
class _Cell:
    """A box in the tree. The heap's least cell is the most in doubt, then the smallest.

    The error on it lies between `least` and `most`: its largest value, or its norm.
    """

    negated_doubt: float
    negated_depth: int
    box: Box = field(compare=False)
    least: float = field(compare=False)
    most: float = field(compare=False)
    axis: int = field(compare=False)  #: along which it would be halved
    children: Sequence[_Cell] = field(compare=False, default=())


class Covering:
    """Boxes that cover the domain. At any time, `seen` <= the largest error <= `bound`.

    An error of `seen` occurs at `worst_point`.
    """

    def __init__(
        self, expression: Expression, network: FeedForward, budget: Meter, norm: str = "sup"
    ) -> None:
        self.network, self.budget, self.targets = network, budget, compared(expression, norm)
        self.jets = NetworkJets(network)
        cost = prices.network([len(layer.biases) for layer in network.layers])
        operations = [operation for target in self.targets for operation in target.operations]
        self.box_price = expression._replace(operations=operations).price(cost)
        self.peak, self.size = 0.0, 0.0  # the largest error, and value of f, at any anchor
        self.worst_point: Point = tuple(low for low, _ in expression.domain)
        self.root = self._cell(expression.domain, 0, inf)
        self.leaves = [self.root]

    @property
    def seen(self) -> float:
        return self.peak

    @property
    def bound(self) -> float:
        return self.leaves[0].most

    def refine(self) -> bool:
        """Halve the box that is most in doubt, unless it is too small or the budget is spent."""
        cell = self.leaves[0]
        if -cell.negated_depth >= limits.MAX_HALVINGS or self.budget.left <= 0:
            return False
        low, high = cell.box[cell.axis]
        if high - low <= SHORTEST_SIDE:
            return False
        depth, parts = 1 - cell.negated_depth, halves(cell.box, cell.axis)
        cell.children = [self._cell(half, depth, cell.most - cell.least) for half in parts]
        heapq.heapreplace(self.leaves, cell.children[0])
        heapq.heappush(self.leaves, cell.children[1])
        self._replaced(cell)
        return True

    def __str__(self) -> str:
        """The tree in pre-order, as a certificate holds it."""
        symbols, pending = [], [self.root]
        while pending:
            cell = pending.pop()
            symbols.append(VARIABLES[cell.axis] if cell.children else ".")
            pending += reversed(cell.children)
        return "".join(symbols)

    def _cell(self, box: Box, depth: int, gap_before: float) -> _Cell:
        self.budget.charge(self.box_price)
        try:
            frame, targets = enclose(box, *self.targets)
            pairs = zip(targets, self.jets.jets(frame), strict=False)
            errors = [frame.narrowed(frame.subtract(f, N)) for f, N in pairs]
        except spans.DomainError:
            return _Cell(-inf, -depth, box, 0, inf, widest(box))
        self.size = max(self.size, float(targets[0].base.ball.abs_lower()))
        if (seen := max(float(error.base.ball.abs_lower()) for error in errors)) > self.peak:
            self.peak, self.worst_point = seen, frame.anchor
        error = max(errors, key=_largest)
        least, most, doubt, losses = self._judge(error, box, frame.anchor, depth)
        # Halve where the slopes lose most, unless the last halving gained next to nothing.
        losses = [
            loss * float(high - low) * (high - low > SHORTEST_SIDE)
            for loss, (low, high) in zip(losses, box, strict=True)
        ]
        gaining = most - least < 0.95 * gap_before and max(losses) > 0
        axis = losses.index(max(losses)) if gaining else widest(box)
        return _Cell(-doubt, -depth, box, least, most, axis)

    def _judge(
        self, error: Jet, box: Box, anchor: Point, depth: int
    ) -> tuple[float, float, float, list[float]]:
        """A cell's `least`, `most` and doubt, and what a unit of length loses along each axis."""
        most = _largest(error)
        return 0, most, most, [float(slope.abs_upper()) for slope in error.slopes]

    def _replaced(self, cell: _Cell) -> None:
        """The cell is no longer a leaf, and its children are."""


class MeanCovering(Covering):
    """The same for the norms L1 and L2. `seen` is then an estimate, to guide the search."""

    def __init__(
        self, expression: Expression, network: FeedForward, budget: Meter, norm: str
    ) -> None:
        self.p = POWERS[norm]
        super().__init__(expression, network, budget)
        self.sums = self._shares(self.root)

    @property
    def seen(self) -> float:
        return float(float(self.sums[0]) ** (1 / self.p))

    @property
    def bound(self) -> float:
        bound: float = float(self.sums[1]) ** (1 / self.p)
        return inf if self.leaves[0].most >= _UNBOUNDED else bound

    def _shares(self, cell: _Cell) -> list[Fraction]:
        """What the cell adds to the mean of the error's p-th power, at least and at most."""
        ends = (Fraction(min(end, _UNBOUNDED)) for end in (cell.least, cell.most))
        return [end**self.p / 2**-cell.negated_depth for end in ends]

    def _replaced(self, cell: _Cell) -> None:
        shares = zip(self.sums, *map(self._shares, (cell, *cell.children)), strict=True)
        self.sums = [total - old + first + second for total, old, first, second in shares]

    def _judge(
        self, error: Jet, box: Box, anchor: Point, depth: int
    ) -> tuple[float, float, float, list[float]]:
        """The error is a linear function, whose norms are known, and a small rest."""
        base, radii = error.base.ball, [float(slope.rad()) for slope in error.slopes]
        sides = list(zip(map(float, error.slopes), radii, box, anchor, strict=True))
        middle = abs(float(base) + sum(g * float((a + b) / 2 - m) for g, _, (a, b), m in sides))
        rest = float(base.rad()) + sum(r * float(max(m - a, b - m)) for _, r, (a, b), m in sides)
        rises = [abs(g) * float(b - a) / 2 for g, _, (a, b), _ in sides]
        quadratic = hypot(middle, hypot(*rises) / 3**0.5)
        one_sign = self.p == 1 and middle >= 1.001 * sum(rises)
        most = min(_largest(error), (middle if one_sign else quadratic) + rest, _UNBOUNDED)
        least = min(most, max(0, (middle if self.p == 1 else quadratic) - rest))
        doubt = (most**self.p - least**self.p) / 2**depth
        return least, most, inf if most == _UNBOUNDED else doubt, radii


def cover(expression: Expression, network: FeedForward, budget: Meter, norm: str) -> Covering:
    return (MeanCovering if norm in POWERS else Covering)(expression, network, budget, norm)


def _largest(error: Jet) -> float:
    return nextafter(max(abs(float(end)) for end in error.values), inf)
