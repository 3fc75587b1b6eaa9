"""The purity bound: random evidence against the literal tensor, and each guard."""

import json
import random
import sys
from fractions import Fraction

import pytest
from flint import arb, fmpq_mat
from hypothesis import given
from hypothesis import strategies as st

from cacsym.bounds.purity.estimate import log2_inverse_purity
from cacsym.bounds.purity.sides import SidedTree
from cacsym.check import Rejected, complete, limits
from cacsym.check.arguments.purity.evidence import Filter, OneSidedLeaf
from cacsym.check.arguments.purity.walk import narrowed, purity
from cacsym.check.core.refusals import Place
from cacsym.check.engine.balls import BALLS
from cacsym.check.engine.matrices import StoredMatrix
from cacsym.check.engine.tensors import Tensor
from cacsym.check.network.tensors import Ends
from cacsym.engine.scaling import balanced
from cacsym.engine.trees import as_tree
from tests.support import tensor_builder
from tests.support.builder import capacity, conv, pair, pool, rank, row
from tests.support.forgery import changed, verdict, with_lemmas
from tests.support.literal import number
from tests.support.outcomes import ends_with, refusal
from tests.support.purity import BADLY_SCALED, literal_matrix, literal_purity, partitions
from tests.support.readers import checking, subject
from tests.support.samples import SAMPLES
from tests.support.spectra import BY_PURITY, draft, integers
from tests.support.strategies import tensor_train, tree_networks, with_random_arrays

SAMPLE = SAMPLES["rank-purity"]


def checked_purity(network, rows, roots=(), filters=None):
    sides = [[i for v, i in enumerate(network.variables) if (v in rows) == s] for s in (1, 0)]
    return purity(subject(network), Ends(*map(tuple, sides)), Place(), roots, filters)


@given(tree_networks(6) | tree_networks(scales=BADLY_SCALED), partitions, st.integers(0, 6))
def test_without_filters_it_is_the_literal_purity_from_above(network, rows, root):
    expected = literal_purity(literal_matrix(network, rows))
    with checking(512) as meter:
        found = checked_purity(network, rows, [root % len(network.sizes)])
        if expected is None:
            assert not found.is_finite()
        else:
            assert not found < arb(expected)
            assert found < arb(expected) * (1 + 1e-12)
    assert meter.held == 0


@given(tree_networks(6), partitions, st.integers(0, 6), st.integers(0, 99))
def test_no_filter_lifts_the_bound_above_the_rank(network, rows, root, seed):
    generator, roots = random.Random(seed), [root % len(network.sizes)]
    leaves = SidedTree(network, as_tree(network, roots), rows).leaves
    filters = {}
    for index, side in leaves:
        size = network.sizes[index]
        entries = [
            [(j, generator.choice([-2, 1, 3])) for j in range(size)]
            for _ in range(generator.choice([1, size, size]))
        ]
        matrix = StoredMatrix((len(entries), size), entries.copy, range(len(entries)))
        filters[OneSidedLeaf(index, ("row", "column")[side])] = Filter(Place(), matrix)
    with checking():
        found = checked_purity(network, rows, roots, filters)
        assert not found * literal_matrix(network, rows).rank() < 1


def test_a_filter_must_have_a_leaf():
    train = with_random_arrays(tensor_train(3, 2), 0)
    unit = Filter(Place(), StoredMatrix((1, 2), [[(0, 1), (1, 0)]].copy, range(1)))
    with checking(), pytest.raises(Rejected, match="index 0 has no column leaf"):
        checked_purity(train, {0, 2}, filters={OneSidedLeaf(0, "column"): unit})


def test_balls_stay_small_along_a_chain():
    chain, rows = with_random_arrays(tensor_train(100, 3), 0), set(range(0, 100, 2))
    with checking():
        bits = -float(checked_purity(chain, rows).log_base(2))
    assert bits == pytest.approx(log2_inverse_purity(balanced(chain), rows), abs=1e-6)


@given(st.lists(st.sampled_from([-1, 1]), min_size=9, max_size=9), st.sampled_from([0, 1, 2**40]))
def test_rounding_up_covers_the_corners_of_the_balls(signs, scale):
    scales, places = [1, scale, 3], [(i, j) for i in range(3) for j in range(3)]
    mids = [(1 + (i == j)) * scales[i] * scales[j] for i, j in places]
    radii = [1 + i + j for i, j in places]
    with checking():
        balls = Tensor({"a": 3, "b": 3}, list(map(arb, mids, radii)), BALLS)
        rounded = narrowed(balls).entries
    assert all(ball.is_exact() for ball in rounded)
    corner = [
        mid + signs[3 * min(place) + max(place)] * radius
        for mid, radius, place in zip(mids, radii, places, strict=True)
    ]
    slack = fmpq_mat(3, 3, [ball.fmpq() - x for ball, x in zip(rounded, corner, strict=True)])
    assert all(c * (-1) ** (3 - k) >= 0 for k, c in enumerate(slack.charpoly().coeffs()))


