"""The guards of the rules `decomposition`, `matrix`, `koszul` and `dimension`."""

import numpy as np
import pytest

from tests.support.forgery import changed, verdict
from tests.support.samples import SAMPLES
from tests.support.tensor_builder import (
    CHAIN,
    CUBE,
    CUT,
    DIMENSION,
    EXPONENTIALS,
    KOSZUL,
    MACHINE,
    contraction,
    decomposition,
    from_above,
    stronger,
)

NONE = {"rule": "none"}
OWN, MATRIX = SAMPLES["tensors-decomposition"], SAMPLES["tensors-matrix"]
BY_KOSZUL, BY_DIMENSION = SAMPLES["tensors-koszul"], SAMPLES["tensors-dimension"]


def _planted(sizes, terms, seed):
    random = np.random.default_rng(seed)
    factors = [random.integers(-99, 100, (terms, size)) for size in sizes]
    rows = np.einsum("za,zb,zc->abc", *factors).reshape(-1, sizes[-1]).tolist()
    return rows, [[[1] * terms], *(factor.tolist() for factor in factors)]


@pytest.mark.parametrize("place", [0, 13, 26])
def test_a_decomposition_must_equal_every_entry(place):
    rows, factors = _planted((3, 3, 3), 4, 0)
    assert verdict(from_above(CUBE, NONE, decomposition(factors, 1), 0, 4, [rows])).startswith(
        "verified"
    )
    rows[place // 3][place % 3] += 1
    found = verdict(from_above(CUBE, NONE, decomposition(factors, 1), 0, 4, [rows]))
    assert "is not the network's tensor" in found


def test_no_factors_are_the_zero_tensor_only():
    for entry, expected in (0, "verified"), (1, "rejected"):
        weights = [[[0, 0, 0]] * 8 + [[0, 0, entry]]]
        assert verdict(from_above(CUBE, NONE, decomposition([], 1), 0, 0, weights)).startswith(
            expected
        )


def test_two_variables_on_one_index_are_zero_where_they_differ():
    diagonal = {"sizes": [2], "variables": [0, 0], "tensors": [[0]]}
    ones, units = [[[1]], [[1, 1]], [[1, 1]]], [[[1, 1]], *[[[1, 0], [0, 1]]] * 2]
    for factors, expected in (ones, "rejected"), (units, "verified"):
        upper, width = decomposition(factors, 1), len(factors[1])
        assert verdict(from_above(diagonal, NONE, upper, 0, width, [[[1, 1]]])).startswith(expected)


@pytest.mark.parametrize("slices", [3, 5, 7])
@pytest.mark.parametrize("terms", [1, 2, 5, 9])
def test_a_koszul_flattening_counts_generic_products_exactly(slices, terms):
    network, rule = (
        CUBE | {"sizes": [7, 9, 9]},
        KOSZUL | {"shape": [slices, 9, 9], "modulus": 65521},
    )
    weights = [_planted((7, 9, 9), terms, terms)[0]]
    assert verdict(stronger(network, rule, terms, 63, weights)).startswith("verified")


def test_weak_evidence_for_the_matricization_is_not_said_to_be_all_that_it_gives():
    """Its rank is 3, and the evidence shows only 0."""
    assert "The matricization with rows 0 has rank at least 0." in verdict(BY_KOSZUL)


_GIVEN = [_planted((3, 3, 3), 1, 0)[0]]
_NO_WEIGHTS = from_above(CHAIN, NONE, decomposition([], 2), 0, 0, None)
_OF_THREE = from_above(CUBE, NONE, {"rule": "matrix", "rank": CUT}, 0, 9, None)
_EXPONENTIAL = from_above(MACHINE, NONE, decomposition([], 4), 0, 0, EXPONENTIALS)


@pytest.mark.parametrize(
    ("certificate", "reason"),
    [
        (stronger(CUBE, DIMENSION, 2, 9, _GIVEN), "says nothing about given weights"),
        (_NO_WEIGHTS, "needs given weights"),
        (_EXPONENTIAL, "needs rational weights"),
        (_OF_THREE, "expected two variables"),
        (changed(MATRIX, "claim.rows", "0,1"), "expected two variables"),
        (changed(MATRIX, "evidence.upper.rank", {"rule": "matrix"}), "evidence.upper.rank.rule"),
        (changed(MATRIX, "parameters.decomposition_sha256", "0"), 'expected "decomposition"'),
        (changed(OWN, "parameters.decomposition_sha256", "0"), "decomposition_sha256: expected"),
        (changed(BY_KOSZUL, "evidence.stronger.shape", [4, 3, 3]), "an odd number"),
        (changed(BY_KOSZUL, "evidence.stronger.shape", [3, 700, 3]), "rows in a dense minor"),
        (changed(BY_KOSZUL, "evidence.stronger.groups", [0, 1, 1]), "needs a variable"),
        (changed(BY_KOSZUL, "claim.rows", "0"), 'unexpected field "rows"'),
        (changed(BY_DIMENSION, "evidence.stronger.samples", 4096), "rows in a dense minor"),
        (changed(BY_DIMENSION, "evidence.lower", contraction([], seed=0)), "these rows give 3"),
    ],
)
def test_guards(certificate, reason):
    assert reason in verdict(certificate)


@pytest.mark.parametrize("sample", [OWN, MATRIX, BY_KOSZUL, BY_DIMENSION])
@pytest.mark.parametrize("version", [1, 2])
def test_earlier_versions_have_none_of_these(sample, version):
    assert verdict(changed(sample, "version", version)).startswith("rejected")
