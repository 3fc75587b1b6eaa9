"""The rules about distributions: random evidence against the literal tensor, and each guard."""

import math
import random
from fractions import Fraction

import pytest

from tests.support import distributions as d
from tests.support.forgery import changed, verdict
from tests.support.literal import is_true, tensor
from tests.support.samples import SAMPLES
from tests.support.spectra import integers


def random_network(generator):
    """It may have cycles, diagonals, and variables that read one index."""
    sizes = [generator.randint(1, 3) for _ in range(4)]
    tensors = [[0, 1], [2, 3], *(generator.choices(range(4), k=k) for k in (1, 2, 3))]
    return {"sizes": sizes, "variables": generator.choices(range(4), k=3), "tensors": tensors}


def random_weights(network, generator):
    def array(indices):
        *rows, columns = (network["sizes"][index] for index in indices)
        values = [0, 1, 1, 2, 3, 7, 50]
        return integers([generator.choices(values, k=columns) for _ in range(math.prod(rows))])

    return list(map(array, network["tensors"]))


def is_verified(certificate):
    return verdict(certificate).startswith("verified")


def just(value, factor):
    """A little off the value, so that a sound rule must refuse it."""
    return str(Fraction(value * factor + (factor - 1) / 10).limit_denominator(10**11))


def literal(network, weights):
    entries = tensor({"parameters": {"tensor_network": network}, "evidence": {"weights": weights}})
    return d.normalized(entries) if any(entries.values()) else None


@pytest.mark.parametrize("seed", range(60))
def test_no_evidence_shows_more_information_than_there_is(seed):
    generator = random.Random(seed)
    network = random_network(generator)
    weights = random_weights(network, generator)
    sizes = [network["sizes"][index] for index in network["variables"]]
    repeats = 3 - len(set(network["variables"]))
    whole = {"rule": "marginal", "variables": [0, 1, 2], "order": d.in_turn(5 + repeats)}
    if (joint := literal(network, weights)) is None:
        assert "sum is 0" in verdict(d.mixture(network, weights, whole, "0", "1"))
        return
    truth = d.information(joint, [0])
    rows = [sum(p for state, p in joint.items() if state[0] == x) for x in range(sizes[0])]
    best = [
        round(16 * d.log(p / rows[x[0]] / sum(joint[y, *x[1:]] for y in range(sizes[0]))))
        if p
        else -128
        for x, p in joint.items()
    ]
    best = d.table(
        [0, 1, 2], [list(range(n)) for n in sizes], [max(-128, min(127, x)) for x in best], "1/16"
    )
    noise = d.table([0, 2], [[0] * sizes[0], list(range(sizes[2]))], range(sizes[2]))
    for lower in whole, d.by_tables(network, [best]), d.by_tables(network, [noise, best, best]):
        assert not is_verified(d.mixture(network, weights, lower, just(truth, 1 + 1e-6), "1"))
    for lower, loss in (whole, 1e-6), (d.by_tables(network, [best]), 0.05):
        nats = str(max(0, Fraction(just(truth, 1 - loss))))
        assert is_verified(d.mixture(network, weights, lower, nats, "1"))


@pytest.mark.parametrize("norm", ["tv", "kl"])
@pytest.mark.parametrize("seed", range(40))
def test_no_evidence_passes_the_true_divergence(seed, norm):
    generator = random.Random(seed)
    network = random_network(generator)
    pair = [(network, random_weights(network, generator)) for _ in range(2)]
    if None in (joints := [literal(*each) for each in pair]):
        return
    truth, sizes = d.divergence(*joints, norm), [network["sizes"][i] for i in network["variables"]]
    sums = {"order": d.in_turn(8), "other_order": d.in_turn(8)}
    states = [sorted(generator.sample(range(n), generator.randint(1, n))) for n in sizes]
    logarithms = [[generator.randint(-(2**31), 2**31) for _ in range(n)] for n in sizes]
    read = [index for index in network["variables"] if network["sizes"][index] > 1]
    order = d.in_turn(5 + len(read) - len(set(read)))
    whole = {"rule": "enumeration", "order": order, "other_order": order}
    event = {"rule": "event", "states": states, **sums}
    assert is_verified(d.compared(*pair, norm, whole, None)) == (truth == math.inf)
    if truth < math.inf:
        for lower in whole, event, {"rule": "tilt", "logarithms": logarithms, **sums}:
            assert not is_verified(d.compared(*pair, norm, lower, just(truth, 1 + 1e-6)))
            assert not is_verified(d.compared(*pair, norm, lower, None))
    if truth > 1e-3:
        below = "1000" if truth == math.inf else just(truth, 1 - 1e-6)
        assert is_verified(d.compared(*pair, norm, whole, below))
        for upper in {"rule": "enumeration"}, {"rule": "weights", "order": d.in_turn(8)}:
            assert not is_verified(d.compared(*pair, norm, whole, "0", upper, below))


_NEGATIVE = d.CHAIN, [integers([[4, 1], [1, 4], [0, 2]]), integers([[1, 0], [-1, 9]])]
_ZERO = d.CHAIN, [integers([[4, 0], [1, 0], [0, 0]]), integers([[0, 0], [1, 9]])]
_TURNED = d.CHAIN | {"tensors": [[0, 2], [1, 2]]}, d.SECOND[1]
_SWAPPED = d.CHAIN | {"variables": [1, 0]}, d.SECOND[1]


@pytest.mark.parametrize(
    ("certificate", "reason"),
    [
        (d.mixture(*_NEGATIVE, d.MARGINAL, "0", "1"), "weights[1]: a weight is negative"),
        (d.mixture(*_ZERO, d.TABLES, "0", "1"), "the network's sum is 0"),
        (d.mixture(*d.FIRST, d.MARGINAL, "1/4", "3"), "claim.rank_at_least: the evidence gives"),
        (d.mixture(*d.FIRST, d.MARGINAL, "1/4", "2", "1/4"), "claim.rank_at_least: the evidence"),
        (d.mixture(*d.FIRST, d.MARGINAL, "1/4", "3", "-1"), "nats: expected a number that is not"),
        (d.compared(d.FIRST, _NEGATIVE, "tv", d.EVENT, "0"), "other.weights[1]: a weight is neg"),
        (d.compared(d.FIRST, _ZERO, "kl", d.TILT, "0"), "other.weights: the network's sum is 0"),
        (d.compared(_ZERO, d.FIRST, "tv", d.EVENT, "0"), "evidence.weights: the network's sum"),
        (d.compared(d.FIRST, _SWAPPED, "tv", d.EVENT, "0"), "do not have the same variables"),
        (d.compared(d.FIRST, d.SECOND, "tv", d.TILT, "0"), "a tilt bounds only KL"),
        (d.compared(d.SECOND, d.FIRST, "tv", d.EVENT, None), "the evidence gives only"),
        (d.compared(d.FIRST, _TURNED, "tv", d.EVENT, "0", d.WEIGHTS, "1"), "must have one shape"),
        (d.compared(d.SECOND, d.FIRST, "kl", d.TILT, "0", d.WEIGHTS, "9"), "0 only in the second"),
        (
            d.compared(d.FIRST, d.SECOND, "tv", d.EVENT, "0", {"rule": "enumeration"}, "1"),
            "must be an enumeration too",
        ),
    ],
)
def test_each_guard(certificate, reason):
    assert reason in verdict(certificate)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("name", d.DISTRIBUTION_SAMPLES)
def test_earlier_versions_have_none_of_this(name, version):
    assert is_true(SAMPLES[name])
    assert verdict(changed(SAMPLES[name], "version", version)).startswith("rejected")
