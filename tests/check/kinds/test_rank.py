import pytest

from tests.support.builder import column, conv, model, pair, pool, rank, row
from tests.support.forgery import changed, verdict
from tests.support.outcomes import edited, verified
from tests.support.samples import SAMPLES, TINY

ONES = [[1, 1, 1]]


def test_the_statements():
    assert verdict(SAMPLES["rank-cut-modulus"]) == (
        "verified: For almost all weights, the matricization with rows first-half of output 0 of "
        "the network (2 inputs, unshared weights) has rank from 2 to 3. "
        "From this evidence, the lower bound is not known to be the best."
    )
    assert verdict(rank(pair([[1, 0, -3]]), 2, given=True)) == (
        "verified: For the given weights (SHA-256 "
        "cbef29695b473c9f2cabfe4b915374dd...), "
        "the matricization with rows 0 of "
        "output 0 of the network (2 inputs, unshared weights) has rank "
        "exactly 2."
    )


@pytest.mark.parametrize(
    ("certificate", "reason"),
    [
        (rank(pair(ONES), 4, 4), 'claim.rank_at_least: expected 3, found "4"'),
        (rank(pair(ONES), 2, 3), 'claim.rank_at_least: expected 3, found "2"'),
        (rank(pair([[1, 1, 0]]), 2, 2), 'claim.rank_at_most: expected 3, found "2"'),
        (rank(pair(ONES), 3, 4), 'claim.rank_at_most: expected 3, found "4"'),
        (changed(TINY, "claim.exact", False), "claim.exact: expected true, found false"),
        (
            changed(rank(pair([[1, 0]]), 1, 2), "claim.exact", True),
            "claim.exact: expected false, found true",
        ),
        (
            changed(rank(pair(ONES), 3, given=True), "claim.for", "almost-all-weights"),
            'claim.for: expected "given-weights", found "almost-all-weights"',
        ),
    ],
)
def test_the_claim_is_what_the_evidence_proves(certificate, reason):
    assert verdict(certificate) == f"rejected: {reason}"


def test_a_rank_may_be_zero():
    assert verified(rank(pair([[0, 0]]), 0, given=True))


@pytest.mark.parametrize(
    ("tree", "options"),
    [
        (pair([[1, 0]]), {"given": False}),
        (pair([[1, 7]]), {"modulus": 7}),
        (pair([[1, 1]]), {"rows": [0]}),
        (pair([[1, 1]]), {"columns": [0]}),
        (pair([[1, 1]], rows=[0]), {}),
        (pair([[1, 1]], columns=[0]), {}),
        (conv([[1, 1]], pool(row(2), column(2), rows=[0])), {}),
        (conv([[1, 1]], pool(row(2, probes=1, seed=0), column(2))), {}),
        (conv([[1, 1]], pool(conv([[1, 0], [0, 1]], row(2)), column(2))), {"rule": "positivity"}),
    ],
)
def test_a_lower_bound_does_not_pass_for_the_rank(tree, options):
    """Each proves 1, where the rank is 2."""
    assert verdict(rank(tree, 1, **{"given": True, **options})) == (
        "rejected: evidence.upper.rule: "
        "only a lossless evaluation at given weights bounds from above"
    )


def bottleneck(top, low, high):
    """Widths 3, 2 and 5 lie between a column input and a row input."""
    narrow = conv([[1, 0, 0], [0, 1, 0]], column(3), cut=low)
    wide = conv([[1, 0], [0, 1], [0, 0], [0, 0], [0, 0]], narrow, cut=high)
    return conv([[1] * 5], pool(wide, row(5)), cut=top)


@pytest.mark.parametrize(
    ("sides", "cost"),
    [
        (("row", "row", "row"), 3),
        (("row", "column", "row"), 2),
        (("row", "column", "column"), 5),
        (("column", "column", "column"), 5),
        (("column", "row", "row"), 3 * 5),
        (("row", "row", "column"), 3 * 2 * 5),
    ],
)
def test_the_cost_of_a_cut(sides, cost):
    assert verified(rank(bottleneck(*sides), 2, cost))


def test_a_cut_pays_in_each_place():
    assert verified(rank(model([1, 2, 2, 3, 3]), 81, 81))


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"steps.1.side": "row"}, 'steps[1].side: expected "column", found "row"'),
        ({"steps.3.side": "both"}, 'steps[3].side: expected "row" or "column", found "both"'),
        ({"steps.3.side": ...}, 'steps[3]: the field "side" is missing'),
        ({"steps.2.side": "row"}, 'steps[2]: unexpected field "side"'),
        ({"steps.3": ...}, "steps[2].node: expected 2, found 1"),
        ({"rule": "terms"}, 'rule: expected "cut" or "evaluation" or "live-cut", found "terms"'),
    ],
)
def test_a_bad_cut(changes, reason):
    certificate = edited(TINY, {f"evidence.upper.{path}": v for path, v in changes.items()})
    assert verdict(certificate) == f"rejected: evidence.upper.{reason}"
