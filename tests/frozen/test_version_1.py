"""Files in format version 1 must open for good. Add to them, but never edit or regenerate one."""

import hashlib
import json
from fractions import Fraction
from math import exp, tanh
from pathlib import Path

import pytest

import cacsym
from cacsym import feedforward
from cacsym.check.core.lemmas import read_toml
from cacsym.network import Conv, Input, Pool
from tests.support.forgery import paths
from tests.support.samples import SCHEMA

FROZEN = Path(__file__).with_name("v1")
CERTIFICATES = sorted((FROZEN / "certificates").iterdir())
NETWORKS = FROZEN / "networks"
#: The fields of version 1, and the values that they choose from.
WORDS = """
    activation afp against_depth all1_matrix almost-all-weights approximation argued basis biases
    bits cacsym-certificate capacity centre checked claim close column columns conv
    copy_first_matrix covering cut degree denominator determinant determinant_power distinct entries
    epsilon error_at_most evaluation evidence exact except_fraction expression for form format
    given-weights grid id_matrix input inputs kind layers lemmas linear logistic loss lower matrices
    matrix modulus name network node of paper paper_width_at_least parameters pick pieces polynomial
    pool positions positivity precision probes product rank rank_at_least rank_at_most relu row rows
    rs rule seed shape shared_weights side size span statement status steps tanh terms theory units
    upper uses vacuous value_at_witness variables version weights weights_sha256 width_at_least
    width_at_most y
"""


def test_no_file_has_changed():
    lines = [
        f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.parent.name}/{file.name}"
        for file in [*CERTIFICATES, *NETWORKS.iterdir()]
    ]
    assert sorted(lines) == sorted((FROZEN / "SHA256SUMS").read_text().splitlines())


@pytest.mark.parametrize("file", CERTIFICATES, ids=lambda file: file.stem)
def test_a_certificate_opens_whole(file, tmp_path, cli):
    assert cacsym.verify(file)[0].verdict == "verified"
    certificate = cacsym.Certificate.load(file)
    SCHEMA.validate(certificate.data)
    assert cli("explain", file).code == 0
    certificate.save(tmp_path / "again.json")
    assert (tmp_path / "again.json").read_bytes() == file.read_bytes()


def test_the_certificates_have_every_kind_rule_field_and_lemma():
    """That is, every word that version 1 knows."""
    used = {
        word
        for file in CERTIFICATES
        for path, value in paths(json.loads(file.read_text()))
        for word in (path.rpartition(".")[2], value)
        if isinstance(word, str)
    }
    known = {*read_toml("version-1"), *WORDS.split()} - {"chains", "fields"}
    assert known - used == set()


def test_a_circuit_without_weights():
    network = cacsym.load_network(NETWORKS / "shapes.json")
    children = [
        Conv((3, 2), Conv((2, 4), Input(4))),
        Input(3),
        Conv((3, 2), Pool(Input(2), Input(2))),
    ]
    assert network.shape == Conv((2, 3), Pool(children[0], Pool(*children[1:])))


def test_a_circuit_with_weights_and_variables():
    network = cacsym.load_network(NETWORKS / "weights.json")
    first, second = 7 * 2, 11 * (Fraction(2, 2) + Fraction(3, 4) + 5)
    outputs = cacsym.evaluate(network, [[7, 11], [2, 3, 5]])
    assert list(outputs) == [first - second, Fraction(2, 3) * first + second / 10]


def test_a_relu_network():
    network = feedforward.load_feedforward(NETWORKS / "relu.json")
    assert list(feedforward.evaluate(network, ["3/4"])) == [Fraction(1, 2), Fraction(19, 40)]


def test_a_network_of_sigmoids():
    network = feedforward.load_feedforward(NETWORKS / "sigmoids.json")
    hidden = tanh(3 / (1 + exp(-1)) - 1 / (1 + exp(-1.5)) - 1)
    first = 1 / (1 + exp(0.25 - 2 * hidden))
    outputs = feedforward.evaluate(network, [3, 1])
    assert [float(end) for ends in outputs for end in ends] == pytest.approx(
        [first] * 2 + [1 - first] * 2
    )