def with_bound(certificate, bound):
    return changed(
        changed(certificate, "evidence.lower.bound", bound), "claim.rank_at_least", bound
    )


def test_the_filter_is_what_proves_the_sample():
    unfiltered = changed(SAMPLE, "evidence.lower.filters", [])
    assert verdict(unfiltered) == (
        "rejected: evidence.lower.bound: the purity does not prove this bound"
    )


def test_a_flat_spectrum_proves_its_rank_and_no_more():
    assert "does not prove" in verdict(with_bound(SAMPLE, "4"))


@pytest.mark.parametrize("bound", ["0", "7/2", "2^-1*7", "2^4294967297"])
def test_the_bound_is_a_whole_number(bound):
    assert "bound: expected a whole number above 0" in verdict(with_bound(SAMPLE, bound))


def test_a_zero_matrix_has_no_purity():
    zero = changed(with_bound(SAMPLE, "1"), "evidence.lower.filters.0.rows", ["0 0 0"])
    assert "does not prove" in verdict(zero)


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        ("roots", [], "roots: expected one index of each connected part"),
        ("roots", [0, 0], "roots: expected one index of each connected part"),
        ("roots", [1], "roots[0]: expected an integer from 0 to 0"),
        ("filters.0.index", 1, "index: expected an integer from 0 to 0"),
        ("filters.0.rows", ["1 0"], "expected at most 3 rows of 3 integers"),
        ("filters.0.rows", ["1 0 0"] * 4, "expected at most 3 rows of 3 integers"),
        ("filters", SAMPLE["evidence"]["lower"]["filters"] * 2, "has a filter already"),
    ],
)
def test_ill_formed_evidence_is_rejected(path, value, reason):
    assert ends_with(verdict(changed(SAMPLE, f"evidence.lower.{path}", value)), reason)


def test_it_needs_given_weights():
    generic = rank(pair([[1, 1]]), 2, 2)
    assert "evidence.lower.rule" in verdict(changed(generic, "evidence.lower.rule", "purity"))
    network = {"sizes": [2], "variables": [0, 0], "tensors": [[0]]}
    generic["parameters"] = {"tensor_network": network, "rows": "even"}
    generic["evidence"]["lower"] = {"rule": "purity", "bound": "2", "roots": [0], "filters": []}
    assert verdict(generic) == "rejected: evidence.lower.rule: the purity bound needs given weights"


def of_tensors(network, weights, bound, roots, rows="0", cost=2):
    lower = {"rule": "purity", "bound": str(bound), "roots": roots, "filters": []}
    return tensor_builder.rank(network, lower, tensor_builder.CUT, bound, cost, weights, rows)


def test_a_tensor_network_may_have_any_root_but_no_cycle():
    chain, weights = tensor_builder.CHAIN, [[[1, 0], [0, 1], [0, 0]], [[1, 0, 0], [0, 1, 0]]]
    for root in range(3):
        assert verdict(of_tensors(chain, weights, 2, [root])).endswith("exactly 2.")
    assert "does not prove" in verdict(of_tensors(chain, weights, 3, [0]))
    ring = chain | {"tensors": [[0, 2], [2, 1], [0, 1]]}
    assert verdict(of_tensors(ring, [*weights, [[1] * 3] * 3], 1, [0])).startswith(
        "rejected: evidence.lower: the network must be a tree, and index"
    )


def test_a_circuits_partition_follows_its_variables():
    """Only the first two inputs from the left are tied, so only they make a rank of 2."""
    tree = conv([[1]], pool(pair([[1, 1]]), conv([[1, 1]], row(2))))
    certificate = rank(tree, 2, 2, given=True, variables=[2, 0, 1], partition="1,2")
    certificate["evidence"]["lower"] |= {
        "rule": "purity",
        "bound": "2",
        "roots": [0],
        "filters": [],
    }
    assert verdict(with_lemmas(certificate)).endswith("exactly 2.")


