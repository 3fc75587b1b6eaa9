"""Ever wider networks for a function of two or three variables.

Each round adds the random units that explain most of the residual, then moves every weight by
Levenberg and Marquardt's method. The descent reweights the samples and pays the budget at each
step, which a library's solver has no hook for.
"""

from collections.abc import Iterator

import numpy as np

from cacsym.feedforward.fitting import Candidate, Problem
from cacsym.feedforward.floats import Floats

MAX_UNITS = 200
_CANDIDATES = 400
_DESCENT_STEPS = 40
_GRID = 2**16  # hidden weights are rounded to short fractions
_STEEPEST = 7  # a candidate's weights are at most 2 to this power


def greedy_descent(problem: Problem) -> Iterator[Candidate]:
    """Ever wider fits. The widths go 1, 2, 3, ..., and later grow by a quarter each round."""
    hidden = np.empty((0, problem.samples.dimension + 1))
    top = problem.best_top(hidden)
    while len(hidden) < MAX_UNITS:
        count = min(max(1, len(hidden) // 4), MAX_UNITS - len(hidden))
        hidden = np.vstack([hidden, _new_units(problem, hidden, top, count)])
        hidden = np.round(_descend(problem, hidden, problem.best_top(hidden)) * _GRID) / _GRID
        top = problem.best_top(hidden)
        yield problem.fit(hidden, top)


def _new_units(problem: Problem, hidden: Floats, top: Floats, count: int) -> Floats:
    """Orthogonal matching pursuit, among ridges through the points that fit worst."""
    samples, residuals = problem.samples, problem.residuals(hidden, top)
    random, shape = samples.random, (_CANDIDATES, samples.dimension)
    odds = (abs(residuals) / max(abs(residuals).max(), 1e-300)) ** 2 + 1e-9
    centres = samples.points[random.choice(len(odds), _CANDIDATES, p=odds / odds.sum())]
    directions = random.normal(size=shape)
    directions /= abs(directions).max(axis=1, keepdims=True)
    directions[::2] = directions[::2].round()  # kinks often follow the axes and diagonals
    if problem.activation != "relu":
        directions *= 2 ** (_STEEPEST * random.uniform(size=(_CANDIDATES, 1)) ** 2)
    candidates = np.column_stack([directions, -(directions * centres).sum(axis=1)])

    basis = np.linalg.qr(problem.features(hidden))[0]
    columns = problem.features(candidates)[:, :-1]
    columns -= basis @ (basis.T @ columns)
    problem.charge_floats(columns.size * (4 * len(hidden) + 50 * count))
    chosen = []
    for _ in range(count):
        lengths = np.linalg.norm(columns, axis=0) + 1e-6
        chosen.append(best := int(np.argmax(abs(residuals @ columns) / lengths)))
        unit = columns[:, best] / lengths[best]
        columns -= np.outer(unit, unit @ columns)
    return candidates[chosen]


def _descend(problem: Problem, hidden: Floats, top: Floats) -> Floats:
    """Lower the sum of the errors' fourth powers, which is nearer to the largest than squares.

    For a mean, it is the squares.
    """
    spread = max(float(np.ptp(problem.samples.values)), problem.goal)
    inputs = np.column_stack([problem.samples.points, np.ones(len(problem.samples.points))])
    penalty = np.append(np.zeros(hidden.size), np.full(len(top), problem.decay**2))
    penalty[-1] = 0

    def unpack(theta: Floats) -> tuple[Floats, Floats]:
        return theta[: hidden.size].reshape(hidden.shape), theta[hidden.size :] * spread

    def loss(theta: Floats, weights: Floats) -> float:
        errors = problem.residuals(*unpack(theta)) / spread
        return float(weights @ errors**2 + penalty @ theta**2)

    theta, damping, weights = np.append(hidden, top / spread), 1e-3, np.ones(len(inputs))
    for _ in range(_DESCENT_STEPS):
        units, outer = unpack(theta)
        features = problem.features(units)
        errors = (problem.samples.values - features @ outer) / spread
        if abs(errors).max() * spread < problem.goal / 2 or problem.budget.left <= 0:
            break
        if problem.power is None:
            weights = 0.7 * weights + 0.3 * errors**2 / np.mean(errors**2)
        shares = weights / weights.sum()
        inner = _by_hidden_weights(problem, inputs, units, features[:, :-1], outer[:-1], spread)
        jacobian = np.hstack([inner.reshape(len(inputs), -1), features]) * np.sqrt(shares)[:, None]
        problem.charge_floats(jacobian.size * (len(theta) + 50))
        normal = jacobian.T @ jacobian + np.diag(penalty)
        descent = jacobian.T @ (errors * np.sqrt(shares)) - penalty * theta
        scales = np.diag(np.diag(normal) + 1e-3 * np.diag(normal).mean())
        before = float(shares @ errors**2 + penalty @ theta**2)
        while damping < 1e6:
            trial = theta + np.linalg.solve(normal + damping * scales, descent)
            if loss(trial, shares) < before:
                theta, damping = trial, max(damping / 5, 1e-12)
                break
            damping *= 4
        else:
            break
    return unpack(theta)[0]


def _by_hidden_weights(
    problem: Problem, inputs: Floats, hidden: Floats, outputs: Floats, top: Floats, spread: float
) -> Floats:
    """How the fit at each sample, over `spread`, changes with each weight of each hidden unit."""
    if not problem.samples.has_derivatives:
        rates = (outputs > 0 if problem.activation == "relu" else 1 - outputs**2) * top
        return rates[:, :, None] / spread * inputs[:, None, :]
    steps = np.column_stack([problem.samples.directions, np.zeros(len(inputs))])
    tanh = np.tanh(inputs @ hidden.T)
    rates = (1 - tanh**2) * top / spread
    factors = np.where(steps.any(axis=1, keepdims=True), -2 * tanh * (steps @ hidden.T), 1)
    by_unit = factors[:, :, None] * inputs[:, None, :] + steps[:, None, :]
    changes: Floats = rates[:, :, None] * by_unit
    return changes
