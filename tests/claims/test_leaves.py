"""Convolutions in a row above an input, against the literal matricization."""

import random

import pytest
from flint import fmpq_mat

from cacsym import certify, load_network, rank
from cacsym.network import Conv, Input, Pool, matricize, tensors_from_net


def test_two_leaf_matrices(data):
    claim = rank(load_network(data / "models" / "two-leaf-matrices.json"), "even").claim
    assert (claim["rank_at_least"], claim["exact"]) == ("6561", True)


def test_the_trained_digits(data):
    network = load_network(data / "models" / "cirkit-digits-8x8.network.safetensors")
    claim = rank(network, "checkerboard:8").claim
    assert (claim["rank_at_least"], claim["exact"]) == ("4^32", True)
    claim = certify(network).claim
    assert (claim["width_at_least"], claim["exact"]) == ("4^32", True)


@pytest.mark.parametrize("entries", [(1, 2, 3), (-1, 0, 1, 1, 2)])
@pytest.mark.parametrize("seed", range(20))
def test_a_small_budget_still_gives_the_rank(seed, entries):
    """A budget of 9 allows the whole diagonal only where every leaf has a basis or a span."""
    rng = random.Random(seed)

    def conv(rows, below):
        return Conv([rng.choices(entries, k=below.output_size) for _ in range(rows)], below)

    def leaf():
        net = Input(rng.randint(2, 3))
        for _ in range(rng.randint(1, 2)):
            net = conv(rng.randint(2, 3), net)
        return conv(2, net)

    net = conv(1, Pool(*(conv(2, Pool(leaf(), leaf())) for _ in range(2))))
    true = fmpq_mat([list(row) for row in matricize({0, 2}, tensors_from_net(net)[0])]).rank()
    claim = rank(load_network(net), "even", budget=9).claim
    assert claim.rank_at_least == true == claim.rank_at_most
