"""The steps from balls to enclosed singular values, each against its formula in docs/theory.md."""

import json
from fractions import Fraction

import numpy as np
import pytest
from flint import arb, fmpz

from cacsym import check
from cacsym.check import limits
from cacsym.check.arguments.spectrum import eigenvalues, frames, singular_values
from cacsym.check.arguments.spectrum.compression import Compressed
from cacsym.check.arguments.spectrum.rule import tail_is_large, tail_is_small
from cacsym.check.core.facts import Fact
from cacsym.check.core.fields import Field
from cacsym.check.engine import rounding
from cacsym.check.engine.balls import BALLS
from cacsym.check.engine.tensors import Tensor
from cacsym.check.network.matricizations import Claimed, Within
from cacsym.check.network.spellings import read_matrix
from tests.support.outcomes import past, refusal
from tests.support.readers import checking
from tests.support.spectra import BY_SPECTRUM, draft, integers

ULP = Fraction(1, 2**100)


@pytest.fixture(autouse=True)
def _checking():
    with checking(192):
        yield


def gram(*rows):
    return [list(map(fmpz, row)) for row in rows]


def test_a_frame_is_made_orthonormal_and_a_dependent_vector_becomes_zero():
    channels = np.array([[0.5, 0, 0], [0, 0, 0], [3, 4, 0], [1, 2, 2]])
    rows = [[1, 5, 1, 0], [2, 0, 2, 0], [0, 0, 1, 0], [1, 0, 1, 1]]
    products = Tensor({"a": 4, "b": 4}, [*map(arb, (channels @ channels.T).ravel())], BALLS)
    found, count = frames.orthonormal_coordinates(products, read_matrix(Field(integers(rows)))[0])
    vectors = np.array([[2, 1, 0], [0, 0, 0], [-1, 2, 0], [0, 0, 5**0.5]]) / 5**0.5
    assert list(map(float, found)) == pytest.approx((vectors @ channels.T).ravel())
    assert count == 3


