import json
from fractions import Fraction
from importlib import import_module

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cacsym import InputError, LimitError, evaluate, load_network
from cacsym.feedforward import save_feedforward, sawtooth
from cacsym.network import deep_model, evaluate_net, insert_weights
from tests.files.trees import ENTRIES, chain_text, documents, outputs, sizes

MODULE = import_module("cacsym.compute.evaluate")


def saved(path, document):
    path.write_text(json.dumps(document))
    return path


@given(documents(), st.data())
def test_any_tree_follows_the_definition(document, data):
    vectors = [[data.draw(ENTRIES) for _ in range(size)] for size in sizes(document).values()]
    assert evaluate(load_network(document), vectors) == outputs(document, vectors)


@pytest.mark.parametrize(("shared", "count"), [(False, 34), (True, 16)])
def test_the_deep_model_agrees_with_evaluate_net(shared, count):
    weights, vectors = [Fraction(i - 9, i + 1) for i in range(count)], numpy.arange(8).reshape(4, 2)
    literal = evaluate_net(
        insert_weights(shared, deep_model([2, 3, 2, 2]), weights), vectors.tolist()
    )
    assert evaluate(load_network("2,3,2,2", shared=shared, weights=weights), vectors) == literal


def test_a_trained_circuit_agrees_with_cirkit(cli, data, tmp_path):
    for case in json.loads((data / "weights/trained-quad-tree-2x4.outputs.json").read_text()):
        on = saved(tmp_path / "on.json", numpy.eye(3)[case["states"]].tolist())
        result = cli("evaluate", data / "weights/trained-quad-tree-2x4.json", "--on", on, "--json")
        [value] = json.loads(result.out)
        assert float(Fraction(value)) == pytest.approx(case["probability"], rel=1e-5)


def test_a_long_chain_prints_all_its_digits(cli, tmp_path):
    (chain := tmp_path / "chain.json").write_text(
        chain_text(1500, leaf="[[1000, 0], [0, 0.001]]", inner="[[1, 0], [0, 1]]")
    )
    on, power = saved(tmp_path / "on.json", [[1, 1]] * 1500), "1" + "000" * 1500
    assert json.loads(cli("evaluate", chain, "--on", on, "--json").out) == [power, f"1/{power}"]
    assert cli("evaluate", chain, "--on", on).out == (
        f"output 0: {power}\noutput 1: about 1.00000000e-4500, exactly 1/{power}\n"
    )


@pytest.mark.parametrize(
    ("vectors", "message"),
    [
        ([[1, 2]], "a list of 2 vectors, by variable, found a list of 1"),
        ([[1, 2], [1, 2, 3]], r"\[1\]: expected a list of 2 numbers"),
        ([1, 2], r"\[0\]: expected an array"),
        ([[1, 2], [1, float("nan")]], r"\[1\]\[1\]: .*NaN"),
        (numpy.ones(4), "a row for each variable"),
    ],
)
def test_bad_inputs(vectors, message):
    with pytest.raises(InputError, match=message):
        evaluate(load_network("1,2,2", weights=range(10)), vectors)


def test_weights_are_needed(cli, tmp_path):
    result = cli("evaluate", "1,2,2", "--on", saved(tmp_path / "on.json", [[1, 2]] * 2))
    assert (result.code, result.out) == (2, "")
    assert "--weights" in result.err


@pytest.mark.parametrize(
    ("limit", "enough"), [("MAX_VALUE_DIGITS", 31), ("MAX_VECTOR_DIGITS", 61), ("MAX_STEPS", 36)]
)
def test_the_limits(monkeypatch, limit, enough):
    network, vectors = load_network({"pool": [{"input": 2}] * 2}), [[2**90, 0], [2**10, 0]]
    monkeypatch.setattr(MODULE, limit, enough)
    assert evaluate(network, vectors) == [2**100, 0]
    monkeypatch.setattr(MODULE, limit, enough - 1)
    with pytest.raises(LimitError, match="round the weights"):
        evaluate(network, vectors)


@pytest.mark.parametrize("point", [["1/10"], [[0.1]]])
def test_a_relu_network_is_exact(cli, tmp_path, point):
    save_feedforward(sawtooth(3), network := tmp_path / "saw.json")
    on = saved(tmp_path / "on.json", point)
    assert cli("evaluate", network, "--on", on, "--json").out == '["4/5"]\n'
    assert cli("evaluate", network, "--on", on, "--shared").code == 2


def test_a_smooth_network_gives_enclosures(cli, tmp_path):
    layer = {"weights": [[1]], "biases": [0]}
    layers = [{**layer, "activation": "tanh"}, {**layer, "activation": "linear"}]
    network, on = saved(tmp_path / "n.json", {"layers": layers}), saved(tmp_path / "on.json", [1])
    [[low, high]] = json.loads(cli("evaluate", network, "--on", on, "--json").out)
    assert Fraction("0.76159415") < Fraction(low) < Fraction(high) < Fraction("0.76159416")
    assert cli("evaluate", network, "--on", on).out.startswith("output 0: about 0.761594156, bet")
