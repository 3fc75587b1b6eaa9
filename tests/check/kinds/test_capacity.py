import pytest

from tests.support.builder import capacity, column, conv, model, pair, pool, row
from tests.support.forgery import changed, verdict
from tests.support.literal import is_true
from tests.support.outcomes import verified
from tests.support.samples import SAMPLES

I, ONES = [[1, 0], [0, 1]], [[1, 1]]


def against(depth, rs, low, most=None, paper=None, inputs=None, **options):
    options = {"rs": rs, "partition": f"blocks:{2 ** (depth - 1)}", **options}
    return capacity(model(rs, inputs, depth), low, most, depth=depth, paper=paper, **options)


def bare(depth, inputs, given=False):
    """Inputs of size 1 in one pool, partitioned for this depth."""
    tree = row(1)
    for i in range(1, inputs):
        tree = pool(tree, [row, column][(i >> depth - 1) % 2](1))
    options = {"depth": depth, "partition": f"blocks:{2 ** (depth - 1)}", "given": given}
    return capacity(conv([[1]], tree), 1, **options)


@pytest.mark.parametrize(
    ("certificate", "statement"),
    [
        (
            SAMPLES["capacity-entries"],
            "For almost all weights, a shallow network needs width at least 2 to compute output 0 "
            "of the network (3 inputs, unshared weights). The partition has "
            "rows 0,1. For those weights, an unshared shallow network of width 4 suffices. "
            "From this evidence, the lower bound is not known to be the best.",
        ),
        (
            SAMPLES["capacity-against-depth-2"],
            "For almost all weights, a network of depth 2 that pools consecutive variables, in "
            "blocks of 2, needs width r_1 at least 4 in its last hidden layer to compute "
            "output 0 of the network rs = 1,2,2,2,2 (8 inputs, unshared weights). "
            "The paper's bound is 4.",
        ),
        (
            against(1, [1, 3, 3], 3, 3, inputs=4, shared=True, partition="even"),
            "For almost all weights, a shallow network needs width at least 3 to compute output 0 "
            "of the network rs = 1,3,3 (4 inputs, shared weights). "
            "For those weights, an unshared shallow network needs exactly 3.",
        ),
        (
            bare(2, 4, given=True),
            "For the given weights (SHA-256 0b05373ffbb8875f6f53228642b8ec50...), "
            "a network of depth 2 that pools consecutive variables, in blocks of 2, needs width "
            "r_1 at least 1 in its last hidden layer "
            "to compute output 0 of the network (4 inputs, unshared "
            "weights). The partition has rows blocks:2. From this evidence, the "
            "lower bound is not known to be the best.",
        ),
    ],
    ids=range(4),
)
def test_the_statements(certificate, statement):
    assert verdict(certificate) == f"verified: {statement}"


@pytest.mark.parametrize(
    ("certificate", "reason"),
    [
        (capacity(pair([[1, 0]]), 2, 2), 'width_at_least: expected 1, found "2"'),
        (capacity(pair(ONES), 1, 2), 'width_at_least: expected 2, found "1"'),
        (capacity(pair([[1, 0]]), 1, 1), 'width_at_most: expected 2, found "1"'),
        (changed(capacity(pair([[1, 0]]), 1, 2), "claim.exact", True), "exact: expected false"),
        (changed(capacity(pair(ONES), 2, 2), "claim.for", "given-weights"), "for: expected"),
        (changed(bare(2, 4, True), "claim.for", "almost-all-weights"), "for: expected"),
        (against(2, [1, 2, 2, 2, 2], 4, paper=5), 'paper_width_at_least: expected 4, found "5"'),
    ],
    ids=range(7),
)
def test_the_claim_is_what_the_evidence_proves(certificate, reason):
    assert verdict(certificate).startswith(f"rejected: claim.{reason}")


@pytest.mark.parametrize(
    ("depth", "rs", "inputs", "bound"),
    [
        (2, [1, 1, 3, 4, 5], 8, "3^2"),
        (2, [1, 1, 5, 3, 4], 8, "3^2"),
        (2, [1, 1, 5, 4, 3], 32, "3^8"),
        (2, [1, 1, 1, 5, 4, 3], 16, "3^4"),
        (3, [1, 1, 2, 3, 3, 3], 16, "2^2"),
    ],
)
def test_the_papers_bound_is_the_least_width_below_that_depth(depth, rs, inputs, bound):
    assert verified(against(depth, rs, bound, paper=bound, inputs=inputs))
    assert verdict(against(depth, rs, bound, inputs=inputs)) == (
        'rejected: claim: the field "paper_width_at_least" is missing'
    )


def test_the_papers_theorems_are_not_cited_outside_their_range():
    assert verified(against(2, [1, 2, 2, 2], 2))
    assert verdict(against(2, [1, 2, 2, 2], 2, paper=2)) == (
        'rejected: claim: unexpected field "paper_width_at_least"'
    )
    given = conv(ONES, pool(conv(I, row(2)), conv([[1, 1], [1, 1]], column(2))))
    assert verified(capacity(given, 1, 2, given=True, rs=[1, 2, 2]))


