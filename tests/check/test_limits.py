"""The limits. What a release accepted stays accepted: a cost may fall, and may not rise."""

import json
import re
from pathlib import Path

import pytest

from cacsym.check import check_text, limits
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


MANUAL = (Path(__file__).parents[2] / "docs" / "certificates.md").read_text("utf-8")
#: How each row of the manual's table starts, and the constants that it states.
STATED = {
    "File": "MAX_BYTES MAX_WIDE_CHARACTERS MAX_VALUES",
    "Inputs": "MAX_INPUTS MAX_WIDTH",
    "Rows in a table": "MAX_TABLE MAX_PLACES",
    "Digits": "MAX_DIGITS MAX_CHARACTERS MAX_FACTORS",
    "Characters in all given": "MAX_WEIGHT_CHARACTERS",
    "Entries in seeded": "MAX_WITNESS_ENTRIES",
    "Matrix entries": "MAX_ENTRIES",
    "Rows or columns": "MAX_INDEX",
    "Nonzero rows": "MAX_LINES MAX_MINOR",
    "Work": "MAX_WORK WORK_FOR_EACH_WEIGHT WORK_FOR_EACH_STEP",
    "`bits`": "MAX_GRID_BITS",
}


@pytest.mark.parametrize("start", STATED)
def test_the_limits_are_those_that_the_manual_states(start):
    [cell] = re.findall(rf"(?m)^\| {start}[^|]*\|(.*)\|$", MANUAL.partition("\n## Limits\n")[2])
    stated = [number(text.replace(",", "")) for text in re.findall(r"\d[\d,^]*", cell)]
    assert stated == [getattr(limits, n) for n in STATED[start].split()]


@pytest.mark.parametrize(
    ("name", "what"),
    [
        ("MAX_FEEDFORWARD_WEIGHTS", "weights and biases"),
        ("MAX_PIECES_STEPS", "steps. A span"),
        ("MAX_VALUE_BITS", "bits in a value"),
        ("MAX_APPROXIMATION_STEPS", "steps, counted"),
        ("MAX_HALVINGS", "halvings"),
        ("MAX_EXPRESSION", "characters in the expression"),
        ("MAX_EXPONENT_DIGITS", "digits in the exponent"),
    ],
)
def test_so_are_those_of_the_feed_forward_kinds(name, what):
    assert f" {getattr(limits, name):,} {what}" in MANUAL


def test_and_so_is_the_precision():
    assert f" {ENCLOSURE_BITS} bits. Each operation" in MANUAL
