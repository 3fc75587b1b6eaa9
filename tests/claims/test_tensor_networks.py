"""`rank` and `certify` on tensor networks, against the literal tensor."""

import json
import random
from dataclasses import replace
from fractions import Fraction
from math import prod
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cacsym import certify, load_network, rank
from cacsym.check import limits, prices
from cacsym.errors import InputError, LimitError
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import TensorNetwork, matrix_shape
from cacsym.powers import Powers
from tests.files.test_einsum import EINSUMS
from tests.support.strategies import literal_tensor_rank, row_sets, tensor_networks


def at_random(network, values=range(-(10**6), 10**6)):
    generator = random.Random(0)
    weights = (
        RationalMatrix.of([[generator.choice(values) for _ in range(n)] for _ in range(m)])
        for m, n in map(matrix_shape, network.shapes)
    )
    return replace(network, weights=tuple(weights))


def ring(count, bond=2, size=2, name=None):
    tensors = [(name, [("bond", k), k, ("bond", (k + 1) % count)]) for k in range(count)]
    sizes = dict.fromkeys(range(count), size) | {("bond", k): bond for k in range(count)}
    return TensorNetwork.named(tensors, sizes, range(count))


def torus(side, name=None):
    """A PEPS with periodic boundaries and all sizes 2."""
    sites = [(i, j) for i in range(side) for j in range(side)]
    axes = [
        [(i, j), ("up", i, j), ("up", (i + 1) % side, j), ("in", i, j), ("in", i, (j + 1) % side)]
        for i, j in sites
    ]
    sizes = {index: 2 for indices in axes for index in indices}
    return TensorNetwork.named([(name, indices) for indices in axes], sizes, sites)


def machine(visible, hidden):
    edges = [(None, [v, ~h]) for v in range(visible) for h in range(hidden)]
    return TensorNetwork.named(edges, dict.fromkeys(range(-hidden, visible), 2), range(visible))


def bounds(certificate):
    claim = certificate.claim
    if "rank_at_least" in claim:
        return claim.rank_at_least, claim.rank_at_most
    return claim.width_at_least, claim.width_at_most


@st.composite
def cases(draw, **options):
    """Variables may read one index."""
    network = draw(tensor_networks(**options))
    more = draw(st.lists(st.sampled_from(network.variables), max_size=1))
    network = replace(network, variables=network.variables + tuple(more))
    return network, draw(row_sets(network))


@settings(max_examples=25)
@given(cases())
def test_a_small_rank_at_given_weights_is_exact(case):
    assert bounds(rank(*case)) == (literal_tensor_rank(*case),) * 2


@settings(max_examples=25)
@given(cases(given=False))
def test_the_generic_lower_bound_is_the_rank_at_random_weights(case):
    network, rows = case
    least, most = bounds(rank(network, rows))
    assert least == literal_tensor_rank(at_random(network), rows) <= most


@settings(max_examples=25)
@given(cases(sizes=(2, 3)), st.booleans(), st.integers(1, 3))
def test_a_small_budget_still_encloses_the_rank(case, generic, budget):
    network, rows = case
    network = at_random(network) if generic else network
    asked = replace(network, weights=None) if generic else network
    least, most = bounds(rank(asked, rows, budget=budget))
    assert least <= literal_tensor_rank(network, rows) <= most


@settings(max_examples=25)
@given(cases(given=False, sizes=(1, 2, 4, 8)))
def test_the_flow_meets_the_cut_where_sizes_are_powers_of_one_number(case):
    network, rows = case
    unshared = tuple(tensor._replace(array=k) for k, tensor in enumerate(network.tensors))
    certificate = rank(replace(network, tensors=unshared, array_names=()), rows)
    assert certificate.claim.exact
    assert certificate.document.evidence.lower.rule == "flow"


