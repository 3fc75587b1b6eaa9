"""Convnets, weights and tensors on arbitrary trees."""

import copy
import pickle
from itertools import product
from math import prod

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from cacsym import InputError, LimitError, Network, load_network
from cacsym import network as afp
from tests.support.strategies import networks, random_weights, trees


@given(trees(3, 2), st.booleans())
def test_extracting_inserted_weights_gives_them_back(net, shared):
    weights = list(range(afp.count_weights(shared, net)))
    filled = afp.insert_weights(shared, net, weights)
    assert afp.remove_weights(filled) == net
    assert afp.extract_weights(False, filled)[:1] == weights[:1]
    assert shared or afp.extract_weights(shared, filled) == weights


@given(networks())
def test_a_tensor_holds_the_outputs_at_unit_vectors(network):
    net = afp.insert_weights(network.shared, network.shape, random_weights(network, 0))
    sizes, tensor = afp.input_sizes(net), afp.tensors_from_net(net)[network.y]
    for indices in list(product(*map(range, sizes)))[:: 1 + prod(sizes) // 10]:
        units = [[int(i == c) for c in range(n)] for i, n in zip(indices, sizes, strict=True)]
        assert afp.evaluate_net(net, units)[network.y] == tensor.lookup(indices)


def test_the_shallow_model_over_sympy():
    model = afp.shallow_model(1, 1, 1, 2)
    w = sympy.symbols("w:4")
    assert afp.evaluate_net(afp.insert_weights(False, model, w), [[1]] * 3) == [prod(w)]
    assert afp.evaluate_net(afp.insert_weights(True, model, w[:2]), [[1]] * 3) == [w[0] * w[1] ** 3]


def test_matricize_takes_any_modes():
    tensor = afp.Tensor((2, 3, 2), tuple(range(12)))
    assert afp.matricize({1}, tensor) == [[0, 6, 1, 7], [2, 8, 3, 9], [4, 10, 5, 11]]


def test_a_model_is_recognised_however_its_last_pool_is_nested():
    assert Network(afp.shallow_model(2, 3, 4, 7)).rs == (2, 3, 4)
    assert Network(afp.shallow_model(2, 3, 4, 6)).rs is None


@pytest.mark.parametrize(
    "make",
    [
        lambda: afp.Input(0),
        lambda: afp.Conv((2, 3), afp.Input(2)),
        lambda: afp.Conv([[1, 2], [3]], afp.Input(2)),
        lambda: afp.Pool(afp.Input(2), afp.Input(3)),
        lambda: afp.insert_weights(False, afp.deep_model([1, 2, 2]), [1]),
        lambda: afp.evaluate_net(afp.deep_model([1, 2, 2]), [[1, 2], [3, 4]]),
        lambda: Network(afp.Pool(afp.Input(2), afp.Conv((2, 2), afp.Input(2))), shared=True),
        lambda: Network(afp.deep_model([1, 2, 2]), variables=(0, 0)),
    ],
)
def test_ill_formed_objects_cannot_be_made(make):
    with pytest.raises(InputError):
        make()


def test_a_huge_tensor_is_refused():
    with pytest.raises(LimitError):
        afp.tensors_from_net(afp.witness([1] + [2] * 40))


def test_numpy_integers_do_not_wrap():
    model, weights = afp.deep_model([1, 2, 2, 2]), np.arange(1, 27, dtype="i1")
    small, plain = (afp.insert_weights(False, model, w) for w in (weights, weights.tolist()))
    inputs = np.full((4, 2), 10**9)
    assert afp.tensors_from_net(small) == afp.tensors_from_net(plain)
    assert afp.evaluate_net(small, inputs) == afp.evaluate_net(plain, inputs.tolist())


def test_a_long_chain_can_be_pickled_and_copied():
    net = afp.Input(2)
    for _ in range(2000):
        net = afp.Conv([[1, 2], [3, 4]], afp.Pool(net, afp.Input(2)))
    network = load_network(net)
    assert pickle.loads(pickle.dumps(net)) == net
    assert copy.deepcopy(network) == network
