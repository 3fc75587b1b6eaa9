"""What each note of the evaluation rule does, and when it is refused."""

import pytest

from cacsym.check.engine.matrices import seeded_rows
from tests.support.builder import column, conv, pair, pool, rank, row
from tests.support.outcomes import bound, evaluated, verified

TOP = "rejected: evidence.lower.steps[3]"


def left(tree, **options):
    """What the evaluation leaves, as rows."""
    last = evaluated(tree, **options).left
    height, width = (max(indices) + 1 for indices in zip(*last, strict=True))
    return [[last.get((i, j), 0) for j in range(width)] for i in range(height)]


def vector(entries, side):
    return conv([entries], side(len(entries)))


def matrix(rows):
    """A network with one channel, which is this matrix."""
    n = len(rows)
    return conv([[1] * n], pool(row(n), conv(rows, column(len(rows[0])))))


def above(tree, **notes):
    return conv([[1]], tree, **notes)


A, B = [[1, 2], [3, 4]], [[1, 10, 0], [100, 0, -1]]
A_BY_B = [[a * b for b in b_row for a in a_row] for b_row in B for a_row in A]


def test_a_pool_is_a_kronecker_product_with_the_left_index_fastest():
    assert left(matrix(B)) == B
    assert left(pool(matrix(A), matrix(B))) == A_BY_B
    assert left(pool(matrix(A), matrix(B)), modulus=7) == [[x % 7 for x in r] for r in A_BY_B]
    assert left(pool(vector([1, 2], row), vector([1, 3, 5], row))) == [
        [1],
        [2],
        [3],
        [6],
        [5],
        [10],
    ]


def test_products_are_reduced_before_they_are_packed():
    prime, leaf = 2**24 - 3, vector([-1, -2], row)
    tree = conv([[-1]], pool(pool(leaf, leaf), matrix([[-3, -4], [-5, -6]])))
    assert left(tree, modulus=prime) == [[x % prime for x in r] for r in left(tree)]


@pytest.mark.parametrize("modulus", [{}, {"modulus": 101}])
def test_probes_are_the_rows_of_a_seeded_matrix(modulus):
    rows = [[x % modulus.get("modulus", 2**24) for _, x in r] for r in seeded_rows(0, 3, 2)]
    assert left(row(3, probes=2, seed=0), y=1, **modulus) == [[x] for x in rows[1]]
    assert left(column(3, probes=2, seed=0), y=2, partition="first-half", **modulus) == [rows[2]]


def test_a_probe_that_is_zero_modulo_the_prime_counts_for_nothing():
    seed = next(seed for seed in range(9) if next(seeded_rows(seed, 1, 1))[0][1] % 2 == 0)
    for side, partition in (row, "0"), (column, "first-half"):
        assert bound(side(1, probes=1, seed=seed), partition=partition, modulus=2) == 0


@pytest.mark.parametrize(
    ("notes", "reason"),
    [
        ({"probes": 0, "seed": 0}, ".probes: expected an integer from 1 to 2, found 0"),
        ({"probes": 3, "seed": 0}, ".probes: expected an integer from 1 to 2, found 3"),
        ({"probes": 1, "seed": -1}, f".seed: expected an integer from 0 to {2**53}, found -1"),
        ({"probes": 1}, ': the field "seed" is missing'),
        ({"seed": 1}, ': the field "probes" is missing'),
    ],
)
def test_bad_probes(notes, reason):
    assert bound(row(2, **notes)) == f"rejected: evidence.lower.steps[0]{reason}"


@pytest.mark.parametrize(
    ("notes", "kept"),
    [
        ({"rows": [1]}, [[100, 0, -1]]),
        ({"columns": [2, 0]}, [[0, 1], [-1, 100]]),
        ({"rows": [1, 0], "columns": [1, 0]}, [[0, 100], [10, 1]]),
    ],
)
def test_rows_and_columns_are_kept_in_the_order_given(notes, kept):
    assert left(above(matrix(B), **notes)) == kept
    assert left(pool(matrix(B), vector([1], row), **notes)) == kept
    assert left(matrix(B), **notes) == kept


def test_what_is_kept_has_its_new_shape():
    tree = pool(above(matrix(B), rows=[1], columns=[2, 0]), matrix([[1, 2], [3, 0]]))
    assert left(tree) == [[-1, 100, -2, 200], [-3, 300, 0, 0]]


