"""A bound on |f - N| on each box of a covering is a bound at every point of the domain.

With the norm C1, the same goes for each partial derivative. This rule needs python-flint's Arb.
"""

from fractions import Fraction

from cacsym.check.arithmetic.enclosures import ball
from cacsym.check.arithmetic.errors import errors
from cacsym.check.arithmetic.feedforward import Program
from cacsym.check.precision import working_precision
from cacsym.check.refusals import Place
from cacsym.check.rules.covering import Covering
from cacsym.check.rules.partial_derivatives import partial_derivative
from cacsym.check.values.facts import Fact
from cacsym.check.values.targets import Comparison

PRECISION = 128
MEAN_VALUE_ENCLOSURE = Fact("mean_value_enclosure")
_PARTIAL_DERIVATIVES = Fact("partial_derivatives")


def uniform_error(
    comparison: Comparison, epsilon: Fraction, cover: Covering, network: Fact
) -> Fact:
    target, layers, domain, norm = comparison
    place, count = cover.halvings.place, cover.halvings.leaves
    with working_precision(PRECISION):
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
    with working_precision(PRECISION):
        found = errors(_compared(comparison), layers, domain.sides, [box], 1, place)
        if not any(error.at_least() >= ball(least) for error in found):
            place.reject(f"the error there is not shown to reach {least}")
    if norm == "sup":
        return Fact("error_at_point", MEAN_VALUE_ENCLOSURE, least=least)
    return Fact(
        "derivative_error_at_point", MEAN_VALUE_ENCLOSURE, _PARTIAL_DERIVATIVES, least=least
    )


def _compared(comparison: Comparison) -> list[Program]:
    """f, and for the norm C1 its partial derivatives."""
    f = comparison.target.program
    variables = "xyz"[: len(comparison.domain.sides)] if comparison.norm == "C1" else ""
    return [f, *(partial_derivative(f, variable) for variable in variables)]
