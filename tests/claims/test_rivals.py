"""`certify` against a chain or another tree, held against the ranks of the literal tensor."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from cacsym import InputError, LimitError, boltzmann_machine, certify, explain, load_network, rank
from cacsym.check import limits
from cacsym.claims import trees
from cacsym.claims.rivals import read_rival
from cacsym.engine.trees import incidence
from cacsym.network import Conv, TensorNetwork, as_tensor_network, dense_tensor
from tests.support.literal import edge_ranks, is_true, rival_edges
from tests.support.strategies import (
    networks,
    random_weights,
    tensor_networks,
    tensor_train,
    tree_networks,
    with_random_arrays,
    with_weights,
)

DATA = Path(__file__).parents[1] / "data"
QUAD_TREE = DATA / "region-graphs/quad-tree-4x4.json"
TRAINED = DATA / "weights/trained-quad-tree-2x4.json"


def widths(certificate):
    claim = certificate.claim
    return claim.width_at_least, claim.width_at_most


@st.composite
def rivals(draw, inputs):
    """A chain, or a random tree of full tensors with variables at any of them."""
    if draw(st.booleans()):
        return "chain"
    count = draw(st.integers(2, inputs))
    tensors = [[] for _ in range(count)]
    for node in range(1, count):
        for end in node, draw(st.integers(0, node - 1)):
            tensors[end].append(f"e{node}")
    for place, variable in enumerate(draw(st.permutations(range(inputs)))):
        tensors[place if place < 2 else draw(st.integers(0, count - 1))].append(variable)
    sizes = {index: 2 for tensor in tensors for index in tensor}
    named = TensorNetwork.named([(None, tensor) for tensor in tensors], sizes, range(inputs))
    return replace(named, index_names=())


@settings(max_examples=40)
@given(networks(), st.data())
def test_circuits(network, data):
    assume(network.inputs > 1)
    if data.draw(st.booleans()):
        network = with_weights(
            network, random_weights(network, data.draw(st.integers(0, 99)), range(-1, 3))
        )
    certificate = certify(network, against=data.draw(rivals(network.inputs)))
    assert is_true(certificate.data)
    assert widths(certificate)[0] == max(edge_ranks(certificate.data))


@settings(max_examples=40)
@given(tensor_networks(), st.data())
def test_tensor_networks(network, data):
    assume(network.inputs > 1)
    certificate = certify(network, against=data.draw(rivals(network.inputs)))
    assert widths(certificate) == (max(edge_ranks(certificate.data)),) * 2


def truncated(tensor, edges, width):
    """Project each edge's rows onto the tensor's leading singular vectors, from the root down."""
    result = tensor
    for rows in reversed(edges):
        order = [*rows, *(v for v in range(tensor.ndim) if v not in rows)]
        height = np.prod([tensor.shape[v] for v in rows])
        kept = np.linalg.svd(tensor.transpose(order).reshape(height, -1))[0][:, :width]
        moved = result.transpose(order)
        projected = kept @ kept.T @ moved.reshape(height, -1)
        result = projected.reshape(moved.shape).transpose(np.argsort(order))
    return result


@settings(max_examples=8)
@given(st.integers(0, 99), rivals(6), st.sampled_from(["1/100", "1/5", "1/2"]))
def test_within_an_error(seed, rival, epsilon):
    network = with_random_arrays(tensor_train(6, 3), seed)
    certificate = certify(network, against=rival, epsilon=epsilon)
    least, most = widths(certificate)
    tensor = np.array(dense_tensor(network).vec, float).reshape(network.input_sizes)
    edges = rival_edges(certificate.data["parameters"]["against"], 6)
    assert least == max(rank(network, rows, epsilon=epsilon).claim.rank_at_least for rows in edges)
    error = np.linalg.norm(tensor - truncated(tensor, edges, int(most))) / np.linalg.norm(tensor)
    assert error <= Fraction(epsilon)


@settings(max_examples=40)
@given(networks())
def test_all_prefixes_at_once_give_the_dearest_cut(network):
    assume(network.inputs > 1)
    network = replace(network, variables=None)
    listed = certify(network, against="chain")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "MAX_EDGE_PLACES", 0)
        at_once = certify(network, against="chain")
    assert at_once.data["evidence"]["upper"] == {"rule": "prefixes"}
    assert widths(at_once) == widths(listed)


@given(tree_networks() | networks().filter(lambda x: isinstance(x.shape, Conv)))
def test_the_edges_of_a_rival_are_where_a_tensor_meets_a_shared_index(source):
    network = as_tensor_network(source)
    graph, everything = incidence(network), frozenset(range(network.inputs))
    assume(network.inputs > 1 and nx.is_connected(graph))
    expected = set()
    for ends in graph.edges:
        side = nx.node_connected_component(nx.restricted_view(graph, [], [ends]), ends[0])
        rows = frozenset(v for v, index in enumerate(network.variables) if index in side)
        if graph.degree[max(ends)] > 1 and rows and rows != everything:
            expected.add(frozenset([rows, everything - rows]))
    assume(expected)
    rival = read_rival(source, network)
    found = [frozenset(rival.rows(edge).variables(network.inputs)) for edge in rival.edges]
    assert {frozenset([rows, everything - rows]) for rows in found} == expected
    assert len(found) == len(expected)


def test_the_papers_models():
    assert widths(certify([1, 4, 4, 4, 4, 4, 4, 4], against="chain")) == (64, 64)
    assert widths(certify(load_network(inputs=65536, width=100), against="chain")) == (100**8,) * 2


def test_a_region_graph_is_its_tree_whatever_its_layers():
    network = load_network(inputs=16, width=3)
    tucker = load_network(QUAD_TREE, width=5, layer="tucker")
    assert widths(certify(network, against=QUAD_TREE)) == (9, 9)
    assert widths(certify(network, against=tucker)) == (9, 9)
    assert widths(certify(load_network(QUAD_TREE, width=3), against=QUAD_TREE)) == (3, 3)


def test_a_trained_circuit():
    network = load_network(TRAINED)
    assert widths(certify(network, against="chain")) == (9, 9)
    assert widths(certify(network, against="chain", epsilon=0.1)) == (4, 4)


@pytest.mark.parametrize(("lines", "most"), [(6, 1), (5, 3)])
def test_the_prover_keeps_within_the_lines_of_all_edges(lines, most, monkeypatch):
    """One edge, with three rows and three columns. The checker is to refuse no draft."""
    monkeypatch.setattr(limits, "MAX_EDGE_LINES", lines)
    monkeypatch.setattr(
        trees, "_first", lambda uppers, sealed, _: sealed(next(filter(None, uppers)))
    )
    network = load_network("ab->ab", weights=[np.diag([1000, 2, 1])])
    assert widths(certify(network, against="chain", epsilon=0.1)) == (1, most)


def test_a_channel_that_is_zero_lowers_the_width_that_suffices():
    first, other = np.eye(3)[:, :2] @ np.eye(3)[:2], np.ones((3, 3)) + np.eye(3)
    certificate = certify(
        load_network("ai,ib->ab", weights=[first, other]), against="chain", budget=1
    )
    assert widths(certificate)[1] == 2
    assert certificate.data["evidence"]["upper"]["edges"][0]["upper"]["rule"] == "live-cut"


def test_variables_go_by_name():
    def chain(order):
        a, b, c, d = order
        tensors = [(None, x) for x in (a + "i", "i" + b + "j", "j" + c + "k", "k" + d)]
        return tensors, dict.fromkeys("abcdijk", 2)

    network = TensorNetwork.named(*chain("abcd"), "abcd")
    assert widths(certify(network, against=TensorNetwork.named(*chain("abcd"), "acbd"))) == (2, 2)
    assert widths(certify(network, against=TensorNetwork.named(*chain("acbd"), "acbd"))) == (4, 4)


def test_exponential_weights_are_rounded_only_within_an_error():
    machine = boltzmann_machine(weights=[np.outer(range(1, 7), range(1, 4)) / 8])
    exact, within = (certify(machine, against="chain", epsilon=e) for e in (None, "1/100"))
    assert widths(exact) == (7, 7)
    assert "rounded" in within.statement
    assert "rounded" not in exact.statement
    assert "nothing was rounded" in explain(exact)
    assert "rounded each" in explain(within)


def test_with_too_many_edges_no_width_is_said_to_suffice(monkeypatch):
    monkeypatch.setattr(limits, "MAX_EDGE_PLACES", 0)
    certificate = certify(tensor_train(8, 3), against="chain")
    assert widths(certificate) == (3, None)
    assert "no width is shown to suffice" in " ".join(explain(certificate).split())


@pytest.mark.parametrize(
    ("against", "cause"),
    [
        ("chian", r"self, chain or a network\): cannot read chian"),
        (QUAD_TREE, "the rival has 16 variables, and the network has 4"),
        ("iaj,jbk,kcl,ldi->abcd", "has a cycle"),
        ("ai,ib,cj,jd->abcd", "separate parts"),
        ("abcd->abcd", "has no edge"),
    ],
)
def test_a_rival_that_is_no_tree_on_the_variables(against, cause):
    with pytest.raises(InputError, match=cause):
        certify([1, 2, 2, 2], against=against)


def test_networks_that_are_refused():
    with pytest.raises(InputError, match="one variable"):
        certify(load_network("a->a", width=2), against="chain")
    with pytest.raises(InputError, match="about given weights"):
        certify([1, 2, 2, 2], against="chain", epsilon=0.1)
    with pytest.raises(LimitError, match="limited to 1,048,576 variables"):
        certify(load_network(inputs=2**64, width=2), against="chain")
