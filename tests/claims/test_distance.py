"""`distance`, `flatten --epsilon` and the fitted upper bound, against the literal tensors."""

import json
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from opt_einsum import contract

import cacsym
from cacsym import InputError, NoProofError, certify, distance, flatten, load_network
from cacsym.bounds.cp.term_sweep import TermSweep
from cacsym.engine.scaling import balanced
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import as_tensor_network, dense_tensor
from tests.support.forgery import changed, paths, verdict, with_lemmas
from tests.support.strategies import tensor_train, tree_networks, with_random_arrays

seeds = st.integers(0, 99)
scalings = st.sampled_from([(1,), (Fraction(1, 10**30), 1, 10**30)])


def entries(network):
    return list(map(Fraction, dense_tensor(as_tensor_network(network)).vec))


def squared_distance(first, second):
    a, b = entries(first), entries(second)
    return sum((x - y) ** 2 for x, y in zip(a, b, strict=True)) / sum(x * x for x in a)


def circuit(rs, seed=0, low=-1):
    count = load_network(rs).weight_space_dim
    return load_network(rs, weights=np.random.default_rng(seed).uniform(low, 1, count))


def assert_six_digits(first, second):
    claim = distance(first, second).claim
    least, most = claim.distance_at_least.fraction(), claim.distance_at_most.fraction()
    assert least**2 <= squared_distance(first, second) <= most**2
    assert most <= max(least * Fraction(1_000_001, 1_000_000), Fraction(2, 10**30))


@settings(max_examples=15)
@given(tree_networks(), seeds, scalings)
def test_the_distance_on_one_tree(shape, seed, scales):
    first, second = (with_random_arrays(shape, s, scales) for s in (seed, seed + 1))
    assume(any(entries(first)))
    assert_six_digits(first, second)


def test_a_difference_far_below_what_floats_resolve():
    network = circuit("1,2,2,2")
    top, *below = network.weights
    nudged = RationalMatrix.of([[top[0][0] + Fraction(1, 10**22), top[0][1]]])
    assert_six_digits(network, replace(network, weights=(nudged, *below)))


def test_equal_functions_are_called_equal():
    network = circuit("1,2,2,2")
    for pair in (network, flatten(network)), (flatten(network), network):
        certificate = distance(*pair)
        assert certificate.claim.distance_at_least == 0 == certificate.claim.distance_at_most
        assert "exactly 0: the two tensors are equal" in certificate.statement


def test_rings_and_other_trees():
    ring = with_random_arrays(load_network("iaj,jbk,kcl,ldi->abcd", width=2), 0)
    crossed = replace(circuit("1,2,2,2", 1), variables=(0, 2, 1, 3))
    for pair in (ring, with_random_arrays(ring, 1)), (ring, crossed), (circuit("1,2,2,2"), crossed):
        assert_six_digits(*pair)


def test_two_peps(data):
    first, second = (load_network(data / f"models/{name}.json") for name in ("peps", "peps-b"))
    operands = (
        [
            x
            for t in n.tensors
            for x in (np.array(n.weights[t.array], float).reshape(n.shapes[t.array]), t.indices)
        ]
        for n in (first, second)
    )
    a, b = (contract(*each, first.variables) for each in operands)
    claim, error = distance(first, second).claim, np.linalg.norm(a - b) / np.linalg.norm(a)
    assert error * (1 - 1e-6) < claim.distance_at_least < error < claim.distance_at_most


@pytest.fixture
def in_floats(monkeypatch):
    monkeypatch.setattr("cacsym.claims.distance_arithmetic._QUICK", 0)


