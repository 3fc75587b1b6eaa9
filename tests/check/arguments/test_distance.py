"""Distances between tensor networks that no prover would write, against their entries."""

import json
from fractions import Fraction

import pytest

from cacsym.check.measure import measure_distance
from tests.support.builder import digest
from tests.support.forgery import verdict, with_lemmas
from tests.support.outcomes import assert_limit, edited, ends_with, refusal, verified
from tests.support.spectra import (
    BY_PURITY,
    DIAGONAL,
    SHALLOW,
    SPECTRUM_SAMPLES,
    distance,
    draft,
    integers,
    width_within,
)

#: A scalar, a trace and a matrix: 1/2 * 2 * (3 3; 0 4).
FULL = (
    {"sizes": [2, 2, 2], "variables": [0, 1], "tensors": [[], [2, 2], [0, 1]]},
    [integers([[1]], 2), integers([[3, 9], [9, -1]]), integers([[3, 3], [0, 4]])],
)
ZERO = DIAGONAL[0], [integers([[0, 0]])]
HAIR = Fraction(1, 10**50)
SAMPLE = SPECTRUM_SAMPLES["distance"]


@pytest.mark.parametrize(("second", "true"), [(FULL, Fraction(3, 5)), (ZERO, 1)])
def test_only_bounds_around_the_distance_are_accepted(second, true):
    assert verdict(distance(DIAGONAL, second, true - HAIR, true + HAIR)).startswith("verified")
    for least, most in (0, true - HAIR), (true + HAIR, 2):
        found = verdict(distance(DIAGONAL, second, least, most))
        assert found.startswith("rejected: claim: the squared relative error is only enclosed")


def test_a_bound_may_be_met_where_the_balls_are_exact():
    assert verified(distance(DIAGONAL, ZERO, 1, 1))
    assert verified(distance(DIAGONAL, DIAGONAL, 0, 0))
    thirds = DIAGONAL[0], [integers([[1, 2]], 3)]
    assert verified(distance(thirds, thirds, 0, HAIR))


LONGER = DIAGONAL[0] | {"sizes": [3]}, [integers([[3, 4, 5]])]
GENERIC = {"parameters.other.weights_sha256": ..., "evidence.other.weights": ...}
BARE = {"network": [{"input": 2}], "shared_weights": False, "y": 0, "weights_sha256": digest([])}


@pytest.mark.parametrize(
    ("certificate", "reason"),
    [
        (distance(ZERO, ZERO, 0, 1), "claim: the first tensor is not shown to be other than zero"),
        (
            distance(DIAGONAL, LONGER, 0, 9),
            "claim: the two networks do not have the same variables",
        ),
        (edited(SAMPLE, GENERIC), "parameters.other: a distance needs given weights"),
        (
            edited(SAMPLE, {"parameters.other": BARE, "evidence.other.weights": []}),
            "parameters.other: an input reaches the output through no convolution",
        ),
        (
            distance(DIAGONAL, ZERO, f"2^-{2**32 + 1}", 2),
            "claim.distance_at_least: expected a number with exponents up to 2^32",
        ),
        (
            distance(DIAGONAL, ZERO, 0, "1/2"),
            "claim: the squared relative error is only enclosed by 1.000000000",
        ),
    ],
    ids=range(6),
)
def test_rejected(certificate, reason):
    assert ends_with(verdict(certificate), f"rejected: {reason}")


@pytest.mark.parametrize(
    ("number", "shown"),
    [
        ("0", "0"),
        ("125*10^-5", "1.25e-3"),
        ("1200*10^-4", "1.2e-1"),
        ("1/3", "1/3"),
        (f"{'7' * 20}*10^-20", f"7.{'7' * 19}e-1"),
        (f"{'7' * 21}*10^-21", f"10^-21*{'7' * 21}"),
        ("7*10^-249", "7e-249"),
        ("10^-250", "10^-250"),
        (f"2^-{2**32}", f"2^-{2**32}"),
    ],
)
def test_a_bound_is_shown_exactly(number, shown):
    assert f" is from {shown} to 1e+0. " in verdict(distance(DIAGONAL, ZERO, number, 1))


