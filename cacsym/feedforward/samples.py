"""The target in floating point, at the points that the fit sees. Nothing here proves anything."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from cacsym.check.precision import working_precision
from cacsym.errors import LimitError
from cacsym.feedforward.domain import compared
from cacsym.feedforward.expression import VARIABLES, Expression, Operation
from cacsym.feedforward.jets import enclose
from cacsym.feedforward.spans import PRECISION, DomainError

Floats = NDArray[np.float64]

MAX_MAGNITUDE = 1e100
_GRID = {1: 1025, 2: 41, 3: 13}
_UFUNCS = {"negate": "negative", "min": "minimum", "max": "maximum"}


class Samples:
    """Points of the unit cube, one a row, and the target's values. They start as a grid.

    The cube stands for the target's domain, stretched along each axis. A point has a row for each
    function that the norm compares. A partial derivative's row has, in `directions`, the step in
    the cube that stands for a unit of its variable. The target's own rows have zeros there.
    """

    def __init__(self, expression: Expression, norm: str = "sup") -> None:
        self.expression, self.dimension = expression, expression.dimension
        self.functions = compared(expression, norm)
        self.corner, self.lengths = np.array([(a, b - a) for a, b in expression.domain], float).T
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
        self.add((np.array(point, dtype=float) - self.corner) / self.lengths + moves)

    def in_domain(self, in_cube: Floats) -> Floats:
        points: Floats = self.corner + self.lengths * in_cube
        return points

    def at(self, in_cube: Floats, function: Expression | None = None) -> Floats:
        """The values of one of `functions`: the target, unless another is named."""
        points, function = self.in_domain(in_cube), function or self.expression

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
            values = function.fold(apply)
        for i in np.flatnonzero(~np.isfinite(values)):  # floats overflowed, or left a domain
            values[i] = _with_balls(function, points[i])
        if not np.all(abs(values) <= MAX_MAGNITUDE):
            raise LimitError(
                f"expression: its values are past the limit of {MAX_MAGNITUDE:g}; scale it down"
            )
        return values


def _with_balls(function: Expression, point: Floats) -> float:
    box = tuple((Fraction(c), Fraction(c)) for c in point)
    try:
        with working_precision(PRECISION):
            _, [jet] = enclose(box, function)
            return float(jet.values.ball)
    except DomainError:
        return 0.0  # a wrong sample can only spoil the fit
