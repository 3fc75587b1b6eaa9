"""The rules on tensor networks: random evidence against the literal tensor, and every guard."""

import json
import random
from collections import Counter

import pytest
from flint import fmpz_mat

from cacsym.check import Rejected
from cacsym.check.core.fields import Field
from cacsym.check.core.meter import Budget, metering
from cacsym.check.core.refusals import Place
from cacsym.check.core.table import stages_for
from cacsym.check.engine.linear import dense_rank
from cacsym.check.engine.matrices import seeded_rows
from tests.support import literal
from tests.support.forgery import verdict
from tests.support.outcomes import assert_limit, edited, ends_with, refusal
from tests.support.tensor_builder import (
    CHAIN,
    CUT,
    FLOW,
    LOSSLESS,
    TENSOR_SAMPLES,
    capacity,
    contraction,
    parts,
    rank,
)

P, Q = 2**24 - 3, 2**24 - 17


def some(generator, count):
    return sorted(generator.sample(range(count), generator.randint(0, count)))


def random_network(generator):
    count = generator.randint(1, 5)
    tensors = [generator.choices(range(count), k=generator.randint(0, 3)) for _ in range(3)]
    tensors += [[index] for index in set(range(count)).difference(*tensors)]
    sizes = generator.choices((1, 2, 2, 3, 4), k=count)
    variables = generator.choices(range(count), k=generator.randint(2, 3))
    network = {"sizes": sizes, "variables": variables, "tensors": tensors}
    shapes = [tuple(sizes[index] for index in indices) for indices in tensors]
    distinct = list(dict.fromkeys(shapes))
    if len(distinct) < len(shapes) and generator.random() < 0.3:
        return network | {"arrays": list(map(distinct.index, shapes))}, distinct
    return network, shapes


def random_path(generator, network):
    first, last = (generator.randrange(len(network["variables"])) for _ in range(2))
    index, steps = network["variables"][first], []
    while index != network["variables"][last] and len(steps) < 3:
        holders = [t for t, indices in enumerate(network["tensors"]) if index in indices]
        tensor = generator.choice(holders)
        index = generator.choice(network["tensors"][tensor])
        steps.append([tensor, index])
    return {"dimension": generator.randint(2, 3), "first": first, "steps": steps, "last": last}


def random_contraction(generator, network, given):
    variables, sizes = range(len(network["variables"])), network["sizes"]
    options = {
        "modulus": generator.choice((2, 5, P)),
        "fixed": [[generator.choice(variables), generator.randrange(2)]],
        "probes": [[generator.choice(variables), generator.randint(1, 2)]],
        "sizes": [generator.choice((size, size, 1)) for size in sizes],
    }
    fields = {key: value for key, value in options.items() if generator.random() < 0.25}
    if not given or "probes" in fields:
        fields["seed"] = generator.randrange(9)
    unused, order = list(range(len(network["tensors"]) + ("probes" in fields))), []
    for product in range(len(unused), 2 * len(unused) - 1):
        generator.shuffle(unused)
        order.append([unused.pop(), unused.pop()])
        unused.append(product)
    return contraction(order, **fields)


def random_certificate(generator):
    """Without the bounds of its claim."""
    network, shapes = random_network(generator)
    weights, kind = None, generator.choice(("rank", "capacity"))
    if generator.random() < 0.4:
        matrices = [(literal.prod(shape[:-1]), literal.prod(shape[-1:])) for shape in shapes]
        weights = [[generator.choices((-1, 0, 1, 2), k=n) for _ in range(m)] for m, n in matrices]
    lower = random_contraction(generator, network, weights)
    if generator.random() < 0.6 and not weights:
        paths = [random_path(generator, network) for _ in range(generator.choice((1, 1, 2)))]
        lower = {"rule": "flow", "paths": paths}
    cut = {"rule": "cut", "row_tensors": some(generator, len(network["tensors"]))}
    terms = {"rule": "terms", "indices": some(generator, len(network["sizes"]))}
    upper = terms if kind == "capacity" else generator.choice((cut, LOSSLESS))
    parameters, evidence = parts(network, lower, upper, weights)
    rows = {"rows": generator.choice(("0", "1", "even"))}
    parameters |= rows if kind == "rank" else {"against_depth": 1}
    return {"kind": kind, "parameters": parameters, "claim": rows, "evidence": evidence}


