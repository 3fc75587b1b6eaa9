"""The error of a user's own network, enclosed to within 1%."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction
from math import inf
from typing import NamedTuple

from cacsym.check.precision import working_precision
from cacsym.errors import NoProofError
from cacsym.feedforward.arguments import Point
from cacsym.feedforward.covering import Covering, cover
from cacsym.feedforward.domain import place, require_in_space
from cacsym.feedforward.expression import POWERS, Expression
from cacsym.feedforward.network import FeedForward
from cacsym.feedforward.spans import PRECISION
from cacsym.meter import Meter

_CLOSE = 1.007  # with the margin and the rounding to four digits, that is within 1%
_MARGIN = 1.0005  # for the checker's rounding, which differs from the prover's
_NEGLIGIBLE = 2.0**-40  # of the function's size. An error of 0 is never within 1% of a bound


class WorstCase(NamedTuple):
    most: Fraction
    covering: str
    least: Fraction | None  #: the error at `point`, unless the norm is a mean
    point: Point | None


def worst_case(
    expression: Expression, network: FeedForward, norm: str, epsilon: Fraction | None, steps: int
) -> WorstCase:
    """Bounds on the network's error against the expression, with the covering that proves them.

    With an epsilon, it stops as soon as that is proved or refuted.
    """
    budget = Meter(steps)
    with working_precision(PRECISION):
        require_in_space(expression, norm, budget)
        covering = cover(expression, network, budget, norm)
        while not _is_settled(covering, epsilon) and covering.refine():
            pass
    if covering.bound == inf or (epsilon is not None and _bound(covering) > epsilon):
        raise NoProofError(_failure(covering, norm, epsilon, steps))
    most = _rounded(_bound(covering), ROUND_CEILING) if epsilon is None else epsilon
    if norm in POWERS:
        return WorstCase(most, str(covering), None, None)
    return WorstCase(most, str(covering), _least(covering), covering.worst_point)


def _bound(covering: Covering) -> float:
    return _MARGIN * covering.bound + _NEGLIGIBLE**2 * covering.size


def _least(covering: Covering) -> Fraction:
    return _rounded(max(0, covering.seen / _MARGIN - _NEGLIGIBLE**2 * covering.size), ROUND_FLOOR)


def _is_settled(covering: Covering, epsilon: Fraction | None) -> bool:
    if epsilon is None:
        return covering.bound <= max(_CLOSE * covering.seen, _NEGLIGIBLE * covering.size, 1e-300)
    hopeless = covering.seen * _MARGIN > epsilon and covering.bound <= _CLOSE * covering.seen
    return hopeless or _bound(covering) <= epsilon


def _failure(covering: Covering, norm: str, epsilon: Fraction | None, steps: int) -> str:
    if covering.bound == inf:
        return f"no finite error was proved in the budget of {steps:,} steps"
    reason = f"The best error proved is {float(_rounded(_bound(covering), ROUND_CEILING)):g}"
    if norm not in POWERS:
        at = place(covering.worst_point)
        reason += f", and it is at least {float(_least(covering)):g} at {at}"
    spent = f": the budget of {steps:,} steps ran out" if covering.budget.left <= 0 else ""
    return f"no proof within {float(epsilon or 0):g}{spent}. {reason}."


def _rounded(number: float, direction: str) -> Fraction:
    return Fraction(Context(4, direction, traps=[]).create_decimal_from_float(number))
