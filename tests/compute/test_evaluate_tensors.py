"""Evaluating a tensor network gives the literal sum, or is refused before it starts."""

from fractions import Fraction
from itertools import combinations, product
from math import prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from opt_einsum import get_symbol

from cacsym import InputError, LimitError, evaluate, load_network
from cacsym.network import Conv, Input, Pool, as_tensor_network, dense_tensor
from tests.support.strategies import tensor_networks


@given(tensor_networks(), st.data())
def test_the_value_is_the_literal_sum(network, data):
    numbers = st.sampled_from([1, 0, -2, Fraction(1, 3), 2**70])
    vectors = [data.draw(st.lists(numbers, min_size=n, max_size=n)) for n in network.input_sizes]
    terms = zip(dense_tensor(network).vec, product(*vectors), strict=True)
    assert evaluate(network, vectors) == [sum(entry * prod(each) for entry, each in terms)]


def test_two_variables_may_read_one_index():
    circuit = load_network(Conv([[2, 3, 5]], Pool(Input(3), Input(3))))
    vectors = [[1, 0, 2], [3, 4, 7]]
    assert evaluate(as_tensor_network(circuit), vectors) == evaluate(circuit, vectors) == [76]


def test_costly_contractions_are_refused():
    def complete_graph(nodes):
        edges = ["".join(pair) for pair in combinations(map(get_symbol, range(nodes)), 2)]
        return load_network(",".join(edges) + "->a", weights=np.full((len(edges), 2, 2), 0.1))

    with pytest.raises(LimitError, match="needs a tensor of about 2"):
        evaluate(complete_graph(27), [[1, 1]])
    with pytest.raises(LimitError, match="bits in a tensor"):
        evaluate(complete_graph(22), [[1, 1]])


def test_weights_are_needed():
    with pytest.raises(InputError, match="needs the network's 8 weights"):
        evaluate(load_network("ai,ib", width=2), [[1, 0], [0, 1]])