def bounds(certificate):
    field = Field(json.loads(json.dumps(certificate)) | {"version": 3})
    stages = stages_for(field)
    values, budget = stages.read(field)
    with metering(budget):
        least, most = stages.word(values, stages.derive(values)).conclusions[:2]
    return [literal.number(str(fact.bound)) for fact in (least, most)]


def test_random_evidence_proves_nothing_false():
    generator, accepted = random.Random(0), Counter()
    for _ in range(2500):
        certificate = random_certificate(generator)
        try:
            least, most = bounds(certificate)
        except Rejected:
            continue
        true, evidence = literal.true_rank(certificate), certificate["evidence"]
        assert least <= true <= most, certificate
        if certificate["kind"] == "capacity":
            assert literal.largest_rank(certificate) <= most, certificate
        accepted.update(f"{side} {evidence[side]['rule']}" for side in ("lower", "upper"))
    assert len(accepted) == 5
    assert min(accepted.values()) > 20, accepted


@pytest.mark.parametrize("inner", [3, 30])
def test_packed_and_entrywise_products_agree(inner):
    """A batch of two products, whose rank falls only if every entry is right."""
    generator = random.Random(inner)
    tensors = [[0, 1, 3], [0, 3, 4], [4, 2]]
    network = {"sizes": [2, 20, 24, inner, 24], "variables": [0, 1, 2, 0], "tensors": tensors}
    shapes = [(40, inner), (2 * inner, 24), (24, 24)]
    weights = [[generator.choices(range(-99, 99), k=n) for _ in range(m)] for m, n in shapes]
    expected = 2 * min(inner, 20)
    for fields in {}, {"modulus": P}:
        lower = contraction([[0, 1], [3, 2]], **fields)
        certificate = rank(network, lower, CUT, expected, 2 * inner, weights, "first-half")
        assert verdict(certificate).startswith("verified")


def exact_rank(block):
    with metering(Budget(Place(), 10**7)):
        return dense_rank(block, None)


def test_the_rank_over_the_rationals():
    generator = random.Random(0)
    for _ in range(60):
        m, r, n = (generator.randint(1, 6) for _ in range(3))
        values = (0, 1, -1, P, P * Q, 3**50)
        left, right = (
            fmpz_mat(a, b, generator.choices(values, k=a * b)) for a, b in [(m, r), (r, n)]
        )
        block = [list(map(int, row)) for row in (left * right).tolist()]
        assert exact_rank(block) == fmpz_mat(block).rank()


def test_a_minor_that_the_first_primes_divide_is_found():
    """Its determinant P Q is close to Hadamard's bound."""
    assert exact_rank([[P, 0], [0, Q]]) == 2
    assert exact_rank([[4096, 3], [1, 4096]]) == 2  # the determinant is P


