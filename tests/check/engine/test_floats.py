"""Balls in float64 and semidefinite bounds, against exact rationals."""

import random
from base64 import b64encode
from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq, fmpq_mat
from hypothesis import given, settings
from hypothesis import strategies as st

from cacsym.check.core.fields import Field
from cacsym.check.core.meter import Budget, metering
from cacsym.check.core.refusals import Place, Rejected
from cacsym.check.engine.balls import BALLS
from cacsym.check.engine.floats import FLOATS, FloatBalls, in_floats, is_dominant
from cacsym.check.engine.matrices import StoredMatrix
from cacsym.check.engine.semidefinite import carried, dominating, root_above
from cacsym.check.engine.tensors import Tensor, contract
from cacsym.check.network.weights import read_weights
from cacsym.check.precision import working_precision

each_arithmetic = pytest.mark.parametrize("numbers", [FLOATS, BALLS], ids=["float64", "arb"])


@pytest.fixture(autouse=True, scope="module")
def checking():
    with metering(Budget(Place(), 10**15)), working_precision(64):
        yield


def matrix(seed, rows, columns, spread=0):
    """Integers of 70 bits, times powers of two up to `spread`."""
    draw = random.Random(seed)
    entries = [
        draw.randint(-(2**70), 2**70) << draw.randint(0, spread) for _ in range(rows * columns)
    ]
    return np.array(entries, object).reshape(rows, columns)


def balls(array, numbers, *axes, over=1):
    rows = [list(enumerate(row)) for row in array.tolist()]
    stored = StoredMatrix(array.shape, lambda: rows, range(len(rows)))
    return numbers.load(stored, axes or (0, 1), array.shape, over)


def assert_encloses(entries, exact):
    for i, value in enumerate(np.ravel(exact)):
        ball, value = entries[i], Fraction(value)
        assert abs(ball.mid().fmpq() - fmpq(*value.as_integer_ratio())) <= ball.rad().fmpq()


def midpoints(tensor):
    entries = [tensor.entries[i].mid().fmpq() for i in range(len(tensor.entries))]
    return fmpq_mat(*tensor.sizes.values(), entries)


def is_semidefinite(square):
    coefficients = ((square + square.transpose()) / 2).charpoly().coeffs()
    return all(c * (-1) ** (square.nrows() - k) >= 0 for k, c in enumerate(coefficients))


@settings(max_examples=40)
@given(st.integers(0, 999), st.integers(1, 9), st.sampled_from([0, 60, 450, 3000]))
def test_each_operation_encloses_the_exact_result(seed, inner, spread):
    a, b, c = (
        matrix(seed + k, *shape, spread) for k, shape in enumerate([(3, inner), (inner, 2), (3, 2)])
    )
    first, second = balls(a, FLOATS, 0, 2, over=3), balls(b, FLOATS, 2, 1)
    product = contract(first, second, (0, 1))
    assert_encloses(first.arranged(2, 0).entries, a.T * Fraction(1, 3))
    assert_encloses(first.arranged(0).entries, a.sum(1) * Fraction(1, 3))
    assert_encloses(product.entries, exact := a.dot(b) * Fraction(1, 3))
    total = FLOATS.combination((2, product.entries), (-1, balls(c, FLOATS).entries))
    assert_encloses(total, 2 * exact - c)
    assert_encloses(in_floats(balls(a, BALLS, over=7).entries), a * Fraction(1, 7))


def test_the_rounding_of_a_product_of_exact_floats_is_counted():
    row = Tensor({0: 3}, FloatBalls.around(np.array([1, 2.0**-60, -1])), FLOATS)
    assert_encloses(row.arranged().entries, [2.0**-60])
    with pytest.raises(ValueError, match="not finite"):
        FloatBalls.around(np.array([np.nan]))


