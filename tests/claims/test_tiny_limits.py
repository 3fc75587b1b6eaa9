"""Small networks never pass a budget or a limit. With tiny ones, each fallback meets the tensor."""

from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import cache
from math import prod

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from cacsym import LimitError, NoProofError, certify, distance, flatten, load_network, rank
from cacsym.bounds.cp import fit
from cacsym.bounds.spectrum import choice, compression, frames, leaves
from cacsym.bounds.tensors.minor import Minor
from cacsym.bounds.tensors.restrictions import Restriction
from cacsym.check import limits
from cacsym.engine import linear
from cacsym.engine.linear import PRIMES
from cacsym.network.tensor_network import as_tensor_network, dense_tensor
from tests.support.dense import Dense
from tests.support.strategies import (
    literal_tensor_rank,
    tensor_networks,
    tensor_train,
    tree_networks,
    uneven_circuits,
    with_random_arrays,
    with_trained_arrays,
)

#: Each is a module, one of its constants, and a tiny value.
SPECTRUM = [
    (compression, "_FIRST_LINES", 1),
    (compression, "_WORK_FOR_ALL", 0),
    (compression, "_WORK_FOR_GUESS", 1500),
    (compression, "_WORK_FOR_GUESS", 0),
    (compression, "_WORK_FOR_CHOICE", 0),
    (compression, "_MOST_FLOATS", 0),
    (compression, "_FEW_LEAVES", 0),
    (leaves, "MAX_CHANNELS", 1),
    (frames, "MAX_CHANNELS", 2),
    (frames, "_MOST_ENTRIES", 8),
    (limits, "MAX_BALLS", 40),
]
TINY = [
    *SPECTRUM,
    (choice, "_MOST_DENSE_ENTRIES", 1),
    (choice, "TRIAL_LINES", 1),
    (fit, "MAX_WIDTH", 3),
    (fit, "_NARROW", 2),
    (linear, "_TERMS_AT_ONCE", 2),
    (limits, "MAX_BALLS", 12),
    (limits, "MAX_BALL_WORK", 0),
    (limits, "MAX_SPECTRUM_WORK", 8000),
    (limits, "MAX_WORK", 1000),
    (limits, "MAX_ENTRIES", 200),
    (limits, "MAX_MINOR", 2),
]
tiny = st.lists(st.sampled_from(TINY), min_size=1, max_size=7)
seeds, budgets = st.integers(0, 999), st.sampled_from([1, 2, 3, 5, 64])
epsilons = st.sampled_from([Fraction(1, 2), Fraction(1, 30), Fraction(1, 10**4)])
weighers = st.sampled_from([with_random_arrays, with_trained_arrays])
trains = st.builds(tensor_train, st.integers(3, 5), st.integers(2, 3))
tree_shapes = uneven_circuits().filter(lambda x: prod(x.sizes) < 4000) | trains | tree_networks(6)


def weighted(shapes):
    return st.builds(lambda weigh, *more: weigh(*more), weighers, shapes, seeds)


trees, networks = weighted(tree_shapes), weighted(tree_shapes | tensor_networks(given=False))
row_sets = st.sets(st.integers(0, 5), min_size=1) | st.just({0, 2, 4})


@contextmanager
def shrunk(constants):
    """A job may be refused under these limits, and must otherwise be right."""
    with pytest.MonkeyPatch.context() as patch, suppress(LimitError):
        for constant in constants:
            patch.setattr(*constant)
        yield


def entries(network):
    return np.array(list(map(Fraction, dense_tensor(as_tensor_network(network)).vec)))


def squared_distance(first, second):
    a, b = entries(first), entries(second)
    return ((a - b) ** 2).sum() / (a**2).sum()


