"""The limits. What a release accepted stays accepted: a cost may fall, and may not rise."""

import json
import re
from pathlib import Path

import pytest

from cacsym.bounds.matricization import MAX_BUDGET
from cacsym.check import check_text, limits, prices
from cacsym.check.arguments.evaluation import store
from cacsym.check.feedforward.error_rules import ENCLOSURE_BITS
from tests.support.builder import column, conv, model, named, pair, pool, row, seeded
from tests.support.literal import number
from tests.support.outcomes import assert_limit, bound, past
from tests.support.samples import TINY

LOWER = "evidence.lower"
LONG = 2**1023  # a product with it costs five units
DEFICIENT = [[LONG, 1, 2, 3], [5, 7, 11, 13], [10, 14, 22, 26]]
SPANNING = conv([[1, 2, 3], [4, 5, 7]], row(3), basis=True)
GIVEN, POSITIVE = {"given": True}, {"given": True, "rule": "positivity"}


def matrix(rows, **notes):
    return conv([[1] * len(rows)], pool(row(len(rows)), conv(rows, column(len(rows[0])))), **notes)


def spread(n, side):
    return conv(named("all1", 1, n), side(n))


def dense(n):
    return conv(named("all1", 1, n), pool(row(n), conv(seeded(0, n, n), column(n))))


def chain(links):
    tree = row(3)
    for _ in range(links):
        tree = conv(named("id", 3, 3), pool(tree, column(3), columns=[0]))
    return tree


SIXTEEN = pool(spread(16, column), row(1))
#: A tree and its options; the work and the entries at a time that release 1.0.0 needed for it.
COSTS = {
    "units": (row(5), {}, 88, 18),
    "probes": (row(5, probes=3, seed=0), {}, 182, 32),
    "a pair": (pair([[1, 2, 3], [4, 5, 0]]), {}, 243, 27),
    "a selection": (pair([[1, 2, 3]], rows=[0, 2]), {}, 203, 27),
    "a basis": (SPANNING, {}, 201, 15),
    "closing": (pool(matrix(DEFICIENT, close=[1, 1]), pair([[1, 1]])), GIVEN, 4365, 94),
    "long numbers": (conv([[LONG], [1]], pool(*[matrix(DEFICIENT)] * 2)), GIVEN, 243229, 4757),
    "a centre": (conv([[1, 2, 3], [4, 5, 6]], pool(row(3), column(3))), {"centre": 0}, 294, 24),
    "a minor of 41": (dense(41), {"modulus": 101}, 29621, 4980),
    "256 rows": (pool(spread(16, row), spread(16, row)), {}, 4124, 771),
    "257 rows": (pool(spread(257, row), spread(1, column)), {}, 7286, 1802),
    "289 columns": (pool(spread(17, column), pool(spread(17, column), row(1))), {}, 4709, 1160),
    "272 rows": (pool(spread(16, row), spread(17, row), rows=[0]), {}, 1610, 581),
    "272 columns": (pool(SIXTEEN, spread(17, column), columns=[0]), {}, 1683, 581),
    "a span": (conv([[1, 2, 3], [2, 4, 6]], row(3), span=[1]), {}, 241, 15),
    "a transpose": (conv(named("id", 17, 5), row(5)), {"centre": 0}, 277, 100),
    "packed channels": (pair([[1, 0, 0, 0]]), {"modulus": 7}, 214, 36),
    "channels too sparse to pack": (pair([[1, 0, 0, 0, 0]]), {"modulus": 7}, 249, 45),
    "a minor of 29": (dense(29), {"modulus": 101}, 15000, 2490),
    "a minor of 30": (dense(30), {"modulus": 101}, 16428, 2664),
    "a factor": (pool(pair([[1, 1]], close=[1, 1]), pair([[1] * 5])), {}, 530, 50),
    "a chain": (chain(6), {}, 279, 25),
    "a model": (model([2, 3, 4, 5]), {}, 607, 39),
    "positivity": (conv([[1, 2]], pool(SPANNING, column(2))), POSITIVE, 92, None),
}


def assert_needs(monkeypatch, name, needed, tree, options, what):
    monkeypatch.setattr(limits, name, needed)
    assert isinstance(bound(tree, **options), int)
    monkeypatch.setattr(limits, name, needed - 1)
    assert bound(tree, **options) == past(LOWER, needed - 1, what)


@pytest.fixture
def fixed_allowance(monkeypatch):
    monkeypatch.setattr(limits, "WORK_FOR_EACH_WEIGHT", 0)
    monkeypatch.setattr(limits, "WORK_FOR_EACH_STEP", 0)


