"""`rank` and `certify` within an error, against the dense SVD."""

from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from cacsym import InputError, certify, load_network, rank
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import as_tensor_network
from tests.support.dense import Dense
from tests.support.strategies import (
    tensor_networks,
    tensor_train,
    tree_networks,
    with_random_arrays,
)

DATA = Path(__file__).parents[1] / "data"
SCALES = [Fraction(10) ** power for power in (-30, -9, 0, 12, 30)]
RING = "iaj,jbk,kcl,ldi->abcd"
epsilons = st.sampled_from([Fraction(9, 10), Fraction(1, 3), Fraction(1, 30), Fraction(1, 10**9)])
networks = st.one_of(
    tensor_networks(),
    tree_networks(),
    tree_networks(scales=SCALES),
    st.builds(with_random_arrays, tensor_networks(False), st.integers(0, 999), st.just(SCALES)),
)


def matrix(entries):
    shapes = load_network("ab->ab", sizes=f"a={len(entries)},b={len(entries[0])}")
    return replace(shapes, weights=(RationalMatrix.of(entries),))


def bounds(certificate):
    return certificate.claim.rank_at_least, certificate.claim.rank_at_most


@settings(max_examples=60)
@given(networks, epsilons, st.sampled_from([1, 2, 1024, 1024]), st.data())
def test_the_bounds_hold_and_meet_within_the_budget(network, epsilon, budget, data):
    rows = data.draw(st.sets(st.integers(0, network.inputs - 1), min_size=1))
    dense = Dense(network, rows)
    if not dense.square:
        with pytest.raises(InputError, match="the tensor is zero"):
            rank(network, rows, epsilon=epsilon)
        return
    certificate = rank(network, rows, epsilon=epsilon, budget=budget)
    (least, most), (low, high) = bounds(certificate), dense.ranks(epsilon)
    assert least <= high
    assert most >= low
    assert certificate.spectrum is None or dense.lies_in(certificate.spectrum)
    if budget == 1024 and low == high:
        assert least == most


@settings(max_examples=15)
@given(networks, epsilons)
def test_a_width_takes_the_best_partition(network, epsilon):
    assume(Dense(network, [0]).square and len(set(network.variables)) == network.inputs)
    every = (
        rows for n in range(network.inputs) for rows in combinations(range(network.inputs), n + 1)
    )
    low, high = map(max, zip(*(Dense(network, rows).ranks(epsilon) for rows in every), strict=True))
    assert low <= certify(network, epsilon=epsilon).claim.width_at_least <= high


@pytest.mark.parametrize("scales", [(1,), SCALES[:1], SCALES[-1:]], ids=["1", "1e-30", "1e30"])
@pytest.mark.parametrize(
    "shapes",
    [
        load_network("1,3,3,3"),
        tensor_train(5, 3),
        load_network("ijkl,ai,bj,ck,dl->abcd", width=2, input_size=3),
        load_network(RING, width=2, input_size=3),
    ],
    ids=["circuit", "train", "tucker", "ring"],
)
def test_errors_just_either_side_of_epsilon_are_told_apart(shapes, scales):
    network = with_random_arrays(as_tensor_network(shapes), 1, scales)
    error = Dense(network, range(0, network.inputs, 2)).errors[2]
    assert bounds(rank(network, "even", epsilon=error + 1e-12)) == (2, 2)
    assert bounds(rank(network, "even", epsilon=error - 1e-12)) == (3, 3)


def test_an_error_of_exactly_epsilon_leaves_both_ranks_open():
    assert bounds(rank(matrix([[4, 0], [0, 3]]), [0], epsilon="3/5")) == (1, 2)


def test_scales_that_cancel_around_a_cycle_change_nothing():
    plain = with_random_arrays(load_network(RING, width=2, input_size=3), 2)
    big = Fraction(10) ** 200
    weights = [np.array(list(each), object).reshape(2, 3, 2) for each in plain.weights]
    for array in weights:
        array[0] *= big
        array[:, :, 0] /= big
    scaled = tuple(RationalMatrix.of(each.reshape(6, 2).tolist()) for each in weights)
    low, _ = Dense(plain, [0, 2]).ranks(0.2)
    assert bounds(rank(replace(plain, weights=scaled), "even", epsilon=0.2)) == (low, low)