@cache
def interleaved(name):
    """A network whose even rows have 9 to 16 lines, and its literal matrix."""
    ring = load_network("iaj,jbk,kcl,ldi->abcd", width=2, input_size=4)
    network = {
        "train": lambda: with_random_arrays(tensor_train(7, 2), 0),
        "trained train": lambda: with_trained_arrays(tensor_train(5, 2, input_size=4), 1),
        "ring": lambda: with_random_arrays(ring, 0),
        "circuit": lambda: with_trained_arrays(as_tensor_network(load_network("1,3,3,3")), 2),
    }[name]()
    return network, Dense(network, range(0, network.inputs, 2))


@pytest.mark.parametrize("name", ["train", "trained train", "ring", "circuit"])
@pytest.mark.parametrize("constant", SPECTRUM, ids=lambda constant: constant[1])
def test_each_way_to_keep_fewer_lines(name, constant):
    network, dense = interleaved(name)
    for epsilon, budget in (Fraction(1, 3), 64), (Fraction(1, 1000), 7):
        low, high = dense.ranks(epsilon)
        with shrunk([(compression, "_FIRST_LINES", 2), constant]):
            certificate = rank(network, "even", epsilon=epsilon, budget=budget)
            assert certificate.claim.rank_at_least <= high
            assert certificate.claim.rank_at_most >= low
            assert certificate.spectrum is None or dense.lies_in(certificate.spectrum)


@settings(max_examples=60)
@given(networks, row_sets, epsilons, budgets, tiny)
def test_a_rank_within_an_error(network, rows, epsilon, budget, constants):
    dense = Dense(network, rows := {variable % network.inputs for variable in rows})
    assume(dense.square)
    low, high = dense.ranks(epsilon)
    with shrunk(constants):
        certificate = rank(network, rows, epsilon=epsilon, budget=budget)
        assert certificate.claim.rank_at_least <= high
        assert certificate.claim.rank_at_most >= low
        assert certificate.spectrum is None or dense.lies_in(certificate.spectrum)


@settings(max_examples=20)
@given(networks, epsilons, budgets, tiny)
def test_a_width_within_an_error(network, epsilon, budget, constants):
    assume(entries(network).any())
    with shrunk([*constants, (fit, "_SWEEPS", 5)]):
        claim = certify(network, epsilon=epsilon, budget=budget).claim
        dense = Dense(network, claim.rows.variables(network.inputs))
        assert claim.width_at_least <= dense.ranks(epsilon)[1]
        assert claim.width_at_most is None or claim.width_at_most >= dense.ranks(epsilon)[0]


@settings(max_examples=40)
@given(networks, row_sets, budgets, tiny)
def test_an_exact_rank_by_minors_or_the_purity(network, rows, budget, constants):
    expected = literal_tensor_rank(network, rows := {v % network.inputs for v in rows})
    with shrunk(constants):
        claim = rank(network, rows, budget=budget).claim
        assert claim.rank_at_least <= expected <= claim.rank_at_most


@settings(max_examples=40)
@given(networks, row_sets, tiny)
def test_a_whole_minor_has_the_rank(network, rows, constants):
    expected = literal_tensor_rank(network, rows := {v % network.inputs for v in rows})
    with shrunk(constants):
        minor = Minor(
            network, [v in rows for v in range(network.inputs)], Restriction(network.sizes)
        )
        assert max(map(minor.rank_modulo, PRIMES)) == expected
        assert minor.exact_rank() in (expected, None)


@settings(max_examples=20)
@given(trees, weighers, tiny)
def test_a_distance(network, weigh, constants):
    assume(entries(network).any())
    other = weigh(network, 1000)
    with shrunk(constants):
        claim = distance(network, other).claim
        least, most = claim.distance_at_least.fraction(), claim.distance_at_most.fraction()
        assert least**2 <= squared_distance(network, other) <= most**2


@settings(max_examples=20)
@given(trees, epsilons, st.sampled_from([1, 3000, 100_000]), tiny)
def test_a_fit(network, epsilon, budget, constants):
    assume(entries(network).any())
    with shrunk(constants), suppress(NoProofError):
        shallow = flatten(network, epsilon=epsilon, budget=budget)
        assert squared_distance(network, shallow) <= epsilon**2
