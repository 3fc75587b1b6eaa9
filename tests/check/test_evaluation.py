"""Whatever its notes, an evaluation proves no more than the literal rank."""

import random
from itertools import islice

import pytest

from cacsym.check import evaluation
from tests.check.builder import column, conv, named, pair, pool, rank, row, sides
from tests.check.literal import true_rank
from tests.check.outcomes import bound, lower
from tests.feedforward.forgery import verdict

LOSSY = [{"rows": [0]}, {"columns": [1, 0]}, {"rows": [2, 0], "columns": [0, 1]}]
LOSSLESS = [{"close": [m, n]} for m in (1, 2) for n in (1, 2)] + [{"basis": True}] * 2


def random_tree(generator, inputs, width, notes):
    """Small weights, so that ranks often drop."""
    if generator.random() < 0.6:
        below = generator.randint(1, 3)
        matrix = [generator.choices([-1, 0, 1, 1, 2], k=below) for _ in range(width)]
        note = generator.choice(notes) if notes and generator.random() < 0.3 else {}
        return conv(matrix, random_tree(generator, inputs, below, notes), **note)
    if inputs == 1:
        return generator.choice([row, column])(width)
    cut = generator.randint(1, inputs - 1)
    return pool(*(random_tree(generator, n, width, notes) for n in (cut, inputs - cut)))


def random_cases(seed, notes):
    """Trees with both sides, an output, and the true rank."""
    generator = random.Random(seed)
    for _ in range(25):
        tree = random_tree(generator, generator.randint(2, 5), 2, notes)
        if len(set(sides(tree))) == 2:
            options = {"given": True, "y": generator.randrange(2)}
            yield tree, options, true_rank(rank(tree, 1, **options))


@pytest.mark.parametrize("seed", range(6))
def test_a_lossless_evaluation_gives_the_literal_rank(seed):
    found = [(bound(tree, **o), true) for tree, o, true in random_cases(seed, LOSSLESS)]
    accepted = [(proved, true) for proved, true in found if isinstance(proved, int)]
    assert len(accepted) >= 3
    assert all(proved == true for proved, true in accepted)


@pytest.mark.parametrize("seed", range(6))
def test_a_lossy_evaluation_gives_no_more(seed):
    found = [
        (bound(tree, **options, **modulus), true)
        for tree, options, true in random_cases(seed, LOSSY + LOSSLESS)
        for modulus in ({}, {"modulus": 3})
    ]
    accepted = [(proved, true) for proved, true in found if isinstance(proved, int)]
    assert len(accepted) >= 3
    assert all(proved <= true for proved, true in accepted)


@pytest.mark.parametrize("seed", range(3))
def test_every_centre_gives_the_same_rank(seed):
    for tree, options, true in islice(random_cases(seed, []), 6):
        for centre, step in enumerate(lower(tree, **options).steps):
            assert bound(tree, centre=centre, **options) == (
                true
                if step.places == 1
                else "rejected: evidence.lower.centre: "
                f"expected a step that stands in one place, found {centre}"
            )


#: Steps 0 to 3 are the pair, 4 the other input, 5 the pool and 6 the root.
def nested(top=(), middle=(), inner=()):
    below = pair([[1, 2], [3, 4], [0, 5]], **dict(inner))
    return conv([[1, 0, 0], [1, 10, 100]], pool(below, column(3), **dict(middle)), **dict(top))


def test_what_comes_down_has_the_fast_index():
    assert lower(nested(), y=1, centre=3).outcome.last == {
        (0, 0): 1, (0, 1): 30, (1, 3): 2, (1, 4): 40, (1, 5): 500,
    }  # fmt: skip


def test_notes_above_the_centre_apply_on_the_way_down():
    found = lower(nested(top={"rows": [0]}, middle={"columns": [2, 1]}), y=1, centre=3)
    assert found.outcome.last == {(0, 1): 30, (1, 2): 500, (1, 3): 40}
    for key in ("rows", "columns"):
        assert bound(nested(top={key: [1]}), centre=3).endswith("from 0 to 0, found 1")


def test_a_matrix_with_few_distinct_rows_is_transposed_whole():
    for name, y, true in ("id", 1, 1), ("id", 2, 0), ("all1", 2, 2), ("copy_first", 1, 1):
        tree = conv(named(name, 3, 2), pool(row(2), column(2)))
        assert bound(tree, y=y, centre=2) == bound(tree, y=y) == true


@pytest.mark.parametrize(("key", "value"), [("close", [1, 1]), ("basis", True)])
def test_nothing_is_closed_above_the_centre(key, value):
    assert bound(nested(top={key: value}), centre=5) == (
        f'rejected: evidence.lower.steps[6]: unexpected field "{key}"'
    )


@pytest.mark.parametrize("centre", [-1, 7])
def test_the_centre_is_a_step(centre):
    assert bound(nested(), centre=centre) == (
        f"rejected: evidence.lower.centre: expected an integer from 0 to 6, found {centre}"
    )


@pytest.mark.parametrize("remembered", [0, 2**19])
def test_steps_that_differ_in_one_thing_do_not_share_a_result(monkeypatch, remembered):
    monkeypatch.setattr(evaluation, "_MAX_REMEMBERED", remembered)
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


def test_a_note_that_only_looks_the_same_is_read_again():
    certificate = rank(pool(pair([[1, 1]], rows=[0]), pair([[1, 1]], rows=[1])), 1, 4)
    certificate["evidence"]["lower"]["steps"][4]["rows"] = [False]
    assert verdict(certificate).startswith("rejected: evidence.lower.steps[4].rows[0]: expected")
