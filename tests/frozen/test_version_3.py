"""Files of release 1.2.0 must open for good. Add to them, but never edit or regenerate one."""

from fractions import Fraction
from math import exp
from pathlib import Path

import pytest

import cacsym
from cacsym.check.core.lemmas import catalogue
from cacsym.check.core.table import KINDS, RULES
from tests.support import frozen
from tests.support.forgery import paths
from tests.support.samples import SCHEMA

FROZEN = Path(__file__).with_name("v3")
CERTIFICATES = sorted((FROZEN / "certificates").iterdir())
NETWORKS = FROZEN / "networks"


def test_no_file_has_changed():
    frozen.require_unchanged(FROZEN)


@pytest.mark.parametrize("file", CERTIFICATES, ids=lambda file: file.stem)
def test_a_certificate_opens_whole(file, tmp_path):
    frozen.require_opening(file, 3, tmp_path)


def test_the_certificates_have_every_kind_rule_field_and_lemma():
    """The next version of the format must list these words here, as version 2's are listed."""
    fields = {
        word
        for path, value in paths(SCHEMA.schema)
        if path.rpartition(".")[2] == "properties"
        for word in value
    }
    words = {*KINDS, *(name for _, name, _, _ in RULES), *fields, *catalogue()}
    assert len(fields) > 100
    assert words - frozen.words_in(CERTIFICATES) == set()


@pytest.mark.parametrize("suffix", ["json", "safetensors"])
def test_a_sparse_circuit(suffix):
    network = cacsym.load_network(NETWORKS / f"sparse.{suffix}")
    first, last = (4 * 3) * (5 + 7), Fraction(2, 2) * (6 * 7)
    assert list(cacsym.evaluate(network, [[2, 3], [5, 7]])) == [2 * first + last / 3]


@pytest.mark.parametrize("suffix", ["json", "safetensors"])
def test_exponential_weights(suffix):
    network = cacsym.load_network(NETWORKS / f"exponentials.{suffix}")
    off, on = (1 / (1 + exp(-net_input)) for net_input in (0.25, 2.25))
    [both_on] = cacsym.evaluate(network, [[0, 1], [0, 1]])
    assert float(both_on) == pytest.approx(off + exp(0.5 - 1) * on, rel=1e-12)
    assert "exact exponentials" in cacsym.certify(network).statement


def test_the_manifest_builds_and_keeps_its_file_names(tmp_path):
    frozen.require_building(FROZEN, tmp_path)
