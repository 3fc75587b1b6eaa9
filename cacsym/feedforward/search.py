"""Fit, then try to prove. A point where the proof fails becomes a sample for the next fit."""

from decimal import ROUND_CEILING, Context
from fractions import Fraction
from math import inf

from cacsym.check.precision import working_precision
from cacsym.errors import NoProofError
from cacsym.feedforward.covering import Covering, cover
from cacsym.feedforward.domain import require_in_space
from cacsym.feedforward.expression import POWERS, Expression
from cacsym.feedforward.fit_cube import greedy_descent
from cacsym.feedforward.fit_line import relu_chords, sigmoid_ladder
from cacsym.feedforward.fitting import Candidate, Problem
from cacsym.feedforward.network import FeedForward, Layer
from cacsym.feedforward.samples import Samples
from cacsym.feedforward.spans import PRECISION
from cacsym.meter import Meter
from cacsym.words import counted

# Shares of epsilon.
_FITTED = 0.7  # the fit's goal, which leaves room for the enclosures' slack
_HOPELESS = 0.9  # a network with this error at some point is fitted again
_PROVED = 0.99  # leaves room for the checker's rounding, which differs from the prover's
_CLOSE = 1.1  # a bound this near to an error that occurs is not worth improving


def search(
    expression: Expression, epsilon: Fraction, activation: str, steps: int, norm: str
) -> tuple[FeedForward, str]:
    """A network, and a covering of the domain that shows its error to be below epsilon.

    An eighth of the steps is kept back, to bound the best network's error if none is good enough.
    """
    budget, tolerance = Meter(steps - steps // 8), float(epsilon)
    with working_precision(PRECISION):
        require_in_space(expression, norm, budget)
        samples = Samples(expression, norm, goal := _FITTED * tolerance, budget)
        problem = Problem(samples, activation, goal, budget, POWERS.get(norm))
        covering, fits = _fit_and_cover(problem, tolerance, norm)
        if covering is None or covering.bound > _PROVED * tolerance:
            ran_out = f"the budget of {steps:,} steps ran out"
            stop = ran_out if budget.left <= 0 else "the fit is at its limit"
            budget.allowance = max(budget.allowance, budget.spent) + steps // 8
            if covering is None:  # judge on all the samples, some of which the early fits never saw
                best = min(fits, key=lambda fit: problem.error(fit.residuals()))
                covering = cover(expression, _on_domain(best.network, expression), budget, norm)
            while covering.bound > max(_PROVED * tolerance, _CLOSE * covering.seen):
                if not covering.refine():
                    break
            if covering.bound > _PROVED * tolerance:
                raise NoProofError(f"no proof within {tolerance:g}: {stop}. {_outcome(covering)}")
        return covering.network, str(covering)


def _fit_and_cover(
    problem: Problem, tolerance: float, norm: str
) -> tuple[Covering | None, list[Candidate]]:
    """The first covering that finds no bad point, finished or not, and the fits that failed."""
    failed: list[Candidate] = []
    target = problem.samples.expression
    on_a_line = relu_chords if problem.activation == "relu" else sigmoid_ladder
    for fit in on_a_line(problem) if problem.samples.dimension == 1 else greedy_descent(problem):
        if problem.error(fit.residuals()) <= problem.goal:
            covering = cover(target, _on_domain(fit.network, target), problem.budget, norm)
            while covering.seen <= _HOPELESS * tolerance:
                if covering.bound <= _PROVED * tolerance or not covering.refine():
                    return covering, failed
            problem.samples.add_cloud(covering.worst_point)
        failed.append(fit)
        if problem.budget.left <= 0:
            break
    return None, failed


def _on_domain(network: FeedForward, target: Expression) -> FeedForward:
    """A network that was fitted on the unit cube, stretched over the target's domain."""
    (hidden, top), sides = network.layers, target.domain
    rows = [[w / (b - a) for w, (a, b) in zip(row, sides, strict=True)] for row in hidden.weights]
    shifts = (sum(w * a for w, (a, _) in zip(row, sides, strict=True)) for row in rows)
    biases = [bias - shift for bias, shift in zip(hidden.biases, shifts, strict=True)]
    return FeedForward([Layer(rows, biases, hidden.activation), top])


def _outcome(covering: Covering) -> str:
    if covering.bound == inf:
        return "No finite error was proved."
    bound = Context(3, ROUND_CEILING, traps=[]).create_decimal_from_float(covering.bound)
    units = counted(len(covering.network.layers[0].biases), "unit")
    return f"The best error proved is {float(bound):g}, with {units}."
