"""Lower bound <= literal rank <= upper bound, whichever argument the prover chose."""

from itertools import combinations, product
from unittest.mock import patch

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from cacsym import LimitError, Network, certify, rank
from cacsym.bounds.circuits.witness import witness_bound
from cacsym.bounds.matricization import Matricization
from cacsym.check import limits
from cacsym.engine.linear import PRIMES
from cacsym.network import deep_model
from cacsym.network.partition import Partition
from cacsym.powers import Powers
from tests.support.strategies import (
    bounds,
    literal_rank,
    networks,
    random_weights,
    row_sets,
    with_weights,
)


@settings(max_examples=300)
@given(networks(), st.data())
def test_the_lower_bound_is_the_generic_rank(network, data):
    rows = data.draw(row_sets(network))
    low, high = bounds(rank(network, rows))
    assert low == literal_rank(network, rows, random_weights(network, 0)) <= high


@settings(max_examples=300)
@given(networks(), st.data(), st.sampled_from([(0, 1), (-1, 0, 1), (1, 2, 3), range(-99, 99)]))
def test_given_weights_get_their_exact_rank(network, data, values):
    rows, weights = data.draw(row_sets(network)), random_weights(network, 1, values)
    low, high = bounds(rank(with_weights(network, weights), rows))
    assert low == literal_rank(network, rows, weights) <= high
    assert low == high or not weights


@settings(max_examples=150)
@given(networks(), st.data(), st.integers(1, 5), st.sampled_from([(0, 1, 2), range(-99, 99)]))
def test_a_small_budget_still_gives_true_bounds(network, data, budget, values):
    rows, weights = data.draw(row_sets(network)), random_weights(network, 2, values)
    low, high = bounds(rank(with_weights(network, weights), rows, budget=budget))
    assert low <= literal_rank(network, rows, weights) <= high


@settings(max_examples=100)
@given(networks(), st.data())
def test_a_witness_proves_no_more_than_the_literal_rank(network, data):
    rows = data.draw(row_sets(network))
    bound = witness_bound(Matricization(network, Partition.listing(rows), 1))
    assert bound.value <= Powers.of(literal_rank(network, rows, random_weights(network, 3)))


@settings(max_examples=100)
@given(networks().filter(lambda network: not network.shared))
def test_certify_finds_the_best_partition(network):
    weights, variables = random_weights(network, 4), range(network.inputs)
    best = max(
        literal_rank(network, {0, *others}, weights)
        for size in variables
        for others in combinations(variables[1:], size)
    )
    claim = certify(network).claim
    assert best <= claim.width_at_least <= claim.width_at_most
    assert (claim.width_at_least == best) == ("rows" in claim)


@pytest.mark.parametrize("shared", [False, True])
def test_every_depth_gets_the_generic_rank(shared):
    for r2, r1, r0, M in product((1, 3), (2, 4), (1, 3, 4), (2, 3)):
        network = Network(deep_model([1, r2, r1, r0, M]), shared)
        weights = random_weights(network, 5)
        for depth, rows in (1, {0, 2, 4, 6}), (2, {0, 1, 4, 5}):
            claim = certify(network, against_depth=depth).claim
            assert int(claim["width_at_least"]) == literal_rank(network, rows, weights)


@settings(max_examples=150)
@given(st.lists(st.integers(1, 5), min_size=4, max_size=4), st.sets(st.integers(0, 7), min_size=1))
def test_routing_meets_the_cut_on_eight_input_models(widths, rows):
    matricization = Matricization(Network(deep_model([1, *widths])), Partition.listing(rows), 1)
    assert witness_bound(matricization).value == matricization.cut.value


#: Dead channels, dependent rows and a huge range, as training leaves them.
TRAINED = [(0, 0, 1, 3), (1, 1, 2), (0, 1, -(10**40), 7 * 10**25), (PRIMES[0], 0, 2 * PRIMES[0], 1)]
tiny_limits = st.fixed_dictionaries(
    {},
    optional={
        "MAX_WORK": st.sampled_from([0, 300, 3000]),
        "MAX_ENTRIES": st.sampled_from([40, 150, 600]),
        "MAX_MINOR": st.integers(1, 3),
        "MAX_WITNESS_ENTRIES": st.just(12),
        "MAX_BALL_WORK": st.just(20_000),
    },
)


@settings(max_examples=200)
@given(networks(), st.data(), st.integers(1, 3), st.sampled_from([None, *TRAINED]), tiny_limits)
def test_every_fallback_gives_true_bounds(network, data, budget, values, lowered):
    rows = data.draw(row_sets(network))
    weights = random_weights(network, 6, values) if values else random_weights(network, 6)
    asked = with_weights(network, weights) if values else network
    with patch.multiple(limits, MAX_WIDTH=limits.MAX_WIDTH, **lowered):
        try:
            low, high = bounds(rank(asked, rows, budget=budget))
            width = certify(asked, budget=budget).claim
        except LimitError as refusal:
            if values and "limit of the checker" in str(refusal):  # a smaller bound was to be had
                raise
            reject()
    literal = literal_rank(network, rows, weights)
    assert low <= literal <= min(high, width.width_at_most)
    if width.rows is not None:
        chosen = width.rows.variables(network.inputs)
        assert width.width_at_least <= literal_rank(network, chosen, weights)
