"""`rank` for almost all weights, on shapes too large or too special to draw at random."""

import gc
import random

import pytest

from cacsym import InputError, LimitError, Network, certify, load_network, rank
from cacsym.bounds.circuits import partitions
from cacsym.engine import placing
from cacsym.network import Conv, Input, Pool, pool
from tests.support.strategies import bounds


def chain(inputs, width, size):
    net = leaf = Conv((width, size), Input(size))
    for _ in range(inputs - 1):
        net = Conv((width, width), Pool(leaf, net))
    return Network(net)


def test_the_bridge_is_not_called_exact(cli, data):
    result = cli("rank", data / "bridge.json", "--rows", "0,2")
    assert "from 14 to 15" in result.out
    assert "exact" not in result.out


def test_a_long_chain_needs_no_recursion():
    network = chain(3000, 2, 2)
    assert rank(network, "even").claim["rank_at_least"] == "2^1500"
    assert bounds(rank(network, "first-half")) == (2, 2)
    assert certify(network).claim["width_at_least"] == "2^1500"


@pytest.mark.parametrize("prove", [certify, lambda network: rank(network, "even")])
def test_the_garbage_collector_does_not_walk_a_long_chain_again_and_again(prove):
    network, collections = chain(500, 2, 2), []
    prove(chain(4, 2, 2))  # so that the imports are done
    gc.callbacks.append(lambda *_: collections.append(1))
    try:
        prove(network)
    finally:
        gc.callbacks.pop()
    assert len(collections) < 30


def test_a_quad_tree_is_exact_for_a_random_partition():
    net = Conv((64, 64), Input(64))
    for _ in range(4):
        net = Conv((64, 64), pool(*[net] * 4))
    assert rank(Network(net), random.Random(0).sample(range(256), 100)).claim["exact"]


def test_periodic_rows_work_on_any_number_of_inputs():
    claim = rank(load_network(inputs=2**64, width=5), "blocks:3").claim
    assert claim["rank_at_least"] == claim["rank_at_most"] == f"5^{2**64 // 3}"


@pytest.mark.parametrize(
    ("name", "variables"),
    [("even", [0, 2, 4, 6, 8]), ("first-half", range(5)), ("blocks:3", [0, 1, 2, 6, 7, 8])],
)
def test_named_rows_are_about_variables_not_positions(data, name, variables):
    network = load_network(data / "region-graphs" / "random-binary-10.json", width=3, input_size=2)
    assert rank(network, name).claim == rank(network, variables).claim


@pytest.mark.parametrize(
    "rows", ["", "odd", "0,0", "4", "-1", "blocks:0", "blocks:4", "0,,1", [0.5], []]
)
def test_bad_rows_are_refused(rows):
    with pytest.raises(InputError, match="rows"):
        rank([1, 2, 2, 2], rows)


def test_the_limit_on_distinct_subnetworks(monkeypatch):
    monkeypatch.setattr(placing, "MAX_STEPS", 8)
    assert bounds(rank([1, 2, 2, 2], "even")) == (4, 4)
    monkeypatch.setattr(placing, "MAX_STEPS", 7)
    with pytest.raises(LimitError, match="distinct subnetworks"):
        rank([1, 2, 2, 2], "even")


def test_the_limit_on_the_search(monkeypatch):
    monkeypatch.setattr(partitions, "MAX_INPUTS", 5)
    assert certify(chain(5, 2, 2)).claim["width_at_least"] == "4"
    with pytest.raises(LimitError, match="search"):
        certify(chain(6, 2, 2))