@pytest.mark.parametrize("key", ["rows", "columns"])
@pytest.mark.parametrize(
    ("indices", "reason"),
    [
        ([], ": expected distinct indices, at least one, found []"),
        ([0, 1, 0], ": expected distinct indices, at least one, found [0, 1, 0]"),
        ([-1, 0, 1], f"[0]: expected an integer from 0 to {2**53}, found -1"),
        ([0, 3, 1], ": expected indices from 0 to 2, found 3"),
        ([0, 1, 3], ": expected indices from 0 to 2, found 3"),
    ],
)
def test_a_bad_selection(key, indices, reason):
    assert bound(pair([[1, 1, 1]], **{key: indices})) == f"{TOP}.{key}{reason}"
    found = bound(pair([[1, 1, 1]]), **{key: indices})
    assert found == f"rejected: evidence.lower.{key}{reason}"


@pytest.mark.parametrize("key", ["rows", "columns"])
@pytest.mark.parametrize("centre", [{}, {"centre": 3}])
def test_the_sizes_of_a_product_multiply(key, centre):
    tree = pool(pair([[1, 1]]), pair([[1, 1, 1]]))
    assert bound(tree, **{key: [5]}, **centre) == 1
    assert bound(tree, **{key: [6]}, **centre).endswith("from 0 to 5, found 6")


@pytest.mark.parametrize(
    ("tree", "key"),
    [
        (row(3), "columns"),
        (column(3), "rows"),
        (conv([[1, 0], [0, 1]], row(2), basis=True), "columns"),
        (conv([[1, 0], [0, 1]], column(2), basis=True), "rows"),
    ],
)
def test_a_vector_has_one_index_on_its_other_side(tree, key):
    found = bound(tree, partition="0" if key == "columns" else "first-half", **{key: [1]})
    assert found.endswith("expected indices from 0 to 0, found 1")


@pytest.mark.parametrize(("fast", "slow"), [(A, B), (B, A)])
def test_closing_moves_the_slow_factor_out(fast, slow):
    tree = above(pool(matrix(fast), matrix(slow)), close=[len(fast), len(fast[0])])
    rest = left(tree)
    assert [[x * fast[0][0] for x in r] for r in rest] == [
        [x * rest[0][0] for x in r] for r in fast
    ]
    assert (len(rest), len(rest[0])) == (len(fast), len(fast[0]))
    assert bound(tree) == 4


def test_a_closed_factor_counts_for_its_rank_in_each_place():
    closed = above(matrix([[1, 2, 3], [2, 4, 6], [0, 0, 1]]), close=[1, 1])
    assert bound(closed) == 2
    assert bound(pool(closed, pool(closed, closed))) == 8
    assert bound(above(matrix([[1, 2], [3, 13]]), close=[1, 1]), modulus=7) == 1


def test_closing_keeps_each_channels_multiple():
    channels = pair([[1, 2], [0, 0], [-3, -6]], close=[1, 1])
    assert bound(conv([[1, 1, 1]], channels)) == 2
    assert bound(conv([[3, 1, 1]], channels)) == 0
    assert bound(pair([[0, 0]], close=[1, 1])) == 0


@pytest.mark.parametrize("wrong", [[1, 2, 4], [2, 2, 3], [1, 3, 3], [1, 2, 0], [0, 2, 3]])
@pytest.mark.parametrize("position", range(3))
def test_closing_needs_one_factor_in_every_channel(wrong, position):
    weights = [[2, 4, 6], [-1, -2, -3]]
    weights.insert(position, wrong)
    assert bound(pair(weights, close=[1, 1])) == (
        f"{TOP}.close: the channels have no common factor of that shape"
    )


def test_closing_compares_in_the_ring_of_the_evaluation():
    tree = conv([[1, 1]], pair([[1, 2], [4, 1]], close=[1, 1]))
    assert bound(tree, modulus=7) == 2
    for options in {}, {"modulus": 5}:
        assert bound(tree, **options).startswith(f"{TOP}.close: the channels have no common")


