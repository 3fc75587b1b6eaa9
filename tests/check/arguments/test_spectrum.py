"""The rules for ranks within an error: each guard, and any evidence against the literal tensor."""

import json
import random
from fractions import Fraction
from itertools import product
from math import prod

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from cacsym import check, rank
from cacsym.certificate.codec import to_json
from cacsym.certificate.tensors import TensorTable
from cacsym.check import limits
from cacsym.check.core.fields import Field
from cacsym.check.network.matricizations import Claimed
from tests.support import literal
from tests.support.dense import Dense
from tests.support.outcomes import assert_limit, edited, ends_with, past
from tests.support.spectra import (
    BY_CUT,
    BY_PURITY,
    BY_SPECTRUM,
    NETWORK,
    SPECTRUM,
    SPECTRUM_SAMPLES,
    WEIGHTS,
    draft,
    integers,
    rank_within,
    width_within,
)
from tests.support.strategies import (
    tensor_networks,
    tensor_train,
    tree_networks,
    with_random_arrays,
)

SAMPLE = rank_within("1/2", 2, 2)
UNPROVED = "the singular values do not prove this bound"
WHOLE = "expected a whole number above 0, with exponents from 0 to 2^32"


def outcome(certificate):
    try:
        return check.complete(json.dumps(certificate)).statement
    except check.Refusal as refusal:
        return f"{refusal.verdict}: {refusal}"


def spectrum_of(network, rows, evidence):
    """What the checker derives from this evidence, under the weakest claim."""
    weights = [integers(each.integer_rows(), each.denominator) for each in network.weights]
    table = json.loads(json.dumps(to_json(TensorTable.of(network))))
    most = prod(network.sizes[i] for i in {network.variables[v] for v in rows})
    certificate = draft(
        "approximate-rank",
        table,
        weights,
        {"rows": ",".join(map(str, sorted(rows))), "epsilon": "1/2"},
        {"rank_at_least": "1", "rank_at_most": str(most), "exact": most == 1},
        {"lower": BY_SPECTRUM, "upper": {"rule": "cut", "row_tensors": []}, "spectrum": evidence},
    )
    return check.complete(json.dumps(certificate)).errors.spectrum


def random_evidence(network, rows, generator):
    """Well-formed, and otherwise arbitrary: its frames and its basis may even be dependent."""

    def matrix(columns):
        count = generator.choice([columns, generator.randint(1, columns)])
        entries = [
            [generator.choice([0, 0, 1, -1, 5]) for _ in range(columns)] for _ in range(count)
        ]
        return integers(entries, generator.randint(1, 3))

    sides = []
    for is_row in True, False:
        leaves = {}
        for index in sorted({i for v, i in enumerate(network.variables) if (v in rows) == is_row}):
            leaf = leaves.setdefault(generator.randrange(3), {"indices": [], "tensors": []})
            leaf["indices"].append(index)
        sides.append({"leaves": list(leaves.values())})
    leaves, core = [leaf for side in sides for leaf in side["leaves"]], []
    for number in range(len(network.tensors)):
        generator.choice([core, generator.choice(leaves)["tensors"]]).append(number)
    groups = [([], [number]) for number in core] + [(x["indices"], x["tensors"]) for x in leaves]
    touched = [set(x).union(*(network.tensors[n].indices for n in ns)) for x, ns in groups]
    for leaf, own in zip(leaves, touched[len(core) :], strict=True):
        shared = (index for index in own if sum(index in each for each in touched) > 1)
        leaf["frame"] = matrix(prod(network.sizes[index] for index in shared))
    for side in sides:
        lines = list(product(*(range(len(leaf["frame"]["rows"])) for leaf in side["leaves"])))
        assume(len(lines) < 100)
        if generator.random() < 0.5:
            lines = generator.sample(lines, generator.randint(1, len(lines)))
            side["kept"] = [[[n, v] for n, v in enumerate(line) if v] for line in lines]
    unused, order = list(range(len(groups))), []
    while len(unused) > 1:
        generator.shuffle(unused)
        order.append([unused.pop(), unused.pop()])
        unused.append(len(groups) + len(order) - 1)
    return {"rows": sides[0], "columns": sides[1], "order": order, "basis": matrix(len(lines))}


@settings(max_examples=120)
@given(st.one_of(tensor_networks(sizes=(1, 2, 2)), tree_networks(4)), st.integers(0, 2**16))
def test_any_evidence_gives_true_enclosures(network, seed):
    generator = random.Random(seed)
    rows = generator.sample(range(network.inputs), generator.randint(1, network.inputs))
    dense = Dense(network, rows)
    assume(dense.square and prod(network.sizes) <= 150)
    assert dense.lies_in(spectrum_of(network, rows, random_evidence(network, rows, generator)))


