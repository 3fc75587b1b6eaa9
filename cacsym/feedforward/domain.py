"""Showing that a target is in the space of its norm, or saying where it is not."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product

from cacsym.errors import InputError, NoProofError
from cacsym.feedforward.arguments import Box, Point
from cacsym.feedforward.derivatives import partial_derivatives
from cacsym.feedforward.expression import POWERS, VARIABLES, Expression
from cacsym.feedforward.jets import enclose
from cacsym.feedforward.spans import JUMP, DomainError
from cacsym.meter import Meter

#: No side of a box is halved once it is this short.
SHORTEST_SIDE = Fraction(1, 2**100)


def halves(box: Box, axis: int) -> list[Box]:
    low, high = box[axis]
    middle = (low + high) / 2
    return [(*box[:axis], side, *box[axis + 1 :]) for side in ((low, middle), (middle, high))]


def widest(box: Box) -> int:
    return max(range(len(box)), key=lambda axis: box[axis][1] - box[axis][0])


def compared(expression: Expression, norm: str) -> list[Expression]:
    """The functions whose errors the norm takes."""
    return [expression, *partial_derivatives(expression)] if norm == "C1" else [expression]


def require_in_space(expression: Expression, norm: str, budget: Meter) -> None:
    """Raise unless the expression is in the norm's space.

    It must be bounded; continuous too, unless the norm is a mean; and for C1, differentiable.
    """
    if failure := _first_failure(expression, budget, jumps=norm in POWERS):
        error, where = failure
        if error.rule == JUMP:
            raise InputError(f"{error.term} jumps {where}; only --norm L1 and L2 allow that")
        if error.certain:
            raise InputError(f"{error.term} is undefined {where}: {error.rule}")
        raise InputError(
            f"{error.term} is undefined or unbounded {where}, or too close to it for interval "
            f"arithmetic to tell: {error.rule}"
        )
    for derivative in compared(expression, norm)[1:]:
        if failure := _first_failure(derivative, budget, jumps=False):
            error, where = failure
            doubt = "" if error.certain else ", or none that interval arithmetic can show"
            raise InputError(
                f"the norm C1 needs a derivative of every term, and {error.term} has none "
                f"{where}{doubt}"
            )


def place(point: Sequence[Fraction], digits: int = 9) -> str:
    shown = (c if c.denominator < 10**4 else f"{round(float(c), 15):.{digits}g}" for c in point)
    return ", ".join(map("{} = {}".format, VARIABLES, shown))


def _first_failure(
    expression: Expression, budget: Meter, jumps: bool
) -> tuple[DomainError, str] | None:
    """Halve the domain, depth first, until the expression has an enclosure on every box."""

    def fault(box: Box) -> DomainError | None:
        budget.charge(expression.price())
        try:
            frame = enclose(box, expression)[0]
        except DomainError as error:
            return error
        return None if jumps else frame.jump

    pending, tried = [expression.domain], set[Point]()
    while pending:
        box = pending.pop()
        if (doubt := fault(box)) is None:
            continue
        for corner in product(*box):
            if corner not in tried:
                tried.add(corner)
                if (error := fault(tuple((c, c) for c in corner))) and error.certain:
                    return error, f"at {place(corner, 15)}"
        axis, near = widest(box), f"near {place([low for low, _ in box])}"
        if box[axis][1] - box[axis][0] <= SHORTEST_SIDE:
            doubt.certain = False
            return doubt, near
        if budget.left <= 0:
            raise NoProofError(
                f"the budget ran out before {doubt.term} was shown to be defined {near}; "
                "no error is proved"
            )
        pending += reversed(halves(box, axis))
    return None
