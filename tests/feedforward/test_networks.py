import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cacsym.errors import InputError, LimitError
from cacsym.feedforward import (
    FeedForward,
    Layer,
    evaluate,
    evaluation,
    load_feedforward,
    pieces,
    save_feedforward,
    sawtooth,
)
from tests.support import reference
from tests.support.forgery import changed
from tests.support.reference import real

HIDDEN = ("relu", "logistic", "tanh", "linear")
points = st.lists(reference.numbers, min_size=2, max_size=2)


@given(reference.networks(HIDDEN, ("linear", "softmax"), inputs=2), points)
def test_outputs_are_exact_for_relu_and_narrow_enclosures_otherwise(network, point):
    exact = all(layer.activation in ("relu", "linear") for layer in network.layers)
    for found, true in zip(
        evaluate(network, point), reference.outputs(network, point), strict=True
    ):
        assert isinstance(found, Fraction) == exact
        low, high = (found, found) if exact else found
        assert real(low) - 1e-70 <= true <= real(high) + 1e-70
        assert high - low < Fraction(1, 2**98)


def test_huge_arguments_neither_overflow_nor_blur():
    softmax = FeedForward([Layer([[10**300], [10**300], [0]], [0, 0, 0], "softmax")])
    for (low, high), true in zip(evaluate(softmax, ["1/3"]), [0.5, 0.5, 0], strict=True):
        assert low <= true <= high < low + Fraction(1, 2**98)


def test_precision_rises_until_cancellation_is_resolved(monkeypatch):
    hidden = Layer([[1], [1]], [0, 0], "tanh")
    network = FeedForward([hidden, Layer([[10**100, -(10**100)]], [7], "linear")])
    monkeypatch.setattr(evaluation, "MAX_PRECISION", 512)
    [(low, high)] = evaluate(network, [1])
    assert low <= 7 <= high < low + Fraction(1, 2**98)
    monkeypatch.setattr(evaluation, "MAX_PRECISION", 511)
    with pytest.raises(LimitError, match="511 bits of precision"):
        evaluate(network, [1])


def test_the_limit_on_exact_values():
    layers = [Layer([[2**9999]], [0], "relu")] * 10
    assert evaluate(FeedForward(layers), [2**8]) == [2**99998]
    with pytest.raises(LimitError, match="100,000 bits"):
        evaluate(FeedForward(layers), [2**9])


def test_a_point_of_the_wrong_size_is_refused():
    with pytest.raises(InputError, match="expected 1 number, one for each input, found 2"):
        evaluate(sawtooth(1), [0, 1])


def test_the_sawtooth_goes_up_and_down():
    assert [evaluate(sawtooth(3), [Fraction(i, 8)])[0] for i in range(9)] == [0, 1] * 4 + [0]
    assert "(9997 more layers)" in repr(sawtooth(10_000))
    with pytest.raises(LimitError, match="10,000 layers"):
        sawtooth(10_001)
    with pytest.raises(InputError, match="at least 1"):
        sawtooth(0)


def test_layers_take_arrays_and_read_numbers_exactly():
    layer = Layer(np.array([[0.1], [2]], dtype=np.float32), ["0.1", "-1/3"], "relu")
    assert layer.weights == ((Fraction(13421773, 2**27),), (2,))
    assert layer.biases == (Fraction(1, 10), Fraction(-1, 3))


def test_files_and_certificates_give_the_network_back(tmp_path):
    network, path = sawtooth(4), tmp_path / "network.json"
    save_feedforward(network, path)
    assert path.read_text() == (Path(__file__).parents[2] / "examples/sawtooth-4.json").read_text()
    assert load_feedforward(path) == network
    pieces(network).save(path)
    assert load_feedforward(path) == load_feedforward(pieces(network)) == network


def test_a_json_number_means_what_it_says(tmp_path):
    path = tmp_path / "network.json"
    path.write_text('{"layers": [{"weights": [[0.1, 2]], "biases": [1e-3], "activation": "relu"}]}')
    assert evaluate(load_feedforward(path), [1, 1]) == [Fraction(2101, 1000)]


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("layers", ..., 'an object with a list "layers"'),
        ("layers", [], "at least one layer"),
        ("name", "x", "the network: expected only layers, found 'name'"),
        ("layers.1", 3, "layers[1]: expected an object"),
        ("layers.1.biases", ..., 'layers[1]: the field "biases" is missing'),
        (
            "layers.1.bias",
            [0],
            "layers[1]: expected only weights, biases, activation, found 'bias'",
        ),
        ("layers.0.activation", "gelu", "layers[0].activation: expected one of relu, logistic"),
        ("layers.0.activation", "softmax", "layers[0].activation: only the top layer"),
        ("layers.0.weights", [], "layers[0].weights: expected a list of rows"),
        ("layers.0.weights", [1, 1], "layers[0].weights[0]: expected a list of numbers, found 1"),
        ("layers.0.weights", ["1", "1"], "layers[0].weights[0]: expected a list of numbers"),
        ("layers.0.weights", [[1, 1]], "are the weights transposed?"),
        ("layers.1.weights.1", [1], "layers[1].weights[1]: expected 2 numbers as in row 0"),
        ("layers.1.weights.1.0", True, "layers[1].weights[1][0]: expected a finite number"),
        ("layers.2.weights.0", [1, 2, 3], "layers[2].weights: expected rows of 2"),
        ("format", "cacsym-certificate", "of kind approximation or pieces"),
    ],
)
def test_a_bad_file_is_refused_with_the_place(tmp_path, path, value, message):
    file = tmp_path / "bad.json"
    file.write_text(json.dumps(changed(sawtooth(2).to_json(), path, value)))
    with pytest.raises(InputError) as error:
        load_feedforward(file)
    assert str(error.value).startswith(f"{file}: ")
    assert message in str(error.value)


def test_importing_the_package_loads_no_heavy_library():
    code = "import sys, cacsym.feedforward; print({'numpy', 'lark', 'flint'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_deeply_nested_kind_is_refused(tmp_path):
    kind = "[" * 5000 + "]" * 5000
    (file := tmp_path / "bad.json").write_text(
        f'{{"format": "cacsym-certificate", "kind": {kind}}}'
    )
    with pytest.raises(InputError, match="found a list of 1"):
        load_feedforward(file)


def test_the_limit_on_all_the_bits(tmp_path, monkeypatch):
    save_feedforward(FeedForward([Layer([[255]], [0], "relu")] * 3), file := tmp_path / "n.json")
    monkeypatch.setattr("cacsym.feedforward.network.MAX_TOTAL_BITS", 30)
    assert len(load_feedforward(file).layers) == 3
    with pytest.raises(LimitError, match=r"weights\[1\]: .* 30 bits"):
        Layer([["1e5"], ["1e5"], ["never read"]], [0] * 3, "relu")
    monkeypatch.setattr("cacsym.feedforward.network.MAX_TOTAL_BITS", 29)
    with pytest.raises(LimitError, match=r"layers\[2\]: .* 29 bits"):
        load_feedforward(file)
