"""A bound on |f - N| on each box of a covering is a bound at every point of the cube.

This is the one rule that needs more than the standard library: python-flint's Arb.
"""

from fractions import Fraction

from cacsym.check.arithmetic.enclosures import ball
from cacsym.check.arithmetic.errors import error_bounds
from cacsym.check.arithmetic.feedforward import Layer, Sides
from cacsym.check.arithmetic.intervals import Undefined
from cacsym.check.precision import working_precision
from cacsym.check.rules.covering import Covering
from cacsym.check.values.facts import Fact
from cacsym.check.values.targets import Expression

PRECISION = 128


def uniform_error(
    target: Expression, hidden: Layer, top: Layer, epsilon: Fraction, cover: Covering
) -> Fact:
    place, count = cover.halvings.place, cover.halvings.leaves
    with working_precision(PRECISION):
        most = ball(epsilon)
        for sides, error in error_bounds(target.program, hidden, top, cover.boxes(), count):
            if isinstance(error, Undefined):
                place.reject(f"on the box {_name(sides)}, {error}")
            if not error <= most:  # a comparison of balls is true only if it is certain
                place.reject(
                    f"on the box {_name(sides)}, the error is only bounded by {float(error):.3g}"
                )
    n = cover.dimension
    network = Fact("one_hidden_layer", n=n, activation=hidden.activation, units=len(hidden.units))
    premises = network, cover.fact, Fact("mean_value_enclosure")
    on_boxes = Fact("box_errors", *premises, expression=target.text, epsilon=epsilon)
    return Fact("uniform_error", cover.fact, on_boxes, epsilon=epsilon, n=n)


def _name(sides: Sides) -> str:
    return " x ".join(f"[{float(low):.15g}, {float(high):.15g}]" for low, high in sides)
