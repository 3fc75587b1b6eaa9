"""Enclosures of f - N on boxes, for an expression f and a network N with one output."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from flint import arb

from cacsym.check import prices
from cacsym.check.core import meter
from cacsym.check.core.refusals import Place
from cacsym.check.feedforward.coverings import BoxSides
from cacsym.check.feedforward.enclosures import Box, Form, add, ball, negative
from cacsym.check.feedforward.expressions import Program
from cacsym.check.feedforward.intervals import ZERO, Undefined
from cacsym.check.feedforward.layers import Layer
from cacsym.check.feedforward.networks import DeepNetwork, ShallowNetwork, prepared


class BoxError(NamedTuple):
    """An enclosure of one difference on a box, about a point of it."""

    sides: BoxSides
    point: list[Fraction]
    form: Form

    def at_most(self) -> arb:
        return max(self.form.range.low.abs_upper(), self.form.range.high.abs_upper())

    def at_least(self) -> arb:
        return self.form.range.ball().abs_lower()

    def reject(self, place: Place) -> None:
        bound = float(self.at_most())
        place.reject(f"on the box {_name(self.sides)}, the error is only bounded by {bound:.3g}")


def errors(
    programs: Sequence[Program],
    layers: Sequence[Layer],
    domain: BoxSides,
    boxes: Iterable[BoxSides],
    count: int,
    place: Place,
) -> Iterator[BoxError]:
    """For each of `count` boxes, each program less its counterpart in `DeepNetwork.enclose`."""
    operations = [operation for program in programs for operation in program]
    widths = [len(layer.units) for layer in layers]
    meter.spend(count * prices.box(prices.network(widths), len(operations), operations.count("^")))
    network = prepared(layers, with_derivatives=len(programs) > 1)
    for sides in boxes:
        try:
            yield from errors_on_box(programs, network, domain, sides)
        except Undefined as reason:
            place.reject(f"on the box {_name(sides)}, {reason}")


def errors_on_box(
    programs: Sequence[Program],
    network: DeepNetwork | ShallowNetwork,
    domain: BoxSides,
    sides: BoxSides,
) -> list[BoxError]:
    """Expand about the middle. If f then seems undefined, expand about the domain's boundary."""

    def about(point: list[Fraction]) -> list[BoxError]:
        box = Box(sides, point)
        targets = [box.enclose(program) for program in programs]
        pairs = zip(targets, network.enclose(box)[: len(targets)], strict=True)
        return [BoxError(sides, point, box.tight(add(f, negative(N)))) for f, N in pairs]

    try:
        return about([(a + b) / 2 for a, b in sides])
    except Undefined:
        ends = zip(sides, domain, strict=True)
        return about([a if a == lo else b if b == hi else (a + b) / 2 for (a, b), (lo, hi) in ends])


def mean_on_box(error: BoxError, p: int) -> arb:
    """A bound on the mean of |e|^p, for p = 1 or 2, where e is a linear function and a rest."""
    centre = error.form.centre.ball()
    middle, rest, rises = centre.mid(), centre.rad(), []
    for (low, high), m, slope in zip(error.sides, error.point, error.form.slopes, strict=True):
        middle += slope.mid() * ball((low + high) / 2 - m)
        rest += slope.rad() * ball(max(m - low, high - m))
        rises.append(abs(slope.mid()) * ball((high - low) / 2))
    if p == 1 and abs(middle) >= sum(rises, ZERO):  # the linear function keeps its sign
        linear = abs(middle)
    else:
        linear = (middle * middle + sum((r * r for r in rises), ZERO) / 3).abs_upper().sqrt()
    return min(error.at_most(), (linear + rest).abs_upper()) ** p


def _name(sides: BoxSides) -> str:
    return " x ".join(f"[{float(low):.15g}, {float(high):.15g}]" for low, high in sides)
