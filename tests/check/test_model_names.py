"""What the sentence calls a network follows from its structure and its weights."""

import re

import numpy as np
import pytest

from cacsym import belief_network, boltzmann_machine, certify, load_network, rank
from cacsym.network import Conv, Input, Pool, as_tensor_network


def layers(certificate):
    named = re.search(r", (\S+) layers\)", certificate.statement)
    return named and named[1]


@pytest.mark.parametrize(("layer", "value"), [("cp-t", "16"), ("cp", "16"), ("Tucker", "256")])
def test_the_quad_tree_with_each_layer(data, layer, value):
    path = data / "region-graphs" / "quad-tree-4x4.json"
    certificate = rank(load_network(path, width=2, layer=layer.lower()), "even")
    assert layers(certificate) == layer
    assert certificate.claim["rank_at_least"] == certificate.claim["rank_at_most"] == value


def over(net, count=1):
    return over(Conv((2, 2), net), count - 1) if count else net


LEAF = over(Input(2))
PAIR = Pool(LEAF, LEAF)


@pytest.mark.parametrize(
    ("net", "name"),
    [
        (over(Pool(over(PAIR), LEAF)), "cp-t"),
        (over(Pool(over(LEAF), over(LEAF))), "cp"),
        (over(PAIR), None),  # rs names it
        (Pool(over(PAIR), LEAF), None),
        (over(Pool(over(PAIR), LEAF), 2), None),
        (over(Pool(over(PAIR, 2), LEAF)), None),
        (over(Pool(over(PAIR), over(LEAF))), None),
        (over(Pool(Input(2), Input(2))), None),
        (over(Pool(over(LEAF, 2), over(LEAF, 2))), None),
    ],
)
def test_a_circuit_is_named_only_if_all_its_layers_are_alike(net, name):
    assert layers(rank(load_network(net), "0")) == name


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("ijk,ai,bj,ck", "Tucker"),
        ("ijm,mkl,ai,bj,ck,dl", "Tucker"),
        ("i,ai,bi,ci", None),  # an index in many tensors
        ("ai,ibj,jc", None),  # a variable on a core
        ("ab,ci,i", None),  # two variables on one leaf
        ("ai,ib", None),  # no core
        ("ixy,jxy,ai,bj", None),  # a cycle
        ("ijxx,ai,bj", None),  # a loop
        ("i,j,ai,bj", None),  # two trees
        ("ixy,xy,j,ai,bj", None),  # a cycle and a tree, with a tree's number of bonds
    ],
)
def test_tucker_layers_are_a_tree_of_cores(text, name):
    assert layers(rank(load_network(text, width=2), "0")) == name


def mixture(network):
    certificate = certify(network)
    said = re.search(r"mixture needs at least (\d+) product", certificate.statement)
    assert bool(said) == any(lemma.name == "mixture_bound" for lemma in certificate.proof.lemmas)
    return said and int(said[1])


@pytest.mark.parametrize(("visible", "hidden"), [(6, 2), (4, 5), (7, 3)])
def test_a_restricted_machine_needs_an_exponential_mixture(visible, hidden):
    couplings = np.random.default_rng(0).normal(size=(visible, hidden))
    generic = mixture(boltzmann_machine([visible, hidden]))
    assert generic == mixture(boltzmann_machine(weights=couplings))
    assert generic == 2 ** min(hidden, visible // 2)


def test_other_distributions_get_the_bound_too():
    assert mixture(belief_network([[[1], [2]], [[1]]])) == 2
    assert mixture(load_network("ai,bi", weights=[np.eye(3)] * 2)) == 3


@pytest.mark.parametrize(
    "make",
    [
        lambda: load_network("ai,bi", weights=[np.eye(2), np.diag([1, -1])]),
        lambda: load_network("ai,bi", weights=[np.eye(2), np.zeros((2, 2))]),
        lambda: boltzmann_machine(weights=np.zeros((2, 2))),
        lambda: load_network("ai,bi", width=3),
        lambda: load_network("ai,bi", width=2, shared=True),
        lambda: load_network("abi,i", width=2),
        lambda: load_network("ab,aa->ab", width=2),
        lambda: as_tensor_network(load_network(over(Pool(Input(2), Input(2))))),
    ],
)
def test_nothing_is_said_of_mixtures_elsewhere(make):
    assert mixture(make()) is None
