"""The rules `koszul`, `decomposition` and `matrix`: both checkers agree."""

import random
from math import prod

import numpy as np
import pytest

import cacsym
from tests.formal.agreement import assert_agreement
from tests.formal.test_contraction import random_network, random_order
from tests.formal.test_random import settled
from tests.support.forgery import changed
from tests.support.tensor_builder import KOSZUL, decomposition, from_above, in_turn, stronger

NONE = {"rule": "none"}


def random_weights(generator, shapes):
    return [
        [generator.choices([-1, 0, 1, 2], k=prod(shape[-1:])) for _ in range(prod(shape[:-1]))]
        for shape in shapes
    ]


def random_probes(generator, tensors, variables):
    """Small moduli make the rank depend on every seeded entry, and on every sign."""
    groups = [0, 1, 2, *generator.choices(range(3), k=variables - 3)]
    generator.shuffle(groups)
    return KOSZUL | {
        "modulus": generator.choice([2, 3, 3, 101]),
        "seed": generator.randrange(100),
        "groups": groups,
        "shape": [generator.choice([3, 3, 5, 7]), generator.randint(1, 4), generator.randint(1, 4)],
        "order": random_order(generator, tensors + variables),
    }


@pytest.mark.parametrize("given", [False, True])
def test_any_flattening_of_a_tensor_network(given, lean):
    generator, certificates = random.Random(0), []
    while len(certificates) < 120:
        network, shapes = random_network(generator)
        if (variables := len(network["variables"])) >= 3:
            draft = stronger(network, KOSZUL, 1, 1, given and random_weights(generator, shapes))
            probes = random_probes(generator, len(network["tensors"]), variables)
            draft = changed(draft, "evidence.upper.indices", [*range(len(network["sizes"]))])
            certificates.append(settled(changed(draft, "evidence.stronger", probes)))
    proved = assert_agreement(lean, certificates)
    assert {"1", "2", "3"} <= {c["claim"]["width_at_least"] for c in proved}


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("given", [False, True])
def test_any_flattening_of_a_circuit(shared, given, lean):
    generator, numbers = random.Random(1), np.random.default_rng(1)
    count = 2 * 9 + 9 * 2 + 2 * 2 if shared else 2 * 9 + 4 * 9 * 2 + 8 * 2 * 2
    weights = numbers.integers(-3, 4, count) / 2 if given else None
    network = cacsym.load_network([2, 9, 2, 2], inputs=8, shared=shared, y=1, weights=weights)
    ranked = cacsym.rank(network, "0", formal=True).data
    parameters = {key: value for key, value in ranked["parameters"].items() if key != "rows"}
    bounds = {"width_at_least": "1", "width_at_most": "1", "exact": False}
    draft = ranked | {
        "kind": "capacity",
        "parameters": parameters | {"against_depth": 1},
        "claim": {"for": ranked["claim"]["for"], **bounds},
        "evidence": ranked["evidence"] | {"rows": "0", "upper": {"rule": "terms"}},
    }
    probes = (random_probes(generator, 13, 8) | {"order": in_turn(21)} for _ in range(30))
    proved = assert_agreement(
        lean, [settled(changed(draft, "evidence.stronger", p)) for p in probes]
    )
    assert {"3", "4"} <= {c["claim"]["width_at_least"] for c in proved}


def planted(generator):
    """A shallow tensor network, its own factors, and those with one entry changed."""
    width, sizes = generator.randint(1, 3), generator.choices([1, 2, 3], k=generator.randint(2, 4))
    variables = [*range(1, len(sizes) + 1)]
    tensors = [[0], *([0, index] for index in variables)]
    network = {"sizes": [width, *sizes], "variables": variables, "tensors": tensors}
    weights = random_weights(generator, [(width,), *((width, size) for size in sizes)])
    doubled = {"denominator": "2", "rows": [" ".join(str(2 * x) for x in weights[0][0])]}
    near = [[[*row] for row in matrix] for matrix in weights]
    generator.choice(generator.choice(near))[-1] += 1
    for factors in weights, [doubled, *weights[1:]], near, [doubled | {"denominator": "1"}], []:
        factors = factors + weights[1:] if len(factors) == 1 else factors
        upper = decomposition(factors, len(tensors))
        upper["orders"] = [random_order(generator, len(order) + 1) for order in upper["orders"]]
        yield settled(from_above(network, NONE, upper, 0, width, weights))


def test_planted_decompositions(lean):
    generator = random.Random(0)
    certificates = [each for _ in range(40) for each in planted(generator)]
    proved = assert_agreement(lean, certificates)
    assert 80 <= len(proved) < 160
    assert {"0", "1", "2", "3"} == {c["claim"]["width_at_most"] for c in proved}


def test_what_the_prover_writes(lean):
    numbers = np.random.default_rng(0)
    low = numbers.integers(-3, 4, (6, 2)) @ numbers.integers(-3, 4, (2, 6))
    factors = [numbers.integers(-3, 4, (2, 4)) / 4 for _ in range(3)]
    leaves = (np.tile(numbers.integers(1, 9, 2 * 3), 2) / 2 for _ in range(4))
    repeated = np.concatenate([[1, 2, 3, 4], *leaves])  # each term stands twice
    networks = [
        cacsym.load_network("ab->ab", weights=[low]),
        cacsym.load_network("abc->abc", weights=[np.einsum("za,zb,zc->abc", *factors)]),
        cacsym.load_network("abc->abc", sizes="a=3,b=3,c=3"),
        cacsym.load_network([1, 4, 3], inputs=4, weights=repeated),
        cacsym.load_network([1, 4, 3], inputs=4, shared=True, weights=repeated[:16]),
    ]
    written = [cacsym.certify(network, formal=True).data for network in networks]
    assert assert_agreement(lean, written) == written
    used = {
        ("tensor_network" in c["parameters"], c["evidence"].get(key, {}).get("rule"))
        for c in written
        for key in ("upper", "stronger")
    }
    assert {
        (True, "koszul"),
        (True, "matrix"),
        (True, "decomposition"),
        (False, "decomposition"),
    } <= used
