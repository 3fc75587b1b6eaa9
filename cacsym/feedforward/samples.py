"""The target in floating point, at the points that the fit sees. Nothing here proves anything."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from flint import arb

from cacsym.check.precision import working_precision
from cacsym.errors import LimitError
from cacsym.feedforward.domain import compared
from cacsym.feedforward.expression import VARIABLES, Expression, Operation
from cacsym.feedforward.floats import Floats
from cacsym.feedforward.jets import enclose
from cacsym.feedforward.spans import PRECISION, DomainError, to_ball
from cacsym.meter import Meter

MAX_MAGNITUDE = 1e100
_GRID = {1: 1025, 2: 41, 3: 13}
_PROBES = 8
_BLUR = 1 / 256  # the share of the goal that rounding may take
_UFUNCS = {"negate": "negative", "min": "minimum", "max": "maximum"}


class Samples:
    """Points of the unit cube, one a row, and the target's values. They start as a grid.

    The cube stands for the target's domain, stretched along each axis. A point has a row for each
    function that the norm compares. A partial derivative's row has, in `directions`, the step in
    the cube that stands for a unit of its variable. The target's own rows have zeros there.

    For a fit, give the `goal` for its error. The target's values are then those less `offset`, so
    that a large constant takes none of their digits. Where floats would blur the goal, the values
    come from balls, which `budget` pays for.
    """

    def __init__(
        self,
        expression: Expression,
        norm: str = "sup",
        goal: float | None = None,
        budget: Meter | None = None,
    ) -> None:
        self.expression, self.dimension = expression, expression.dimension
        self.functions = compared(expression, norm)
        self.corner, self.lengths = np.array([(a, b - a) for a, b in expression.domain], float).T
        self.offset, self._needs_balls, self._budget = Fraction(0), False, budget
        if goal is not None:
            self._centre_on(goal)
        self.random = np.random.default_rng(0)
        self.points = self.directions = np.empty((0, self.dimension))
        self.values = np.empty(0)
        axes = [np.linspace(0, 1, _GRID[self.dimension])] * self.dimension
        self.add(grid := np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, self.dimension))
        if self.dimension > 1:  # a ridge could hide between the planes of a grid
            self.add(self.random.uniform(-0.05, 1.05, (len(grid) // 2, self.dimension)))

    @property
    def has_derivatives(self) -> bool:
        return len(self.functions) > 1

    def add(self, points: Floats) -> None:
        """Points outside the cube move to its boundary."""
        points = points.clip(0, 1)
        directions = np.vstack([np.zeros(self.dimension), np.diag(1 / self.lengths)])
        for function, direction in zip(self.functions, directions, strict=False):
            self.points = np.vstack([self.points, points])
            self.directions = np.vstack([self.directions, np.tile(direction, (len(points), 1))])
            self.values = np.concatenate([self.values, self.at(points, function)])

    def add_cloud(self, point: Sequence[Fraction]) -> None:
        """Look around a point where a network failed, at every scale that floats resolve."""
        finest = 50 if self.dimension == 1 else 14
        radii = np.append(2.0 ** -np.arange(3, finest, 0.125), 0)[:, None]
        moves = radii * self.random.uniform(-1, 1, (len(radii), self.dimension))
        sides = zip(point, self.expression.domain, strict=True)
        self.add(np.array([(c - a) / (b - a) for c, (a, b) in sides], float) + moves)

    def in_domain(self, in_cube: Floats) -> Floats:
        points: Floats = self.corner + self.lengths * in_cube
        return points

    def at(self, in_cube: Floats, function: Expression | None = None) -> Floats:
        """The values of one of `functions`: the target, unless another is named."""
        function = function or self.expression
        offset = self.offset if function is self.expression else Fraction(0)
        values = np.full(len(in_cube), np.nan)
        if not self._needs_balls:
            values = self._with_floats(function, in_cube) - float(offset)
        for i in np.flatnonzero(~np.isfinite(values)):  # or floats overflowed, or left a domain
            ball = self._with_balls(function, in_cube[i], offset)
            values[i] = 0.0 if ball is None else float(ball)  # a wrong sample only spoils the fit
        if not np.all(abs(values + float(offset)) <= MAX_MAGNITUDE):
            raise LimitError(
                f"expression: its values are past the limit of {MAX_MAGNITUDE:g}; scale it down"
            )
        return values

    def _centre_on(self, goal: float) -> None:
        """Choose `offset`, and see at a few points whether floats are good enough."""
        probes = np.random.default_rng(1).uniform(size=(_PROBES, self.dimension))
        self.at(probes)  # refuses values that are too large
        found = (self._with_balls(self.expression, probe) for probe in probes)
        balls = [ball for ball in found if ball is not None]
        if balls and all(ball.rad() > 2 * goal for ball in balls):
            raise LimitError(
                f"epsilon: past the limit of {PRECISION} bits of precision, which round the "
                "expression by more than that; raise epsilon, or subtract the expression's constant"
            )
        if balls and goal < abs(balls[0]) < MAX_MAGNITUDE:
            mantissa, exponent = map(int, balls[0].mid().man_exp())
            self.offset = mantissa * Fraction(2) ** exponent
        quick = np.array([self.at(probes, function) for function in self.functions])
        self._needs_balls = True
        sure = np.array([self.at(probes, function) for function in self.functions])
        self._needs_balls = bool(abs(quick - sure).max() > _BLUR * goal)

    def _with_balls(
        self, function: Expression, in_cube: Floats, less: Fraction | int = 0
    ) -> arb | None:
        if self._budget:
            self._budget.charge(function.price())
        sides = zip(in_cube.tolist(), self.expression.domain, strict=True)
        point = (a + (b - a) * Fraction(share) for share, (a, b) in sides)
        try:
            with working_precision(PRECISION):
                _, [jet] = enclose(tuple((c, c) for c in point), function)
                return jet.values.ball - to_ball(less)
        except DomainError:
            return None

    def _with_floats(self, function: Expression, in_cube: Floats) -> Floats:
        points = self.in_domain(in_cube)

        def apply(operation: Operation, operands: list[Floats]) -> Floats:
            name = operation.name
            if name == "step":
                return np.heaviside(operands[0], 1)
            if operands:
                return np.asarray(getattr(np, _UFUNCS.get(name, name))(*operands))
            if name in VARIABLES:
                return points[:, VARIABLES.index(name)].copy()
            value = float(operation.text) if name == "number" else getattr(np, name)
            return np.full(len(points), value)

        with np.errstate(all="ignore"):
            return function.fold(apply)