LOWER, NETWORK = "evidence.lower", "parameters.tensor_network"
PATH = f"{LOWER}.paths.0"
_BACK = [[0, 2], [0, 0], [0, 2], [1, 1]]
_UNLIKE = "tensor 1 does not have the shape of array 0"
GUARDS = [
    ("flow", {f"{PATH}.dimension": 3}, "the paths through index 2 pass its size"),
    ("flow", {f"{LOWER}.paths": FLOW["paths"] * 2}, "the paths through index 0 pass its size"),
    ("flow", {f"{PATH}.last": 0}, "from a row variable to a column variable"),
    ("flow", {f"{PATH}.first": 1}, "from a row variable to a column variable"),
    ("flow", {f"{PATH}.steps": [[0, 1]]}, "tensor 0 does not join indices 0 and 1"),
    ("flow", {f"{PATH}.steps": [[1, 1]]}, "tensor 1 does not join indices 0 and 1"),
    ("flow", {f"{PATH}.steps": [[0, 2]]}, "does not end at the index of variable 1"),
    ("flow", {f"{PATH}.steps": _BACK}, "visits an index twice"),
    ("shared", {LOWER: FLOW}, "a flow needs unshared tensors without given weights"),
    ("lossless", {LOWER: FLOW}, "a flow needs unshared tensors without given weights"),
    ("flow", {"evidence.upper": LOSSLESS}, "is lossless"),
    ("flow", {LOWER: contraction(seed=0), "evidence.upper": LOSSLESS}, "is lossless"),
    ("lossless", {f"{LOWER}.modulus": 7}, "is lossless"),
    ("lossless", {f"{LOWER}.fixed": [[0, 0]]}, "is lossless"),
    ("lossless", {LOWER: contraction([[0, 1], [2, 3]], seed=0, probes=[[0, 1]])}, "is lossless"),
    ("lossless", {f"{LOWER}.sizes": [3, 3, 1]}, 'unexpected field "sizes"'),
    ("lossless", {f"{LOWER}.seed": 0}, 'unexpected field "seed"'),
    ("lossless", {f"{NETWORK}.sizes": [3, 3, 3]}, "does not hold an array of shape [3, 3]"),
    ("lossless", {f"{NETWORK}.sizes": [2, 3, 2]}, "does not hold an array of shape [2, 2]"),
    ("shared", {f"{LOWER}.sizes": [2, 3, 2]}, f"{LOWER}.sizes: {_UNLIKE}"),
    ("shared", {f"{LOWER}.sizes": [4, 4, 4]}, "expected an integer from 1 to 3"),
    ("shared", {f"{LOWER}.sizes": [3, 3, 3]}, "no size is smaller, so this field must be absent"),
    ("shared", {f"{LOWER}.modulus": 100}, "expected a prime"),
    ("shared", {f"{NETWORK}.sizes": [3, 2, 3]}, f"{NETWORK}.tensors: {_UNLIKE}"),
    ("shared", {f"{NETWORK}.arrays": [0, 2]}, "expected an integer from 0 to 1"),
    ("shared", {f"{NETWORK}.arrays": [0]}, "expected a list of 2"),
    ("shared", {f"{NETWORK}.arrays": [1, 1]}, "expected an integer from 0 to 0"),
    ("lossless", {f"{NETWORK}.sizes": [1, 3, 2]}, "does not hold an array of shape [1, 2]"),
    ("lossless", {f"{NETWORK}.sizes": [3, 2, 2]}, "does not hold an array of shape [2, 2]"),
    ("shared", {f"{LOWER}.sizes": [2, 2]}, "expected a list of 3"),
    ("lossless", {f"{NETWORK}.tensors": [[0, 2], [2, 1], []]}, "expected a list of 3"),
    ("flow", {f"{PATH}.dimension": 1}, f"expected an integer from 2 to {2**53}"),
    ("flow", {f"{PATH}.steps.0": [0]}, "expected a list of 2"),
    ("flow", {f"{PATH}.steps.0.0": 2}, "expected an integer from 0 to 1"),
    ("flow", {f"{PATH}.steps.0.1": 3}, "expected an integer from 0 to 2"),
    ("flow", {f"{PATH}.last": 2}, "expected an integer from 0 to 1"),
    ("flow", {"evidence.upper.row_tensors": [2]}, "expected an integer from 0 to 1"),
    ("part", {f"{LOWER}.fixed": [[3, 0]]}, "expected an integer from 0 to 2"),
    ("part", {f"{LOWER}.fixed": [[2, 0], [1, 0]]}, "expected increasing numbers"),
    ("part", {f"{LOWER}.order.0": [0, 5]}, "expected an integer from 0 to 4"),
    ("shared", {f"{NETWORK}.arrays": [0, 1]}, "no array is shared, so this field must be absent"),
    ("flow", {f"{NETWORK}.sizes": [3, 3, 2, 2]}, "index 3 is in no tensor"),
    ("flow", {f"{NETWORK}.variables": []}, "expected at least one index"),
    ("flow", {"evidence.upper.row_tensors": [0, 0]}, "expected increasing numbers"),
    ("part", {f"{LOWER}.order.0": [0, 0]}, "a tensor is used twice"),
    ("part", {f"{LOWER}.order.1": [0, 4]}, "a tensor is used twice"),
    ("part", {f"{LOWER}.order.3": [7, 5]}, "a tensor is used twice"),
    ("part", {f"{LOWER}.order.3": [0, 7]}, "a tensor is used twice"),
    ("part", {f"{LOWER}.order.0": [0]}, "expected a list of 2"),
    ("part", {f"{LOWER}.fixed": [[0]]}, "expected a list of 2"),
    ("part", {f"{LOWER}.order": [[0, 1]]}, "expected a list of 4"),
    ("part", {f"{LOWER}.fixed": [[2, 2]]}, "expected an integer from 0 to 1"),
    ("part", {f"{LOWER}.fixed": []}, "expected at least one pair"),
    ("part", {f"{NETWORK}.variables": [2, 1, 2], f"{LOWER}.fixed": [[0, 0], [2, 1]]}, "twice"),
    ("part", {f"{LOWER}.probes": [[1, 4]]}, "expected an integer from 1 to 3"),
    ("part", {"evidence.upper.indices": [0]}, "variables 1 and 2 are still joined"),
    ("part", {f"{NETWORK}.variables": [1, 1, 2]}, "variables 0 and 1 are still joined"),
    ("part", {"parameters.against_depth": 2}, "expected an integer from 1 to 1"),
    ("flow", {"version": 1}, 'unexpected field "tensor_network"'),
]  # fmt: skip