def test_where_floats_lose_every_digit_the_claim_is_still_true():
    huge = 10**40
    shapes = load_network("i,iab->ab", width=2, input_size=2)
    terms = [[huge + 1, huge], [huge, huge + 1], [huge, huge], [huge, huge]]
    network = replace(shapes, weights=(RationalMatrix.of([[1, -1]]), RationalMatrix.of(terms)))
    certificate = rank(network, [0], epsilon="1/10")
    assert certificate.claim.rank_at_most == 2
    assert Dense(network, [0]).lies_in(certificate.spectrum)


@pytest.mark.parametrize(
    ("rows", "cut"),
    [("first-half", 2), ([*range(10), *range(20, 30)], 8)],
    ids=["half", "stretches"],
)
def test_a_long_train_is_decided_once_its_leaves_are_reduced(rows, cut):
    network = with_random_arrays(tensor_train(40, 2), 3)
    certificate = rank(network, rows, epsilon="1e-12", budget=cut)
    assert bounds(certificate) == (cut, cut)
    assert certificate.spectrum.errors[cut].high < 1e-12


def test_the_purity_passes_what_the_budget_can_show():
    network = with_random_arrays(tensor_train(24, 2), 0)
    certificate = rank(network, "even", epsilon="1/10", budget=2)
    assert certificate.document.evidence.lower.rule == "purity"
    assert certificate.claim.rank_at_least > 2
    assert certificate.spectrum is None


def test_trained_circuits():
    pixels = load_network(DATA / "models/trained-4x4.json")
    assert bounds(rank(pixels, "even", epsilon="1/1000")) == (12, 12)
    small = load_network(DATA / "weights/trained-quad-tree-2x4.json")
    certificate = certify(small, epsilon=0.01)
    assert certificate.claim.width_at_least == 27
    assert "relative error 1/100" in certificate.statement
    assert "Frobenius norm" in certificate.statement


def test_leaves_of_unequal_ranks_may_meet_past_the_budget():
    network = load_network(DATA / "models/uneven-tree.json")
    certificate = rank(network, "even", epsilon="1/100", budget=2)
    assert bounds(certificate) == (2, 4)
    assert Dense(network, [0, 2, 4]).lies_in(certificate.spectrum)


def test_the_library_returns_the_singular_values_themselves():
    spectrum = rank(matrix([[0, 12], [5, 0]]), [0], epsilon="1/2").spectrum
    enclosures = [*spectrum.singular_values, spectrum.norm, spectrum.errors[1]]
    for (low, high), value in zip(enclosures, [12, 5, 13, Fraction(5, 13)], strict=True):
        assert low <= value <= high < low + Fraction(1, 10**12)


@pytest.mark.parametrize("prove", [certify, lambda network, **more: rank(network, [0], **more)])
@pytest.mark.parametrize(
    ("network", "epsilon", "reason"),
    [
        (matrix([[1]]), 0, "above 0 and below 1"),
        (matrix([[1]]), "1", "above 0 and below 1"),
        (matrix([[1]]), "-1/2", "above 0 and below 1"),
        (matrix([[1]]), "small", "epsilon"),
        (matrix([[1]]), "100%", "above 0 and below 1"),
        (matrix([[1]]), "%", "epsilon"),
        (matrix([[0, 0]]), "1/2", "the tensor is zero"),
        ([1, 2, 2], "1/2", "this network has none"),
    ],
)
def test_refusals_give_the_reason(prove, network, epsilon, reason):
    with pytest.raises(InputError, match=reason):
        prove(network, epsilon=epsilon)


@pytest.mark.parametrize("epsilon", ["0.5%", "1/2 %"])
def test_a_percentage_is_the_same_error(epsilon):
    network = matrix([[1, 0], [0, 1]])
    assert rank(network, [0], epsilon=epsilon).text == rank(network, [0], epsilon="1/200").text


def test_a_deeper_rival_is_refused_with_the_way_round():
    with pytest.raises(InputError, match="blocks:K"):
        certify(matrix([[1]]), epsilon="1/2", against_depth=2)


def test_features_are_refused():
    with pytest.raises(InputError, match="leave the features out"):
        certify(matrix([[1]]), epsilon="1/2", features="x")
