import gc
import subprocess
import sys

import numpy
import pytest

from cacsym import InputError, LimitError, Network, load_network
from cacsym.network import Conv, Input, deep_model, insert_weights, pool, witness
from tests.files.trees import flat

FIGURE_2 = deep_model([2, 3, 2, 2])


@pytest.mark.parametrize(
    "source",
    [
        *["2,3,2,2", "[2, 3, 2, 2]", " (2,3,2,2) ", "2 3 2 2", [2, 3, 2, 2], (2, 3, 2, 2)],
        *[numpy.array([2, 3, 2, 2]), FIGURE_2, Network(FIGURE_2)],
    ],
)
def test_every_spelling_of_a_network(source):
    assert load_network(source, shared=True, y=1) == Network(FIGURE_2, shared=True, y=1)


@pytest.mark.parametrize("inputs", [65536, "65536", "2^16", "2**16", "65,536", "4^8"])
def test_the_full_depth_network(inputs):
    assert load_network(inputs=inputs, width=100, input_size=3).rs == (1, *[100] * 16, 3)
    assert load_network("1,2,3", inputs=inputs).inputs == 65536


def test_the_limit_on_inputs():
    assert load_network(inputs="2^128", width=2).inputs == 2**128
    for inputs in "2^129", 2**129, "2^99999999999", "9" * 5000:
        with pytest.raises(LimitError, match=r"2\^128"):
            load_network(inputs=inputs, width=2)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("2,3", {}, "at least three entries.*output to input"),
        ("7", {}, "at least three entries"),
        ("2,0,2", {}, r"rs\[1\].*output to input"),
        ("2,x,2", {}, r'rs\[1\].*"x".*output to input'),
        ("2,2.5,2", {}, r"rs\[1\]"),
        ("2,,2,2", {}, r"rs\[1\]"),
        ([2, True, 2], {}, r"rs\[1\]"),
        ("2,3,2,2", {"y": 2}, "y must be from 0 to 1"),
        ("2,3,2,2", {"y": -1}, "y: expected"),
        ("2,3,2,2", {"shared": "no"}, "true or false"),
        ("2,3,2,2", {"inputs": 6}, "power of two"),
        ("2,3,2,2", {"inputs": "many"}, "power of two"),
        ("2,3,2,2", {"inputs": 2}, "at least 4"),
        ("2,3,2,2", {"width": 2}, "--width does not apply to an rs list"),
        (FIGURE_2, {"inputs": 8}, "--inputs does not apply"),
        (Network(FIGURE_2), {"input_size": 8}, "--input-size does not apply"),
        ({"input": 2}, {"width": 2}, "does not apply to a network file"),
        ({"regions": {}}, {}, "give --width"),
        ({"regions": {}}, {"width": 2, "inputs": 4}, "does not apply to a region graph"),
        ({"layers": []}, {}, "feed-forward"),
        ({"lemmas": []}, {}, "a certificate"),
        ({"conv": [[1]], "of": {"input": 1}}, {"weights": [1]}, "already holds its weights"),
        (None, {}, "name a network"),
        (None, {"inputs": 8}, "name a network"),
        (None, {"inputs": 12, "width": 2}, "power of two"),
        (None, {"inputs": 8, "width": 0}, "--width: expected"),
        ("missing.json", {}, "cannot read missing.json"),
        (3, {}, "expected an rs list"),
    ],
)
def test_bad_parameters(source, options, message):
    with pytest.raises(InputError, match=message):
        load_network(source, **options)


def test_a_file_may_be_named_like_a_list(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a,b").write_text('{"input": 5}')
    assert load_network("a,b").shape == Input(5)


def test_a_convnet_brings_its_matrices():
    assert flat(load_network(insert_weights(False, FIGURE_2, range(34)))) == list(range(34))
    assert flat(load_network(witness([1, 2, 2]), shared=True)) == [1, 1, 1, 0, 0, 1]
    with pytest.raises(InputError, match="every matrix or none"):
        load_network(Conv([[1]], Conv((1, 1), Input(1))))


def test_sharing_needs_equal_matrices():
    unequal = Conv([[1]], pool(*(Conv([[x]], Input(1)) for x in (2, 2, 3))))
    with pytest.raises(InputError, match="layer 0"):
        load_network(unequal, shared=True)


def test_a_network_keeps_its_options():
    network = load_network("2,3,2,2", shared=True, y=1)
    assert load_network(network) is network
    weighted = load_network(network, weights=range(16))
    assert (weighted.shared, weighted.y, flat(weighted)) == (True, 1, list(range(16)))
    assert load_network(load_network("2,3,2,2", shared=True, weights=range(16)), y=1) == weighted


def test_a_failure_leaves_the_collector_running():
    with pytest.raises(InputError):
        load_network("0,0,0")
    assert gc.isenabled()


def test_an_rs_list_loads_no_heavy_library():
    script = (
        "import sys, cacsym; cacsym.load_network('1,2,2', weights=range(10));"
        "sys.exit(len({'numpy', 'networkx', 'flint', 'sympy'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
