"""The checker's linear algebra, against FLINT's."""

import random

import pytest
from flint import fmpz, fmpz_mat, nmod_mat
from hypothesis import given
from hypothesis import strategies as st

from cacsym.check import limits
from cacsym.check.arguments.points.rule import read_modulus
from cacsym.check.core.fields import Field
from cacsym.check.core.meter import Budget, metering
from cacsym.check.engine import linear
from cacsym.check.engine.linear import combine, independent, rank
from cacsym.check.engine.matrices import DenseRows
from tests.support.outcomes import past, refusal

LARGEST = 2**24 - 3
MODULI = [None, 2, 7, LARGEST]
entries = st.sampled_from([0, 0, 0, 1, -1, 2, 7, LARGEST, LARGEST - 1, -(2**70), 2**300 + 1])


@pytest.fixture(autouse=True)
def metered():
    with metering(Budget(Field({}), limits.MAX_WORK)):
        yield


def sparse(rows, modulus=None):
    rows = [[int(x) % modulus if modulus else int(x) for x in row] for row in rows]
    return {(i, j): x for i, row in enumerate(rows) for j, x in enumerate(row) if x}


def flint_rank(rows, modulus):
    matrix = fmpz_mat(rows)
    return (nmod_mat(matrix, modulus) if modulus else matrix).rank()


def matrices(rows, columns):
    return st.lists(entries, min_size=rows * columns, max_size=rows * columns).map(
        lambda flat: fmpz_mat(rows, columns, flat)
    )


@st.composite
def factors(draw):
    """Two matrices whose product is often not of full rank."""
    rows, inner, columns = (draw(st.integers(1, 5)) for _ in range(3))
    return draw(matrices(rows, inner)), draw(matrices(inner, columns))


@pytest.mark.parametrize("modulus", MODULI)
@given(factors())
def test_rank_is_flints(modulus, pair):
    for matrix in (*pair, pair[0] * pair[1]):
        rows = matrix.tolist()
        assert rank(sparse(rows, modulus), modulus) == flint_rank(rows, modulus)


@pytest.mark.parametrize("modulus", MODULI)
@given(factors())
def test_combinations_are_a_matrix_product(modulus, pair):
    coefficients, vectors = pair
    rows = [[(c, int(x)) for c, x in enumerate(row) if x] for row in coefficients.tolist()]
    below = [sparse([vector], modulus) for vector in vectors.tolist()]
    expected = [sparse([row], modulus) for row in (coefficients * vectors).tolist()]
    assert list(combine(rows, below, modulus)) == expected


@pytest.mark.parametrize("modulus", MODULI)
def test_rank_of_larger_matrices_in_shuffled_blocks(modulus):
    generator = random.Random(0)
    for size, inner, density in (30, 17, 1), (24, 24, 0.08), (40, 30, 0.05), (12, 7, 0.4):
        a, b = (
            [generator.randint(-9, 9) * (generator.random() < density) for _ in range(size * inner)]
            for _ in range(2)
        )
        rows = (fmpz_mat(size, inner, a) * fmpz_mat(inner, size, b)).tolist()
        assert rank(sparse(rows, modulus), modulus) == flint_rank(rows, modulus)


@pytest.mark.parametrize(
    ("rows", "modulus", "expected"),
    [
        ([[0]], None, 0),
        ([[1, 2], [2, 4]], None, 1),
        ([[1, 2], [3, 13]], 7, 1),
        ([[1, 2], [3, 13]], None, 2),
        ([[1, 1], [1, 1 + LARGEST]], None, 2),
        ([[1, 1, 1], [1, 1 + LARGEST, 1], [2, 2 + LARGEST, 2]], None, 2),
        ([[LARGEST * x for x in row] for row in ([2, 3, 5], [7, 11, 13], [17, 19, 24])], None, 3),
        ([[2**200, 2**200 + 1], [2**200 - 1, 2**200]], None, 2),
    ],
)
def test_no_prime_or_rounding_decides_a_rank_over_the_integers(rows, modulus, expected):
    assert rank(sparse(rows, modulus), modulus) == expected


