"""Distances between tensor networks that no prover would write, against their entries."""

from fractions import Fraction

import pytest

from tests.check.outcomes import assert_limit
from tests.check.spectra import DIAGONAL, distance, integers
from tests.feedforward.forgery import verdict

#: A scalar, a trace and a matrix: 1/2 * 2 * (3 3; 0 4).
FULL = (
    {"sizes": [2, 2, 2], "variables": [0, 1], "tensors": [[], [2, 2], [0, 1]]},
    [integers([[1]], 2), integers([[3, 9], [9, -1]]), integers([[3, 3], [0, 4]])],
)
ZERO = DIAGONAL[0], [integers([[0, 0]])]
HAIR = Fraction(1, 10**50)


@pytest.mark.parametrize(("second", "true"), [(FULL, Fraction(3, 5)), (ZERO, 1)])
def test_only_bounds_around_the_distance_are_accepted(second, true):
    assert verdict(distance(DIAGONAL, second, true - HAIR, true + HAIR)).startswith("verified")
    for least, most in (0, true - HAIR), (true + HAIR, 2):
        found = verdict(distance(DIAGONAL, second, least, most))
        assert found.startswith("rejected: claim: the squared relative error is only enclosed")


def test_no_error_is_relative_to_a_zero_tensor():
    assert verdict(distance(ZERO, ZERO, 0, 1)).endswith("not shown to be other than zero")


def test_the_tensors_of_an_inner_product_are_limited(monkeypatch):
    pair = distance(DIAGONAL, FULL, 0, 1)
    assert_limit(
        monkeypatch, "MAX_PAIRED_TENSORS", 6, pair, "evidence", "tensors in an inner product"
    )
