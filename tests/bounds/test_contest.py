"""`certify` must not settle for a partition that is worse than one that `rank` proves."""

from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cacsym import Network, certify, load_network, rank
from cacsym.bounds.circuits import partitions
from cacsym.bounds.search import Search
from cacsym.network import Conv, Input, pool
from tests.support.strategies import literal_rank, networks, random_weights, with_weights

REGULAR, SINGULAR = [1, 1, 1, 2], [1, 1, 1, 1]


def best_rank(network, weights):
    rest = range(1, network.inputs)
    subsets = (rows for size in range(network.inputs) for rows in combinations(rest, size))
    return max(literal_rank(network, {0, *rows}, weights) for rows in subsets)


def shallow(leaves):
    net = Conv((1, 2), pool(*[Conv((2, 2), Input(2))] * len(leaves)))
    return load_network(Network(net), weights=[2, 1, *(x for leaf in leaves for x in leaf)])


def test_a_singular_leaf_is_not_made_a_side_of_its_own(data):
    claim = certify(load_network(data / "weak-partition.json")).claim
    assert (claim.width_at_least, claim.exact) == (2, True)


@settings(max_examples=80)
@given(networks(), st.sampled_from([(0, 1), (1, 1, 1, 2), (-1, 0, 1)]), st.integers(0, 99))
def test_with_few_inputs_the_best_partition_is_found(network, values, seed):
    weights = random_weights(network, seed, values)
    assert certify(with_weights(network, weights)).claim.width_at_least == best_rank(
        network, weights
    )


@given(networks().filter(lambda network: network.shared))
def test_and_for_almost_all_shared_weights(network):
    assert certify(network).claim.width_at_least == best_rank(network, random_weights(network, 4))


@pytest.mark.parametrize("inputs", [4, 64])
def test_one_of_the_papers_models_with_given_weights(inputs):
    leaves = [REGULAR, SINGULAR, REGULAR] + [SINGULAR] * (inputs - 3)
    network = shallow(leaves)
    assert network.rs == (1, 2, 2)
    assert rank(network, "even").claim.rank_at_least == 1
    assert certify(network).claim.width_at_least == 2


def test_the_ranks_of_the_matrices_guide_the_search_among_many_inputs(monkeypatch):
    monkeypatch.setattr(Search, "climb", lambda *_, **__: ())
    leaf = Conv((2, 2), Input(2))
    net = Conv((1, 1), pool(*[Conv((1, 2), pool(leaf, leaf, leaf))] * 12))
    triples = [[SINGULAR if i == k % 3 else REGULAR for i in range(3)] for k in range(12)]
    weights = [1, *(x for triple in triples for part in ([2, 1], *triple) for x in part)]
    assert certify(load_network(Network(net), weights=weights)).claim.width_at_least == 2**12


def test_single_moves_mend_what_the_ranks_do_not_show(monkeypatch):
    monkeypatch.setattr(partitions, "partitions_for_weights", lambda _: [])
    assert (
        certify(shallow([REGULAR, SINGULAR, REGULAR] + [SINGULAR] * 13)).claim.width_at_least == 2
    )


def test_the_search_stops_at_its_limit(data, monkeypatch):
    monkeypatch.setattr(partitions, "MAX_SEARCH_WORK", 0)
    assert certify(load_network(data / "weak-partition.json")).claim.width_at_least == 1
