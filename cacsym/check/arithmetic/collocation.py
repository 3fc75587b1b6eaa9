"""The matrix of some functions' values at some points, in balls."""

from collections.abc import Sequence
from fractions import Fraction

from flint import arb_mat

from cacsym.check import limits, prices
from cacsym.check.arithmetic import meter
from cacsym.check.arithmetic.enclosures import Box
from cacsym.check.arithmetic.feedforward import Program
from cacsym.check.arithmetic.intervals import Undefined
from cacsym.check.precision import working_precision
from cacsym.check.refusals import Place

__all__ = ["Undefined", "is_nonsingular"]
_BITS = 512


def is_nonsingular(programs: Sequence[Program], points: Sequence[Fraction], place: Place) -> bool:
    """Whether the determinant is certainly not 0. This has an allowance of its own."""
    budget = meter.Budget(place, limits.MAX_APPROXIMATION_STEPS)
    with meter.metering(budget), working_precision(_BITS):
        for program in programs:
            meter.spend(len(points) * prices.box(0, len(program), program.count("^")))
        boxes = [Box([(point, point)], [point]) for point in points]
        values = [[box.enclose(program).range.ball() for program in programs] for box in boxes]
        determinant = arb_mat(values).det()
        return bool(determinant > 0 or determinant < 0)
