"""Linearly independent features carry each exact bound over to the function of real inputs."""

from itertools import pairwise

from cacsym.check.values.facts import Fact
from cacsym.check.values.features import Features, Functions, Gaussians


def representational_layer(independent: Fact, least: Fact) -> Fact:
    return Fact("representational_layer", independent, least)


def independence(features: Features) -> Fact:
    if isinstance(features, Gaussians):
        return _gaussians_are_independent(features)
    return _features_are_independent(features)


def _features_are_independent(features: Functions) -> Fact:
    from cacsym.check.arithmetic.collocation import Undefined, is_nonsingular  # loads Arb

    programs = [expression.program for expression in features.expressions]
    try:
        if not is_nonsingular(programs, features.points, features.place):
            features.place.reject("the features' values at these points may be a singular matrix")
    except Undefined as reason:
        features.place.reject(f"a feature may be undefined at one of these points: {reason}")
    return Fact("features_are_independent", M=len(programs))


def _gaussians_are_independent(features: Gaussians) -> Fact:
    """By sorting, since rationals could be made to collide in a set."""
    for variable, pairs in enumerate(features.pairs):
        ratios = sorted([number.as_integer_ratio() for number in pair] for pair in pairs)
        if any(one == other for one, other in pairwise(ratios)):
            features.place.reject(f"variable {variable} has two equal Gaussians")
    return Fact("gaussians_are_independent", Fact("gaussians_are_distinct"))
