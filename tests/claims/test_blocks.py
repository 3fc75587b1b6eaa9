"""Blocks as the prover finds them, against the literal tensor and on trained models."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cacsym import Network, TensorNetwork, certify, explain, load_network, rank
from cacsym.bounds.blocks import fixing
from cacsym.bounds.blocks.bound import block_bounds
from cacsym.bounds.bound import Bound
from cacsym.bounds.matricization import Matricization
from cacsym.certificate import Rank, seal
from cacsym.certificate.circuits import CircuitEvidence, RankClaim, RankParameters
from cacsym.certificate.weights import store
from cacsym.engine.live import Support
from cacsym.network import Conv, Input, Pool, as_tensor_network, dense_tensor
from cacsym.network.matrices import RationalMatrix
from cacsym.network.partition import Partition
from cacsym.network.tensor_network import matrix_shape
from cacsym.powers import Powers
from tests.support.strategies import (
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

TRAINED = [range(-99, 99), (0, 0, 1, 3), (1, 1, 2), (0, 1, -(10**40), 7 * 10**25)]


def by_blocks(network, rows, budget):
    """The bound that blocks alone prove, once the checker has accepted it."""
    matricization = Matricization(network, Partition.listing(rows), budget)
    cut = matricization.cut
    matricization.cut = replace(cut, value=Powers.of(2, 99))  # or it would leave small cuts alone
    for bound in block_bounds(matricization, 0):
        weights = store(network.weights)
        about = RankParameters.about(network, weights.digest, rows=matricization.rows)
        claim = RankClaim("given-weights", bound.value, cut.value, bound.value == cut.value)
        evidence = CircuitEvidence(bound.evidence(), None, cut.evidence(), weights.matrices)
        seal(Rank(about, claim, evidence))
        return bound
    return Bound(Powers.of(0), lambda: None)


def uniform(network):
    generator = np.random.default_rng(0)
    if isinstance(network, Network):
        return load_network(network, weights=generator.uniform(size=network.weight_space_dim))
    arrays = (generator.uniform(size=matrix_shape(shape)) for shape in network.shapes)
    return replace(network, weights=tuple(map(RationalMatrix.from_floats, arrays)))


def chain(inputs, size, width):
    net = leaf = Conv((width, size), Input(size))
    for number in reversed(range(inputs - 1)):
        net = Conv((width if number else 1, width), Pool(leaf, net))
    return uniform(Network(net))


@settings(max_examples=120)
@given(networks(), st.data(), st.sampled_from([2, 4, 8, 1024]), st.sampled_from(TRAINED))
def test_on_circuits(network, data, budget, values):
    rows, weights = data.draw(row_sets(network)), random_weights(network, 1, values)
    if weights:
        proved = by_blocks(with_weights(network, weights), rows, budget).value
        assert proved <= literal_rank(network, rows, weights)


@settings(max_examples=120)
@given(tensor_networks() | tree_networks(7), st.data(), st.sampled_from([2, 4, 8, 1024]))
def test_on_any_graph(network, data, budget):
    rows = data.draw(row_sets(network))
    proved, literal = by_blocks(network, rows, budget).value, literal_tensor_rank(network, rows)
    assert proved == literal if budget == 1024 else proved <= literal


@settings(max_examples=25)
@given(st.integers(0, 99), st.sampled_from([4, 6, 8]))
def test_the_partition_that_it_chooses_has_that_rank(seed, budget):
    train = with_random_arrays(tensor_train(7, 2), seed)
    claim = certify(train, budget=budget).claim
    assert claim.width_at_least <= literal_tensor_rank(train, claim.rows.variables(7))


@given(tree_networks(6), st.integers(0, 99))
def test_on_a_tree_the_live_values_are_those_of_some_term(network, seed):
    generator = np.random.default_rng(seed)
    arrays = [generator.integers(0, 2, matrix_shape(shape)) for shape in network.shapes]
    network = replace(network, weights=tuple(RationalMatrix(a.tolist()) for a in arrays))
    every = replace(network, variables=tuple(range(len(network.sizes))))
    terms, live = (
        np.array(dense_tensor(every).vec, bool).reshape(network.sizes),
        Support(network).live(),
    )
    is_plain = all(len(set(t.indices)) == len(t.indices) for t in network.tensors)
    for index, values in live.items():
        used = np.moveaxis(terms, index, 0).reshape(len(values), -1).any(1)
        assert (used == values if is_plain and terms.any() else used <= values).all()


def test_a_wide_chain_comes_close_to_its_cut():
    certificate = rank(chain(40, 4, 8), "even", budget=64)
    assert certificate.document.evidence.lower.rule == "blocks"
    assert 2**37 < certificate.claim.rank_at_least <= certificate.claim.rank_at_most == 2**40


def test_a_ring_has_blocks_with_two_indices(monkeypatch):
    monkeypatch.setattr("cacsym.bounds.purity.bound.MAX_INPUTS", 0)
    tensors = [(None, [("bond", k), k, ("bond", (k + 1) % 24)]) for k in range(24)]
    sizes = dict.fromkeys(range(24), 3) | {("bond", k): 2 for k in range(24)}
    ring = uniform(TensorNetwork.named(tensors, sizes, range(24)))
    assert rank(ring, "even", budget=64).claim.rank_at_least > 2**12


def two_ways(width):
    """Four variables under a sum of two ways to pair them, laid out as a quad graph's block is."""
    generator, tensors, arrays = np.random.default_rng(0), [], []
    for way, (first, second) in enumerate([["ab", "cd"], ["ac", "bd"]]):
        edges = [("top", (way, pair)) for pair in (first, second)]
        for edge in edges + [((way, pair), leaf) for pair in (first, second) for leaf in pair]:
            array = np.zeros((2, width, width))
            array[way] = generator.uniform(size=(width, width))
            if edge[0] == "top":
                array[1 - way, :, 0] = 1
            else:
                array[1 - way, 0] = 1
            tensors.append((None, ["way", *edge]))
            arrays.append(RationalMatrix.from_floats(array.reshape(-1, width)))
    sizes = {index: width for _, indices in tensors for index in indices} | {"way": 2}
    return TensorNetwork.named(tensors, sizes, ["top", *"abcd"], arrays)