@pytest.mark.parametrize(
    ("entries", "denominator", "measured"),
    [
        ([3, 1], 1, (59999999, 60000001, -8)),
        ([9, 11], 3, (66666666, 66666667, -9)),
        ([3, 4], 1, (0, 2, -30)),
        ([3 * 10**31, 4 * 10**31 + 1], 10**31, (0, 2, -30)),
        ([9 * 10**17, 12 * 10**17 + 1], 3 * 10**17, (66666666, 66666667, -26)),
        ([9 * 10**25, 12 * 10**25 + 1], 3 * 10**25, (66666666, 66666667, -34)),
    ],
)
def test_a_prover_is_told_eight_digits(entries, denominator, measured):
    pair = distance(DIAGONAL, (DIAGONAL[0], [integers([entries], denominator)]), 0, 0)
    low, high, exponent = measured
    assert measure_distance(json.dumps(pair)) == [(low, exponent), (high, exponent)]


def test_a_prover_is_refused_as_a_certificate_is():
    text = json.dumps(distance(DIAGONAL, LONGER, 0, 0))
    assert refusal(measure_distance, text).startswith("rejected: claim: the two networks")


def test_a_shallow_network_may_be_exactly_at_epsilon():
    parts = {"epsilon": "1/2"}, {"width_at_least": "1", "width_at_most": "1", "rows": "0"}
    shallow = [integers([[1]], 2), integers([[4]])]
    scalar = {"sizes": [1], "variables": [0], "tensors": [[0]]}, [integers([[4]])]
    evidence = {"lower": BY_PURITY, "shallow": shallow}
    assert verified(with_lemmas(draft("approximate-capacity", *scalar, *parts, evidence)))


def test_a_shallow_network_must_be_within_epsilon():
    """Its error is 0.1961."""
    assert verified(with_lemmas(width_within("197/1000", 2, SHALLOW)))
    assert verdict(with_lemmas(width_within("196/1000", 2, SHALLOW))).startswith(
        "rejected: evidence.shallow: the squared relative error is only enclosed by"
    )


@pytest.mark.parametrize(
    "matrices",
    [[], SHALLOW[:-1], [SHALLOW[1], *SHALLOW[1:]], [*SHALLOW[:-1], [[1, 0]]], [*SHALLOW, [[1]]]],
)
def test_a_shallow_network_has_a_matrix_for_each_variable(matrices):
    found = edited(
        SPECTRUM_SAMPLES["approximate-capacity"], {"evidence.shallow": [*map(integers, matrices)]}
    )
    assert verdict(found) == (
        "rejected: evidence.shallow: expected one row, then a matrix with as many rows for each "
        "variable"
    )


def test_the_tensors_of_an_inner_product_are_limited(monkeypatch):
    pair = distance(DIAGONAL, FULL, 0, 1)
    assert_limit(
        monkeypatch, "MAX_PAIRED_TENSORS", 6, pair, "evidence", "tensors in an inner product"
    )


def of_a_circuit(matrix):
    """The sample's second network becomes a convolution of two pooled inputs."""
    nodes = [{"input": 2}, {"pool": [0, 0]}, {"conv": [1, 2], "of": 1}]
    weights = [integers(matrix, 2)]
    circuit = BARE | {"network": nodes, "weights_sha256": digest(weights)}
    return edited(SAMPLE, {"parameters.other": circuit, "evidence.other.weights": weights})


def test_a_circuit_is_converted_if_its_weights_fit(monkeypatch):
    assert verdict(of_a_circuit([[6], [5]])) == (
        "rejected: parameters.other: the given matrices do not have the shapes of the convolutions"
    )
    assert_limit(
        monkeypatch, "MAX_TENSORS", 2, of_a_circuit([[6, 5]]), "parameters.other", "tensors"
    )