def test_closing_pads_with_zeros():
    assert bound(pair([[1, 0, 5]], close=[2, 2])) == 2
    assert bound(pair([[1, 2, 3]], close=[9, 9])) == 3
    assert bound(pair([[1, 2, 3]], close=[2, 2])).startswith(f"{TOP}.close: the channels")


def test_closing_needs_one_factor_in_every_block():
    assert bound(pair([[1, 2, 3, 6]], close=[2, 2])) == 4
    assert bound(pair([[1, 2, 3, 7]], close=[2, 2])).startswith(f"{TOP}.close: the channels")


@pytest.mark.parametrize("shape", [[0, 1], [1, 0], [1], [1, 1, 1], True])
def test_a_bad_shape_to_close(shape):
    assert bound(pair([[1, 1]], close=shape)).startswith(f"{TOP}.close")


@pytest.mark.parametrize(("side", "other"), [(row, column), (column, row)])
def test_independent_vectors_become_unit_vectors(side, other):
    spanned = conv([[1, 2, 0], [0, 3, 4], [1, 2, 0]], side(3), basis=True)
    found = left(conv([[5, 6, 7]], pool(spanned, other(3))))
    expected = [[5, 0, 7], [0, 6, 0]]
    assert found == (expected if side is row else [*map(list, zip(*expected, strict=True))])


@pytest.mark.parametrize(
    ("tree", "options", "reason"),
    [
        (conv([[1, 2], [2, 4]], row(2), basis=True), {}, "not linearly independent"),
        (conv([[1, 2], [0, 0]], row(2), basis=True), {}, "not linearly independent"),
        (conv([[1, 0], [0, 1], [1, 1]], row(2), basis=True), {}, "not linearly independent"),
        (conv([[1, 2], [3, 13]], row(2), basis=True), {"modulus": 7}, "not linearly independent"),
        (pair([[1, 0], [0, 1]], basis=True), {}, "not vectors"),
    ],
)
def test_no_basis(tree, options, reason):
    assert bound(tree, **options).endswith(f"].basis: the channels are {reason}")


def test_basis_is_true_or_absent():
    assert bound(conv([[1]], row(1), basis=False)).endswith("].basis: expected true, found false")


LOSES = ": these coordinates do not determine the others"
DEPENDENT = [[1, 2, 0, 5], [2, 4, 0, 10], [0, 0, 0, 7]]


@pytest.mark.parametrize(("side", "other"), [(row, column), (column, row)])
def test_a_span_keeps_coordinates_and_the_rank(side, other):
    tree = conv([[1, 1, 1]], pool(conv(DEPENDENT, side(4), span=[3, 0]), other(3)))
    expected = [[5, 10, 7], [1, 2, 0]]
    assert left(tree) == (expected if side is row else [*map(list, zip(*expected, strict=True))])
    assert verified(rank(tree, 2, given=True))


@pytest.mark.parametrize("side", [row, column])
@pytest.mark.parametrize(
    ("span", "options", "reason"),
    [
        *((span, {}, LOSES) for span in ([0], [3], [0, 1], [2, 3], [1, 2, 0])),
        ([1, 3], {"modulus": 2}, LOSES),
        ([], {}, ": expected distinct indices, at least one, found []"),
        ([0, 3, 0], {}, ": expected distinct indices, at least one, found [0, 3, 0]"),
        ([0, 4], {}, ": expected indices from 0 to 3, found 4"),
        (True, {}, ": expected a list, found true"),
    ],
)
def test_a_bad_span(side, span, options, reason):
    found = bound(pool(conv(DEPENDENT, side(4), span=span), row(3)), **options)
    assert found == f"rejected: evidence.lower.steps[1].span{reason}"


def test_a_span_is_judged_in_the_ring_of_the_evaluation():
    assert bound(conv(DEPENDENT, row(4), span=[0]), modulus=7) == 1


def test_a_span_is_of_vectors():
    assert bound(pair([[1, 0]], span=[0])) == f"{TOP}.span: the channels are not vectors"


def test_the_notes_apply_in_order():
    assert bound(pair([[1, 2]], close=[1, 1], span=[0])) == 2
    assert left(conv([[0, 0, 3]], row(3), span=[2], basis=True)) == [[1]]
    tree = pair([[1, 2, 3]], rows=[0, 1], columns=[0, 1], close=[1, 1], basis=True)
    assert (bound(tree), left(tree)) == (2, [[1]])
