"""The target in floating point, at the points that the fit sees. Nothing here proves anything."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from cacsym.check.precision import working_precision
from cacsym.errors import LimitError
from cacsym.feedforward.expression import VARIABLES, Expression, Operation
from cacsym.feedforward.jets import enclose
from cacsym.feedforward.spans import PRECISION, DomainError

Floats = NDArray[np.float64]

MAX_MAGNITUDE = 1e100
_GRID = {1: 1025, 2: 41, 3: 13}
_UFUNCS = {"negate": "negative", "min": "minimum", "max": "maximum"}


class Samples:
    """Points of the unit cube, one a row, and the target's values. They start as a grid.

    The cube stands for the target's domain, stretched along each axis.
    """

    def __init__(self, expression: Expression) -> None:
        self.expression, self.dimension = expression, expression.dimension
        self.corner, self.lengths = np.array([(a, b - a) for a, b in expression.domain], float).T
        self.random = np.random.default_rng(0)
        self.points, self.values = np.empty((0, self.dimension)), np.empty(0)
        axes = [np.linspace(0, 1, _GRID[self.dimension])] * self.dimension
        self.add(np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, self.dimension))
        if self.dimension > 1:  # a ridge could hide between the planes of a grid
            self.add(self.random.uniform(-0.05, 1.05, (len(self.values) // 2, self.dimension)))

    def add(self, points: Floats) -> None:
        """Points outside the cube move to its boundary."""
        points = points.clip(0, 1)
        self.points = np.vstack([self.points, points])
        self.values = np.concatenate([self.values, self.at(points)])

    def add_cloud(self, point: Sequence[Fraction]) -> None:
        """Look around a point where a network failed, at every scale that floats resolve."""
        finest = 50 if self.dimension == 1 else 14
        radii = np.append(2.0 ** -np.arange(3, finest, 0.125), 0)[:, None]
        moves = radii * self.random.uniform(-1, 1, (len(radii), self.dimension))
        self.add((np.array(point, dtype=float) - self.corner) / self.lengths + moves)

    def in_domain(self, in_cube: Floats) -> Floats:
        points: Floats = self.corner + self.lengths * in_cube
        return points

    def at(self, in_cube: Floats) -> Floats:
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
            values = self.expression.fold(apply)
        for i in np.flatnonzero(~np.isfinite(values)):  # floats overflowed, or left a domain
            values[i] = self._with_balls(points[i])
        if not np.all(abs(values) <= MAX_MAGNITUDE):
            raise LimitError(
                f"expression: its values are past the limit of {MAX_MAGNITUDE:g}; scale it down"
            )
        return values

    def _with_balls(self, point: Floats) -> float:
        box = tuple((Fraction(c), Fraction(c)) for c in point)
        try:
            with working_precision(PRECISION):
                _, [jet] = enclose(box, self.expression)
                return float(jet.values.ball)
        except DomainError:
            return 0.0  # a wrong sample can only spoil the fit
