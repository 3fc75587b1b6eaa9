"""Whether the sentence speaks of mixtures follows from the structure and the weights."""

import re

import numpy as np
import pytest

from cacsym import belief_network, boltzmann_machine, certify, load_network
from cacsym.network import Conv, Input, Pool, as_tensor_network


def over(net):
    return Conv((2, 2), net)


def mixture(network):
    certificate = certify(network)
    said = re.search(r"mixture needs at least (\d+) product", certificate.statement)
    assert bool(said) == any(lemma.name == "mixture_bound" for lemma in certificate.proof.lemmas)
    return said and int(said[1])


@pytest.mark.parametrize(("visible", "hidden"), [(6, 2), (4, 5), (7, 3)])
def test_a_restricted_machine_needs_an_exponential_mixture(visible, hidden):
    couplings = np.random.default_rng(0).normal(size=(visible, hidden))
    generic = mixture(boltzmann_machine([visible, hidden]))
    assert generic == mixture(boltzmann_machine(weights=couplings))
    assert generic == 2 ** min(hidden, visible // 2)


def test_other_distributions_get_the_bound_too():
    assert mixture(belief_network([[[1], [2]], [[1]]])) == 2
    assert mixture(load_network("ai,bi", weights=[np.eye(3)] * 2)) == 3


@pytest.mark.parametrize(
    "make",
    [
        lambda: load_network("ai,bi", weights=[np.eye(2), np.diag([1, -1])]),
        lambda: load_network("ai,bi", weights=[np.eye(2), np.zeros((2, 2))]),
        lambda: boltzmann_machine(weights=np.zeros((2, 2))),
        lambda: load_network("ai,bi", width=3),
        lambda: load_network("ai,bi", width=2, shared=True),
        lambda: load_network("abi,i", width=2),
        lambda: load_network("ab,aa->ab", width=2),
        lambda: as_tensor_network(load_network(over(Pool(Input(2), Input(2))))),
    ],
)
def test_nothing_is_said_of_mixtures_elsewhere(make):
    assert mixture(make()) is None


def test_a_circuit_gets_the_bound_against_shallow_networks_unless_a_weight_is_negative():
    weights = [1, 2, 3, 1, 1, 2, 1, 0, 0, 1]
    assert mixture(load_network("1,2,2", weights=weights)) == 2
    assert mixture(load_network("1,2,2", weights=[*weights[:-1], -1])) is None
    assert mixture(load_network("1,2,2")) is None
    deep = load_network("1,2,2,2,2", weights=np.random.default_rng(0).random(58))
    assert mixture(deep) == 16
    assert "mixture" not in certify(deep, against_depth=2).statement
