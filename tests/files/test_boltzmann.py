"""Boltzmann machines and belief networks, against their formulas by enumeration."""

from fractions import Fraction
from itertools import pairwise, product
from math import exp, prod

import numpy as np
import pytest
from flint import arb

from cacsym import InputError, LimitError, belief_network, boltzmann_machine, evaluate, load_network
from cacsym.check.precision import working_precision
from cacsym.network import dense_tensor

LAYERS = [(3, 2), (2, 3, 2), (2, 1, 2, 2)]


def parameters(layers):
    generator = np.random.default_rng(len(layers))
    weights = [generator.normal(size=shape) for shape in pairwise(layers)]
    return weights, [generator.normal(size=size) for size in layers]


def energy(state, weights, biases):
    couplings = sum(a @ w @ b for (a, b), w in zip(pairwise(state), weights, strict=True))
    return couplings + sum(b @ h for b, h in zip(biases, state, strict=True))


def visible_probabilities(layers, weight_of):
    states = product(*([np.array(h) for h in product((0, 1), repeat=n)] for n in layers))
    joint = np.reshape([weight_of(state) for state in states], (2 ** layers[0], -1))
    return joint.sum(axis=1) / joint.sum()


def probabilities(network):
    [total] = evaluate(network, np.ones((network.inputs, 2)))
    states = product((0, 1), repeat=network.inputs)
    values = [evaluate(network, np.eye(2)[list(state)])[0] for state in states]
    assert tuple(values) == dense_tensor(network).vec
    assert sum(values) == total
    return [float(value / total) for value in values]


@pytest.mark.parametrize("layers", LAYERS)
def test_a_boltzmann_machine_has_the_probabilities_of_its_energy(layers):
    weights, biases = parameters(layers)
    expected = visible_probabilities(layers, lambda state: exp(energy(state, weights, biases)))
    found = probabilities(boltzmann_machine(weights=weights, biases=biases))
    assert found == pytest.approx(expected, rel=1e-13)


@pytest.mark.parametrize("layers", LAYERS)
def test_a_belief_network_is_a_restricted_machine_over_sigmoid_layers(layers):
    weights, biases = parameters(layers)

    def weight_of(state):
        ones = [
            1 / (1 + np.exp(-biases[k] - weights[k] @ state[k + 1])) for k in range(len(layers) - 2)
        ]
        directed = prod(np.where(h, p, 1 - p).prod() for h, p in zip(state, ones, strict=False))
        return directed * exp(energy(state[-2:], weights[-1:], biases[-2:]))

    found = probabilities(belief_network(weights, biases))
    assert found == pytest.approx(visible_probabilities(layers, weight_of), rel=1e-13)


@pytest.mark.parametrize("exponent", [0, 1, -700, 700, Fraction(1, 3)])
def test_an_exponential_is_the_nearest_float(exponent):
    rounded = boltzmann_machine(weights=[[[exponent]]]).weights[1][1][1]
    assert Fraction(float(rounded)) == rounded
    with working_precision(200):
        exact = (arb(exponent.numerator) / exponent.denominator).exp()
        assert abs(arb(rounded.numerator) / rounded.denominator / exact - 1) < 2.0**-53


def test_each_row_of_a_table_sums_to_one_and_stays_positive():
    table = belief_network([[[300, -600]], [[1], [1]]]).weights[0]
    assert all(sum(row) == 1 and min(row) > 0 for row in table)


def test_layer_sizes_give_a_matrix_for_each_edge():
    network = boltzmann_machine([3, 2, 4])
    assert (network.inputs, network.shapes) == (3, ((2, 2),) * 14)
    assert load_network("boltzmann:3, 2,4") == boltzmann_machine(np.array([3, 2, 4])) == network


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (boltzmann_machine, InputError, "either the layers' sizes, or weights"),
        (lambda: boltzmann_machine([2, 2], biases=[]), InputError, "either"),
        (lambda: boltzmann_machine([4]), InputError, "and the hidden ones"),
        (lambda: boltzmann_machine([4, 0]), InputError, r"\[1\]: expected an integer"),
        (lambda: load_network("boltzmann:4x3"), InputError, "such as boltzmann:256,100"),
        (lambda: belief_network(3), InputError, "a list of matrices"),
        (lambda: belief_network([np.ones((2, 3))] * 2), InputError, "layer 1 has 3 units"),
        (lambda: belief_network(np.ones((2, 3)), [[0, 0]]), InputError, "2 vectors"),
        (lambda: belief_network(np.ones((2, 3)), [[0, 0]] * 2), InputError, r"shape \(3,\)"),
        (lambda: belief_network([[[701]]]), LimitError, "coupling of v0 and h1.0"),
        (lambda: boltzmann_machine([10**9, 2]), LimitError, "couplings and biases"),
        (lambda: belief_network([np.ones((1, 20)), np.ones((20, 1))]), LimitError, "2\\^n rows"),
    ],
)
def test_faults_are_named(make, error, message):
    with pytest.raises(error, match=message):
        make()
