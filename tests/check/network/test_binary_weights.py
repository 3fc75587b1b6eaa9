"""Weights in binary floats are the same weights, with the same digest, as in decimal."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cacsym.check import limits
from tests.support.outcomes import past, refusal
from tests.support.readers import TYPES, binary, dense, weights


@pytest.mark.parametrize("kind", TYPES)
@given(st.lists(st.floats(-6e4, 6e4, width=32), min_size=6, max_size=6), st.integers(0, 3))
def test_binary_and_decimal_agree(kind, entries, spare):
    array = np.array(entries).astype(TYPES[kind]).reshape(2, 3)
    exact = [[Fraction(float(x)) for x in row] for row in array]
    denominator = math.lcm(*(x.denominator for row in exact for x in row)) << spare
    numerators = [[int(x * denominator) for x in row] for row in exact]
    decimal = {"denominator": str(denominator), "rows": [" ".join(map(str, r)) for r in numerators]}
    [matrix], digest, *_ = weights(binary(array, kind, denominator))
    assert dense(matrix) == numerators
    assert digest == weights(decimal).digest


def test_the_largest_denominator_and_numerator():
    [matrix], *_ = weights(binary([[2.0**-1023, -1.5]], "float64", 2**1023))
    assert dense(matrix) == [[1, -3 * 2**1022]]


@pytest.mark.parametrize("wrong", [1 / 8, math.inf, math.nan, 2.0**1022])
@pytest.mark.parametrize("at", [(0, 0), (1, 1), (2, 2)])
def test_each_numerator_must_be_an_integer(wrong, at):
    array = np.ones((3, 3))
    array[at] = wrong
    assert refusal(weights, binary(array, "float64")) == (
        "rejected: w[0].float64: an entry times the denominator is not an integer below 2^1024"
    )


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"denominator": "12"}, ".denominator: expected a power of two up to 2^1023"),
        ({"denominator": str(2**1024)}, ".denominator: expected a power of two up to 2^1023"),
        ({"shape": [1, 1]}, ".float32: expected 4 bytes, found 8"),
        ({"shape": [3, 1]}, ".float32: expected 12 bytes, found 8"),
        ({"shape": [1, 2, 1]}, ".shape: expected a list of 2"),
        ({"shape": [0, 2]}, ".shape[0]: expected an integer from 1 to"),
        ({"float32": "AAAA AAAAAAA="}, ".float32: expected base64"),
        ({"float32": "AAAAAAAAAAé="}, ".float32: expected base64"),
        ({"float64": "AAAAAAAAAAA="}, ': unexpected field "float64"'),
        ({"rows": ["4 8"]}, ': unexpected field "rows"'),
    ],
)
def test_a_bad_binary_matrix(change, reason):
    assert refusal(weights, binary([[1, 2]]) | change).startswith(f"rejected: w[0]{reason}")


def test_a_shape_without_entries():
    found = refusal(weights, {"denominator": "1", "shape": [1, 1]})
    assert found == 'rejected: w[0]: the field "float32" is missing'


def test_the_limit_on_a_binary_matrixs_columns(monkeypatch):
    monkeypatch.setattr(limits, "MAX_WIDTH", 2)
    assert refusal(weights, binary([[1, 2, 3]])) == past("w[0].shape", 2, "channels")


def test_the_limit_on_the_digests_text(monkeypatch):
    both = binary([[1, 25]]), {"denominator": "1", "rows": ["1 2"]}
    monkeypatch.setattr(limits, "MAX_WEIGHT_CHARACTERS", 8)
    assert len(weights(*both).matrices) == 2
    monkeypatch.setattr(limits, "MAX_WEIGHT_CHARACTERS", 7)
    assert refusal(weights, *both) == past("w[1]", 7, "characters of weights")