def test_a_filter_passes_over_a_channel_that_is_zero():
    weights = [[[1, 0], [0, 0], [0, 0]], [[1, 0, 0], [0, 1, 0]]]
    certificate = of_tensors(tensor_builder.CHAIN, weights, 1, [2])
    flat = {"index": 2, "side": "row", "rows": ["1 1"]}
    assert verdict(changed(certificate, "evidence.lower.filters", [flat])).startswith("verified")
    assert verdict(
        changed(certificate, "evidence.lower.filters", [flat | {"index": 0, "rows": ["1 1 1"]}])
    ) == ("rejected: evidence.lower.filters[0]: index 0 has no row leaf")


def test_the_norm_is_taken_with_more_bits_until_it_is_known(monkeypatch):
    """The two terms of each entry cancel but for one part in 2^300."""
    big = 3**190
    network = tensor_builder.CHAIN | {"sizes": [2, 2, 2]}
    weights = [[[big + 1, big], [0, 0]], [[1, 0], [-1, 0]]]
    certificate = of_tensors(network, weights, 1, [0])
    assert verdict(certificate).startswith("verified")
    monkeypatch.setattr(limits, "MAX_BALL_BITS", 256)
    assert "does not prove" in verdict(certificate)


def test_rounding_up_waits_until_the_diagonal_is_rough():
    def rounded(radius):
        entries = [arb(4, radius), arb(7, radius), arb(1, 2 * radius), arb(0.25)]
        with checking() as meter:
            found = narrowed(Tensor({"a": 2, "b": 2}, entries, BALLS))
        assert found.sizes == {"a": 2, "b": 2}
        return [float(ball) for ball in found.entries], meter.spent

    assert rounded(2**-100) == ([4, 7, 1, 0.25], 0)
    assert rounded(2**-90) == ([4, 1, 1, 0.25], 96)
    assert rounded(2**-20)[0] == pytest.approx([4 + 9 * 2**-20, 1, 1, 0.25 + 2**-21], abs=2**-30)


def test_a_ring_has_no_purity_within_an_error_either():
    ring = {"sizes": [2, 2], "variables": [0, 1], "tensors": [[0, 1], [0, 1]]}
    parts = {"epsilon": "1/2"}, {"width_at_least": "1", "rows": "0"}, {"lower": BY_PURITY}
    certificate = draft("approximate-capacity", ring, [integers([[1, 2], [3, 4]])] * 2, *parts)
    assert verdict(with_lemmas(certificate)) == (
        "rejected: claim.width_at_least: the network must be a tree, and index 0 lies on a cycle"
    )


def test_without_arb_the_file_is_unreadable(monkeypatch):
    monkeypatch.setitem(sys.modules, "flint", None)
    assert "install python-flint" in verdict(SAMPLE)


def test_a_purity_that_just_allows_one_rank_less_proves_nothing():
    """Here P is 9/16, which is (1 - 1/4)^2, and the balls are exact."""
    network = {"sizes": [2, 4], "variables": [0, 1], "tensors": [[0, 1]]}

    def within(epsilon):
        parts = {"epsilon": epsilon}, {"width_at_least": "2", "rows": "0"}, {"lower": BY_PURITY}
        weights = [integers([[2, 1, 0, 0], [0, 1, 1, 1]])]
        return json.dumps(draft("approximate-capacity", network, weights, *parts))

    assert "does not prove" in refusal(complete, within("1/2"))
    inverse = complete(within("499/1000")).errors.inverse_purity
    assert 0 < Fraction(16, 9) - number(str(inverse)) < 1e-30


@pytest.mark.parametrize("middle", [2, 3, 5])
def test_a_diagonal_is_rounded_up_and_may_be_zero(middle):
    rough = arb(middle, 0.25)
    with checking():
        [alone] = narrowed(Tensor({"a": 1, "b": 1}, [rough], BALLS)).entries
        entries = [arb(0), arb(0), arb(0, 0.25), arb(4, 1)]
        padded = narrowed(Tensor({"a": 2, "b": 2}, entries, BALLS)).entries
    assert alone.fmpq() >= middle + rough.rad().fmpq()
    assert list(map(float, padded)) == pytest.approx([0.25 / 5**0.5, 0, 0, 5 + 0.25 * 5**0.5])


def test_a_width_by_purity_counts_its_terms_on_the_circuits_steps():
    certificate = capacity(pair([[1, 1, 1]]), 3, 3, given=True)
    certificate["evidence"]["lower"] |= {
        "rule": "purity",
        "bound": "3",
        "roots": [0],
        "filters": [],
    }
    assert "an unshared shallow network needs exactly 3." in verdict(with_lemmas(certificate))
