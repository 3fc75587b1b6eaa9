"""The rules `live-cut` and `live-terms` on seeded random evidence: both checkers agree."""

import random

import pytest

import cacsym
from cacsym.network import as_tensor_network
from tests.check.arguments.test_blocks import random_network
from tests.formal.agreement import assert_agreement
from tests.formal.test_blocks import random_circuit
from tests.formal.test_random import settled
from tests.formal.test_sparse import sparse
from tests.support.forgery import changed
from tests.support.given import live_cut
from tests.support.samples import SAMPLES
from tests.support.tensor_builder import CUT, capacity, rank


def subset(generator, numbers, share):
    return [number for number in numbers if generator.random() < share]


def with_random_uppers(generator, of_rank, of_width, axes, indices):
    """`axes` counts those of each tensor. Now and then a tensor that is cut is no matrix."""
    matrices = [t for t, count in enumerate(axes) if count == 2 or generator.random() < 0.1]
    cut = live_cut(subset(generator, range(len(axes)), 0.5), subset(generator, matrices, 0.5))
    terms = {"rule": "live-terms", "indices": subset(generator, range(indices), 0.8)}
    for certificate, upper in (of_rank, cut), (of_width, terms):
        yield settled(changed(certificate, "evidence.upper", upper))


def assert_both_rules_are_proved(proved, least):
    uppers = [each["evidence"]["upper"] for each in proved]
    assert sum(bool(upper.get("matrices")) for upper in uppers) > least
    assert sum(upper["rule"] == "live-terms" for upper in uppers) > least


def test_tensor_networks(lean):
    generator, certificates, none = random.Random(0), [], {"rule": "none"}
    for _ in range(120):
        network, weights = random_network(generator)
        of_rank = rank(network, none, CUT, 0, 1, weights, "even")
        of_width = capacity(network, none, [], 0, 1, weights)
        shape = [*map(len, network["tensors"])], len(network["sizes"])
        certificates += with_random_uppers(generator, of_rank, of_width, *shape)
    proved = assert_agreement(lean, certificates)
    assert_both_rules_are_proved(proved, 20)
    assert lean(*map(sparse, proved)) == lean(*proved)


@pytest.mark.filterwarnings("ignore")
def test_circuits(lean):
    generator, certificates = random.Random(0), []
    for _ in range(15):
        circuit = random_circuit(generator)
        general = as_tensor_network(circuit)
        shape = [len(tensor.indices) for tensor in general.tensors], len(general.sizes)
        claims = cacsym.rank(circuit, "even", formal=True), cacsym.certify(circuit, formal=True)
        for _ in range(3):
            certificates += with_random_uppers(generator, *(c.data for c in claims), *shape)
    assert_both_rules_are_proved(assert_agreement(lean, certificates), 10)


@pytest.mark.parametrize("rule", ["live-cut", "live-terms"])
def test_it_needs_version_3(rule, lean):
    assert lean(SAMPLES[rule] | {"version": 2}) == [f"refused: the rule {rule} needs version 3"]
