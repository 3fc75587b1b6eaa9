"""Exponential weights: who may read them, their residues and roundings, and `net-inputs`."""

from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cacsym.check.core.fields import Field
from cacsym.check.network.exponentials import Exponential
from cacsym.network.exponentials import ExponentialMatrix, with_residues
from tests.support.builder import digest
from tests.support.forgery import changed, verdict, with_lemmas
from tests.support.literal import is_true
from tests.support.samples import SAMPLES
from tests.support.tensor_builder import (
    AT_A_RESIDUE,
    CUT,
    EXPONENTIALS,
    LOSSLESS,
    MACHINE,
    NET_INPUTS,
    capacity,
    contraction,
    rank,
)

WIDTH, RANK = SAMPLES["tensors-exponentials"], SAMPLES["tensors-net-inputs"]
NONE, ROWS = {"rule": "none"}, NET_INPUTS | {"side": "row"}
PAIR = {"sizes": [2, 2], "variables": [0, 1], "tensors": [[0, 1]]}
COUPLING, TABLE = {"denominator": "1", "coupling": "1"}, {"denominator": "1", "logistic": "0 1"}


def with_weights(certificate, weights):
    certificate = changed(certificate, "evidence.weights", weights)
    return with_lemmas(changed(certificate, "parameters.weights_sha256", digest(weights)))


def first(array):
    return with_weights(WIDTH, [array, *EXPONENTIALS[1:]])


def last(array):
    return with_weights(WIDTH, [*EXPONENTIALS[:-1], array])


PURITY = {"rule": "purity", "bound": "1", "roots": [0], "filters": []}
NOT_RATIONAL = "the evidence needs rational weights"
REFUSALS = [
    (rank(PAIR, contraction([]), CUT, 2, 2, [COUPLING]), NOT_RATIONAL),
    (rank(PAIR, PURITY, CUT, 1, 2, [COUPLING]), NOT_RATIONAL),
    (rank(MACHINE, AT_A_RESIDUE, LOSSLESS, 2, 2, EXPONENTIALS), "with no modulus"),
    (rank(PAIR, contraction([], modulus=2), CUT, 1, 2, [TABLE]), "an odd modulus"),
    (with_weights(SAMPLES["rank-evaluation"], [COUPLING]), 'unexpected field "coupling"'),
    (WIDTH | {"version": 2}, "version 2 has no exponential weights"),
    (WIDTH | {"version": 1}, "rejected: "),
    (changed(WIDTH, "evidence.weights.3.bias", "1"), "parameters.weights_sha256"),
    (changed(WIDTH, "evidence.weights.0", TABLE | {"denominator": "2"}), "weights_sha256"),
    (last({"denominator": "1", "rows": ["1 2"]}), "so all must be"),
    (first({"denominator": "1", "rows": ["1 1", "1 2"]}), 'unexpected field "coupling"'),
    (first({"denominator": "1", "coupling": "1 2"}), "one integer"),
    (first({"denominator": "1", "bias": "1"}), "does not hold an array of shape"),
    (first({"denominator": "1", "logistic": "0" + " 0" * 20}), "over-limit"),
    (
        rank(PAIR | {"sizes": [4, 2]}, NONE, CUT, 0, 2, [TABLE | {"logistic": "0 1 1"}]),
        "does not hold an array of shape",
    ),
    (rank(PAIR, NONE, ROWS, 0, 2, [[[1, 1], [1, 2]]]), "only exponential weights"),
    (rank(PAIR, NONE, ROWS, 0, 1, [TABLE]), "is a parent"),
    (capacity(PAIR, NONE, None, 0, 1, [COUPLING]), "joins the units"),
    (rank(PAIR | {"variables": [0, 0]}, NONE, ROWS, 0, 2, [COUPLING]), "read one index"),
]


@pytest.mark.parametrize(("certificate", "reason"), REFUSALS)
def test_refusals(certificate, reason):
    found = verdict(certificate)
    assert not found.startswith("verified")
    assert reason in found


def test_the_common_denominator_is_limited():
    long = [COUPLING | {"denominator": str(10**3000 + k)} for k in (0, 1)]
    assert verdict(with_weights(WIDTH, long + EXPONENTIALS[2:])).startswith("over-limit")


@pytest.mark.parametrize("modulus", [3, 5, 7, 17, 257, 65537, 2**24 - 3])
def test_no_denominator_vanishes_at_any_odd_prime(modulus):
    for bias, weight in product(range(-3, 4), repeat=2):
        table = [TABLE | {"logistic": f"{bias} {weight}"}]
        claims = [rank(PAIR, contraction([], modulus=modulus), CUT, r, 2, table) for r in (1, 2)]
        [verified] = [claim for claim in claims if verdict(claim).startswith("verified")]
        assert is_true(verified)


@st.composite
def arrays(draw, count):
    form = "logistic" if count != 2 else draw(st.sampled_from(["coupling", "logistic"]))
    numerators = [draw(st.integers(-2, 2)) for _ in range(1 if form == "coupling" else count)]
    return {"denominator": draw(st.sampled_from("12")), form: " ".join(map(str, numerators))}


@given(st.data(), st.lists(st.lists(st.integers(0, 4), min_size=1, max_size=3), max_size=4))
def test_net_inputs_bound_the_literal_tensor_of_any_graph(data, tensors):
    tensors = [*tensors, [3, 0], [4, 1], [4, 2]]
    network = {"sizes": [2] * 5, "variables": [0, 1, 2], "tensors": tensors}
    weights = [data.draw(arrays(len(indices))) for indices in tensors]
    side = NET_INPUTS | {"side": data.draw(st.sampled_from(["row", "column"]))}
    for most in range(1, 5):
        for claim in (
            rank(network, NONE, side, 0, most, weights),
            capacity(network, NONE, None, 0, most, weights),
        ):
            assert not verdict(claim).startswith("verified") or is_true(claim)


@given(
    st.sampled_from(["bias", "coupling", "logistic"]),
    st.lists(st.integers(-400, 400), min_size=1, max_size=4),
    st.integers(3, 99),
)
def test_the_prover_and_the_checker_round_and_reduce_alike(form, numerators, over):
    numerators = tuple(numerators if form == "logistic" else numerators[:1])
    ours, theirs = (
        ExponentialMatrix(form, numerators, over),
        Exponential(form, numerators, over, Field(None)),
    )
    matrix, denominator = theirs.rounded()
    assert [tuple(Fraction(x, denominator) for _, x in row) for row in matrix.make_rows()] == [
        *ours
    ]
    reduced, _ = with_residues([ours, ExponentialMatrix("bias", (1,), 7 * over)])
    rows = theirs.modulo(1019, 7 * over).make_rows()
    assert reduced.residues(1019).tolist() == [[x for _, x in row] for row in rows]


def test_exact_widths_of_edges_are_refused():
    """Rounded, this coupling is a matrix of ones, though its rank is 2."""
    weights = [{"denominator": str(10**30), "coupling": "1"}]
    path = PAIR | {"sizes": [2] * 3, "tensors": [[0, 2], [2, 1]]}
    forged = rank(PAIR, NONE, CUT, 1, 1, weights) | {"kind": "edges"}
    forged["parameters"] = {"tensor_network": path, "weights_sha256": digest(weights)}
    forged["evidence"] = {"weights": weights, "arithmetic": {"name": "integers"}}
    assert verdict(with_weights(forged, weights * 2)).endswith("which needs an epsilon")
