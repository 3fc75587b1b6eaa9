"""Given weights are stored exactly, in the narrowest type, and keep their digest."""

import hashlib
from fractions import Fraction
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cacsym import Certificate, certify, load_network, rank
from cacsym.certificate.codec import to_json
from cacsym.certificate.weights import store
from cacsym.network.matrices import RationalMatrix

FLOATS = [st.floats(allow_nan=False, allow_infinity=False, width=bits) for bits in (16, 32, 64)]
AWKWARD = st.sampled_from([0, 2**53 + 1, 2**1024, Fraction(1, 3), Fraction(1, 2**1024), 65505])


def matrix(rows):
    return RationalMatrix.of([list(map(Fraction, row)) for row in rows])


@given(st.sampled_from(FLOATS).flatmap(lambda x: st.lists(x, min_size=24, max_size=24)), st.data())
def test_what_is_stored_comes_back_and_verifies(entries, data):
    entries[data.draw(st.integers(0, 23))] = data.draw(AWKWARD)
    network = load_network("12,1,6", weights=list(map(Fraction, entries)))
    assert rank(network, "even").document.network.weights == network.weights


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16, np.float32, np.float64])
def test_floats_take_about_their_own_size(dtype):
    shape = load_network("1,32,32")
    random = np.random.default_rng(0)
    array = (random.normal(size=shape.weight_space_dim) * 2.0 ** random.integers(-20, 3)).astype(
        dtype
    )
    array[-1] = 2.0**-40 if dtype is ml_dtypes.bfloat16 else array[-1]  # below any float16
    network = load_network(shape, weights=array.astype(float))
    certificate = certify(network)
    last = certificate.data["evidence"]["weights"][-1]
    assert list(last) == ["denominator", "shape", np.dtype(dtype).name]
    assert certificate.document.evidence.weights[-1].matrix() == network.weights[-1]
    data = getattr(certificate.document.evidence.weights[-1], np.dtype(dtype).name)
    assert np.array_equal(np.frombuffer(data, dtype), array[-1024:])


def test_small_integers_stay_readable():
    (stored,) = store([matrix([[1, -2, 3] * 9] * 9)]).matrices
    assert list(to_json(stored)) == ["denominator", "rows"]


def test_the_digest_is_that_of_the_numerators_in_decimal():
    digest = store([matrix([[0.25, -0.5], [0, 0.75]])]).digest
    assert digest == hashlib.sha256(b"/4\n1 -2\n0 3\n").hexdigest()


def test_the_same_weights_have_the_same_digest_in_both_versions():
    old = Certificate.load(
        Path(__file__).parents[1] / "frozen/v1/certificates/gaussian-weights.json"
    )
    new = certify(old.document.network)
    assert (old.data["version"], new.data["version"]) == (1, 3)
    assert new.document.parameters.weights_sha256 == old.document.parameters.weights_sha256