def test_the_widest_sum_does_not_overflow_its_slot():
    width, top = 2**14, LARGEST - 1
    below = [{(0, 0): top, (0, 1): top}] * width
    [total] = combine([[(c, -1) for c in range(width)]], below, LARGEST)
    assert total == {(0, 0): width, (0, 1): width}


def test_sparse_channels_are_combined_modulo_the_prime_too():
    below = [{(c, c): 3} for c in range(9)]
    assert list(combine([[(0, 5), (4, 7)]], below, 7)) == [{(0, 0): 1}]


@pytest.mark.parametrize("prime", [1439, 14653, 14657, 32749])
def test_slots_do_not_overflow_on_either_side_of_32_bits(prime):
    """For 20 rows, 14,653 is the largest prime that gets the narrow slots."""
    rng = random.Random(prime)
    rows = [[rng.randrange(prime) for _ in range(24)] for _ in range(19)]
    rows.insert(0, list(map(sum, zip(*rows, strict=True))))
    assert linear._rank_modulo(rows, prime) == nmod_mat(rows, prime).rank() == 19


def test_independence():
    assert independent(DenseRows([[1, 0, 2], [0, 0, 1]]))
    assert not independent(DenseRows([[1, 0, 2], [-2, 0, -4]]))
    assert not independent(DenseRows([[1, 0], [0, 0]]))
    assert not independent(DenseRows([[0, 0]]))


def test_the_checkers_own_prime_would_be_allowed_in_a_file():
    assert read_modulus(Field(linear._A_PRIME)) == LARGEST


def test_a_modulus_must_be_prime():
    for modulus in [*range(2, 130), 561, 4093**2, 4091 * 4093, LARGEST, 2**24 - 1]:
        if fmpz(modulus).is_prime():
            assert read_modulus(Field(modulus)) == modulus
        else:
            found = refusal(read_modulus, Field(modulus))
            assert found == f"rejected: the certificate: expected a prime, found {modulus}"


@pytest.mark.parametrize("modulus", [-7, 0, 1, 2**24 + 43])
def test_a_modulus_out_of_range(modulus):
    assert refusal(read_modulus, Field(modulus)).endswith(f"from 2 to 16777215, found {modulus}")


def test_the_limit_on_a_minor_is_on_the_short_side_of_one_block(monkeypatch):
    monkeypatch.setattr(limits, "MAX_MINOR", 3)
    assert rank(sparse([[1] * 9] * 3), None) == 1
    assert rank({(i, i): 1 for i in range(9)}, None) == 9
    found = refusal(rank, sparse([[1] * 4] * 4), None)
    assert found == past("the certificate", 3, "rows in a dense minor")


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([[1, 2], [3, 4]], True),
        ([[1, 1, 1], [1, 1, 2]], True),  # its first columns are dependent
        ([[1, 1], [1, 1440]], True),  # the small prime divides its determinant
        ([[1, 1], [1, 1 + LARGEST]], True),
        ([[1, 1], [1, 1 + 1439 * LARGEST]], True),
        ([[1, 2, 3], [2, 4, 6]], False),
        ([[1, 2], [3, 4], [5, 7]], False),
        ([[1, 2], [0, 0]], False),
    ],
)
def test_each_way_to_decide_independence(rows, expected):
    assert independent(DenseRows(rows)) == expected


def test_32_bits_serve_only_where_a_slot_cannot_overflow():
    """Each pivot adds almost the square of the prime to the last slot of the last row."""
    prime, n = 37813, 6  # 3 * prime^2 is just below 2^32
    rows = [[int(i == j) for j in range(n - 1)] + [1] for i in range(n - 1)]
    assert linear._rank_modulo([*rows, [-1] * (n - 1) + [1 - n]], prime) == n - 1
