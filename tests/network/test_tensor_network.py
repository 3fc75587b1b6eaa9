"""The general form: its literal tensor is NumPy's einsum, and a circuit's own tensor."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cacsym import InputError, LimitError, Network, load_network
from cacsym.network import (
    Conv,
    Input,
    Pool,
    TensorNetwork,
    as_tensor_network,
    deep_model,
    dense_tensor,
    input_sizes,
    tensors_from_net,
)
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import Factor
from tests.support.strategies import networks, random_weights, tensor_networks


@given(tensor_networks())
def test_the_literal_tensor_is_numpys_einsum(network):
    operands, over = [], 1
    for array, indices in network.tensors:
        matrix = network.weights[array]
        operands += [np.reshape(matrix.integer_array(), network.shapes[array]), list(indices)]
        over *= matrix.denominator
    expected = np.einsum(*operands, list(network.variables))
    tensor = dense_tensor(network)
    assert tensor.dims == expected.shape
    assert [entry * over for entry in tensor.vec] == expected.ravel().tolist()


def has_bare_input(node):
    return any(map(has_bare_input, node.children)) if isinstance(node, Pool) else not node.children


@given(networks().filter(lambda network: not has_bare_input(network.shape)), st.integers(0, 99))
def test_a_circuit_keeps_its_tensor(network, seed):
    network = load_network(network, weights=random_weights(network, seed))
    general = as_tensor_network(network)
    assert replace(general, weights=None) == as_tensor_network(replace(network, weights=None))
    if np.prod(general.sizes, dtype=float) > 5000:
        return
    vec = tensors_from_net(network.convnet())[network.y].vec
    by_leaf = np.reshape(np.array(vec, object), input_sizes(network.shape))
    expected = by_leaf.transpose(np.argsort(network.variables or range(network.inputs)))
    assert dense_tensor(general).vec == tuple(expected.ravel())


def test_shared_weights_are_one_array_for_each_layer():
    network = load_network([2, 3, 2, 2], shared=True, y=1, weights=range(16))
    general = as_tensor_network(network)
    assert [tensor.array for tensor in general.tensors] == [0, 1, 2, 2, 1, 2, 2]
    assert general.weights == (RationalMatrix(((3, 4, 5),)), *network.weights[1:])


def test_pooled_inputs_read_one_index():
    general = as_tensor_network(load_network(Conv([[2, 3]], Pool(Input(2), Input(2)))))
    assert general.variables == (0, 0)
    assert dense_tensor(general).vec == (2, 0, 0, 3)


def test_circuits_without_a_general_form_are_refused():
    with pytest.raises(InputError, match="through no convolution"):
        as_tensor_network(Network(Pool(Input(2), Conv((2, 2), Input(2)))))
    with pytest.raises(LimitError, match="524,288 tensors"):
        as_tensor_network(Network(deep_model([1, 2, 2], 2**64)))


@pytest.mark.parametrize(
    ("tensors", "sizes", "variables", "message"),
    [
        ([("A", "ai")], {"a": 2, "b": 2, "i": 2}, "ab", "variable 'b' is in no tensor"),
        ([("A", "ai")], {"a": 2}, "a", "index 'i': expected a positive size"),
        ([("A", "a")], {"a": 2}, "", "no variables"),
        ([("A", "a"), ("A", "b")], {"a": 2, "b": 3}, "ab", r"tensor 1 \(A\[b\]\) has shape \(3,\)"),
    ],
)
def test_faults_are_named(tensors, sizes, variables, message):
    with pytest.raises(InputError, match=message):
        TensorNetwork.named(tensors, sizes, variables)


def test_numbers_are_checked():
    with pytest.raises(InputError, match="numbers from 0 to 0"):
        TensorNetwork((2,), (0,), (Factor(0, (0, 1)),))
    with pytest.raises(InputError, match="order of their first use"):
        TensorNetwork((2,), (0,), (Factor(1, (0,)),))
    with pytest.raises(InputError, match="shapes of the tensors"):
        TensorNetwork((2,), (0,), (Factor(0, (0,)),), (RationalMatrix(((1,),)),))
