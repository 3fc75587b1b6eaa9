"""Bounding |f - N| on the whole cube: halve the box with the worst bound, again and again."""

from __future__ import annotations

import heapq
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import inf, nextafter

from flint import arb, arb_mat

from cacsym.feedforward import spans
from cacsym.feedforward.domain import SHORTEST_SIDE, cube, halves, widest
from cacsym.feedforward.expression import VARIABLES, Expression
from cacsym.feedforward.jets import Box, Frame, Jet, Point, enclose
from cacsym.feedforward.network import FeedForward
from cacsym.meter import Meter


class Shallow:
    """A network with one hidden layer, as a sum of tanh or ReLU terms in ball arithmetic.

    A logistic unit becomes a tanh, since logistic(z) = 1/2 + tanh(z/2)/2. The matrices `outer`,
    `firsts` and `seconds` take the units' heights, slopes and bends to the network's value,
    gradient and Hessian.
    """

    def __init__(self, network: FeedForward) -> None:
        hidden, top = network.layers
        logistic = hidden.activation == "logistic"
        scale = Fraction(1, 2 if logistic else 1)
        self.smooth, self.units = hidden.activation != "relu", len(hidden.biases)
        self.constant = spans.to_ball(top.biases[0] + logistic * sum(top.weights[0]) * scale)
        outer = [scale * v for v in top.weights[0]]
        columns = [[scale * w for w in column] for column in zip(*hidden.weights, strict=True)]
        firsts = [[v * w for v, w in zip(outer, column, strict=True)] for column in columns]
        self.arguments = _matrix([*columns, [scale * b for b in hidden.biases]])
        self.outer, self.firsts = _matrix([outer]), _matrix(firsts)
        self.seconds = [
            _matrix([[c * w for c, w in zip(first, column, strict=True)] for column in columns])
            for first in firsts
        ]

    def jet(self, frame: Frame) -> Jet:
        """A smooth network expands to second order, so its units' curvatures can cancel."""
        one = arb(1)
        anchor = [*map(spans.to_ball, frame.anchor), one]
        here = (arb_mat([anchor]) * self.arguments).entries()
        over = (arb_mat([[*(side.ball for side in frame.sides), one]]) * self.arguments).entries()
        if self.smooth:
            heights = [_squash(z) for z in here]
            bends = _column([(t * t - one) * t for t in map(_squash, over)])
            reach = arb_mat([[move.ball for move in frame.reach]])
            gradient = (self.firsts * _column([one - t * t for t in heights])).entries()
            drifts = [(reach * (second * bends))[0, 0] for second in self.seconds]
            slopes = [g + drift for g, drift in zip(gradient, drifts, strict=True)]
        else:
            zero, unsure = arb(0), one.union(0)
            heights = [zero.max(z) for z in here]
            gates = [zero if z <= zero else one if z >= zero else unsure for z in over]
            slopes = (self.firsts * _column(gates)).entries()
        base = spans.around([self.constant + (self.outer * _column(heights))[0, 0]])
        return Jet(frame.spread(base, slopes), base, slopes)


@dataclass(order=True)
class _Cell:
    """A box in the tree. The heap's least cell has the largest bound, then the least volume."""

    negated_bound: float
    negated_depth: int
    box: Box = field(compare=False)
    axis: int = field(compare=False)  #: along which it would be halved
    children: Sequence[_Cell] = field(compare=False, default=())


class Covering:
    """Boxes that cover the cube. At any time, `seen` <= max |f - N| <= `bound`.

    An error of `seen` occurs at `worst_point`.
    """

    def __init__(self, expression: Expression, network: FeedForward, budget: Meter) -> None:
        self.expression, self.network, self.budget = expression, network, budget
        self.shallow = Shallow(network)
        self.box_price = expression.price(self.shallow.units)
        self.seen = 0.0
        self.worst_point: Point = ()
        self.root = self._cell(cube(expression.dimension), 0, inf)
        self.leaves = [self.root]

    @property
    def bound(self) -> float:
        return -self.leaves[0].negated_bound

    def refine(self) -> bool:
        """Halve the worst box, unless it is too small or the budget is spent."""
        cell = self.leaves[0]
        low, high = cell.box[cell.axis]
        if high - low <= SHORTEST_SIDE or self.budget.left <= 0:
            return False
        depth, bound = 1 - cell.negated_depth, self.bound
        cell.children = [self._cell(half, depth, bound) for half in halves(cell.box, cell.axis)]
        heapq.heapreplace(self.leaves, cell.children[0])
        heapq.heappush(self.leaves, cell.children[1])
        return True

    def __str__(self) -> str:
        """The tree in pre-order, as a certificate holds it."""
        symbols, pending = [], [self.root]
        while pending:
            cell = pending.pop()
            symbols.append(VARIABLES[cell.axis] if cell.children else ".")
            pending += reversed(cell.children)
        return "".join(symbols)

    def _cell(self, box: Box, depth: int, parent_bound: float) -> _Cell:
        self.budget.charge(self.box_price)
        try:
            frame, target = enclose(self.expression, box)
            error = frame.narrowed(frame.subtract(target, self.shallow.jet(frame)))
        except spans.DomainError:
            return _Cell(-inf, -depth, box, widest(box))
        if (seen := float(error.base.ball.abs_lower())) > self.seen:
            self.seen, self.worst_point = seen, frame.anchor
        bound = nextafter(max(abs(float(end)) for end in error.values), inf)
        # Halve where the slopes lose most, unless the last halving gained next to nothing.
        losses = [
            float(slope.abs_upper()) * float(high - low) * (high - low > SHORTEST_SIDE)
            for slope, (low, high) in zip(error.slopes, box, strict=True)
        ]
        gaining = bound < 0.95 * parent_bound and max(losses) > 0
        return _Cell(-bound, -depth, box, losses.index(max(losses)) if gaining else widest(box))


def _matrix(rows: Sequence[Sequence[Fraction]]) -> arb_mat:
    return arb_mat([[spans.to_ball(entry) for entry in row] for row in rows])


def _column(entries: list[arb]) -> arb_mat:
    return arb_mat(len(entries), 1, entries)


def _squash(z: arb) -> arb:
    """tanh, but never wider than [-1, 1]."""
    ball = z.tanh()
    return ball if ball.rad() < 1 else arb(0, 1)