@pytest.mark.parametrize(("depth", "inputs"), [(2, 4), (2, 8), (3, 8), (4, 16)])
def test_a_depth_that_fits_the_inputs(depth, inputs):
    assert verified(bare(depth, inputs))


@pytest.mark.parametrize(("depth", "inputs"), [(2, 2), (2, 5), (2, 6), (3, 4), (4, 8), (5, 16)])
def test_a_depth_that_does_not(depth, inputs):
    assert verdict(bare(depth, inputs)) == (
        f"rejected: parameters.against_depth: no network of that depth has {inputs} inputs"
    )


@pytest.mark.parametrize("depth", [0, 130])
def test_a_depth_out_of_range(depth):
    found = verdict(changed(bare(2, 4), "parameters.against_depth", depth))
    assert found.startswith("rejected: parameters.against_depth: expected an integer from 1 to")


def test_a_partition_that_splits_the_blocks_says_nothing_of_a_deeper_network():
    """Else a network of depth 2 and width 2 would need width 4 to compute itself."""
    certificate = capacity(model([1, 2, 2, 2]), 4, depth=2, partition="even")
    assert verdict(certificate) == 'rejected: claim.rows: against depth 2, expected "blocks:2"'


THREE = [[1, 0, 0], [0, 1, 0]]
UNEQUAL = conv(ONES, pool(pool(conv(THREE, row(3)), column(2)), conv([[1] * 5] * 2, row(5))))


@pytest.mark.parametrize(
    ("tree", "low", "terms", "entries"),
    [
        (row(3), 1, 1, 1),
        (conv(THREE, row(3)), 1, 1, 1),
        (pool(row(2), column(2)), 1, 1, 2),
        (pair([[1, 1, 1]]), 3, 3, 3),
        (conv(ONES, pair(THREE)), 2, 3, 3),
        (UNEQUAL, 2, 2, 6),
        (conv(ONES, pool(pair(THREE), pair(THREE))), 2, 9, 27),
        (conv(ONES, pool(pair(THREE), row(2))), 2, 6, 6),
        (conv(ONES, pool(pair(THREE), pool(pair(THREE), row(2)))), 2, 18, 54),
    ],
)
def test_widths_that_suffice(tree, low, terms, entries):
    for rule, most in ("terms", terms), ("entries", entries):
        assert verified(capacity(tree, low, most, rule))
        assert is_true(capacity(tree, low, most, rule))


def test_an_evaluation_counts_the_nonzero_entries():
    assert verified(capacity(pair([[1, 0, 5]]), 2, 2, "evaluation", given=True))
    singular = conv(ONES, pool(conv([[1, 2], [2, 4]], row(2), span=[1]), column(2)))
    assert verified(capacity(singular, 1, 2, "evaluation", given=True))
    dense = conv(ONES, pool(conv([[1, 1], [1, 2]], row(2)), column(2)))
    assert verified(capacity(dense, 2, 4, "evaluation", given=True))


LOSSLESS = "this needs a lossless evaluation at given weights that closes nothing"
ONE_INPUT = "this needs every change of basis to concern one input"


@pytest.mark.parametrize(
    ("tree", "low", "options", "reason"),
    [
        (pair([[1, 0]]), 1, {"given": False}, LOSSLESS),
        (pair([[1, 7]]), 1, {"modulus": 7}, LOSSLESS),
        (pair(ONES, rows=[0]), 1, {}, LOSSLESS),
        (pair(ONES, close=[1, 1]), 2, {}, LOSSLESS),
        (pair(ONES), 2, {"rule": "positivity"}, LOSSLESS),
        (conv(ONES, pool(row(2), row(2)), basis=True), 1, {}, ONE_INPUT),
        (conv(ONES, pool(row(2), row(2)), span=[0]), 1, {}, ONE_INPUT),
    ],
)
def test_an_evaluation_that_hides_terms_gives_no_width(tree, low, options, reason):
    """Each would say that one term suffices, where two are needed."""
    certificate = capacity(tree, low, 1, "evaluation", **{"given": True, **options})
    assert verdict(certificate) == f"rejected: evidence.upper.rule: {reason}"


def test_the_sentence_names_the_blocks_at_depth_4():
    assert " in blocks of 8, needs width r_3 " in verdict(bare(4, 16))


def test_the_papers_bound_is_not_cited_against_depth_1():
    assert verified(against(1, [1, 2, 2, 2], 16, most=16, inputs=8))


def test_a_sufficient_width_is_only_for_depth_1():
    found = verdict(changed(against(2, [1, 2, 2, 2], 2), "evidence.upper", {"rule": "terms"}))
    assert found == 'rejected: evidence: unexpected field "upper"'