@pytest.mark.parametrize("budget", [5, 9])
def test_corrupted_evidence_gives_true_enclosures(budget):
    network = with_random_arrays(tensor_train(4, 3, 3), 0)
    dense, proved = Dense(network, [0, 2]), rank(network, "even", epsilon="1/100", budget=budget)
    found = proved.document.evidence.spectrum
    rows = [list(row) for row in found.basis.matrix().integer_rows()]
    over, evidence = int(found.basis.denominator), proved.data["evidence"]["spectrum"]
    for at in 0, len(rows) // 2, len(rows) - 1:
        doubled, shifted = [2 * x for x in rows[at]], [x + over // 9 for x in rows[at]]
        for row in doubled, shifted, rows[at - 1], [0] * len(rows[at]):
            basis = integers([*rows[:at], row, *rows[at + 1 :]], over)
            assert dense.lies_in(spectrum_of(network, [0, 2], evidence | {"basis": basis}))
    for basis in integers(rows[::-1], over), integers(rows, 2 * over), integers(rows, over // 2):
        assert dense.lies_in(spectrum_of(network, [0, 2], evidence | {"basis": basis}))


def test_the_enclosures_are_those_of_the_kept_lines():
    spectrum = check.complete(json.dumps(SAMPLE)).errors.spectrum
    squares = [[float(end**2 * 26) for end in each] for each in spectrum.relative + spectrum.errors]
    expected = [[16, 17], [9, 10], [26, 26], [9, 10], [0, 1]]
    assert squares == [pytest.approx(each, abs=1e-15) for each in expected]


@pytest.mark.parametrize(
    ("certificate", "said"),
    [
        (rank_within("588/1000", 2, 2), "is exactly 2."),
        (rank_within("589/1000", 2, 2), f"claim.rank_at_least: {UNPROVED}"),
        (rank_within("1/100", 3, 3), f"claim.rank_at_least: {UNPROVED}"),
        (rank_within("1/100", 4, 4), f"claim.rank_at_least: {UNPROVED}"),
        (rank_within("621/1000", 1, 1), "is exactly 1."),
        (rank_within("620/1000", 1, 1), f"claim.rank_at_most: {UNPROVED}"),
        (rank_within("196/1000", 2, 2), f"claim.rank_at_most: {UNPROVED}"),
        (rank_within("1/2", 2, 3), f"claim.rank_at_most: {UNPROVED}"),
        (rank_within("1/2", 1, 2, upper=BY_CUT), "is from 1 to 2."),
        (rank_within("1/2", 0, 2), f"claim.rank_at_least: {WHOLE}"),
        (rank_within("1/2", "3/2", 2), f"claim.rank_at_least: {WHOLE}"),
        (rank_within("1/2", "2^64", 2), f"claim.rank_at_least: {UNPROVED}"),
        (rank_within("1/2", "2^1*1", "2^4294967296"), f"claim.rank_at_most: {UNPROVED}"),
        (rank_within("1/2", "2^4294967297", 2), f"claim.rank_at_least: {WHOLE}"),
        (rank_within("1/2", "3*3^-1", "4/2"), "is from 1 to 2."),
        (rank_within("1", 1, 2), "parameters.epsilon: expected a number between 0 and 1"),
        (rank_within("0", 2, 2), "parameters.epsilon: expected a number between 0 and 1"),
        # Here 1 / P = 26^2 / 356, which shows a rank of 2 up to an epsilon of 0.5237.
        (width_within("523/1000", 2), "The partition has rows 0."),
        (width_within("524/1000", 2), "claim.width_at_least: the purity does not prove this bound"),
    ],
)
def test_a_claim_holds_just_as_far_as_the_evidence(certificate, said):
    assert ends_with(outcome(certificate), said)


@pytest.mark.parametrize(
    ("path", "value", "said"),
    [
        ("columns.kept", [[], []], "kept[1]: this line is kept twice"),
        ("columns.kept", [[], [[0, 0]]], "expected an integer from 1 to 1"),
        ("columns.kept", [[], [[0, 2]]], "expected an integer from 1 to 1"),
        ("columns.kept", [[[0, 1], [1, 1]], [[1, 1], [0, 1]]], "expected increasing leaves"),
        ("columns.kept", [[[0, 1]], [[0, 1], [0, 1]]], "expected increasing leaves"),
        ("columns.kept", [[], [[2, 1]]], "expected an integer from 0 to 1"),
        ("columns.kept", [[], [[0]]], "expected a list of 2"),
        ("columns.kept", [], "expected at least one line"),
        ("columns.leaves.1", ..., "no leaf has index 2"),
        ("columns.leaves.1.indices", [1], "no other of its leaves"),
        (
            "columns.leaves.1.indices",
            [0, 2],
            "indices that this side reads, and no other of its leaves",
        ),
        (
            "columns.leaves.1.indices",
            [],
            "indices that this side reads, and no other of its leaves",
        ),
        ("columns.leaves.1.tensors", [0], "a tensor is in two leaves"),
        ("columns.leaves", [{"indices": [1, 2], "tensors": []}], '"frame" is missing'),
        ("rows.leaves.0.frame", ..., '"frame" is missing'),
        ("rows.leaves.0.frame", integers([[1]]), "at most 2 rows, of that many entries"),
        ("rows.leaves.0.frame", integers([[1, 0]] * 3), "at most 2 rows, of that many entries"),
        ("basis", integers([[1]]), "at most 2 rows, of that many entries"),
        ("basis", integers([[1, 0]] * 3), "at most 2 rows, of that many entries"),
        ("order.2", [5, 2], "a tensor is used twice"),
        ("order.2", ..., "expected a list of 3"),
    ],
)
def test_ill_formed_evidence_is_rejected(path, value, said):
    found = outcome(edited(SAMPLE, {f"evidence.spectrum.{path}": value}))
    assert found.startswith("rejected: evidence.spectrum")
    assert ends_with(found, said)


@pytest.mark.parametrize("frame", [[[1, 0]], [[1, 0], [2, 0]]], ids=["short", "dependent"])
def test_a_frame_that_does_not_span_its_leaf_counts_as_a_loss(frame):
    changes = {
        "evidence.spectrum.rows.leaves.0.frame": integers(frame),
        "evidence.spectrum.columns.kept": ...,
        "evidence.spectrum.basis": integers([[1, 0, 0, 0]]),
    }
    assert "rank_at_most: the singular" in outcome(edited(rank_within("1/2", 1, 1), changes))


@pytest.mark.parametrize(
    ("lower", "reason"),
    [
        (
            BY_SPECTRUM,
            "evidence.spectrum: 256 bits cannot tell the tensor from zero, or its frames apart",
        ),
        (BY_PURITY, "claim.rank_at_least: the tensor cannot be told from zero"),
    ],
)
def test_a_zero_tensor_has_no_relative_error(lower, reason, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BALL_BITS", 256)
    sample = rank_within("1/2", 1, 2, lower, BY_CUT)
    weights = [WEIGHTS[0], integers([[0, 0]] * 4)]
    parameters = {"rows": "0", "epsilon": "1/2"}
    zero = draft(sample["kind"], NETWORK, weights, parameters, sample["claim"], sample["evidence"])
    assert outcome(zero) == f"rejected: {reason}"


def test_weights_are_needed_and_an_idle_spectrum_is_not():
    generic = edited(SAMPLE, {"parameters.weights_sha256": ..., "evidence.weights": ...})
    assert outcome(generic) == "rejected: parameters: a claim within an error needs given weights"
    idle = edited(rank_within("1/3", 2, 2, BY_PURITY, BY_CUT), {"evidence.spectrum": SPECTRUM})
    assert 'unexpected field "spectrum"' in outcome(idle)


def test_the_proof_has_the_enclosures_that_were_derived():
    both = check.complete(json.dumps(rank_within("1/3", 2, 2, BY_PURITY))).errors
    assert both.spectrum == check.complete(json.dumps(SAMPLE)).errors.spectrum
    assert 0 <= Fraction(26**2, 356) - literal.number(str(both.inverse_purity)) < 1e-30
    alone = check.complete(json.dumps(width_within("1/3", 2))).errors
    assert (alone.spectrum, alone.inverse_purity) == (None, both.inverse_purity)


def test_limits(monkeypatch):
    sample = SPECTRUM_SAMPLES["approximate-rank"]
    with monkeypatch.context() as patch:
        assert_limit(patch, "MAX_KEPT", 2, sample, "evidence.spectrum.rows", "lines")
    with monkeypatch.context() as patch:
        one_row = edited(SAMPLE, {"evidence.spectrum.rows.kept": [[]]})
        patch.setattr(limits, "MAX_KEPT", 1)
        assert outcome(one_row) == past("evidence.spectrum.columns", 1, "lines")
    with monkeypatch.context() as patch:
        patch.setattr(limits, "MAX_WIDTH", 3)
        wide = {"evidence.spectrum.columns.leaves": [{"indices": [1, 2], "tensors": []}]}
        assert outcome(edited(SAMPLE, wide)) == past(
            "evidence.spectrum.columns.leaves[0]", 3, "channels"
        )
    with monkeypatch.context() as patch:
        patch.setattr(limits, "MAX_BALLS", 3)
        assert outcome(SAMPLE) == past("evidence.spectrum.rows.leaves[0].frame", 3, "entries")
    assert_limit(
        monkeypatch, "MAX_BASIS_BITS", 1, sample, "evidence", "bits in a numerator of the basis"
    )


@pytest.mark.parametrize(("claimed", "small"), [("2049", 2049), ("2^11", 2048), ("3^99", 2**32)])
def test_a_claimed_rank_is_multiplied_out_only_if_it_is_small(claimed, small):
    assert Claimed.read(Field(claimed)).small() == small
