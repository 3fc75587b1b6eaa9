"""The prover's live cuts and written-out tensors, against the literal tensor."""

import random
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cacsym import TensorNetwork, certify, distance, explain, load_network, rank
from cacsym.bounds import live
from cacsym.bounds.bound import Bound
from cacsym.bounds.matricization import Matricization
from cacsym.certificate import Rank, seal
from cacsym.certificate.circuits import CircuitEvidence, RankClaim, RankParameters
from cacsym.certificate.weights import store
from cacsym.check import limits
from cacsym.claims import written_out
from cacsym.engine.linear import PRIMES
from cacsym.engine.writing_out import WritingOut
from cacsym.network import as_tensor_network, dense_tensor
from cacsym.network.matrices import RationalMatrix
from cacsym.network.partition import Partition
from cacsym.network.tensor_network import matrix_shape
from cacsym.powers import Powers
from tests.support.strategies import (
    bounds,
    literal_rank,
    literal_tensor_rank,
    networks,
    random_weights,
    row_sets,
    tensor_networks,
    tensor_train,
    tree_networks,
    with_random_arrays,
    with_weights,
)

VALUES = [(0, 0, 1), (0, 1, -1, 2), (1, 1, 1, 2), (0, 1, PRIMES[0], 10**40)]


@st.composite
def cases(draw):
    """A circuit or a tensor network with few distinct weights, some rows, and the literal rank."""
    network = draw(st.one_of(networks(), tensor_networks(), tree_networks()))
    rows, seed = draw(row_sets(network)), draw(st.integers(0, 2**16))
    weights = random_weights(network, seed, draw(st.sampled_from(VALUES)))
    if not isinstance(network, TensorNetwork):
        return with_weights(network, weights), rows, literal_rank(network, rows, weights)
    arrays = tuple(
        RationalMatrix([[weights.pop() for _ in range(columns)] for _ in range(height)], 3)
        for height, columns in map(matrix_shape, network.shapes)
    )
    network = replace(network, weights=arrays)
    return network, rows, literal_tensor_rank(network, rows)


def asked(network, rows):
    matricization = Matricization(network, Partition.listing(rows), 1024)
    weights = store(network.weights)
    about = RankParameters.about(network, weights.digest, rows=matricization.rows)
    return matricization, about, weights


@settings(max_examples=60)
@given(cases())
def test_the_checker_finds_the_cost_of_each_live_cut(case):
    network, rows, literal = case
    matricization, about, weights = asked(network, rows)
    matricization.argue("lower")
    lower = matricization.lower
    for cut in live.cut_bounds(matricization):
        assert literal <= cut.value <= matricization.cut.value
        claim = RankClaim("given-weights", lower.value, cut.value, lower.value == cut.value)
        evidence = CircuitEvidence(lower.evidence(), None, cut.evidence(), weights.matrices)
        seal(Rank(about, claim, evidence))


def long_tree(lowest):
    """64 inputs of size 3, each under this matrix."""
    network = load_network(inputs=64, width=3)
    general, generator = as_tensor_network(network), random.Random(0)

    def any_matrix(rows, columns):
        return [[generator.randint(1, 99) for _ in range(columns)] for _ in range(rows)]

    weights = [
        RationalMatrix(
            lowest if indices[-1] in general.variables else any_matrix(*matrix_shape(shape))
        )
        for (_, indices), shape in zip(general.tensors, general.shapes, strict=True)
    ]
    return replace(network, weights=tuple(weights))


@pytest.mark.parametrize(
    ("lowest", "matrices"),
    [([[1, 2, 3], [1, 5, 4], [2, 7, 7]], 32), ([[1, 2, 3], [1, 5, 4], [0, 0, 0]], 0)],
)
def test_a_low_rank_or_a_dead_channel_lowers_the_cut(lowest, matrices):
    certificate = rank(long_tree(lowest), "even", budget=16)
    assert certificate.claim.rank_at_most == Powers.of(2, 32)
    assert len(certificate.document.evidence.upper.matrices) >= matrices
    assert "exact rank at the live values" in explain(certificate, "markdown")


