"""Every method of `RationalMatrix`, in each storage, against literal Fractions."""

import pickle
from fractions import Fraction
from math import lcm

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cacsym.engine.linear import PRIMES, rank_modulo, sparse_product
from cacsym.network import matrices
from cacsym.network.matrices import RationalMatrix, Shape

FINITE = {"allow_nan": False, "allow_infinity": False}
EXTREMES = st.sampled_from([5e-324, -(2.0**-1022), 1.7976931348623157e308, 2.0**63, -0.0, 1.0])
NUMBERS = {
    "f2": st.floats(width=16, **FINITE),
    "f4": st.floats(width=32, **FINITE),
    "f8": st.floats(**FINITE) | EXTREMES,
    "small": st.integers(-2, 2),
    "huge": st.sampled_from([2**53 + 1, 2**1024, -(10**400), Fraction(1, 2**1075), 3, PRIMES[0]]),
    "fractions": st.fractions() | st.just(Fraction(1, 3**700)),
}


@st.composite
def cases(draw):
    """Rows of Fractions, and the same matrix made in every way that applies."""
    kind, shape = (
        draw(st.sampled_from(list(NUMBERS))),
        Shape(*draw(st.tuples(*[st.integers(1, 5)] * 2))),
    )
    places = [(i, j) for i in range(shape.rows) for j in range(shape.columns)]
    places = draw(st.permutations(places))[: draw(st.integers(0, len(places)))]
    values = [draw(NUMBERS[kind]) for _ in places]
    rows = [[Fraction(0)] * shape.columns for _ in range(shape.rows)]
    for (i, j), value in zip(places, values, strict=True):
        rows[i][j] = Fraction(value)
    coordinates = [i for i, _ in places], [j for _, j in places]

    def make():
        made = [RationalMatrix.of(rows)]
        lists = [RationalMatrix.of([list(map(Fraction, values))])]
        if kind in ("f2", "f4", "f8"):
            made.append(RationalMatrix.from_floats(np.array(rows, float).astype(kind)))
            lists.append(RationalMatrix.from_floats(np.array([values], kind)))
        return made + [RationalMatrix.from_nonzeros(shape, *coordinates, each) for each in lists]

    return rows, make


@pytest.fixture(autouse=True, params=["dense", "sparse"])
def _storage(request, monkeypatch):
    """Small matrices are dense by themselves. Here all but the empty rows of values are sparse."""
    if request.param == "sparse":
        monkeypatch.setattr(matrices, "_ENTRIES_FOR_A_NONZERO", 0)
        monkeypatch.setattr(matrices, "_FEWEST_SPARSE_ENTRIES", 1)


def numerators(rows):
    denominator = lcm(*(x.denominator for row in rows for x in row))
    return [[int(x * denominator) for x in row] for row in rows], denominator


def assert_holds(matrix, rows):
    integers, denominator = numerators(rows)
    assert list(map(list, matrix)) == rows
    assert (list(matrix[-1]), matrix[1:]) == (rows[-1], tuple(map(tuple, rows[1:])))
    assert (matrix.shape, matrix.denominator) == ((len(rows), len(rows[0])), denominator)
    assert matrix.largest == max(denominator, *(abs(x) for row in integers for x in row))
    assert list(map(list, matrix.integer_rows())) == integers
    assert list(matrix.sparse_rows()) == [
        tuple((j, x) for j, x in enumerate(row) if x) for row in integers
    ]


@given(cases())
def test_entries_and_equality(case):
    rows, make = case
    plain, (integers, _) = RationalMatrix.of(rows), numerators(rows)
    changed = RationalMatrix.of([*rows[:-1], [*rows[-1][:-1], rows[-1][-1] + 1]])
    for matrix in make():
        assert_holds(matrix, rows)
        assert matrix.integer_array().tolist() == matrix.to_flint().tolist() == integers
        assert matrix == plain == pickle.loads(pickle.dumps(matrix))
        assert (hash(matrix), repr(matrix)) == (hash(plain), repr(plain))
        assert matrix != changed


@given(cases(), st.sampled_from([2, 101, PRIMES[0], 2**31 - 1, 2**61 - 1]))
def test_residues_signs_and_nonzeros(case, prime):
    rows, make = case
    integers, denominator = numerators(rows)
    listed = [(i, j, x) for i, row in enumerate(integers) for j, x in enumerate(row) if x]
    for matrix in make():
        assert matrix.residues(prime).tolist() == [[x % prime for x in row] for row in integers]
        assert matrix.signs().tolist() == [[(x > 0) - (x < 0) for x in row] for row in rows]
        nonzeros = matrix.nonzeros()
        assert list(zip(*nonzeros[:2], nonzeros.values.integer_rows()[0], strict=True)) == listed
        assert nonzeros.residues(prime).tolist() == [x % prime for _, _, x in listed]
        assert nonzeros.signs().tolist() == [1 if x > 0 else -1 for _, _, x in listed]
        assert (matrix.nonzero_count, nonzeros.values.denominator) == (len(listed), denominator)


def holds_exactly(kind, x):
    with np.errstate(over="ignore"):
        rounded = float(np.dtype(kind).type(x)) if abs(x) < 2**1024 else np.inf
    return np.isfinite(rounded) and Fraction(rounded) == x


@given(cases())
def test_floats(case):
    rows, make = case
    entries = [x for row in rows for x in row]
    kinds = [kind for kind in ("f2", "f4", "f8") if all(holds_exactly(kind, x) for x in entries)]
    for matrix in make():
        values, exponents = (
            part.ravel().tolist() for part in np.broadcast_arrays(*matrix.floats())
        )
        for x, value, exponent in zip(entries, values, exponents, strict=True):
            assert abs(Fraction(value) * Fraction(2) ** exponent - x) <= abs(x) / 2**51
        narrowest = matrix.narrowest_floats()
        if kinds:
            assert (narrowest.dtype, narrowest.tolist()) == (kinds[0], rows)
        else:
            assert narrowest is None


@given(cases(), st.data())
def test_selections_and_the_transpose(case, data):
    rows, make = case
    chosen, columns = (
        data.draw(st.lists(st.integers(-size, size - 1), min_size=1, max_size=6))
        for size in (len(rows), len(rows[0]))
    )
    for matrix in make():
        assert_holds(
            matrix.select(chosen, columns), [[rows[i][j] for j in columns] for i in chosen]
        )
        assert_holds(matrix.select(chosen), [rows[i] for i in chosen])
        assert_holds(matrix.select(columns=columns), [[row[j] for j in columns] for row in rows])
        assert_holds(matrix.transposed(), list(map(list, zip(*rows, strict=True))))


@given(cases(), st.sampled_from([3, PRIMES[0]]))
def test_ranks_and_products_modulo_a_prime(case, prime):
    rows, make = case
    integers, _ = numerators(rows)
    array = np.random.default_rng(0).integers(prime, size=(len(rows[0]), 3))
    expected = (np.array(integers, object) @ array.astype(object) % prime).tolist()
    for matrix in make():
        assert rank_modulo(matrix, prime) == rank_modulo(integers, prime)
        assert sparse_product(matrix, array, prime).tolist() == expected
