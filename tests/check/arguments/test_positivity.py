import pytest

from tests.support.builder import column, conv, pool, rank, row
from tests.support.forgery import changed, verdict, with_lemmas
from tests.support.literal import true_rank
from tests.support.outcomes import bound

GOOD, SIGNED, SINGULAR = [[1, 2], [3, 1]], [[1, -1], [1, 1]], [[1, 2], [2, 4]]
NEGATIVE = ".matrix: a term here may be negative"


def proved(tree, **options):
    return bound(tree, given=True, rule="positivity", **options)


def joined(weights=((1, 1), (1, 2)), left=None, right=None):
    return conv([*map(list, weights)], pool(left or row(2), right or column(2)))


def leaf(matrix, side=row, **notes):
    return conv(matrix, side(2), **notes)


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (row(2), 1),
        (pool(row(2), column(2)), 1),
        (joined(), 2),
        (joined([[1, 1, 1]], row(3), column(3)), 3),
        (joined(left=leaf(SIGNED, basis=True), right=leaf(SIGNED, column, basis=True)), 2),
        (joined(left=pool(leaf([[-1, -1], [-1, -1]]), row(2))), 2),
        (joined([[1, 1]], joined(), joined()), 4),
        (joined([[0, 1]], joined(), joined()), 4),
        (conv([[0, 1]], joined()), 2),
        # Convolutions in a row. In the last, only the product has independent rows.
        (joined(left=conv(SIGNED, leaf(GOOD, basis=True), basis=True)), 2),
        (joined(right=conv(GOOD, conv(GOOD, leaf(SIGNED, column)), basis=True)), 2),
        (joined(left=conv([[1, 0, 1], [0, 1, 1]], leaf([*GOOD, [1, 1]]), basis=True)), 2),
        # Pools that are not counted.
        (joined(left=conv(SINGULAR, leaf(GOOD, basis=True))), 1),
        (joined(left=conv([[-1, 1], [1, 0]], leaf(GOOD))), 1),
        (joined([[1, 1], [1, 0]]), 1),
        (joined(right=row(2)), 1),
        (joined(left=leaf(GOOD)), 1),
        (joined(right=leaf([[2, -1], [1, 0]], column)), 1),
        (joined(left=pool(row(2), column(2)), right=joined()), 2),
        (joined(left=joined(), right=pool(row(2), column(2))), 2),
    ],
)
def test_accepted(tree, expected):
    assert proved(tree) == expected <= true_rank(rank(tree, 1, given=True))


def test_rows_may_be_independent_only_in_their_last_columns():
    wide = conv([[1, 2, 1], [2, 4, 1]], row(3), basis=True)
    assert proved(joined(left=wide)) == 2
    multiple_of_the_prime = leaf([[1, 1], [1, 1 + 1439 * (2**24 - 3)]], basis=True)
    assert proved(joined(left=multiple_of_the_prime)) == 2


def test_version_1_has_one_convolution_in_a_leaf():
    tree = joined(left=conv(GOOD, leaf(GOOD), basis=True))
    certificate = with_lemmas(rank(tree, 2, 2, given=True, rule="positivity"))
    assert verdict(certificate).startswith("verified")
    assert verdict(certificate | {"version": 1}) == (
        "rejected: version: version 1 has no lemma leaves_compose"
    )


def test_a_step_counts_once_for_each_place():
    assert proved(joined([[1, 1]], joined(), joined()), shared=True) == 4


@pytest.mark.parametrize(
    ("tree", "reason"),
    [
        (joined([[0, 0], [1, 1], [1, 1]]), "[3].matrix: a row is zero"),
        (joined([[1, 1], [0, 0], [1, 1]]), "[3].matrix: a row is zero"),
        (joined([[1, 1], [1, 1], [0, 0]]), "[3].matrix: a row is zero"),
        (joined(left=leaf([[1, 1], [0, 0]])), "[1].matrix: a row is zero"),
        (joined([[-1, 1], [1, 1]]), f"[3]{NEGATIVE}"),
        (joined([[1, 1], [1, -1]]), f"[3]{NEGATIVE}"),
        (conv([[1, -1]], joined([[1, 1], [1, 1]])), f"[4]{NEGATIVE}"),
        (joined(left=leaf(SIGNED)), f"[4]{NEGATIVE}"),
        (joined(right=leaf([[1, 1], [1, -2]], column)), f"[4]{NEGATIVE}"),
        (joined([[1, 0]], leaf(SIGNED, basis=True)), f"[4]{NEGATIVE}"),
        (joined([[1, 1]], joined(), leaf([[1, 0], [-1, 0]])), f"[6]{NEGATIVE}"),
        (
            joined(left=leaf(SINGULAR, basis=True)),
            "[1].basis: the rows are not linearly independent",
        ),
        (joined(left=leaf(GOOD, basis=False)), "[1].basis: expected true, found false"),
        (joined(left=leaf(GOOD, span=[0, 1])), '[1]: unexpected field "span"'),
        (joined(left=leaf(GOOD, rows=[0])), '[1]: unexpected field "rows"'),
        (joined(left=row(2, probes=1, seed=0)), '[0]: unexpected field "probes"'),
        (
            conv(GOOD, pool(row(2), row(2)), basis=True),
            "[2].basis: only a convolution of one input may have this note",
        ),
        (
            joined(left=conv(GOOD, leaf(SINGULAR), basis=True)),
            "[2].basis: the rows are not linearly independent",
        ),
        (
            joined(left=conv(SINGULAR, leaf(GOOD, basis=True), basis=True)),
            "[2].basis: the rows are not linearly independent",
        ),
        (
            joined(left=pool(conv([[1, 1], [2, -1]], leaf(SINGULAR)), row(2))),
            "[2].matrix: a row of the product down to the input is zero",
        ),
        (joined(left=conv(GOOD, leaf([[1, -2], [1, -3]]))), f"[5]{NEGATIVE}"),
        (joined(left=conv(SIGNED, leaf(GOOD))), f"[5]{NEGATIVE}"),
    ],
)
def test_rejected(tree, reason):
    assert proved(tree) == f"rejected: evidence.lower.steps{reason}"


@pytest.mark.parametrize(("key", "value"), [("modulus", 7), ("centre", 3), ("matrices", [])])
def test_the_rule_has_no_options(key, value):
    assert proved(joined(), **{key: value}) == f'rejected: evidence.lower: unexpected field "{key}"'


def test_the_rule_is_for_given_weights():
    certificate = changed(rank(joined(), 2, 2), "evidence.lower.rule", "positivity")
    assert verdict(certificate) == ("rejected: evidence.lower.rule: positivity needs given weights")