@settings(max_examples=25)
@given(tree_networks(), seeds, scalings)
def test_floats_enclose_the_distance_side_by_side_too(shape, seed, scales):
    other = with_random_arrays(shape, seed + 1, scales)
    assume(any(entries(shape)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("cacsym.claims.distance_arithmetic._QUICK", 0)
        patch.setattr("cacsym.check.arguments.distance.rule._BITS_THAT_FLOATS_KEEP", 99)
        patch.setattr("cacsym.check.measure.DIGITS", 13)
        claim = distance(shape, other).claim
    least, most = claim.distance_at_least.fraction(), claim.distance_at_most.fraction()
    assert least**2 <= squared_distance(shape, other) <= most**2


def test_long_signed_trains_stay_in_floats(in_floats):
    first = with_random_arrays(tensor_train(80, 4), 0)
    *same, last = first.weights
    scaled = RationalMatrix.of([[x * Fraction(9, 8) for x in row] for row in last])
    certificate = distance(first, replace(first, weights=(*same, scaled)))
    assert certificate.data["evidence"]["arithmetic"] == {"numbers": "float64"}
    assert 0.1249999 < certificate.claim.distance_at_least < 0.125
    assert 0.125 < certificate.claim.distance_at_most < 0.1250001


def test_trees_that_differ_too_much_are_refused(data):
    names = "chow-liu-16", "digits-tree-16"
    with pytest.raises(cacsym.LimitError, match="on trees that are more alike"):
        distance(*(load_network(data / f"models/{name}.safetensors") for name in names))


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (load_network("1,2,2,2"), "the second network has none"),
        (circuit("1,2,2"), "have 4 and 2 variables"),
        (circuit("1,2,2,3"), "variable 0 has size 2 in the first and 3 in the second"),
    ],
)
def test_other_pairs_are_refused(other, message):
    with pytest.raises(InputError, match=message):
        distance(circuit("1,2,2,2"), other)


def test_no_error_is_relative_to_zero():
    zero = load_network("1,1,1", weights=[0, 1, 1])
    with pytest.raises(InputError, match="the tensor is zero"):
        distance(zero, circuit("1,1,1"))
    assert distance(circuit("1,1,1"), zero).claim.distance_at_least > 0.999999


QUARTER = distance(*(load_network("1,1,1", weights=[w, 1, 1]) for w in (4, 3))).data


@pytest.mark.parametrize(
    ("least", "most", "holds"),
    [
        ("0", "1", True),
        ("1/4", "1/4", True),
        ("250000001/1000000000", "1", False),
        ("0", "249999999/1000000000", False),
        ("0", "0", False),
    ],
)
def test_the_checker_holds_each_end_against_the_distance(least, most, holds):
    claim = QUARTER["claim"] | {"distance_at_least": least, "distance_at_most": most}
    assert verdict(with_lemmas(QUARTER | {"claim": claim})).startswith("verified") == holds


def test_the_sentence_names_the_norm_and_the_reference():
    assert verdict(QUARTER).startswith(
        "verified: For the given weights, the relative error ||A - B|| / ||A|| in the Frobenius "
        "norm is from 2.4999999e-1 to 2.5000001e-1. A is the tensor of output 0 of the network"
    )


def test_the_checker_refuses_a_zero_reference_and_other_variables():
    def pair(first, second):
        one, two = (distance(circuit(rs), circuit(rs)).data for rs in (first, second))
        one["parameters"]["other"] = two["parameters"]["other"]
        return changed(one, "evidence.other", two["evidence"]["other"])

    assert "do not have the same variables" in verdict(pair("1,1,1", "1,1,2"))
    zero = distance(circuit("1,1,1"), load_network("1,1,1", weights=[0, 1, 1])).data
    zero["parameters"] |= zero["parameters"]["other"]
    zero["evidence"] |= zero["evidence"]["other"]
    assert "not shown to be other than zero" in verdict(zero)


@pytest.mark.parametrize("kind", ["distance", "approximate-capacity"])
def test_no_field_can_go_or_come(kind):
    sample = QUARTER if kind == "distance" else certify(circuit("1,2,2"), epsilon="1/100").data
    for path, value in paths(sample):
        if not path.startswith(("lemmas.", "evidence.spectrum.")):
            copies = [changed(sample, path, ...)]
            copies += [changed(sample, f"{path}.shallow", [])] if isinstance(value, dict) else []
            assert not any(verdict(copy).startswith(("verified", "fault")) for copy in copies), path


def test_the_checker_measures_the_shallow_network_itself():
    certificate = certify(circuit("1,2,2"), epsilon="1/10000").data
    assert certificate["claim"]["width_at_most"] == "2"
    for i, matrix in enumerate(certificate["evidence"]["shallow"]):
        halved = str(2 * int(matrix["denominator"]))
        wrong = {"denominator": halved, "rows": ["1 1"] * (2 if i else 1)}
        found = verdict(changed(certificate, f"evidence.shallow.{i}", wrong))
        assert found.startswith("rejected: evidence.shallow: the squared relative error is only")
    assert "expected 2" in verdict(changed(certificate, "claim.width_at_most", "1"))
    assert "expected one row" in verdict(changed(certificate, "evidence.shallow.2", ...))