def test_rounding_to_fixed_point_counts_the_radii_and_two_units():
    unit = 2**eigenvalues.FIXED_POINT_BITS
    entries = [arb(0.5, 1 / unit), arb(-0.25), arb(1.5 / unit), arb(0)]
    matrix, squares, error = eigenvalues.fixed_point(entries, 2)
    assert matrix.tolist() == [[unit // 2, -unit // 4], [1, 0]]
    assert squares == unit**2 * 5 // 16 + 1
    assert float(error * unit) == pytest.approx((1 + 2) * 2)


def test_the_bounds_on_the_eigenvalues_of_each_leading_square():
    matrix = gram([9, 1, 2, 0], [1, 4, 1, 0], [2, 1, 16, 0], [0, 0, 0, 0])
    defects = 2 / 36, 2 / 36 + 8 / 144 + 2 / 64
    least = [9, *(4 * (1 - defect**0.5) for defect in defects), 0]
    assert list(map(float, eigenvalues.least_eigenvalues(matrix))) == pytest.approx(least)
    greatest = [9, 9 + 2**0.5, 16 + 12**0.5, 16 + 12**0.5]
    assert list(map(float, eigenvalues.greatest_eigenvalues(matrix))) == pytest.approx(greatest)
    assert eigenvalues.least_eigenvalues(gram([1, 1], [1, 1])) == [1, 0]
    assert eigenvalues.greatest_eigenvalues(gram([1, 0], [0, 1])) == [1, 1]


def test_each_rounding_goes_outwards():
    assert rounding.at_least_zero(arb(0.5, 0.25)) <= 0.25 < rounding.at_least_zero(arb(0.5, 0.125))
    assert rounding.at_least_zero(arb(0.5, 1)) == 0
    assert 2 <= rounding.root(arb(3, 1)) < 2.001
    for number in Fraction(1, 3), Fraction(-1, 3), Fraction(1, 2**200), Fraction(-1, 2**200):
        ball = arb(number.numerator) / number.denominator
        assert rounding.rounded_down(ball) == number // ULP * ULP
        assert rounding.rounded_up(ball) == rounding.rounded_down(ball) + ULP
    for number in ULP, 3 * ULP, Fraction(3, 4):
        assert rounding.rounded_down(arb(float(number))) == number
    assert 0.24 < rounding.rounded_down(arb(0.5, 0.25)) <= 0.25
    assert rounding.rounded_down(-(arb(2) ** -(2**70))) == -ULP


@pytest.mark.parametrize("n", [1, 2, 3, 5, 7])
def test_a_root_is_rounded_up(n):
    assert rounding.root(arb(2 * n)).fmpq() ** 2 >= 2 * n
    excess = eigenvalues.greatest_eigenvalues(gram([99, n], [n, 99]))[1].fmpq() - 99
    assert excess**2 >= 2 * n**2


def enclosures(network, weights, evidence, rows="0"):
    """What the checker derives under the weakest claim."""
    parts = {"epsilon": "1/2"}, {"width_at_least": "1", "rows": rows}
    evidence = {"lower": BY_SPECTRUM, "spectrum": evidence}
    certificate = draft("approximate-capacity", network, weights, *parts, evidence)
    return check.complete(json.dumps(certificate)).errors.spectrum


def lone(*indices):
    return {"leaves": [{"indices": [index], "tensors": []} for index in indices]}


def spectrum(matrix, basis, denominator=1):
    """Of one matrix, with every line kept."""
    network = {"sizes": [len(matrix), len(matrix[0])], "variables": [0, 1], "tensors": [[0, 1]]}
    evidence = {"rows": lone(0), "columns": lone(1), "order": [[0, 1], [3, 2]]}
    evidence["basis"] = integers(basis, denominator)
    return enclosures(network, [integers(matrix, 777)], evidence)


def floats(intervals):
    return np.array(intervals, float)


def test_a_rough_basis_gives_the_enclosures_of_the_lemma():
    matrix = [[90, 3, -2, 1], [4, 50, 1, 0], [-1, 2, 20, 3], [0, 1, 2, 5]]
    basis = [[100, 3, 0, 1], [-2, 98, 4, 0], [1, -5, 101, 9]]
    C, lows, squares = matrix / np.linalg.norm(matrix), [], [1]
    for i in 1, 2, 3:
        W = np.transpose(basis[:i]) / 100
        S, H = W.T @ W, (C @ W).T @ C @ W
        defect = np.linalg.norm(H / np.outer(*[np.sqrt(H.diagonal())] * 2) - np.eye(i))
        greatest = S.diagonal().max() + np.linalg.norm(S - np.diag(S.diagonal()))
        lows.append(((1 - defect) * H.diagonal().min() / greatest) ** 0.5)
        squares.append(np.linalg.norm(C - C @ W @ W.T) ** 2)
    tails = [sum(low**2 for low in lows[i:]) for i in range(4)]
    found = spectrum(matrix, basis, 100)
    highs = np.sqrt(np.subtract(squares[:-1], tails[1:]))
    assert floats(found.relative) == pytest.approx(np.transpose([lows, highs]))
    assert floats(found.errors) == pytest.approx(np.sqrt([[1, *tails[1:]], squares]).T)
    assert floats(found.norm) == pytest.approx([np.linalg.norm(matrix) / 777] * 2)
    assert 1 / 2 <= found.scale.low < found.scale.high <= 1


def test_each_enclosure_allows_for_the_rounding_of_the_matrix():
    """Here that is two units for each of four entries, and an entry falls by less than one."""
    unit = Fraction(1, 2**eigenvalues.FIXED_POINT_BITS)
    found = spectrum([[4, 0], [0, 3]], [[1, 0], [0, 1]])
    assert 4 * unit <= Fraction(4, 5) - found.relative[0].low <= 5 * unit
    assert 3 * unit <= found.errors[1].high - Fraction(3, 5) <= 5 * unit
    assert 4 * unit <= found.errors[2].high <= 5 * unit


def test_a_useless_basis_shows_only_that_nothing_passes_the_norm():
    found = spectrum([[4, 0], [0, 3]], [[0, 0], [5, 0]])
    assert found.relative == ((0, 1), (0, 1))
    assert found.errors == ((1, 1), (0, 1), (0, 1))


def test_what_is_lost_counts_at_its_upper_end(monkeypatch):
    rough = Compressed([arb(0.5), *[arb(0)] * 3], arb(0.5, 0.25), arb(1))
    monkeypatch.setattr(singular_values, "compression", lambda *_: rough)
    assert 0.75 <= spectrum([[1, 0], [0, 1]], [[1, 0]]).errors[1].high ** 2 < 0.76


def test_an_error_of_exactly_epsilon_is_within_it():
    half = Fraction(1, 2)
    found = spectrum([[1]], [[1]])._replace(errors=[check.Interval(x, x) for x in (1, half, 0)])
    about = Within(None, None, Fact(""), half, Claimed.read(Field("2")))
    assert str(tail_is_small(found, Fact(""), Claimed.read(Field("1")), about).bound) == "1"
    assert refusal(tail_is_large, found, Fact(""), about).startswith("rejected")


@pytest.mark.parametrize("digits", [25, 90])
def test_the_precision_rises_until_the_compression_is_accurate(digits):
    """The matrix is (4 0; 0 3) / 7, as a difference of terms with this many digits."""
    network = {"sizes": [2, 2, 2], "variables": [0, 1], "tensors": [[0, 1, 2], [2]]}
    big = 10**digits
    weights = [integers([[big + 4, big], [0, 0], [0, 0], [big + 3, big]], 7), integers([[1, -1]])]
    evidence = {"rows": lone(0), "columns": lone(1), "order": [[0, 1], [4, 2], [5, 3]]}
    found = enclosures(network, weights, evidence | {"basis": integers([[1, 0], [0, 1]])})
    assert all(high - low < 1e-20 for low, high in found.relative)


def test_only_the_kept_lines_are_contracted():
    """They are a diagonal of each side's pairs, too few for all pairs to be taken."""
    entries = np.random.default_rng(0).integers(-9, 9, (9, 9))
    network = {"sizes": [3] * 4, "variables": [0, 1, 2, 3], "tensors": [[0, 1, 2, 3]]}
    kept = {"kept": [[[1, 1]], [[0, 1], [1, 2]], [[0, 2]]]}
    evidence = {"rows": lone(0, 1) | kept, "columns": lone(2, 3) | kept}
    evidence |= {"order": [[1, 2], [3, 4], [0, 5], [7, 6]], "basis": integers([[1, 2, 3]])}
    found = enclosures(network, [integers(entries.reshape(27, 3))], evidence, "0,1")
    image = entries[np.ix_([1, 5, 6], [1, 5, 6])] @ [1, 2, 3]
    expected = np.linalg.norm(image) / 14**0.5 / np.linalg.norm(entries)
    assert float(found.relative[0].low) == pytest.approx(expected)


def test_a_lone_variable_may_have_a_frame():
    network = {"sizes": [2], "variables": [0], "tensors": [[0]]}
    leaf = {"indices": [0], "tensors": [], "frame": integers([[0, 1]])}
    evidence = {"rows": {"leaves": [leaf]}, "columns": lone(), "order": [[0, 1]]}
    found = enclosures(network, [integers([[3, 4]])], evidence | {"basis": integers([[1]])})
    assert floats(found.errors[1]) == pytest.approx([0, 3 / 5])


def test_one_leaf_may_be_the_whole_network():
    network = {"sizes": [2], "variables": [0], "tensors": [[0]]}
    leaf = {"indices": [0], "tensors": [0], "frame": integers([[1]])}
    evidence = {"rows": {"leaves": [leaf]}, "columns": lone(), "order": []}
    found = enclosures(network, [integers([[3, 4]])], evidence | {"basis": integers([[1]])})
    assert floats(found.singular_values[0]) == pytest.approx([5, 5])


def test_a_frame_in_binary_has_the_same_numerators():
    matrix, _ = read_matrix(Field({"denominator": "4", "shape": [1, 2], "float16": "ADQAuA=="}))
    assert matrix.dense() == [[1, -2]]


def test_the_characters_of_a_frame_are_limited(monkeypatch):
    monkeypatch.setattr(limits, "MAX_WEIGHT_CHARACTERS", 5)
    found = refusal(read_matrix, Field(integers([[1, 2], [3, 4]])))
    assert found == past("the certificate", 5, "characters in a matrix")
