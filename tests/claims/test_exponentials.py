"""Exact claims about Boltzmann machines and belief networks, against polynomials in t."""

import json
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cacsym
from cacsym import InputError, LimitError, belief_network, boltzmann_machine, certify, rank
from cacsym.kinds import summarize
from cacsym.network.exponentials import ROUNDED, ExponentialMatrix
from tests.support.literal import is_true, number, true_rank

#: Its hidden units give the visible ones only the net inputs -w, 0 and w.
THREE = boltzmann_machine(weights=[[[1, -1], [2, -2], [1, -1], [2, -2]]])
BELIEF = belief_network([[[1, "1/3"], [0.5, -2], [3, 0]], [[1], [-1]]], [[0, 1, 2], [0, 0], [1]])


def widths(certificate):
    return certificate.claim["width_at_least"], certificate.claim["width_at_most"]


@st.composite
def models(draw):
    """Few different parameters, so that many states have equal net inputs."""
    layers = draw(st.sampled_from([(4, 2), (4, 3), (3, 1), (4, 2, 1), (2, 2, 2), (3, 2, 1, 1)]))
    values = st.sampled_from([0, 1, -1, 1, Fraction(1, 2)])
    weights = [[[draw(values) for _ in range(n)] for _ in range(m)] for m, n in pairwise(layers)]
    biases = [[draw(values) for _ in range(size)] for size in layers]
    return draw(st.sampled_from([boltzmann_machine, belief_network]))(
        weights=weights, biases=biases
    )


@settings(max_examples=40)
@given(models(), st.sampled_from(["even", "first-half", "0"]), st.sampled_from([1, 2, 1024]))
def test_claims_hold_for_the_literal_tensor(model, rows, budget):
    ranked = rank(model, rows, budget=budget).data
    assert is_true(ranked)
    assert budget < 4 or number(ranked["claim"]["rank_at_least"]) == true_rank(ranked)
    assert is_true(certify(model, budget=budget).data)


def test_rounding_raises_no_bound():
    machine = boltzmann_machine(weights=[np.outer(range(1, 12), range(1, 6))])
    certificate = certify(machine)
    assert widths(certificate) == ("16", "16")
    assert "exact exponentials" in certificate.statement
    assert certificate.statement.endswith("needs at least 16 product distributions.")
    assert rank(machine, "even").claim["rank_at_most"] == "16"
    assert widths(certify(THREE)) == ("3", "3")


def test_a_rank_at_one_residue_is_no_upper_bound():
    """Both couplings of a hidden unit lie on one side, or are 0. Neither upper bound sees all."""
    machine = boltzmann_machine(weights=[[[1, 0], [3, 0], [0, 1], [0, 3]]])
    claim = rank(machine, "first-half").claim
    assert (claim["rank_at_least"], claim["rank_at_most"], claim["exact"]) == ("1", "2", False)


def test_blocks_pass_the_budget():
    """Six machines side by side, each with two visible units and a rank of 2."""
    machine = boltzmann_machine(weights=[np.kron(np.eye(6, dtype=int), [[1], [2]])])
    tensors = [
        t for t, m in zip(machine.tensors, machine.weights, strict=True) if any(m.numerators)
    ]
    apart = cacsym.TensorNetwork.named(
        [(None, tensor.indices) for tensor in tensors],
        dict.fromkeys(range(18), 2),
        machine.variables,
        [machine.weights[tensor.array] for tensor in tensors],
    )
    certificate = rank(apart, "even", budget=8)
    assert certificate.data["evidence"]["lower"]["rule"] == "blocks"
    assert certificate.claim.rank_at_least == 64


def test_a_common_denominator_with_every_small_factor_loses_nothing():
    denominators = np.reshape([2, 3, 23, 89, 683, 5, 7, 11], (4, 2)).tolist()
    machine = boltzmann_machine(weights=[[[Fraction(1, d) for d in row] for row in denominators]])
    assert widths(certify(machine)) == ("4", "4")


@pytest.mark.parametrize("name", ["model.json", "model.safetensors"])
@pytest.mark.parametrize("model", [THREE, BELIEF])
def test_files_and_graphs_keep_the_parameters(model, name, tmp_path):
    cacsym.save_network(model, tmp_path / name)
    loaded = cacsym.load_network(tmp_path / name)
    assert loaded == model == cacsym.from_networkx(cacsym.to_networkx(model))
    assert loaded.is_exponential
    assert certify(loaded).document.subject == model


