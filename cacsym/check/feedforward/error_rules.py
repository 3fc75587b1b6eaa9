"""Bounds on the error f - N over a domain, from its enclosures on the boxes of a covering.

These rules need python-flint's Arb.
"""

from fractions import Fraction
from math import prod

from cacsym.check.core.facts import Fact
from cacsym.check.core.refusals import Place
from cacsym.check.feedforward.coverings import BoxSides, Comparison, Covering
from cacsym.check.feedforward.derivatives import partial_derivative
from cacsym.check.feedforward.enclosures import ball
from cacsym.check.feedforward.errors import errors, mean_on_box
from cacsym.check.feedforward.expressions import Program
from cacsym.check.feedforward.intervals import ZERO
from cacsym.check.precision import working_precision

ENCLOSURE_BITS = 128
MEAN_VALUE_ENCLOSURE = Fact("mean_value_enclosure")
_PARTIAL_DERIVATIVES = Fact("partial_derivatives")


def uniform_error(
    comparison: Comparison, epsilon: Fraction, cover: Covering, network: Fact
) -> Fact:
    """A bound on each box is one at every point. The norm C1 bounds the partial derivatives too."""
    target, layers, domain, norm = comparison
    place, count = cover.halvings.place, cover.halvings.leaves
    with working_precision(ENCLOSURE_BITS):
        most = ball(epsilon)
        for error in errors(
            _compared(comparison), layers, domain.sides, cover.boxes(), count, place
        ):
            if not error.at_most() <= most:  # a comparison of balls is true only if it is certain
                error.reject(place)
    premises = network, cover.fact, MEAN_VALUE_ENCLOSURE
    on_boxes = Fact("box_errors", *premises, expression=target.text, epsilon=epsilon)
    blanks = {"epsilon": epsilon, "domain": domain, "n": len(domain.sides)}
    values = Fact("uniform_error", cover.fact, on_boxes, **blanks)
    if norm == "sup":
        return values
    return Fact("derivative_errors", values, *premises, _PARTIAL_DERIVATIVES, **blanks)


def error_at_point(
    comparison: Comparison, point: tuple[Fraction, ...], least: Fraction, place: Place
) -> Fact:
    """A point is a box too, and there the enclosure is as narrow as the precision allows."""
    _, layers, domain, norm = comparison
    if not all(low <= c <= high for c, (low, high) in zip(point, domain.sides, strict=True)):
        place.reject("the point is outside the domain")
    box = [(c, c) for c in point]
    with working_precision(ENCLOSURE_BITS):
        found = errors(_compared(comparison), layers, domain.sides, [box], 1, place)
        if not any(error.at_least() >= ball(least) for error in found):
            place.reject(f"the error there is not shown to reach {least}")
    if norm == "sup":
        return Fact("error_at_point", MEAN_VALUE_ENCLOSURE, least=least)
    return Fact(
        "derivative_error_at_point", MEAN_VALUE_ENCLOSURE, _PARTIAL_DERIVATIVES, least=least
    )


def mean_error(comparison: Comparison, epsilon: Fraction, cover: Covering, network: Fact) -> Fact:
    """The mean of |f - N|^p is that of its means on the boxes, weighted by volume."""
    target, layers, domain, norm = comparison
    p, place, count = {"L1": 1, "L2": 2}[norm], cover.halvings.place, cover.halvings.leaves
    with working_precision(ENCLOSURE_BITS):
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


def _volume(sides: BoxSides) -> Fraction:
    return prod((high - low for low, high in sides), start=Fraction(1))


def _compared(comparison: Comparison) -> list[Program]:
    """f, and for the norm C1 its partial derivatives."""
    f = comparison.target.program
    variables = "xyz"[: len(comparison.domain.sides)] if comparison.norm == "C1" else ""
    return [f, *(partial_derivative(f, variable) for variable in variables)]
