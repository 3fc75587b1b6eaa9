"""What a report calls a network's layers follows from its structure."""

import re

import pytest

from cacsym import explain, load_network, rank
from cacsym.network import Conv, Input, Pool


def layers(certificate):
    named = re.search(r"cirkit calls `?([a-z-]+)`? layers", " ".join(explain(certificate).split()))
    return named and named[1]


@pytest.mark.parametrize(("layer", "value"), [("cp-t", "16"), ("cp", "16"), ("tucker", "256")])
def test_the_quad_tree_with_each_layer(data, layer, value):
    path = data / "region-graphs" / "quad-tree-4x4.json"
    certificate = rank(load_network(path, width=2, layer=layer), "even")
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
        ("ijk,ai,bj,ck", "tucker"),
        ("ijm,mkl,ai,bj,ck,dl", "tucker"),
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
