import pytest

from tests.support.builder import column, conv, digest, model, pair, pool, rank, row
from tests.support.forgery import verdict
from tests.support.outcomes import assert_limit, bound, edited, verified
from tests.support.samples import TINY

STEPS = "evidence.lower.steps"
I, SWAP, ONES = [[1, 0], [0, 1]], [[0, 1], [1, 0]], [[1, 1]]
ROW, COLUMN, POOL, TOP = TINY["evidence"]["lower"]["steps"]


def two_leaves(left, right):
    return conv(ONES, pool(conv(left, row(2)), conv(right, column(2))))


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({STEPS: []}, ": expected at least one row, found []"),
        ({STEPS: [ROW, COLUMN, POOL]}, "[2].node: expected 2, found 1"),
        ({STEPS: [ROW, COLUMN, POOL, TOP, TOP]}, ": row 3 is not used"),
        ({f"{STEPS}.2.of": [1, 1]}, ": row 0 is not used"),
        ({f"{STEPS}.2.of": [0, 2]}, "[2].of[1]: expected an integer from 0 to 1, found 2"),
        ({f"{STEPS}.2.of": [-2, 1]}, "[2].of[0]: expected an integer from 0 to 1, found -2"),
        ({f"{STEPS}.2.of": [0]}, "[2].of: expected a list of 2, found [0]"),
        ({f"{STEPS}.3.of": [1]}, "[3].of: these steps are not the children of node 2"),
        ({f"{STEPS}.3.node": 3}, "[3].node: expected an integer from 0 to 2, found 3"),
        ({f"{STEPS}.3.node": -1}, "[3].node: expected an integer from 0 to 2, found -1"),
        ({f"{STEPS}.0.of": []}, '[0]: unexpected field "of"'),
        ({f"{STEPS}.0.rows": [0]}, '[0]: unexpected field "rows"'),
        ({f"{STEPS}.2.close": [1, 1]}, '[2]: unexpected field "close"'),
        ({f"{STEPS}.3.side": "row"}, '[3]: unexpected field "side"'),
        ({f"{STEPS}.0.side": "column"}, '[0].side: expected "row", found "column"'),
        ({f"{STEPS}.1.side": "row"}, '[1].side: expected "column", found "row"'),
        ({f"{STEPS}.3.matrix": 1}, "[3].matrix: expected an integer from 0 to 0, found 1"),
        ({f"{STEPS}.3.matrix": -1}, "[3].matrix: expected an integer from 0 to 0, found -1"),
        ({"evidence.lower.matrices.0.shape": [1, 3]}, "[3].matrix: that matrix is not 1x2"),
        ({"evidence.lower.matrices.0.shape": [2, 2]}, "[3].matrix: that matrix is not 1x2"),
    ],
)
def test_steps_must_spell_the_network(changes, reason):
    assert verdict(edited(TINY, changes)) == f"rejected: {STEPS}{reason}"


@pytest.mark.parametrize(
    ("partition", "true"),
    [
        *((text, True) for text in ("even", "blocks:1", "0,2,4,6")),
        *((text, False) for text in ("1,2,4,6", "0,2,5,6", "0,2,4,7", "0,2,4", "0,2,4,6,7")),
        *((text, False) for text in ("first-half", "blocks:2", "blocks:7", "blocks:8")),
    ],
)
def test_a_step_must_have_its_side_in_every_place(partition, true):
    found = bound(model([1, 2, 2, 2, 2]), partition=partition)
    assert found == 16 if true else "].side: expected" in found


def test_sides_follow_the_variables():
    tree = conv(ONES, pool(pool(row(2), column(2)), column(2)))
    assert bound(tree, variables=[1, 2, 0], partition="1") == 2
    for partition in "02":
        assert "].side: expected" in bound(tree, variables=[1, 2, 0], partition=partition)


def test_a_shared_witness_has_one_matrix_in_a_layer():
    assert bound(two_leaves(I, SWAP)) == bound(two_leaves(SWAP, SWAP), shared=True) == 2
    assert bound(two_leaves(I, SWAP), shared=True) == (
        f"rejected: {STEPS}[3].matrix: shared weights have one matrix in each layer"
    )


def test_every_matrix_is_used():
    found = verdict(edited(rank(two_leaves(I, SWAP), 2, 2), {f"{STEPS}.3.matrix": 1}))
    assert found == "rejected: evidence.lower.matrices: a matrix is not used"
    given = rank(two_leaves(I, SWAP), 2, given=True)
    more = given["evidence"]["weights"] * 2
    found = verdict(
        edited(given, {"evidence.weights": more, "parameters.weights_sha256": digest(more)})
    )
    assert found == "rejected: evidence.weights: a matrix is not used"


def test_given_matrices_stand_where_the_afp_puts_them():
    certificate = rank(two_leaves(I, SWAP), 2, given=True)
    assert verified(certificate)
    swapped = edited(certificate, {f"{STEPS}.1.matrix": 2, f"{STEPS}.3.matrix": 1})
    assert verdict(swapped) == f"rejected: {STEPS}[3].matrix: expected 2, found 1"


def test_shared_given_matrices_are_numbered_by_layer():
    half = conv(SWAP, pool(conv(I, row(2)), conv(I, column(2))))
    certificate = rank(conv(ONES, pool(half, half)), 2, given=True, shared=True)
    assert verified(certificate)
    swapped = edited(certificate, {f"{STEPS}.{i}.matrix": m for i, m in ((1, 1), (3, 1), (5, 2))})
    assert verdict(swapped) == f"rejected: {STEPS}[5].matrix: expected 1, found 2"


def test_a_step_cannot_stand_for_places_with_different_weights():
    half = pair(I)
    certificate = rank(conv(ONES, pool(half, half)), 2, given=True, shared=True)
    assert verdict(edited(certificate, {"parameters.shared_weights": False})) == (
        f"rejected: {STEPS}[4].of: step 3 stands in places with different weights"
    )
    assert verified(rank(conv(ONES, pool(half, half)), 2, given=True))


def test_the_limit_on_the_table(monkeypatch):
    assert_limit(monkeypatch, "MAX_TABLE", 4, TINY, STEPS, "rows in a table")


@pytest.mark.parametrize(("partition", "needed"), [("even", 10), ("0,2,4,6", 18)])
def test_the_limit_on_places(monkeypatch, partition, needed):
    certificate = rank(model([1, 2, 2, 2, 2]), 16, 16, partition=partition)
    what = "differently partitioned subnetworks"
    assert_limit(monkeypatch, "MAX_PLACES", needed, certificate, STEPS, what)


@pytest.mark.parametrize(
    ("tree", "reason"),
    [
        (row(2, probes=1), '[0]: the field "seed" is missing'),
        (row(2, seed=1), '[0]: the field "probes" is missing'),
        (pair([[1]], close=[1, 1, 1]), "[3].close: expected a list of 2, found [1, 1, 1]"),
        (conv([[1]], row(1), basis=False), "[1].basis: expected true, found false"),
    ],
)
def test_a_note_is_whole(tree, reason):
    assert bound(tree) == f"rejected: evidence.lower.steps{reason}"
