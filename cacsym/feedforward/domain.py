"""Showing that an expression is defined and bounded on the cube, or saying where it is not."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product

from cacsym.errors import InputError, NoProofError
from cacsym.feedforward.expression import VARIABLES, Expression
from cacsym.feedforward.jets import Box, Point, enclose
from cacsym.feedforward.spans import DomainError
from cacsym.meter import Meter

#: No side of a box is halved once it is this short.
SHORTEST_SIDE = Fraction(1, 2**100)


def cube(dimension: int) -> Box:
    return ((Fraction(0), Fraction(1)),) * dimension


def halves(box: Box, axis: int) -> list[Box]:
    low, high = box[axis]
    middle = (low + high) / 2
    return [(*box[:axis], side, *box[axis + 1 :]) for side in ((low, middle), (middle, high))]


def widest(box: Box) -> int:
    return max(range(len(box)), key=lambda axis: box[axis][1] - box[axis][0])


def require_defined(expression: Expression, budget: Meter) -> None:
    """Halve the cube, depth first, until the expression has an enclosure on every box."""
    pending, tried = [cube(expression.dimension)], set[Point]()
    while pending:
        box = pending.pop()
        if (doubt := _fault(expression, box, budget)) is None:
            continue
        for corner in product(*box):
            if corner not in tried:
                tried.add(corner)
                fault = _fault(expression, tuple((c, c) for c in corner), budget)
                if fault and fault.certain:
                    where = _place([str(c if c.denominator < 10**4 else float(c)) for c in corner])
                    raise InputError(f"{fault.term} is undefined at {where}: {fault.rule}")
        axis, near = widest(box), _place([f"{round(float(low), 15):.9g}" for low, _ in box])
        if box[axis][1] - box[axis][0] <= SHORTEST_SIDE:
            raise InputError(
                f"{doubt.term} is undefined or unbounded near {near}, or too close to it for "
                f"interval arithmetic to tell: {doubt.rule}"
            )
        if budget.left <= 0:
            raise NoProofError(
                f"the budget ran out before {doubt.term} was shown to be defined near {near}; "
                "no error is proved"
            )
        pending += reversed(halves(box, axis))


def _fault(expression: Expression, box: Box, budget: Meter) -> DomainError | None:
    budget.charge(expression.price())
    try:
        enclose(expression, box)
    except DomainError as error:
        return error
    return None


def _place(coordinates: Sequence[str]) -> str:
    return ", ".join(map("{} = {}".format, VARIABLES, coordinates))