@settings(max_examples=25)
@given(tree_networks(), seeds)
def test_a_sweep_gives_the_inner_products_with_rank_one_terms(shape, seed):
    network, random = with_random_arrays(shape, seed, (1,)), np.random.default_rng(seed)
    tensor = np.array(entries(network), float).reshape(network.input_sizes)
    assume(tensor.any())
    terms = [random.normal(size=(2, size)) for size in network.input_sizes]

    def literal():
        operands = [x for v, vectors in enumerate(terms) for x in (vectors, [50, v])]
        return np.einsum(tensor, range(tensor.ndim), *operands, [50]) / np.linalg.norm(tensor)

    def update(variable, others):
        assert (others * terms[variable]).sum(1) == pytest.approx(literal())
        return random.normal(size=others.shape)

    sweeper = TermSweep(balanced(network))
    sweeper.sweep(terms, update)
    assert sweeper.products(terms) == pytest.approx(literal())


@settings(max_examples=10)
@given(tree_networks(), seeds, scalings)
def test_a_flattened_network_is_as_close_as_asked(shape, seed, scales):
    network = with_random_arrays(shape, seed, scales)
    assume(any(entries(network)))
    assert squared_distance(network, flatten(network, epsilon="1/5")) <= Fraction(1, 25)


def test_the_trained_circuit_is_enclosed_from_both_sides(data):
    network = load_network(data / "weights" / "trained-quad-tree-2x4.json")
    claim = certify(network, epsilon="1/10").claim
    assert claim.width_at_least == 16 <= claim.width_at_most <= 18


def test_flatten_takes_a_cycle_exactly_but_fits_only_trees():
    ring = load_network("iaj,jbk,kci->abc", weights=[np.ones((2, 2, 2))] * 3)
    assert distance(ring, flatten(ring)).claim.distance_at_most == 0
    with pytest.raises(InputError, match="has a cycle; certify --epsilon"):
        flatten(ring, epsilon="1/2")


def test_a_fit_never_writes_the_tensor_out():
    shape = load_network(inputs=128, width=2, input_size=2)
    weights = np.random.default_rng(0).uniform(0.9, 1, shape.weight_space_dim)
    network = load_network(shape, weights=weights)
    assert flatten(network, epsilon="1/10").shape.children[0].output_size == 1


def test_when_the_budget_runs_out_the_best_error_is_proved():
    with pytest.raises(
        NoProofError, match=r"1 steps ran out\. The best error proved is 0\.\d+, at"
    ):
        flatten(circuit("1,3,3,3"), epsilon="1/1000", budget=1)


def test_the_commands(cli, data, tmp_path):
    deep, small = data / "weights" / "trained-quad-tree-2x4.json", tmp_path / "small.json"
    result = cli("flatten", deep, "--epsilon", "1/2", "-o", small)
    assert "relative Frobenius error 4" in result.out.splitlines()[0]
    assert cli("distance", deep, small, "-o", small).code == 2
    assert cli("distance", deep, small, "-o", tmp_path / "d.json").code == 0
    assert "relative error" in cli("explain", tmp_path / "d.json", "--format", "latex").out
    assert cli("flatten", deep, "--epsilon", "1", "-o", small).code == 2
    for name, weights in ("a", [4, 1, 1]), ("b", [3, 1, 1]):
        (tmp_path / f"{name}.json").write_text(json.dumps(weights))
    both = "--weights", tmp_path / "a.json", "--other-weights", tmp_path / "b.json"
    assert "from 2.4999999e-1 to" in cli("distance", "1,1,1", *both).out
    assert cacsym.verify(tmp_path / "d.json")[0].verdict == "verified"


def test_a_wide_circuit_gets_orders_that_join_its_pools_first(monkeypatch):
    monkeypatch.setattr("cacsym.claims.written_out._CHEAP_NORM", 10**12)
    first, second = (circuit("1,20,20,20", seed) for seed in (0, 1))
    expected = distance(first, second).claim.distance_at_most
    monkeypatch.setattr("cacsym.claims.distance_arithmetic._QUICK", 0)
    certificate = distance(first, second)
    assert len(certificate.data["evidence"]["orders"]) == 3
    assert float(certificate.claim.distance_at_most) == pytest.approx(float(expected))
