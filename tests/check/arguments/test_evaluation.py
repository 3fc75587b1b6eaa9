"""The centre, and the reuse of results. test_channels.py has the notes."""

from dataclasses import replace

import pytest

from cacsym.check.arguments.evaluation import store
from cacsym.check.arguments.evaluation.rule import structural_evaluation
from cacsym.check.core.meter import metering
from cacsym.check.network.steps import Note
from tests.support.builder import column, conv, named, pair, pool, rank, row
from tests.support.forgery import verdict
from tests.support.outcomes import bound, evaluated, read, refusal


#: Steps 0 to 3 are the pair, 4 the other input, 5 the pool and 6 the root.
def nested(top=(), middle=(), inner=()):
    below = pair([[1, 2], [3, 4], [0, 5]], **dict(inner))
    return conv([[1, 0, 0], [1, 10, 100]], pool(below, column(3), **dict(middle)), **dict(top))


def test_what_comes_down_has_the_fast_index():
    assert evaluated(nested(), y=1, centre=3).left == {
        (0, 0): 1, (0, 1): 30, (1, 3): 2, (1, 4): 40, (1, 5): 500,
    }  # fmt: skip


def test_notes_above_the_centre_apply_on_the_way_down():
    found = evaluated(nested(top={"rows": [0]}, middle={"columns": [2, 1]}), y=1, centre=3)
    assert found.left == {(0, 1): 30, (1, 2): 500, (1, 3): 40}
    for key in ("rows", "columns"):
        assert bound(nested(top={key: [1]}), centre=3).endswith("from 0 to 0, found 1")


def test_a_matrix_with_few_distinct_rows_is_transposed_whole():
    for name, y, true in ("id", 1, 1), ("id", 2, 0), ("all1", 2, 2), ("copy_first", 1, 1):
        tree = conv(named(name, 3, 2), pool(row(2), column(2)))
        assert bound(tree, y=y, centre=2) == bound(tree, y=y) == true


@pytest.mark.parametrize(("key", "value"), [("close", [1, 1]), ("span", [0]), ("basis", True)])
def test_nothing_is_closed_above_the_centre(key, value):
    assert bound(nested(top={key: value}), centre=5) == (
        f"rejected: evidence.lower.steps[6].{key}: "
        "a step above the centre may only keep rows and columns"
    )


@pytest.mark.parametrize("centre", [-1, 7])
def test_the_centre_is_a_step(centre):
    assert bound(nested(), centre=centre) == (
        f"rejected: evidence.lower.centre: expected an integer from 0 to 6, found {centre}"
    )


@pytest.mark.parametrize("remembered", [0, 2**19])
def test_steps_that_differ_in_one_thing_do_not_share_a_result(monkeypatch, remembered):
    monkeypatch.setattr(store, "_MAX_REMEMBERED", remembered)
    full = pair([[1, 1, 1]])
    others = [
        (pair([[1, 1, 0]]), 2),
        (pair([[1, 1, 1]], rows=[0, 1]), 2),
        (pair([[1, 1, 1]], columns=[0]), 1),
        (pair([[1, 1, 1]], close=[1, 1]), 3),
        (conv([[1, 1, 1]], pool(row(3), row(3))), 1),
        (conv([[1, 1, 1]], pool(row(3), column(3), rows=[2])), 1),
        (conv([[1, 1, 1]], pool(row(3, probes=2, seed=0), column(3))), 2),
        (pair([[1, 1]]), 2),
    ]
    for other, its_rank in others:
        assert bound(pool(full, other)) == bound(pool(other, full)) == 3 * its_rank


def test_equal_entries_in_different_shapes_are_different_values():
    for key in ("rows", "columns"):
        short, long = pair([[1, 0]], **{key: [0]}), pair([[1, 0]])
        assert bound(pool(short, long), **{key: [1]}) == 0
        assert bound(pool(short, long), **{key: [2]}).endswith("from 0 to 1, found 2")


def test_a_span_is_not_taken_on_trust_from_a_like_step():
    good, bad = (conv([[1, 0]], row(2), span=[i]) for i in range(2))
    assert bound(pool(good, bad)).startswith("rejected: evidence.lower.steps[2].span: these")


def test_a_step_beside_the_path_is_kept_for_its_last_reader():
    side = conv([[1, 1], [1, 2]], column(2))
    tree = conv([[1, 1]], pool(side, pool(pool(row(2), side), side)))
    assert bound(tree, centre=2) == bound(tree) == 2


def test_a_note_that_only_looks_the_same_is_read_again():
    certificate = rank(pool(pair([[1, 1]], rows=[0]), pair([[1, 1]], rows=[1])), 1, 4)
    certificate["evidence"]["lower"]["steps"][4]["rows"] = [False]
    assert verdict(certificate).startswith("rejected: evidence.lower.steps[4].rows[0]: expected")


def test_a_note_of_a_new_type_is_refused():
    values, budget = read(pair([[1, 1]]))
    *below, root = values.lower.evidence.steps
    root = replace(root, notes=(Note(root.place),))
    with metering(budget):
        found = refusal(
            structural_evaluation,
            replace(values.lower.evidence, steps=(*below, root), centre=root),
            0,
        )
    assert found == "rejected: evidence.lower.steps[3]: this note has no meaning in an evaluation"


def test_the_centre_stands_in_one_place():
    twice = pair([[1, 1]])
    assert bound(pool(twice, twice), centre=3) == (
        "rejected: evidence.lower.centre: expected a step that stands in one place, found 3"
    )