def test_a_sum_over_ways_is_taken_way_by_way():
    network = two_ways(4)
    bound = by_blocks(network, [0, 1, 4], 64)
    assert any(part.split is not None for part in bound.evidence().parts)
    assert bound.value == rank(network, [0, 1, 4]).claim.rank_at_least == 16


def test_fixing_variables_narrows_a_sparse_circuit(monkeypatch):
    """Variable 0 chooses one of 16 chains of width 2, which lie side by side."""
    monkeypatch.setattr(fixing, "_WIDTHS", (4,))
    generator, leaf = np.random.default_rng(0), Conv((32, 2), Input(2))
    net = leaf
    for _ in range(23):
        net = Conv((32, 32), Pool(leaf, net))
    shape = Network(Conv((1, 32), Pool(Conv((32, 4), Input(4)), net)))
    blocks = partial(np.kron, np.eye(16))
    special = {(32, 32): blocks(np.ones((2, 2))), (32, 4): np.eye(32, 4)[np.arange(32) // 2]}
    weights = [generator.uniform(size=s) * special.get(s, 1) for s in shape.matrix_shapes()]
    network = load_network(shape, weights=np.concatenate(weights, axis=None))
    [stage] = fixing.stages(Support(as_tensor_network(network)))
    assert list(stage.fixed) == [0]
    certificate = rank(network, "even", budget=16)
    assert certificate.document.evidence.lower.fixed == [(0, 0)]
    assert certificate.claim.rank_at_least >= 2**10


@pytest.fixture(scope="module")
def trained():
    models = Path(__file__).parents[1] / "data" / "models"
    return certify(load_network(models / "chow-liu-32.safetensors"), budget=128)


def test_a_trained_model_passes_the_budget_by_far(trained):
    assert trained.document.evidence.lower.rule == "blocks"
    assert trained.claim.width_at_least > 2**35


def test_the_budget_is_named_where_it_stopped_the_bound(trained):
    assert trained.notes == (
        "The budget of 128 stopped the lower bound; a larger one may raise it.",
    )
    assert rank(chain(4, 2, 2), "even", budget=64).notes == ()


def test_the_report_draws_the_blocks(trained):
    closed = [p for p in trained.document.evidence.lower.parts if (p.factor or 1) > 1]
    assert f"closes {len(closed)} blocks" in " ".join(explain(trained).split())
    assert explain(trained, "html").count('class="block"') == len(closed)
