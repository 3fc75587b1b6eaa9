import json
from fractions import Fraction

import flint
import numpy as np
import pytest

from cacsym import load_network
from cacsym.network import extract_weights
from tests.poly.reference import literal_value, python_value


def test_closed_form_in_each_format(cli):
    assert cli("polynomial", "1,2,2").out.startswith("(\n    (w2*w5 - w3*w4)\n")
    assert cli("polynomial", "1,2,2", "--format", "latex").out.startswith(r"\begin{aligned}")
    form = json.loads(cli("polynomial", "2,3,2,2", "--shared", "--y", 1, "--format", "json").out)
    assert (form["size"], form["degree"], form["variables"]) == ("4", "28", "16")
    assert form["factors"][:2] == [
        {"polynomial": "w12*w15 - w13*w14", "power": "8"},
        {"polynomial": "w3*w6**2 + w4*w8**2 + w5*w10**2", "power": "1"},
    ]


def test_expansion_in_each_format(cli, tmp_path):
    command = "polynomial", "1,1,1", "--shared", "--expand"
    assert cli(*command).out == "w0*w1**2\n"
    assert cli(*command, "--format", "latex").out == "w_{0} w_{1}^{2}\n"
    assert cli(*command, "--format", "json", "-o", tmp_path / "p.json").out == ""
    form = json.loads((tmp_path / "p.json").read_text())
    assert (form["terms"], form["polynomial"]) == (1, "w0*w1**2")


def test_value_in_each_format(cli, tmp_path):
    (tmp_path / "w.json").write_text('[-1, "1/3", 0.5]')
    command = "polynomial", "1,1,1", "--weights", tmp_path / "w.json"
    assert cli(*command).out == "-1/6\n"
    assert cli(*command, "--format", "latex").out == "-\\frac{1}{6}\n"
    assert json.loads(cli(*command, "--format", "json").out)["value"] == "-1/6"


def test_a_value_of_many_digits(cli, data):
    path = data / "weights" / "gaussian-1-2-2-2-2-2.npy"
    printed = cli("polynomial", "1,2,2,2,2,2", "--weights", path).out
    weights = [Fraction(float(w)) for w in np.load(path)]
    assert len(printed) > 100_000
    assert flint.fmpq(printed.strip()) == python_value(
        cli("polynomial", "1,2,2,2,2,2").out, weights
    )


def test_inline_weights(cli, tmp_path):
    leaves = [{"conv": rows, "of": {"input": 2}} for rows in ([[1, 2], [3, 4]], [[0, 1], [5, 1]])]
    path = tmp_path / "net.json"
    path.write_text(json.dumps({"conv": [[2, "1/3"]], "of": {"pool": leaves}}))
    network = load_network(path)
    weights = extract_weights(False, network.convnet())
    assert cli("polynomial", path).out == f"{literal_value(network, weights)}\n" == "20/3\n"
    assert cli("polynomial", path, "--closed-form") == cli("polynomial", "1,2,2")
    assert cli("polynomial", path, "--expand") == cli("polynomial", "1,2,2", "--expand")


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("1,2", 2, "three entries"),
        ("1,2,2 --inputs 4", 2, "cacsym rank"),
        ("1,2,2 --expand --weights w.json", 2, "only one of"),
        ("--inputs 65536 --width 100 --expand", 3, "closed form"),
    ],
)
def test_refusals(cli, arguments, code, message):
    result = cli("polynomial", *arguments.split())
    assert (result.code, result.out) == (code, "")
    assert message in result.err
