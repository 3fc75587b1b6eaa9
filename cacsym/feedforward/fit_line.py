"""Ever wider networks for a function of one variable. Units go where the error is."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import pairwise

import numpy as np

from cacsym.feedforward.fitting import Candidate, Problem
from cacsym.feedforward.floats import Floats
from cacsym.feedforward.network import FeedForward, Layer

MAX_RELU_UNITS = 2048
MAX_SIGMOID_UNITS = 400
_FINEST_CELL = 2.0**-48
_STEEPNESS = 0.5  # gentler sigmoids suit smooth targets, and steeper ones kinks


def sigmoid_ladder(problem: Problem) -> Iterator[Candidate]:
    """Halve the cells of [0, 1] that fit worst. Every cell ever made keeps a sigmoid as wide."""
    samples, edges = problem.samples, np.array([0.0, 1.0])
    starts, widths = np.array([0.0]), np.array([1.0])
    hidden = np.empty((0, 2))
    while 0 < len(starts) <= MAX_SIGMOID_UNITS - len(hidden):
        slopes = _STEEPNESS / widths
        hidden = np.vstack([hidden, np.column_stack([slopes, -slopes * (starts + widths / 2)])])
        samples.add((starts + widths * np.linspace(0.03, 0.97, 8)[:, None]).reshape(-1, 1))
        top = problem.best_top(hidden)
        yield problem.fit(hidden, top)
        errors, _ = _worst_in_cells(problem, edges, problem.residuals(hidden, top))
        halved = (errors >= 0.6 * errors.max()) & (np.diff(edges) > _FINEST_CELL)
        left, half = edges[:-1][halved], np.diff(edges)[halved] / 2
        starts, widths = np.append(left, left + half), np.append(half, half)
        edges = np.union1d(edges, starts)


def relu_chords(problem: Problem) -> Iterator[Candidate]:
    """Interpolate, and put a new knot at the worst sample under each chord that strays."""
    samples = problem.samples
    knots = fresh = np.array([0.0, 1.0])

    def residuals(knots: Floats, heights: Floats) -> Floats:
        problem.charge_floats(1000 * len(samples.values))
        return samples.values - np.interp(samples.points[:, 0], knots, heights)

    while len(fresh) and len(knots) <= MAX_RELU_UNITS + 1:
        changed = np.isin(knots[:-1], fresh) | np.isin(knots[1:], fresh)
        shares = np.arange(1, 8)[:, None] / 8
        samples.add((knots[:-1] + np.diff(knots) * shares)[:, changed].reshape(-1, 1))
        heights = samples.at(knots[:, None])
        exact = [Fraction(height) + samples.offset for height in heights]
        network = _interpolant(knots, exact, problem.rounding_step(len(knots)))
        yield Candidate(network, partial(residuals, knots, heights))
        errors, places = _worst_in_cells(problem, knots, residuals(knots, heights))
        tolerated = max(0 if problem.power else problem.goal, errors.max() / 4)
        fresh = np.setdiff1d(places[errors > tolerated], knots)
        knots = np.union1d(knots, fresh)


def _worst_in_cells(problem: Problem, edges: Floats, residuals: Floats) -> tuple[Floats, Floats]:
    """The largest error between each two neighbouring edges, and where it is.

    In a mean, a narrow cell's error counts for less.
    """
    points = problem.samples.points
    cells = np.searchsorted(edges[1:-1], points[:, 0], side="right")
    order = np.lexsort((-abs(residuals), cells))
    occupied, first = np.unique(cells[order], return_index=True)
    errors, places = np.zeros(len(edges) - 1), edges[:-1].copy()
    errors[occupied], places[occupied] = abs(residuals[order[first]]), points[order[first], 0]
    return errors * np.diff(edges) ** (1 / problem.power if problem.power else 0), places


def _interpolant(knots: Floats, ys: Sequence[Fraction], step: Fraction) -> FeedForward:
    """One unit for each knot but the last: its top weight is the change of slope there."""
    xs = [*map(Fraction, knots)]
    rises = zip(pairwise(xs), pairwise(ys), strict=True)
    slopes = [round((d - c) / (b - a) / step) * step for (a, b), (c, d) in rises]
    turns = [after - before for before, after in pairwise([Fraction(0), *slopes])]
    hidden = Layer([[1]] * len(turns), [-x for x in xs[:-1]], "relu")
    return FeedForward([hidden, Layer([turns], [round(ys[0] / step) * step], "linear")])