def test_a_rank_that_is_low_only_modulo_the_prime_gains_nothing():
    network = long_tree([[1, 2, 3], [1, 5, 4], [2, 7, 7 + PRIMES[0]]])
    assert rank(network, "even", budget=16).claim.rank_at_most == Powers.of(3, 32)


def test_the_width_that_suffices_counts_live_channels():
    certificate = certify(long_tree([[1, 2, 3], [1, 5, 4], [0, 0, 0]]), budget=16)
    assert certificate.claim.width_at_most == Powers.of(2, 32)


@settings(max_examples=60)
@given(st.one_of(tensor_networks(), tree_networks()))
def test_the_written_tensor_is_the_literal_one(network):
    assert dense_tensor(WritingOut(network).network) == dense_tensor(network)


@settings(max_examples=60)
@given(cases())
def test_the_whole_tensor_gives_the_literal_rank(case):
    network, rows, literal = case
    matricization, about, weights = asked(network, rows)
    matricization.cut = Bound(Powers.of(2, 99), lambda: None)
    if WritingOut.if_small(network):
        certificate = written_out.seal_whole_rank(matricization, about, weights)
        assert bounds(certificate) == (literal, literal)


def wide_mixture(inputs=8, width=40):
    """Many components, of which only five differ. So every rank is at most 5."""
    generator = np.random.default_rng(0)
    leaves = [np.tile(generator.uniform(size=(5, 2)), (width // 5, 1)) for _ in range(inputs)]
    einsum = f"z,{','.join('z' + v for v in 'abcdefgh'[:inputs])}->{'abcdefgh'[:inputs]}"
    return load_network(einsum, weights=[generator.uniform(size=width), *leaves])


def test_relations_past_the_limit_on_work_leave_a_true_bound(monkeypatch):
    matricization, about, weights = asked(wide_mixture(), [0, 2, 4, 6])
    assert bounds(written_out.seal_whole_rank(matricization, about, weights)) == (5, 5)
    monkeypatch.setattr(limits, "MAX_RELATION_WORK", 15_000)
    least, most = bounds(written_out.seal_whole_rank(matricization, about, weights))
    assert least == 5 < most < 16


@pytest.mark.parametrize("seed", range(3))
def test_claims_within_an_error_do_not_depend_on_writing_out(monkeypatch, seed):
    network, epsilon = with_random_arrays(tensor_train(6, 3), seed), Fraction(1, 5)

    def prove():
        return rank(network, "even", epsilon=epsilon), certify(network, epsilon=epsilon)

    direct = prove()
    monkeypatch.setattr(written_out, "_CHEAP_NORM", 0)
    whole = prove()
    assert not any(each.document.evidence.written_out for each in direct)
    assert all("wrote out all 64 entries" in explain(each, "markdown") for each in whole)
    assert whole[0].statement == direct[0].statement
    assert whole[1].claim.width_at_least == direct[1].claim.width_at_least


def test_costly_networks_on_different_trees_have_a_distance(monkeypatch):
    monkeypatch.setattr(written_out, "_CHEAP_NORM", 0)
    first, second = (with_random_arrays(tensor_train(6, 2), seed) for seed in (0, 1))
    second = replace(second, variables=(3, 0, 4, 1, 5, 2), index_names=())
    certificate = distance(first, second)
    assert "wrote out both tensors" in explain(certificate, "markdown")
    ours, theirs = (np.array(dense_tensor(each).vec, float) for each in (first, second))
    literal = Fraction(np.linalg.norm(ours - theirs) / np.linalg.norm(ours))
    assert certificate.claim.distance_at_least <= literal <= certificate.claim.distance_at_most


def test_a_large_tensor_is_not_written_out():
    assert WritingOut.if_small(with_random_arrays(tensor_train(21, 2), 0)) is None
