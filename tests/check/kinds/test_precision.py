import re

import pytest

from tests.support.builder import column, model, pair, pool, precision, row
from tests.support.forgery import changed, verdict
from tests.support.outcomes import past, verified

#: It has 7 convolutions, and rank 9.
TREE = model([1, 2, 3, 3])
SUBJECT = "to compute output 0 of the network (4 inputs, unshared weights)."


def test_the_statement():
    assert verdict(precision(TREE, 9, 6, "1/4")) == (
        "verified: On any grid of 2^6 values for each weight, for all but at most a fraction 7/16 "
        "(below 5e-1) of its points, a shallow network needs "
        f"width at least 27/4 {SUBJECT}"
    )


@pytest.mark.parametrize(("loss", "enough"), [("7/8", 4), ("8/9", 3), ("1/2", 4), ("1/3", 5)])
def test_a_vacuous_bound_says_so(loss, enough):
    remark = f"{SUBJECT} This is vacuous: the fraction is below 1 only from {enough} bits on."
    for bits in (1, enough - 1):
        assert verdict(precision(TREE, 9, bits, loss)).endswith(remark)
        assert re.search(r"a fraction [\d/]+ of its", verdict(precision(TREE, 9, bits, loss)))
    assert verdict(precision(TREE, 9, enough, loss)).endswith(SUBJECT)


@pytest.mark.parametrize(
    ("bits", "loss", "above"),
    [
        (4, "1/2", "9e-1"),
        (4, "7/8", "6e-1"),
        (7, "35/64", "2e-1"),
        (53, "1/2", "2e-15"),
        (32, "1/2", "4e-9"),
        (326, "1/2", "2e-97"),
        (329, "1/2", "2e-98"),
        (331, "1/2", "4e-99"),
        (999, "1/2", "1e-99"),
    ],
)
def test_the_short_form_of_the_fraction_is_strictly_above_it(bits, loss, above):
    assert f" (below {above}) of its points" in verdict(precision(TREE, 9, bits, loss))


def test_against_a_depth():
    certificate = precision(model([1, 2, 2, 2, 2], depth=2), 4, 9, depth=2, partition="blocks:2")
    assert "in blocks of 2, needs width r_1 at least 2 in" in verdict(certificate)


def test_without_weights_there_is_no_exception():
    assert "at most a fraction 0 " in verdict(precision(pool(row(2), column(2)), 1, 1))


BETWEEN = "parameters.loss: expected a rational strictly between 0 and 1,"


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        ("claim.width_at_least", "9", 'claim.width_at_least: expected 9/2, found "9"'),
        ("claim.except_fraction", "1/4", 'claim.except_fraction: expected 7/4, found "1/4"'),
        ("claim.vacuous", False, "claim.vacuous: expected true, found false"),
        ("claim.for", "almost-all-weights", 'claim.for: expected "grid"'),
        ("parameters.bits", 0, "parameters.bits: expected an integer from 1 to"),
        ("parameters.bits", 2, "claim.except_fraction: expected 7/2"),
        *(("parameters.loss", loss, BETWEEN) for loss in ("0", "1", "-1/2", "3/2")),
    ],
)
def test_rejected(path, value, reason):
    assert verdict(changed(precision(TREE, 9, 3), path, value)).startswith(f"rejected: {reason}")


def test_a_grid_has_no_given_weights():
    assert verdict(precision(pair([[1, 1]]), 2, 8, given=True)) == (
        "rejected: parameters.weights_sha256: a claim about a grid has no given weights"
    )


def test_the_limit_on_bits():
    assert verified(precision(TREE, 9, 2**20))
    assert verdict(precision(TREE, 9, 2**20 + 1)) == past("parameters.bits", 2**20, "bits")