@pytest.mark.parametrize(("sample", "changes", "reason"), GUARDS)
def test_each_guard(sample, changes, reason):
    found = verdict(edited(TENSOR_SAMPLES[f"tensors-{sample}"], changes))
    assert found.startswith("rejected")
    assert ends_with(found, reason)


def test_the_limits(monkeypatch):
    flow, place = TENSOR_SAMPLES["tensors-flow"], NETWORK
    seeded = rank(CHAIN, contraction(seed=0), CUT, 2, 2)
    exact = rank(
        CHAIN, contraction(), CUT, 2, 2, [[[1, 0], [0, 1], [1, 1]], [[1, 0, 1], [0, 1, 1]]]
    )
    for case in [
        ("MAX_TENSORS", 2, flow, f"{place}.tensors", "tensors"),
        ("MAX_WIDTH", 3, flow, f"{place}.sizes[0]", "values of an index"),
        ("MAX_WITNESS_ENTRIES", 6, seeded, f"{LOWER}.seed", "entries in a seeded array"),
        ("MAX_MINOR", 3, seeded, LOWER, "rows in a dense minor"),
        ("MAX_MINOR_BITS", 4, exact, LOWER, "bits in a minor"),
    ]:
        with monkeypatch.context() as patch:
            assert_limit(patch, *case)


def test_a_huge_product_is_refused_before_it_is_made():
    network = {"sizes": [2**13] * 2, "variables": [0, 1], "tensors": [[0], [1]]}
    certificate = rank(network, contraction(seed=0), CUT, 1, 1)
    assert "matrix entries at a time" in refusal(bounds, certificate)


def test_array_k_of_a_witness_has_the_seed_plus_k():
    weights = [[[1, 2]] * 3, [[1, 0, 2]] * 2]
    lower = contraction([[0, 1], [2, 3]], seed=7, probes=[[1, 2]])
    field = Field(rank(CHAIN, lower, CUT, 1, 2, weights))
    probe = stages_for(field).read(field)[0].lower.evidence.arrays[2]
    assert list(probe.make_rows()) == list(seeded_rows(9, 2, 3))
    assert list(probe.pick) == [0, 1]


def test_a_width_from_a_part_says_so():
    lower = contraction(seed=0, fixed=[[0, 0]])
    assert verdict(capacity(CHAIN, lower, [2], 1, 2)).endswith("was contracted for it.")


def test_a_lone_tensor_is_summed_over_its_own_indices():
    network = {"sizes": [2, 2, 2], "variables": [0, 1], "tensors": [[0, 1, 2]]}
    weights = [[[1, -1], [0, 0], [0, 0], [1, 0]]]
    assert verdict(rank(network, contraction([]), LOSSLESS, 1, 1, weights)).endswith("exactly 1.")
