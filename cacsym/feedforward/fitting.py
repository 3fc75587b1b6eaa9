"""What the ways of fitting share: least squares for the top layer, and rounding to rationals."""

from collections.abc import Callable
from fractions import Fraction
from math import floor, log2
from typing import NamedTuple

import numpy as np

from cacsym.feedforward.floats import Floats
from cacsym.feedforward.network import FeedForward, Layer
from cacsym.feedforward.samples import Samples
from cacsym.meter import Meter

_REWEIGHTINGS = 4
_FLOAT_OPERATIONS_A_STEP = 10_000


class Candidate(NamedTuple):
    """A network, and a way to get its errors on the samples, which keep growing."""

    network: FeedForward
    residuals: Callable[[], Floats]


class Problem(NamedTuple):
    """Bring the error on the samples below `goal`.

    A hidden layer is a matrix with a row for each unit: its weights, then its bias. The fit uses
    tanh for the logistic too, since tanh(z) = 2 logistic(2z) - 1.
    """

    samples: Samples
    activation: str
    goal: float
    budget: Meter
    power: int | None = None  #: of the error, if its mean counts and not its largest value

    def shares(self) -> Floats:
        """What each sample counts for in a mean. On a line they crowd where the fit is hard."""
        points = self.samples.points
        if self.power is None or self.samples.dimension > 1:
            return np.full(len(points), 1 / len(points))
        order = np.argsort(points[:, 0])
        line, shares = points[order, 0], np.empty(len(points))
        shares[order] = np.diff(np.concatenate([[0], (line[1:] + line[:-1]) / 2, [1]]))
        return shares

    def error(self, residuals: Floats) -> float:
        if self.power is None:
            return float(abs(residuals).max())
        return float((self.shares() @ abs(residuals) ** self.power) ** (1 / self.power))

    def charge_floats(self, operations: int) -> None:
        self.budget.charge(1 + operations // _FLOAT_OPERATIONS_A_STEP)

    def features(self, hidden: Floats) -> Floats:
        """For each sample, each unit's output and then a 1, or the derivatives of those."""
        z = self.samples.points @ hidden[:, :-1].T + hidden[:, -1]
        self.charge_floats(100 * z.size)
        outputs = np.maximum(z, 0) if self.activation == "relu" else np.tanh(z)
        if not self.samples.has_derivatives:
            return np.column_stack([outputs, np.ones(len(z))])
        directions = self.samples.directions
        is_value = ~directions.any(axis=1, keepdims=True)
        derivatives = (1 - outputs**2) * (directions @ hidden[:, :-1].T)
        return np.hstack([np.where(is_value, outputs, derivatives), is_value])

    def residuals(self, hidden: Floats, top: Floats) -> Floats:
        return self.samples.values - self.features(hidden) @ top

    def best_top(self, hidden: Floats) -> Floats:
        """The top layer's weights and bias that fit best, for this hidden layer.

        Lawson's reweighting takes least squares towards the least largest error. A slight ridge
        keeps the weights small, and so the enclosures tight.
        """
        features, values = self.features(hidden), self.samples.values
        ridge = np.eye(len(hidden), len(hidden) + 1) * self.decay
        targets, weights, tops = np.zeros(len(hidden)), self.shares(), []
        for _ in range(1 if self.power else _REWEIGHTINGS):
            self.charge_floats(6 * features.size * len(hidden))
            roots = np.sqrt(weights / weights.sum())
            system = np.vstack([features * roots[:, None], ridge])
            top = np.linalg.lstsq(system, np.append(values * roots, targets), rcond=None)[0]
            errors = abs(values - features @ top)
            tops.append((errors.max(), top))
            weights *= 0.1 + errors / max(errors.max(), 1e-300)
        return min(tops, key=lambda pair: pair[0])[1]

    @property
    def decay(self) -> float:
        """The ridge's strength: a top weight of 100 times the target's spread counts as `goal`."""
        return self.goal / (100 * max(float(np.ptp(self.samples.values)), self.goal))

    def rounding_step(self, gain: float) -> Fraction:
        """A power of two that stays far below the goal when an error in it grows `gain` times."""
        return Fraction(2) ** floor(log2(self.goal / (64 * gain)))

    def fit(self, hidden: Floats, top: Floats) -> Candidate:
        """Round the top layer too finely to matter. The hidden layer is taken as it is."""
        step = self.rounding_step(len(top) * float(abs(self.features(hidden)).max()))
        exact = [*map(Fraction, top[:-1]), Fraction(top[-1]) + self.samples.offset]
        *outer, bias = (round(weight / step) * step for weight in exact)
        rows = hidden
        if self.activation == "logistic":
            rows, outer, bias = 2 * hidden, [2 * v for v in outer], bias - sum(outer)
        layers = Layer(rows[:, :-1], rows[:, -1], self.activation), Layer([outer], [bias], "linear")
        return Candidate(FeedForward(layers), lambda: self.residuals(hidden, top))
