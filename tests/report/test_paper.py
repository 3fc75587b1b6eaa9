"""Plots as files, and the plain wording of proofs."""

import re
from xml.etree import ElementTree

import pytest
from matplotlib import rcParams

import cacsym
from cacsym.check.core.lemmas import catalogue
from cacsym.report import save_plot, wording
from tests.report.samples import TRAINED

BLANK = r"\{(\w+)\}"


@pytest.fixture(scope="module")
def within():
    return cacsym.rank(cacsym.load_network(TRAINED), "even", epsilon="1/10")


@pytest.mark.parametrize(
    ("name", "mark"),
    [("a.pdf", b"/FontFile2"), ("a.PNG", b"\x89PNG"), ("a.svg", b"<!-- relative error -->")],
)
def test_a_plot_has_the_format_of_its_name_and_always_the_same_bytes(
    within, name, mark, cli, tmp_path
):
    within.save(tmp_path / "a.json")
    settings = rcParams["pdf.fonttype"], rcParams["svg.hashsalt"]
    assert cli("explain", tmp_path / "a.json", "-o", tmp_path / name).code == 0
    save_plot(within, tmp_path / f"again-{name}")
    written = (tmp_path / name).read_bytes()
    assert mark in written
    assert written == (tmp_path / f"again-{name}").read_bytes()
    assert settings == (rcParams["pdf.fonttype"], rcParams["svg.hashsalt"])
    if name.endswith("svg"):
        assert ElementTree.fromstring(written).tag.endswith("svg")


def test_a_claim_without_a_plot_writes_no_file(tmp_path):
    with pytest.raises(cacsym.InputError, match="has no plot"):
        save_plot(cacsym.certify([2, 3, 2, 2]), tmp_path / "a.pdf")
    assert not list(tmp_path.iterdir())


def test_plain_wording_keeps_every_number_of_its_lemma():
    for name, words in wording._table()["lemmas"].items():
        blanks = set(re.findall(BLANK, catalogue()[name]["statement"]))
        assert set(re.findall(BLANK, words)) == blanks, name


def test_no_step_speaks_the_language_of_the_format():
    plain = wording._table()["lemmas"]
    jargon = r"\b(notes?|evaluation|lossless|evidence|filters|probes|rows_with_1|\w+_matrix)\b"
    for name, lemma in catalogue().items():
        assert not re.search(jargon, plain.get(name, lemma["statement"])), name


def test_a_proof_defines_the_terms_that_it_uses_and_no_others():
    proof = cacsym.explain(cacsym.certify([2, 3, 2, 2]), "latex").partition(r"\begin{proof}")[2]
    before = proof.partition(r"\begin{enumerate}")[0]
    assert "whose entries are called channels" in before
    assert "interval arithmetic" not in before
