"""Reading a tensor network, and turning a circuit into one."""

from fractions import Fraction

import pytest
from hypothesis import given

from cacsym.check import Rejected
from cacsym.errors import InputError
from cacsym.network.tensor_network import as_tensor_network
from tests.support.readers import subject
from tests.support.strategies import networks, random_weights, tensor_networks, with_weights


def assert_same(found, network):
    assert (found.sizes, found.variables) == (network.sizes, network.variables)
    assert found.tensors == network.tensors
    for k, expected in enumerate(network.weights or ()):
        over = found.weights.denominators[k]
        rows = found.weights.matrices[k].make_rows()
        assert [tuple(Fraction(x, over) for _, x in row) for row in rows] == list(expected)


@given(tensor_networks())
def test_a_network_is_read_as_it_was_written(network):
    assert_same(subject(network), network)


@given(networks())
def test_the_checker_converts_a_circuit_as_the_library_does(shape):
    weights = random_weights(shape, 0, [Fraction(k, 6) for k in range(-9, 9)])
    for circuit in shape, with_weights(shape, weights):
        try:
            expected = as_tensor_network(circuit)
        except InputError:
            with pytest.raises(Rejected, match="through no convolution"):
                subject(circuit)
        else:
            assert_same(subject(circuit), expected)
