"""The finite-precision bound, held against whole grids."""

from fractions import Fraction
from itertools import product

import pytest

from cacsym import InputError, LimitError, load_network, precision
from tests.support.strategies import literal_rank


@pytest.mark.parametrize(
    ("rs", "shared", "bits", "loss"),
    [
        ("1,1,1", False, 3, "1/2"),
        ("1,1,1", True, 5, "1/8"),
        ("1,1,2", True, 4, "1/2"),
        ("1,2,2", True, 2, "9/10"),
    ],
)
def test_the_inequality_on_a_whole_grid(rs, shared, bits, loss):
    network = load_network(rs, shared=shared)
    claim = precision(network, bits, loss=loss).claim
    grid = product(range(-1, 2**bits - 1), repeat=network.weight_space_dim)
    ranks = [literal_rank(network, {0}, weights) for weights in grid]
    short = Fraction(sum(r <= Fraction(claim["width_at_least"]) for r in ranks), len(ranks))
    assert 0 < short <= Fraction(claim["except_fraction"]) < 1


def test_the_realistic_example():
    claim = precision(load_network(inputs=65536, width=100), 53).claim
    assert claim["width_at_least"] == "2^-1*100^32768"
    assert claim["except_fraction"] == "2^-53*262142"
    assert Fraction(262142, 2**53) < Fraction(3, 10**11)


@pytest.mark.parametrize(("bits", "vacuous"), [(3, True), (4, False)])
def test_a_vacuous_bound_says_so(cli, bits, vacuous):
    result = cli("precision", "2,3,2,2", "--bits", bits)
    assert (result.code, "vacuous" in result.out) == (0, vacuous)


@pytest.mark.parametrize(("bits", "loss"), [(0, "1/2"), (8, "0"), (8, "1"), (8, "half")])
def test_bad_parameters(bits, loss):
    with pytest.raises(InputError):
        precision([1, 2, 2], bits, loss=loss)


def test_only_the_shape_counts(cli):
    assert precision(load_network("1,1,1", weights=[0, 0, 0]), 8) == precision([1, 1, 1], 8)
    assert cli("precision", "1,1,1", "--bits", "8", "--weights", "w.json").code == 2


def test_a_float_loss_means_what_it_prints_as():
    assert precision([1, 2, 2], 8, loss=0.1).data["parameters"]["loss"] == "1/10"


def test_the_limit_on_bits():
    assert not precision([1, 2, 2], 2**20).claim["vacuous"]
    with pytest.raises(LimitError):
        precision([1, 2, 2], 2**20 + 1)
