"""Linearly independent features carry each exact bound over to the function of real inputs."""

from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from cacsym.check import limits, prices
from cacsym.check.core import meter
from cacsym.check.core.facts import Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.meter import Budget, metering
from cacsym.check.core.refusals import Place
from cacsym.check.feedforward.expressions import Expression, read_expression
from cacsym.check.network.tensors import Subject
from cacsym.check.precision import working_precision

_BITS = 512


class Functions(NamedTuple):
    """The same expressions in x for every input, and as many points."""

    expressions: tuple[Expression, ...]
    points: tuple[Fraction, ...]
    place: Place  #: of the points


class Gaussians(NamedTuple):
    """For each variable, a mean and a positive deviation for each entry of its input."""

    pairs: tuple[tuple[tuple[Fraction, Fraction], ...], ...]
    place: Place


Features: TypeAlias = Functions | Gaussians


def read_features(certificate: Field, subject: Subject) -> Features:
    """There must be one feature for each entry of each input."""
    field, evidence = certificate["parameters"]["features"], certificate["evidence"]
    if "functions" in field:
        return _functions(field.only("functions")["functions"], evidence["points"], subject)
    if "points" in evidence:
        evidence.reject('unexpected field "points"')
    field.only("means", "deviations")
    tables = field["means"].items(subject.inputs), field["deviations"].items(subject.inputs)
    pairs = (
        tuple(
            zip(map(Field.rational, m.items(size)), map(Field.positive, d.items(size)), strict=True)
        )
        for m, d, size in zip(*tables, subject.variable_sizes(), strict=True)
    )
    return Gaussians(tuple(pairs), field)


def _functions(listed: Field, points: Field, subject: Subject) -> Functions:
    size, *others = subject.distinct_sizes()
    if others:
        listed.reject("the inputs must all have one size")
    entries = listed.items(size)
    listed.limit(size, limits.MAX_FEATURES, "features")
    expressions = tuple(map(_function, entries))
    return Functions(expressions, tuple(map(Field.rational, points.items(size))), points)


def _function(field: Field) -> Expression:
    expression = read_expression(field)
    if expression.dimension > 1:
        field.expected("a function of x alone")
    return expression


def representational_layer(independent: Fact, least: Fact) -> Fact:
    return Fact("representational_layer", independent, least)


def independence(features: Features) -> Fact:
    if isinstance(features, Gaussians):
        return _gaussians_are_independent(features)
    return _features_are_independent(features)


def _features_are_independent(features: Functions) -> Fact:
    """The determinant of their values at the points is not 0. This has an allowance of its own."""
    from flint import arb_mat

    from cacsym.check.feedforward.enclosures import Box
    from cacsym.check.feedforward.intervals import Undefined

    expressions, points, place = features
    programs = [expression.program for expression in expressions]
    with metering(Budget(place, limits.MAX_APPROXIMATION_STEPS)), working_precision(_BITS):
        for program in programs:
            meter.spend(len(points) * prices.box(0, len(program), program.count("^")))
        try:
            boxes = [Box([(point, point)], [point]) for point in points]
            values = [[box.enclose(program).range.ball() for program in programs] for box in boxes]
        except Undefined as reason:
            place.reject(f"a feature may be undefined at one of these points: {reason}")
        determinant = arb_mat(values).det()
        if not (determinant > 0 or determinant < 0):
            place.reject("the features' values at these points may be a singular matrix")
    return Fact("features_are_independent", M=len(programs))


def _gaussians_are_independent(features: Gaussians) -> Fact:
    """No variable may have two equal Gaussians. A file could make rationals collide in a set."""
    for variable, pairs in enumerate(features.pairs):
        ratios = sorted([number.as_integer_ratio() for number in pair] for pair in pairs)
        if any(one == other for one, other in pairwise(ratios)):
            features.place.reject(f"variable {variable} has two equal Gaussians")
    return Fact("gaussians_are_independent", Fact("gaussians_are_distinct"))
