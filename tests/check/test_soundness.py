"""Random well-formed evidence: whatever the rules accept holds of the literal tensor."""

import re
from collections import Counter

import pytest

from tests.support.builder import capacity, rank
from tests.support.forgery import verdict
from tests.support.literal import largest_rank, true_rank
from tests.support.outcomes import bound, evaluated
from tests.support.random_trees import LOSSLESS, SELECTIONS, Trees

LOSSLESS += [{"span": [0]}, {"span": [1, 0]}, {"span": [0, 2]}]
seeds = pytest.mark.parametrize("seed", range(4))


def compared(cases):
    """The bound and the literal rank of each case that is accepted. Some must be above 1."""
    found = [(bound(tree, **options), tree, options) for tree, options in cases]
    pairs = [(b, true_rank(rank(tree, 1, **o))) for b, tree, o in found if isinstance(b, int)]
    assert max(pairs)[0] > 1
    return pairs


@seeds
def test_a_lossless_evaluation_gives_the_rank(seed):
    trees = Trees(seed)
    trees.on_convolutions = LOSSLESS
    assert all(proved == true for proved, true in compared(trees.cases(50)))


@seeds
@pytest.mark.parametrize("options", [{}, {"modulus": 5, "given": False}, {"centre": 2}], ids=str)
def test_any_evaluation_gives_no_more(seed, options):
    trees = Trees(seed)
    trees.on_inputs, trees.noted = [{"probes": 2, "seed": 0}], 0.12
    trees.on_convolutions, trees.on_pools = SELECTIONS + LOSSLESS, SELECTIONS
    assert all(proved <= true for proved, true in compared(trees.cases(60, **options)))


@seeds
def test_every_centre_gives_the_rank(seed):
    places = Counter()
    for tree, options in Trees(seed).cases(8):
        true = true_rank(rank(tree, 1, **options))
        for centre, step in enumerate(evaluated(tree, **options).evaluation.steps):
            places[step.occurrences == 1] += 1
            assert bound(tree, centre=centre, **options) == (
                true
                if step.occurrences == 1
                else "rejected: evidence.lower.centre: "
                f"expected a step that stands in one place, found {centre}"
            )
    assert places[True] > places[False] > 0


@seeds
def test_positivity_gives_no_more(seed):
    trees = Trees(seed)
    trees.weights, trees.stacked = (-1, 0, *[1, 2, 3] * 5), 2 * (seed % 2)
    trees.on_leaves, trees.noted = [{"basis": True}], 0.6
    cases = trees.cases(80 + 50 * trees.stacked, rule="positivity")
    assert all(proved <= true for proved, true in compared(cases))


def upper_bound(certificate):
    """What the checker counts, from its refusal of a claim that is too small."""
    return int(re.fullmatch(r".*_at_most: expected (\d+), found .*", verdict(certificate))[1])


@seeds
def test_no_upper_bound_is_below_a_rank(seed):
    for tree, options in Trees(seed).cases(15):
        certificate = rank(tree, 1, **options)
        true, largest = true_rank(certificate), largest_rank(certificate)
        assert upper_bound(rank(tree, true, "1/2", **options)) >= true
        for rule in "terms", "entries", "evaluation":
            assert upper_bound(capacity(tree, true, "1/2", rule, **options)) >= largest
