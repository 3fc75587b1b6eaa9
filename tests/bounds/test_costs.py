"""What the prover plans to spend, against what the checker then spends."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cacsym import certify, load_network, rank
from cacsym.bounds.circuits import diagonal
from cacsym.bounds.circuits.minor import dense_minor
from cacsym.bounds.circuits.trimming import trim
from cacsym.bounds.matricization import Matricization
from cacsym.certificate import Rank, seal
from cacsym.certificate.circuits import CircuitEvidence, RankClaim, RankParameters
from cacsym.certificate.weights import store
from cacsym.check import limits
from cacsym.engine import linear
from cacsym.engine.placing import place
from cacsym.network.partition import Partition
from tests.support.strategies import networks, random_weights, row_sets, with_weights

VALUES = [None, (1, 2), (0, 0, 1), (-1, 0, 1, 2), range(-(10**6), 10**6), (-(3**400), 0, 1, 5**300)]


def work_spent(matricization, bound):
    network, most = matricization.network, matricization.cut.value
    weights = store(network.weights)
    parameters = RankParameters.about(network, weights.digest, rows=matricization.rows)
    claim = RankClaim(parameters.scope, bound.value, most, most == bound.value)
    evidence = CircuitEvidence(
        bound.evidence(), None, matricization.cut.evidence(), weights.matrices
    )
    return seal(Rank(parameters, claim, evidence)).proof.work


def gaussian(source):
    network = load_network(source)
    weights = np.random.default_rng(0).standard_normal(network.weight_space_dim).astype("f4")
    return load_network(network, weights=weights)


@settings(max_examples=120)
@given(networks(), st.sampled_from(VALUES), st.sampled_from([1, 3, 1024]), st.data())
def test_the_checker_spends_no_more_than_was_planned(network, values, budget, data):
    if values:
        network = with_weights(network, random_weights(network, 1, values))
    matricization = Matricization(network, Partition.listing(data.draw(row_sets(network))), budget)
    placed = place(network, matricization.rows, with_weights=network.weights is not None)
    minor = dense_minor(trim(placed, budget, False), network, budget, linear.PRIMES[0])
    matricization.argue("lower")
    for bound in *matricization.found, minor:
        assert work_spent(matricization, bound) <= bound.work


@pytest.mark.parametrize("source", ["1,20,20,13", "1,4,4,4,4", "1,3,3,3,3,2"])
def test_nor_much_less(source):
    for network in load_network(source), gaussian(source):
        matricization = Matricization(network, Partition("even"), 200)
        matricization.argue("lower")
        bound = matricization.lower
        assert 0.9 * bound.work <= work_spent(matricization, bound) <= bound.work


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_WORK", 1000), ("MAX_ENTRIES", 1500), ("MAX_MINOR", 30)]
)
def test_a_limit_of_the_checker_gives_a_weaker_bound(monkeypatch, limit, value):
    network = gaussian("1,8,8,6")
    assert rank(network, "even").claim.rank_at_least == 36
    monkeypatch.setattr(limits, limit, value)
    monkeypatch.setattr(limits, "MAX_WRITTEN_OUT", 0)
    assert 1 < rank(network, "even").claim.rank_at_least < 36


def test_no_rank_is_computed_that_the_checker_would_refuse(monkeypatch):
    """As for `1,2100,2100`, whose lowest matrices are past the limit on a dense block."""
    monkeypatch.setattr(limits, "MAX_MINOR", 30)
    monkeypatch.setattr("cacsym.bounds.purity.bound.MAX_INPUTS", 0)
    for name in "rank_modulo", "pivots":
        monkeypatch.setattr(diagonal, name, None)
    claim = certify(gaussian("1,32,32"), budget=20).claim
    assert (claim.width_at_least, claim.width_at_most) == (20, 32)


def test_a_sparse_basis_may_be_wider_than_a_dense_block(monkeypatch):
    monkeypatch.setattr(limits, "MAX_MINOR", 4)
    identity = np.identity(8).ravel()
    network = load_network("1,8,8", weights=np.concatenate([np.ones(8), identity, identity]))
    assert certify(network, budget=2).claim.width_at_least == 8