@pytest.mark.parametrize("name", COSTS)
def test_what_fitted_the_limits_in_version_1_still_fits(monkeypatch, fixed_allowance, name):
    tree, options, work, entries = COSTS[name]
    monkeypatch.setattr(limits, "MAX_WORK", work)
    monkeypatch.setattr(limits, "MAX_ENTRIES", entries or 0)
    assert isinstance(bound(tree, **options), int)


@pytest.mark.parametrize("name", COSTS)
def test_no_operation_is_free(monkeypatch, fixed_allowance, name):
    tree, options, work, entries = COSTS[name]
    with monkeypatch.context() as patch:
        patch.setattr(limits, "MAX_WORK", work * 2 // 3)
        assert bound(tree, **options) == past(LOWER, work * 2 // 3, "units of work")
    if entries:
        monkeypatch.setattr(limits, "MAX_ENTRIES", entries * 2 // 3)
        assert bound(tree, **options) == past(LOWER, entries * 2 // 3, "matrix entries at a time")


def test_the_proof_says_what_it_cost(monkeypatch, fixed_allowance):
    work = check_text(json.dumps(TINY)).work
    assert_limit(monkeypatch, "MAX_WORK", work, TINY, LOWER, "units of work")


def test_only_so_much_is_remembered(monkeypatch, fixed_allowance):
    """The links of a chain are free while their results fit in the room for remembering."""
    tree, _, work, _ = COSTS["a chain"]
    monkeypatch.setattr(limits, "MAX_WORK", work)
    monkeypatch.setattr(store, "_MAX_REMEMBERED", 89)
    assert bound(tree) == 1
    monkeypatch.setattr(store, "_MAX_REMEMBERED", 40)
    assert bound(tree) == past(LOWER, work, "units of work")


def test_a_longer_file_has_a_larger_budget(monkeypatch):
    allowance = 3 * 5 * limits.WORK_FOR_EACH_WEIGHT + 2 * limits.WORK_FOR_EACH_STEP
    monkeypatch.setattr(limits, "MAX_WORK", 1 - allowance)
    assert bound(conv([[1] * 5] * 3, row(5)), given=True) == past(LOWER, 1, "units of work")


@pytest.mark.parametrize("side", [row, column])
def test_the_limit_on_an_index(monkeypatch, side):
    tree = pool(conv([[1, 1]], side(2)), conv([[1, 1, 1]], side(3)))
    for centre in {}, {"centre": 1}:
        whole = pool(tree, row(1))
        assert_needs(monkeypatch, "MAX_INDEX", 6, whole, centre, "rows or columns")


def test_the_limit_on_lines(monkeypatch):
    tree = matrix([[1, 0, 0, 2], [0, 0, 0, 0], [0, 0, 3, 0]])
    assert_needs(monkeypatch, "MAX_LINES", 5, tree, {}, "nonzero rows and columns")


def squared(tree, times):
    for _ in range(times):
        tree = pool(tree, tree)
    return tree


WIDE = 2**14
EXPENSIVE = {
    "a tensor that is never closed": (squared(pair([[1, 1]]), 100), "matrix entries at a time"),
    "indices that double": (squared(pair([[1, 0]]), 100), "rows or columns"),
    "numbers that double": (squared(pair([[3]]), 100), "matrix entries at a time"),
    "the widest probes": (row(WIDE, probes=WIDE, seed=0), "matrix entries at a time"),
    "the widest seed": (conv(seeded(0, WIDE, WIDE), row(WIDE)), "seeded and named matrices"),
}


@pytest.mark.parametrize("name", EXPENSIVE)
def test_a_short_file_that_asks_for_too_much(monkeypatch, name):
    tree, what = EXPENSIVE[name]
    monkeypatch.setattr(limits, "MAX_ENTRIES", 2**16)
    found = bound(tree, partition="even")
    assert found.startswith(f"over-limit: {LOWER}")
    assert found.endswith(what)


def test_the_widest_matrix_is_not_transposed():
    found = bound(conv(named("all1", WIDE, WIDE), row(WIDE)), centre=0)
    assert found == past(LOWER, 2**23, "matrix entries at a time")


def terms(allowance, arguments):
    """An allowance's constant, and what it adds for each unit of each argument."""
    constant = allowance(*[0] * arguments)
    units = ([int(i == k) for i in range(arguments)] for k in range(arguments))
    return [constant, *(allowance(*unit) - constant for unit in units)]


DOCS = Path(__file__).parents[2] / "docs"
#: How each row of the manual's table starts, and the numbers that it states, in order.
#: A name is a constant of `limits`, and any other entry is computed from the code.
STATED = {
    "Inputs; width": ["MAX_INPUTS", "MAX_WIDTH"],
    "Digits in a weight": ["MAX_DIGITS"],
    "Exponentials": ["MAX_ROUNDED_EXPONENT", "MAX_PARENTS", "MAX_LOGISTIC_ROWS"],
    "`--budget` of a rank; `--bits`": [MAX_BUDGET, "MAX_GRID_BITS"],
    "A certificate": ["MAX_BYTES", "MAX_WIDE_CHARACTERS", "MAX_VALUES"],
    "Characters in all": ["MAX_WEIGHT_CHARACTERS", "MAX_CHARACTERS", "MAX_FACTORS"],
    "Rows in a table": ["MAX_TABLE", "MAX_TENSORS", "MAX_PLACES"],
    "Seeded entries": ["MAX_WITNESS_ENTRIES"],
    "Entries held": ["MAX_ENTRIES", "MAX_INDEX"],
    "A rank:": ["MAX_LINES", "MAX_MINOR", "MAX_MINOR_BITS"],
    "Work on an exact rule": ["MAX_WORK", "WORK_FOR_EACH_WEIGHT", "WORK_FOR_EACH_STEP"],
    "Work on live values": terms(prices.live_allowance, 2),
    "Work on `blocks`": [
        "MAX_BLOCK_WORK",
        terms(prices.block_allowance, 2)[1],
        "WORK_FOR_EACH_VARIABLE",
        "MAX_WORK_FOR_VARIABLES",
    ],
    "Work on `net-inputs`": ["MAX_WORK", "MAX_RELATION_WORK"],
    "Work on `purity`": terms(prices.ball_allowance, 1),
    "Work within an error": [*terms(prices.spectrum_allowance, 1), "MAX_BALL_WORK"],
    "Work on distributions": terms(prices.distribution_allowance, 1),
    "Writing out": ["MAX_WRITTEN_OUT", "MAX_DENOMINATOR_BITS", "MAX_WRITING_WORK"],
    "Balls in one": ["MAX_BALLS", "MAX_FLOATS", "MAX_PAIRED_TENSORS", "MAX_BALL_BITS"],
    "A spectrum": ["MAX_KEPT", "MAX_WIDTH", "MAX_BALLS", "MAX_BASIS_BITS"],
    "Variables in the rows": ["MAX_EDGE_ROWS", "MAX_TABLE_VARIABLES", "MAX_FEATURES"],
    "Another tree": ["MAX_RIVAL_VARIABLES", "MAX_EDGE_LINES", "MAX_PREFIX_BITS"],
    "Its edges": ["MAX_EDGE_PLACES"],
    "A feed-forward network": ["MAX_FEEDFORWARD_WEIGHTS", "MAX_COORDINATE"],
    "`pieces`": ["MAX_PIECES_STEPS", "MAX_VALUE_BITS"],
    "`approximation`": [
        "MAX_APPROXIMATION_STEPS",
        "MAX_HALVINGS",
        "MAX_EXPRESSION",
        "MAX_EXPONENT_DIGITS",
    ],
}


@pytest.mark.parametrize("start", STATED)
def test_the_limits_are_those_that_the_manual_states(start):
    table = (DOCS / "limits.md").read_text("utf-8")
    [cell] = re.findall(rf"(?m)^\| {start}[^|]*\|([^|]*)\|", table)
    stated = [number(text.replace(",", "")) for text in re.findall(r"\d[\d,^]*", cell)]
    assert stated == [getattr(limits, x) if isinstance(x, str) else x for x in STATED[start]]


def test_the_manual_leaves_no_limit_out():
    """But for a part of one allowance, a threshold between two prices, and a rule's own range."""
    stated = {name for row in STATED.values() for name in row}
    left_out = set(filter(str.isupper, vars(limits))) - stated
    assert left_out == {"MAX_SPECTRUM_WORK", "MAX_SHORT_BITS", "MAX_SLICES"}


def test_the_rules_state_the_precision_and_the_slices():
    rules = " ".join((DOCS / "rules.md").read_text("utf-8").split())
    assert f" {ENCLOSURE_BITS} bits. Each operation" in rules
    assert f"[2q + 1, m, n] with q from 1 to {limits.MAX_SLICES // 2}." in rules
