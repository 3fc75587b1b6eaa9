"""Live values, relations and writing out: any evidence is refused, or is literally true."""

import json
import random
import re
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cacsym import boltzmann_machine
from cacsym import rank as proved_rank
from cacsym.certificate.tensors import TensorTable
from cacsym.network.tensor_network import matrix_shape
from tests.support.forgery import changed, verdict, with_lemmas
from tests.support.given import (
    DEPENDENT,
    GIVEN_SAMPLES,
    IN_TURN,
    THREE,
    THREE_WEIGHTS,
    live_cut,
    relations,
    written_out,
)
from tests.support.literal import is_true, true_rank
from tests.support.strategies import tensor_networks, tree_networks
from tests.support.tensor_builder import CHAIN, LOSSLESS, capacity, contraction, rank

NONE = {"rule": "none"}
MANY = THREE | {"variables": [0] * 13}
shapes = st.one_of(tensor_networks(given=False), tree_networks())


def with_zeros(network, generator):
    """Its table, and arrays of few values, so that dead values and low ranks are common."""
    table = TensorTable.of(network)
    fields = {"sizes": table.sizes, "variables": table.variables, "tensors": table.tensors}
    values = generator.choice([(0, 0, 1), (0, 1, -1, 2), (1, 1, 1, 2)])
    arrays = [
        [generator.choices(values, k=columns) for _ in range(rows)]
        for rows, columns in map(matrix_shape, network.shapes)
    ]
    return fields | ({"arrays": table.arrays} if table.arrays else {}), arrays


def some(generator, count):
    return [number for number in range(count) if generator.random() < 0.5]


def any_order(generator, count):
    unused, order = list(range(count)), []
    while len(unused) > 1:
        generator.shuffle(unused)
        order.append([unused.pop(), unused.pop()])
        unused.append(count + len(order) - 1)
    return order


def as_derived(certificate, key):
    """With the upper bound that the checker derives, if it accepts the evidence."""
    if found := re.match(rf"rejected: claim.{key}: expected (\d+),", verdict(certificate)):
        certificate = changed(certificate, f"claim.{key}", found[1])
        certificate = changed(certificate, "claim.exact", found[1] == "0")
    return with_lemmas(certificate)


@settings(max_examples=60)
@given(shapes, st.integers(0, 2**16))
def test_any_live_cut_bounds_the_literal_rank(network, seed):
    generator = random.Random(seed)
    table, arrays = with_zeros(network, generator)
    count = len(network.tensors)
    matrices = [t for t in some(generator, count) if len(network.tensors[t].indices) == 2]
    draft = rank(table, NONE, live_cut(some(generator, count), matrices), 0, 10**6, arrays)
    certificate = as_derived(draft, "rank_at_most")
    assert verdict(certificate).startswith("verified")
    assert is_true(certificate)


@settings(max_examples=60)
@given(shapes, st.integers(0, 2**16))
def test_any_live_terms_are_refused_or_suffice(network, seed):
    generator = random.Random(seed)
    table, arrays = with_zeros(network, generator)
    draft = capacity(table, NONE, some(generator, len(network.sizes)), 0, 10**6, arrays)
    certificate = as_derived(changed(draft, "evidence.upper.rule", "live-terms"), "width_at_most")
    found = verdict(certificate)
    assert is_true(certificate) if found.startswith("verified") else "still joined" in found


@settings(max_examples=60)
@given(shapes, st.integers(0, 2**16))
def test_writing_out_in_any_order_gives_the_literal_rank(network, seed):
    generator = random.Random(seed)
    table, arrays = with_zeros(network, generator)
    rows = ",".join(map(str, some(generator, network.inputs) or [0]))
    exact = true_rank(rank(table, NONE, LOSSLESS, 0, 0, arrays, rows))
    draft = rank(table, contraction([]), LOSSLESS, exact, exact, arrays, rows)
    assert (
        verdict(written_out(draft, any_order(generator, len(table["tensors"]))))[:8] == "verified"
    )


def by_relations(arrays, upper, most):
    return written_out(rank(CHAIN, NONE, upper, 0, most, arrays), [[0, 1]])


@pytest.mark.parametrize("side", ["row", "column"])
def test_only_the_true_relation_is_accepted(side):
    for line in range(3):
        for earlier in (x for size in range(line + 1) for x in combinations(range(line), size)):
            found = verdict(by_relations(DEPENDENT, relations([line, earlier], side=side), 2))
            assert found.startswith("verified") == ((line, earlier) == (2, (0, 1)))


def test_a_rank_that_is_low_only_modulo_primes_is_not_taken():
    primes = (2**24 - 3) * (2**24 - 17) * (2**61 - 1)
    nearly = [[[1, 0], [0, 1], [1, 1]], [[1, 1, 1], [1, 1, 1 + primes]]]
    assert "is not shown to be" in verdict(by_relations(nearly, relations([1, [0]]), 2))
    cut = rank(CHAIN, NONE, live_cut([0, 1], [1]), 0, 1, nearly)
    assert verdict(cut).startswith("rejected: claim.rank_at_most: expected 2")


def test_a_line_cannot_rest_on_itself_or_on_a_later_one():
    for earlier in [1], [0, 2]:
        found = verdict(by_relations(DEPENDENT, relations([1, earlier]), 2))
        assert found.startswith("rejected: evidence.upper.lines[0][1]")


@pytest.mark.parametrize(
    ("certificate", "reason"),
    [
        (rank(THREE, NONE, live_cut([0], []), 0, 3), "live values need given weights"),
        (rank(CHAIN, NONE, relations(), 0, 3, DEPENDENT), "need a tensor that is written out"),
        (written_out(rank(CHAIN, NONE, relations(), 0, 3), [[0, 1]]), "given, rational weights"),
        (
            rank(CHAIN | {"tensors": [[0, 2], [2, 1], [2]]}, NONE, live_cut([], [2]), 0, 2,
                 [*DEPENDENT, [[1, 1]]]),
            "tensor 2 does not have two axes",
        ),
        (
            written_out(rank(MANY, NONE, relations(), 0, 3, THREE_WEIGHTS), IN_TURN),
            "entries to write out",
        ),
    ],
)  # fmt: skip
def test_each_hypothesis_is_tested(certificate, reason):
    assert reason in verdict(certificate)


def test_exponentials_are_neither_written_out_nor_cut_by_ranks():
    machine = json.loads(proved_rank(boltzmann_machine(weights=[[[1], [2]]]), "0").text)
    assert "given, rational weights" in verdict(written_out(machine, [[0, 1]]))
    found = verdict(with_lemmas(changed(machine, "evidence.upper", live_cut([0], []))))
    assert found.startswith("rejected: evidence.weights")


@pytest.mark.parametrize("name", GIVEN_SAMPLES)
@pytest.mark.parametrize("version", [1, 2])
def test_earlier_versions_refuse_them(name, version):
    assert verdict(GIVEN_SAMPLES[name] | {"version": version}).startswith("rejected")