@given(st.integers(0, 999), st.sampled_from([0, 40, 2000]))
def test_rounding_up_passes_every_corner_of_the_balls(seed, apart):
    draw = np.random.default_rng(seed)
    centre, radii = (
        draw.standard_normal((4, 4)),
        draw.random((4, 4)) * draw.choice([1e-6, 1], (4, 4)),
    )
    centre, radii, signs = centre + centre.T, radii + radii.T, np.sign(centre @ centre.T)
    parts, blocks = [slice(0, 2), slice(2, 4)], {}
    for a, b in (0, 0), (0, 1), (1, 1):
        entries = FloatBalls.around(
            *(x[parts[a], parts[b]] for x in (centre, radii)), (a + b) * apart
        )
        blocks[a, b] = Tensor({0: 2, 1: 2}, entries, FLOATS)
    above = np.zeros((4, 4))
    for (a, b), block in dominating(blocks).items():
        values = np.ldexp(block.entries.midpoints, block.entries.exponent - (a + b) * apart)
        above[parts[a], parts[b]] = values.reshape(2, 2)
        above[parts[b], parts[a]] = values.reshape(2, 2).T
    for sign in 1, -1:
        assert np.linalg.eigvalsh(above - centre - sign * signs * radii).min() > -1e-12


@each_arithmetic
def test_the_bounds_hold_and_stay_close_along_a_signed_chain(numbers):
    exact, bounds = np.eye(4, dtype=int).astype(object), []
    for seed in range(60):
        link = np.concatenate([matrix(seed, 4, 4), matrix(seed + 99, 4, 4)], 1)
        tensor = balls(link, numbers)
        tensor = Tensor({"in": 4, "leg": 2, 0: 4}, tensor.entries, numbers)

        def step(given, tensor=tensor):
            half = (
                contract(given[0][0, 0].renamed("twin", "in"), tensor, ("twin", "leg", 0))
                if given
                else tensor.renamed("twin", "leg", 0)
            )
            return {(0, 0): contract(half, tensor.renamed("twin", "leg", 1), (0, 1))}

        bounds = [carried(step, bounds)]
        exact = sum(part.T.dot(exact).dot(part) for part in (link[:, :4], link[:, 4:]))
    upper, beyond = (midpoints(blocks[0, 0]) for blocks in bounds[0])
    gram = fmpq_mat(exact.tolist())
    assert is_semidefinite(upper - gram)
    assert is_semidefinite(gram - 2 * upper + beyond)
    assert (beyond - upper)[0, 0] * 10**9 < gram[0, 0]


@each_arithmetic
@pytest.mark.parametrize("rank", [1, 2, 4])
def test_a_root_is_above_its_matrix_even_with_a_dead_channel(numbers, rank):
    factor = matrix(rank, 5, rank, 30)
    factor[3] = 0
    gram = dominating({(0, 0): balls(factor.dot(factor.T), numbers)})[0, 0]
    root, exact = midpoints(root_above(gram)), fmpq_mat(factor.dot(factor.T).tolist())
    assert is_semidefinite(excess := root * root.transpose() - exact)
    assert excess[0, 0] * 10**11 < exact[0, 0]


@each_arithmetic
def test_a_wrong_proposal_for_a_root_is_noticed(monkeypatch, numbers):
    gram = balls(np.array([[4, 1], [1, 1]], object), numbers)
    monkeypatch.setattr(
        numbers, "cholesky", lambda *_: gram.entries[::1] if numbers is BALLS else gram.entries
    )
    assert root_above(balls(np.array([[17, 5], [5, 3]], object), numbers)) is None
    assert root_above(balls(np.array([[16, 5], [5, 1]], object), numbers)) is not None


@pytest.mark.parametrize(("radius", "expected"), [(0.2, True), (0.3, False)])
def test_dominance_counts_the_radii(radius, expected):
    entries = FloatBalls.around(np.array([1.5, -1, 1, 2]), radius)
    assert is_dominant(Tensor({0: 2, 1: 2}, entries, FLOATS)) == expected


@pytest.mark.parametrize("kind", ["float16", "bfloat16"])
def test_half_floats_have_the_digest_and_the_balls_of_their_values(kind):
    def entry(*values):
        wide = np.array(values, "<f4")
        data = wide.astype("<f2") if kind == "float16" else wide.view("<u2")[1::2]
        return {"denominator": "4", "shape": [2, 2], kind: b64encode(data.tobytes()).decode()}

    weights = read_weights(Field([entry(0.25, -3, -0.0, 0.25)]))
    in_decimal = read_weights(Field([{"denominator": "4", "rows": ["1 -12", "0 1"]}]))
    assert weights.digest == in_decimal.digest
    assert_encloses(FLOATS.load(weights.matrices[0], [0], [4], 4).entries, [0.25, -3, 0, 0.25])
    for wrong in 0.125, np.nan, np.inf:
        with pytest.raises(Rejected, match="is not an integer"):
            read_weights(Field([entry(1, 1, 1, wrong)]))