def test_a_file_of_rounded_arrays_is_a_network_of_those(tmp_path):
    arrays = [np.array(list(m), float).reshape([2] * m.axes) for m in THREE.weights]
    rounded = cacsym.load_network(
        cacsym.TensorNetwork(THREE.sizes, THREE.variables, THREE.tensors), weights=arrays
    )
    cacsym.save_network(rounded, tmp_path / "rounded.json")
    loaded = cacsym.load_network(tmp_path / "rounded.json")
    assert loaded != THREE
    assert widths(certify(loaded)) == ("4", "4")
    assert "exponential" not in certify(loaded).statement


def test_claims_within_an_error_say_that_they_round():
    one, other = (boltzmann_machine(weights=[[[1], [w]]]) for w in (2, 3))
    within = rank(BELIEF, "even", epsilon="1/1000"), certify(THREE, epsilon="1/100")
    in_nats = certify(THREE, nats="1/100"), cacsym.distance(one, other, norm="tv")
    for certificate in (*within, *in_nats, cacsym.distance(one, other)):
        assert "exponentials rounded to 53 bits" in certificate.statement
        assert "rounded" in summarize(certificate.document).words
        assert "rounded" in summarize(certificate.document).caption
        assert "about the rounded arrays" in " ".join(cacsym.explain(certificate).split())
    exact = certify(THREE)
    assert "rounded" not in summarize(exact.document).words
    assert "nothing was rounded" in " ".join(cacsym.explain(exact).split())
    assert "net inputs" in " ".join(cacsym.explain(exact, "html").split())


def test_evaluate_and_flatten_say_that_they_round(tmp_path, cli):
    [value] = cacsym.evaluate(BELIEF, [[1, 1]] * 3)
    assert repr(value).startswith("AtRoundedExponentials(")
    path, state = str(tmp_path / "model.json"), tmp_path / "state.json"
    cacsym.save_network(boltzmann_machine(weights=[[[1], [2]]]), path)
    state.write_text("[[0, 1], [0, 1]]")
    assert ROUNDED in cli("evaluate", path, "--on", state).out
    code, out, err = cli("evaluate", path, "--on", state, "--json")
    assert (code, err.strip()) == (0, ROUNDED)
    assert float(Fraction(*json.loads(out))) == pytest.approx(1 + np.exp(3))
    printed = cli("flatten", path, "--epsilon", "1/10", "-o", tmp_path / "flat.json").out
    assert printed.startswith("with exponentials rounded, ")


@pytest.mark.parametrize(
    ("tensor", "error", "message"),
    [
        ({"indices": ["a"], "values": [1, 2]}, InputError, "give all the tensors one way"),
        ({"indices": ["a"], "bias": 1, "values": [1, 2]}, InputError, "only one of"),
        ({"indices": ["a"], "coupling": 1}, InputError, "an axis for each index"),
        ({"indices": ["a"], "logistic": 1}, InputError, "a weight for each parent"),
        ({"indices": ["a"], "bias": "x"}, InputError, "bias"),
        ({"indices": ["a"], "bias": 2, "name": "B"}, InputError, "parameters must be equal"),
        ({"indices": ["a", "b"], "logistic": [-400, -400]}, LimitError, "±700"),
        ({"indices": ["a"] * 99, "logistic": [0] * 99}, LimitError, "2\\^n rows"),
    ],
)
def test_faults_in_a_file_are_named(tensor, error, message, tmp_path):
    tensors = [{"indices": ["a"], "bias": 1, "name": "B"}, tensor]
    (tmp_path / "model.json").write_text(json.dumps({"tensors": tensors, "variables": ["a"]}))
    with pytest.raises(error, match=message):
        cacsym.load_network(tmp_path / "model.json")


def test_exponentials_do_not_mix_with_rational_arrays():
    bias = ExponentialMatrix.with_parameters("bias", [Fraction(1)])
    with pytest.raises(InputError, match="all one way"):
        cacsym.TensorNetwork.named([(None, "a")] * 2, {"a": 2}, "a", [bias, bias.select()])


def test_no_exact_claim_about_a_tree_rounds_a_tiny_coupling(tmp_path, cli):
    machine, path = boltzmann_machine(weights=[[["1e-30"], ["1e-30"]]]), tmp_path / "model.json"
    cacsym.save_network(machine, path)
    code, _, err = cli("certify", path, "--against", "self")
    assert code == 2
    assert "with rank, or use --against chain or --epsilon" in err
    for rival in ("chain", machine):
        assert widths(certify(machine, against=rival)) == ("2", "2")
    within = certify(machine, against="self", epsilon="1/10")
    assert "exponentials rounded to 53 bits" in within.statement
