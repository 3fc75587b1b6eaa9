"""Networks in floats, against exact sums."""

from dataclasses import replace
from fractions import Fraction
from math import inf, log2
from operator import mul

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from cacsym.engine.floats import einsum
from cacsym.engine.scaling import balanced
from cacsym.errors import InputError
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import TensorNetwork, dense_tensor
from tests.support.strategies import tensor_train, tree_networks, with_random_arrays

SCALES = Fraction(1, 10**30), 1, 10**30, Fraction(1, 10**400)


def log2_norm(entries):
    square = Fraction(sum(map(mul, entries, entries)))
    return (log2(square.numerator) - log2(square.denominator)) / 2


@given(tree_networks() | tree_networks(scales=SCALES), st.integers(0, 6))
def test_a_balanced_network_is_the_given_one_over_its_norm(network, root):
    network = replace(network, variables=tuple(dict.fromkeys(network.variables)))
    entries = dense_tensor(network).vec
    assume(any(entries))
    floats = balanced(network, [root % len(network.sizes)])
    assert floats.log2_norm == pytest.approx(log2_norm(entries), abs=1e-9)
    largest = max(map(abs, entries))
    expected = np.array([float(entry / largest) for entry in entries])
    found = einsum(*floats.operands(), keep=network.variables).ravel()
    assert found == pytest.approx(expected / np.linalg.norm(expected), abs=1e-9)


def test_a_channel_may_fall_far_below_the_others_and_come_back():
    small, large = [RationalMatrix.of([[1, 0], [0, x]]) for x in SCALES[0:3:2]]
    sizes = dict.fromkeys(["z", *range(1024)], 2)
    tensors = [(v < 512, ["z", v]) for v in range(1024)]
    floats = balanced(TensorNetwork.named(tensors, sizes, range(1024), [small, large]))
    assert floats.log2_norm == pytest.approx(0.5)


def test_a_long_chain_of_badly_scaled_weights_stays_finite():
    floats = balanced(with_random_arrays(tensor_train(256, 3), 0, SCALES[:3]))
    assert 20_000 < floats.log2_norm < 30_000
    read = set(floats.network.variables)
    twins = [(array, [i if i in read else ~i for i in axes]) for array, axes in floats.operands()]
    assert einsum(*floats.operands(), *twins) == pytest.approx(1)


def test_zero_has_no_logarithm_and_a_cycle_is_refused():
    zero = TensorNetwork.named([("A", "a")], {"a": 2}, "a", [RationalMatrix.of([[0, 0]])])
    assert balanced(zero).log2_norm == -inf
    ring = TensorNetwork.named([("A", "ab"), ("B", "ab")], {"a": 2, "b": 2}, "a")
    with pytest.raises(InputError, match="no tree"):
        balanced(with_random_arrays(ring, 0))
