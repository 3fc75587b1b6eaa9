"""The rule `blocks`, on seeded random evidence and on the prover's: both checkers agree."""

import json
import random
from copy import deepcopy
from dataclasses import replace

import msgspec
import numpy as np
import pytest

import cacsym
from cacsym.network import Conv, Input, Network, Pool, as_tensor_network, deep_model
from tests.check.arguments.test_blocks import mended, random_network, random_parts
from tests.claims.test_blocks import by_blocks, chain, two_ways, uniform
from tests.formal.agreement import assert_agreement
from tests.formal.test_random import settled
from tests.formal.test_sparse import sparse
from tests.support.forgery import changed
from tests.support.samples import SAMPLES
from tests.support.tensor_builder import CUT, blocks, rank


def with_random_blocks(generator, certificate, network):
    """As drawn, and with the notes that the checker refuses mended. Under a small modulus the
    rank depends on every seeded entry, and on the order of the lines."""
    variables = range(len(network["variables"]))
    fixed = {"fixed": [[generator.choice(variables), 0]]} if generator.random() < 0.3 else {}
    lower = blocks(*random_parts(generator, network, lossy=True), **fixed)
    lower["modulus"] = generator.choice([2, 3, 3, 101])
    drawn = changed(changed(certificate, "evidence.lower", lower), "claim.rank_at_least", "999")
    mended(accepted := deepcopy(drawn))
    return settled(drawn), settled(accepted)


def assert_every_note_is_proved(proved):
    lowers = [each["evidence"]["lower"] for each in proved if each["claim"]["rank_at_least"] != "0"]
    parts = [part for lower in lowers for part in lower["parts"]]
    assert any("fixed" in lower for lower in lowers)
    assert {"order", "rows", "columns"} <= set().union(*parts)
    assert {part["close"] for part in parts if part.get("factor", 1) > 1} == {"row", "column"}
    return parts


def test_random_evidence_about_tensor_networks(lean):
    generator, certificates = random.Random(1), []
    for _ in range(400):
        network, weights = random_network(generator)
        about = rank(network, {}, CUT, 1, 1, weights, "even")
        certificates += with_random_blocks(generator, about, network)
    proved = assert_agreement(lean, certificates)
    assert 250 < len(proved) < 600
    assert any("split" in part for part in assert_every_note_is_proved(proved))
    assert lean(*map(sparse, proved)) == lean(*proved)


def random_circuit(generator):
    """Shared or not, with any order of the variables, and perhaps a pool at the top."""
    numbers = np.random.default_rng(generator.randrange(2**32))
    if generator.random() < 0.5:
        rs = [2, *(generator.randint(2, 3) for _ in range(3))]
        network = Network(deep_model(rs), generator.random() < 0.5)
    else:
        leaf = Conv((3, 2), Input(2))
        left = Conv((2, 3), Pool(Pool(leaf, Input(3)), Conv((3, 3), leaf)))
        network = Network(Pool(left, Conv((2, 3), leaf)))
    network = replace(
        network, y=generator.randrange(2), variables=(*generator.sample(range(4), 4),)
    )
    weights = numbers.choice([0, 0, 1, 2, -1, 5], network.weight_space_dim)
    return cacsym.load_network(network, weights=weights)


@pytest.mark.filterwarnings("ignore")
def test_random_evidence_about_circuits(lean):
    generator, certificates = random.Random(2), []
    for _ in range(60):
        circuit = random_circuit(generator)
        general = as_tensor_network(circuit)
        network = {"sizes": general.sizes, "tensors": general.tensors, "variables": range(4)}
        about = cacsym.rank(replace(circuit, weights=None), "even", formal=True).data
        given = cacsym.rank(circuit, "even", formal=True).data
        about = changed(given, "evidence.upper", about["evidence"]["upper"])
        for _ in range(3):
            certificates += with_random_blocks(generator, about, network)
    proved = assert_agreement(lean, certificates)
    assert len(proved) > 100
    assert_every_note_is_proved(proved)
    assert {each["parameters"]["shared_weights"] for each in proved} == {False, True}


def test_what_the_prover_writes(lean):
    tree, ways = uniform(Network(deep_model([1, 6, 6, 6, 6, 3]))), two_ways(4)
    by_cases = json.loads(msgspec.json.encode(by_blocks(ways, [0, 1, 4], 64).evidence()))
    other = cacsym.rank(ways, [0, 1, 4], budget=2, formal=True).data
    written = [
        cacsym.rank(chain(40, 4, 8), "even", budget=64, formal=True).data,
        cacsym.certify(tree, budget=32, formal=True).data,
        settled(changed(other, "evidence.lower", by_cases)),
    ]
    assert {each["evidence"]["lower"]["rule"] for each in written} == {"blocks"}
    assert len(assert_agreement(lean, written)) == 3


def test_it_needs_version_3_and_given_weights(lean):
    sample = SAMPLES["tensors-blocks"]
    generic = changed(SAMPLES["tensors-flow"], "evidence.lower", sample["evidence"]["lower"])
    assert lean(sample | {"version": 2}, generic | {"version": 3}) == [
        "refused: the rule blocks needs version 3",
        "refused: lower: this rule needs given weights",
    ]
