"""The mean of |f - N|^p over the domain is that of its means on the boxes, weighted by volume.

This rule needs python-flint's Arb.
"""

from fractions import Fraction
from math import prod

from cacsym.check.arithmetic.enclosures import ball
from cacsym.check.arithmetic.errors import errors, mean_on_box
from cacsym.check.arithmetic.feedforward import Sides
from cacsym.check.arithmetic.intervals import ZERO
from cacsym.check.precision import working_precision
from cacsym.check.rules.covering import Covering
from cacsym.check.rules.uniform_error import MEAN_VALUE_ENCLOSURE, PRECISION
from cacsym.check.values.facts import Fact
from cacsym.check.values.targets import Comparison


def mean_error(comparison: Comparison, epsilon: Fraction, cover: Covering, network: Fact) -> Fact:
    target, layers, domain, norm = comparison
    p, place, count = {"L1": 1, "L2": 2}[norm], cover.halvings.place, cover.halvings.leaves
    with working_precision(PRECISION):
        total = ZERO
        for error in errors([target.program], layers, domain.sides, cover.boxes(), count, place):
            total += ball(_volume(error.sides)) * mean_on_box(error, p)
        mean = total / ball(_volume(domain.sides))
        if not mean <= ball(epsilon**p):  # a comparison of balls is true only if it is certain
            bound = float(mean.abs_upper()) ** (1 / p)
            place.reject(f"the error in the norm {norm} is only bounded by {bound:.3g}")
    premises = network, cover.fact, MEAN_VALUE_ENCLOSURE, Fact("mean_on_box")
    return Fact(
        "mean_error", *premises, expression=target.text, p=p, epsilon=epsilon, domain=domain
    )


def _volume(sides: Sides) -> Fraction:
    return prod((high - low for low, high in sides), start=Fraction(1))