@settings(max_examples=25)
@given(cases(), st.booleans())
def test_certify_finds_the_best_partition_of_a_small_network(case, generic):
    network = at_random(case[0]) if generic else case[0]
    certificate = certify(replace(network, weights=None) if generic else network)
    least, most = bounds(certificate)
    assert least == literal_tensor_rank(network, certificate.claim.rows.variables(network.inputs))
    assert literal_tensor_rank(network, case[1]) <= most
    assert most <= prod(network.input_sizes) // min(network.input_sizes)


@settings(max_examples=25)
@given(cases(sizes=(1, 2, 5)))
def test_the_checker_stays_within_the_price_that_the_prover_expects(case):
    """An allowance that the checker would just miss must change the plan, and not fail it.

    Writing out and live cuts have allowances of their own, so they are left out.
    """
    network, rows = at_random(case[0], range(-(2**60), 2**60)), case[1]
    with patch.object(limits, "MAX_WRITTEN_OUT", 0), patch("cacsym.bounds.live.MAX_INPUTS", 0):
        allowance = max(0, rank(network, rows).proof.work - 1)
        with patch.object(prices, "allowance", return_value=allowance):
            assert rank(network, rows).proof.work <= allowance


@pytest.mark.parametrize(("count", "least"), [(4, 3), (6, 6), (8, 12), (10, 24)])
def test_a_shared_ring_falls_short_of_its_cut(count, least):
    certificate = rank(ring(count, name="A"), "even")
    assert bounds(certificate) == (least, 2 ** (count // 2))
    assert "exactly" not in certificate.statement


def test_a_minor_goes_beyond_the_flow():
    certificate = rank(ring(40, bond=5, size=3), "first-half")
    assert bounds(certificate) == (25, 25)
    assert certificate.document.evidence.lower.probes


def test_a_long_ring_at_given_weights_meets_its_cut():
    assert bounds(rank(at_random(ring(60, bond=3)), "first-half")) == (9, 9)


def test_weights_that_the_primes_divide():
    matrix = RationalMatrix.of([[(2**24 - 3) * (2**24 - 17), 0, 0], [0, 1, 1], [0, 2, 2]])
    network = TensorNetwork.named([(None, "ab")], {"a": 3, "b": 3}, "ab", [matrix])
    assert bounds(rank(network, "even")) == (2, 2)


def test_the_search_finds_the_checkerboard():
    assert bounds(certify(torus(6)))[0] == 2**18


def test_a_restricted_machine_is_exact():
    assert bounds(certify(machine(24, 10))) == (2**10, 2**10)


def test_a_large_machine_at_given_weights_gets_a_minor():
    network = at_random(machine(40, 40), [Fraction(k, 64) for k in range(1, 256)])
    certificate = rank(network, "even", budget=16)
    assert bounds(certificate) == (16, 2**20)
    assert certificate.statement.endswith("Only a part of the network was contracted for it.")


def test_past_the_limit_the_cut_still_holds():
    certificate = rank(at_random(torus(14)), "first-half")
    assert bounds(certificate) == (0, 2**28)
    assert certificate.statement.endswith("Nothing was contracted for it.")


def test_past_the_limit_a_shared_witness_is_narrowed():
    certificate = rank(torus(14, name="A"), "checkerboard:14", budget=8)
    assert bounds(certificate) == (8, Powers.of(2, 98))
    assert certificate.document.evidence.lower.sizes


def test_what_is_refused():
    with pytest.raises(InputError, match=r"only with shallow networks.*blocks:2"):
        certify(ring(8), against_depth=2)
    with pytest.raises(LimitError, match="index '0' has 16,385"):
        rank(ring(4, size=limits.MAX_WIDTH + 1), "even")


@pytest.mark.parametrize("name", [*EINSUMS, "quimb-mps", "quimb-peps"])
def test_stored_models_have_their_brute_force_ranks(data, name):
    answers = json.loads((data / "models" / f"{name}.answers.json").read_text())
    text = EINSUMS.get(name) or answers["einsum"]
    network = load_network(text, weights=data / "models" / f"{name}.npz")
    for answer in answers["ranks"].values():
        assert bounds(rank(network, answer["rows"])) == (answer["bruteforce_mod_p"],) * 2
