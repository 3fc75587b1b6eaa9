"""Claims about one network's own weights."""

from itertools import combinations
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cacsym import LimitError, certify, diagnose, load_network, rank
from cacsym.bounds.cp import decomposition
from cacsym.compute import diagnosis
from cacsym.engine.linear import PRIMES
from cacsym.network.convnet import Conv, preorder
from tests.support.strategies import bounds, literal_rank, networks, random_weights, with_weights

IDENTITY = [1, 0, 0, 1]


def gaussian(network, positive=False):
    weights = np.random.default_rng(0).standard_normal(network.weight_space_dim).astype("f4")
    return load_network(network, weights=abs(weights) if positive else weights)


def test_the_rank_that_floating_point_misses(data):
    weights = data / "weights" / "gaussian-1-2-2-2-2-2.npy"
    claim = certify(load_network("1,2,2,2,2,2", weights=weights)).claim
    assert (claim["for"], claim["width_at_least"], claim["exact"]) == ("given-weights", "256", True)


@pytest.mark.parametrize(("rows", "expected"), [("even", 81), ("first-half", 9)])
def test_the_trained_circuit(data, rows, expected):
    network = load_network(data / "weights" / "trained-quad-tree-2x4.json")
    assert bounds(rank(network, rows)) == (expected, expected)


def test_positive_weights_need_no_counting():
    network = gaussian(load_network(inputs=128, width=4), positive=True)
    assert certify(network).claim["width_at_least"] == "4^64"


def test_shared_weights_on_any_number_of_inputs():
    network = gaussian(load_network(inputs=2**64, width=3, shared=True), positive=True)
    assert certify(network).claim["width_at_least"] == f"3^{2**63}"


@pytest.mark.parametrize(("width", "size", "least"), [(3, 3, 33), (3, 2, 32)])
def test_past_the_budget_the_bound_is_marked(width, size, least):
    certificate = certify(
        gaussian(load_network(inputs=64, width=width, input_size=size)), budget=32
    )
    assert certificate.claim.width_at_least >= least
    assert not certificate.claim["exact"]
    assert "not known to be the best" in certificate.statement


def test_weights_that_the_primes_divide():
    unlucky = PRIMES[0] * PRIMES[1]
    network = load_network("1,2,2", weights=[unlucky, -unlucky, *IDENTITY, *IDENTITY])
    assert bounds(rank(network, "even")) == (2, 2)


@pytest.mark.parametrize(
    ("weights", "width", "reason"),
    [
        ([1, 1, *IDENTITY, 1, 2, 2, 4], "1", "matrix of variable 1 is singular"),
        ([3, 0, *IDENTITY, *IDENTITY], "1", "1 of the 2 entries of B"),
        ([0, 0, *IDENTITY, *IDENTITY], "0", "B[0], B[1]"),
    ],
)
def test_the_bad_set_gets_its_bound_and_its_reason(cli, tmp_path, weights, width, reason):
    (tmp_path / "w.json").write_text(str(weights))
    result = cli("certify", "1,2,2", "--weights", tmp_path / "w.json")
    assert f"width at least {width} " in result.out
    assert reason in result.out


def test_entries_that_vanish_by_cancellation_are_named():
    pair = [1, 1, 1, -1, *IDENTITY, *IDENTITY]
    network = load_network("1,2,2,2", weights=[1, 1, *pair, *pair])
    assert (certify(network).claim["width_at_most"], certify(network).claim["exact"]) == ("2", True)
    assert diagnose(network)[0].endswith("vanish: B[1, 0], B[0, 1].")


def test_a_zero_column_is_named_where_B_is_too_large(monkeypatch):
    monkeypatch.setattr(diagnosis, "_MAX_PRODUCTS", 1)
    good, bad = [1, 2, 3, 4, *IDENTITY, *IDENTITY], [1, 0, 3, 0, *IDENTITY, *IDENTITY]
    (reason,) = diagnose(load_network("1,2,2,2", weights=[1, 1, *good, *bad]))
    assert "index 1 at lowest pool 1 vanish" in reason


@given(st.integers(), st.booleans())
def test_there_is_a_reason_exactly_when_the_rank_falls_short(seed, shared):
    shape = load_network("1,2,2,3", shared=shared)
    weights = random_weights(shape, seed, range(-2, 4))
    short = literal_rank(shape, {0, 2}, weights) < 4
    assert bool(diagnose(with_weights(shape, weights))) == short


@settings(max_examples=100)
@given(networks(), st.sampled_from([(0, 1), (1, 2), (-1, 0, 1, 2)]))
def test_the_sufficient_width_is_at_least_every_rank(network, values):
    weights, variables = random_weights(network, 6, values), range(network.inputs)
    weighted = with_weights(network, weights)
    ranks = [
        literal_rank(network, {0, *others}, weights)
        for size in variables
        for others in combinations(variables[1:], size)
    ]
    with patch.object(decomposition, "_FIT_STEPS", 0):  # fits are slow, and have their own tests
        claim = certify(weighted).claim
    assert int(claim["width_at_least"]) <= max(ranks) or "rows" not in claim
    assert max(ranks) <= int(claim["width_at_most"])
    assert all(isinstance(reason, str) for reason in diagnose(weighted))


@pytest.mark.parametrize("singular", [[0], [0, 1], [1, 6, 7, 12]])
def test_singular_matrices_cost_no_more_than_regular_ones(singular):
    shape = load_network("1,2,2,2,2,2")
    matrices = list(gaussian(shape).weights)
    lowest = [
        i
        for i, node in enumerate(n for n in preorder(shape.shape) if isinstance(n, Conv))
        if node.inputs == 1
    ]
    for variable in singular:
        matrices[lowest[variable]] = [[1, 2], [3, 6]]
    weights = [int(2**60 * x) for matrix in matrices for row in matrix for x in row]
    expected = literal_rank(shape, range(0, 16, 2), weights, prime=2**61 - 1)
    assert bounds(rank(with_weights(shape, weights), "even", budget=32)) == (expected, expected)


def test_the_limit_on_the_bits_in_a_certificate(monkeypatch):
    monkeypatch.setattr("cacsym.certificate.weights.MAX_WEIGHT_BITS", 6)
    assert bounds(rank(load_network("1,1,1", weights=["3/5", "3/5", "-3/5"]), "even")) == (1, 1)
    with pytest.raises(LimitError, match="7 bits"):
        rank(load_network("1,1,1", weights=["3/5", "3/5", "4/5"]), "even")
