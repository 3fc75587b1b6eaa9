"""The purity bound as `rank` and `certify` use it."""

from dataclasses import replace
from math import log2

import numpy as np
import pytest
from hypothesis import assume, given

from cacsym import certify, explain, rank
from cacsym.bounds.purity import bound, filters
from cacsym.bounds.purity.estimate import log2_inverse_purity
from cacsym.bounds.purity.price import purity_price
from cacsym.engine.ball_prices import BallPrices
from cacsym.engine.scaling import balanced
from cacsym.network import Network, deep_model
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import TensorNetwork, as_tensor_network
from cacsym.powers import Powers
from tests.support.purity import BADLY_SCALED, literal_matrix, literal_purity, partitions
from tests.support.strategies import tensor_train, tree_networks, with_random_arrays


def circuit(rs, shared=False, low=-1, variables=None):
    network, generator = Network(deep_model(rs), shared, 0, variables), np.random.default_rng(0)
    shapes = as_tensor_network(network).shapes
    arrays = (generator.uniform(low, 1, (1, *shape)[-2:]) for shape in shapes)
    return replace(network, weights=tuple(map(RationalMatrix.from_floats, arrays)))


def rule(certificate):
    return certificate.document.evidence.lower.rule


@given(tree_networks(6), partitions)
def test_the_estimate_is_the_literal_purity(network, rows):
    expected = literal_purity(literal_matrix(network, rows))
    assume(expected)
    assert log2_inverse_purity(balanced(network), rows) == pytest.approx(-log2(expected), abs=1e-6)


@given(tree_networks(7) | tree_networks(7, BADLY_SCALED), partitions)
def test_what_floats_foresee_is_at_most_the_rank(network, rows):
    found = filters.filtered_bound(network, rows)
    assert found is None or found.rank <= literal_matrix(network, rows).rank()


@pytest.mark.parametrize("shared", [False, True])
def test_positive_weights_on_binary_inputs_come_close_to_the_cut(shared):
    certificate = rank(circuit([1, 4, 4, 4, 4, 4, 2], shared, low=0.01), "even", budget=8)
    assert rule(certificate) == "purity"
    assert 2**14 < certificate.claim.rank_at_least < certificate.claim.rank_at_most == 2**16


@pytest.mark.parametrize("depth", [1, 2])
def test_a_width_takes_it_at_any_depth_and_in_any_order_of_the_variables(depth):
    order = tuple(np.random.default_rng(1).permutation(32).tolist())
    network = circuit([1, 3, 3, 3, 3, 3, 2], variables=order)
    certificate = certify(network, against_depth=depth, budget=8)
    assert rule(certificate) == "purity"
    assert certificate.claim.width_at_least > 100


@pytest.mark.parametrize("scales", [BADLY_SCALED[:1], BADLY_SCALED[2:]])
def test_it_serves_tensor_trains(scales):
    train = with_random_arrays(tensor_train(32, 3), 0, scales)
    certificate = rank(train, "even", budget=8)
    assert rule(certificate) == "purity"
    assert certificate.claim.rank_at_least > 2**11


def test_it_bounds_the_width_of_a_tensor_network():
    certificate = certify(with_random_arrays(tensor_train(6, 2), 0), budget=2)
    assert rule(certificate) == "purity"
    assert certificate.claim.width_at_least > 4


def test_it_serves_tucker_layers():
    cores = [(None, [k, 2 * k, 2 * k + 1][k == 1 :]) for k in range(1, 16)]
    tucker = TensorNetwork.named(cores, dict.fromkeys(range(32), 3), range(16, 32))
    certificate = rank(with_random_arrays(tucker, 0), "even", budget=8)
    assert rule(certificate) == "purity"
    assert certificate.claim.rank_at_least > 3**6


def test_the_price_foresees_the_checkers_work():
    network = circuit([1, 6, 6, 6, 6, 6])
    work = rank(network, "even", budget=8).proof.work
    price = purity_price(as_tensor_network(network), range(0, 16, 2), (), BallPrices())
    assert price == pytest.approx(work, rel=0.15)


def test_a_wide_network_and_a_ring_are_skipped_before_any_float(monkeypatch):
    monkeypatch.setattr(filters, "balanced", pytest.fail)
    assert filters.filtered_bound(as_tensor_network(circuit([1, 48, 48, 48])), [0, 2]) is None
    ring = TensorNetwork.named([(None, "aij"), (None, "bij")], dict.fromkeys("abij", 2), "ab")
    assert filters.filtered_bound(with_random_arrays(ring, 0), [0]) is None


def test_where_floats_foresee_too_much_the_other_bound_stands(monkeypatch):
    monkeypatch.setattr(filters, "whole_rank", lambda bits: Powers.of(3, 8))
    certificate = rank(circuit([1, 3, 3, 3, 3, 3]), "blocks:1", budget=4)
    assert rule(certificate) == "blocks"


def test_a_network_past_the_limit_on_inputs_keeps_its_other_bound(monkeypatch):
    monkeypatch.setattr(bound, "MAX_INPUTS", 8)
    assert rule(rank(circuit([1, 3, 3, 3, 3, 3]), "even", budget=4)) == "blocks"


def test_the_report_names_the_method_and_trusts_arb():
    report = explain(rank(circuit([1, 3, 3, 3, 3, 3]), "even", budget=4), format="markdown")
    assert "purity" in report
    assert "Arb's ball arithmetic, in python-flint" in report
