"""Each sentence, formula and caption must be true as it stands, whatever the checker's own says."""

import re
from pathlib import Path

import pytest

from cacsym import (
    Certificate,
    certify,
    explain,
    load_network,
    pieces,
    precision,
    rank,
)
from cacsym.feedforward import load_feedforward
from cacsym.kinds import KINDS
from cacsym.report import kinds
from cacsym.report.wording import plainly
from tests.report.samples import DATA, chain, report, sample, words

FROZEN = DATA.parent / "frozen/v1/certificates"
FORMATS = ["text", "markdown", "html", "latex"]


def own_words(certificate, format):
    """The report without the checker's sentences."""
    silent = Certificate(certificate.text, "")
    vars(silent)["proof"] = certificate.proof._replace(statement="")
    text = explain(silent, format)
    return words(text) if format == "html" else " ".join(text.replace("$", "").split())


def headline(certificate):
    """The large formula, and the line under it."""
    return words(
        re.search('<math.*?class="condition">.*?</p>', explain(certificate, "html"), re.S)[0]
    )


def test_every_kind_has_its_file():
    assert {
        file.stem.replace("_", "-") for file in Path(kinds.__file__).parent.glob("[a-z]*.py")
    } == set(KINDS)


@pytest.mark.parametrize("format", FORMATS)
def test_against_a_depth_the_rival_pools_consecutive_variables(format):
    """The network itself has depth 2 and r_1 = 2, but it pools variable 0 with variable 2."""
    network = load_network(DATA / "faults/depth2-permuted.json")
    for certificate in certify(network, against_depth=2), precision(network, 53, against_depth=2):
        assert certificate.claim.width_at_least > 2
        assert "of depth 2 that pools consecutive variables" in headline(certificate)
        text = own_words(certificate, format)
        assert "one block of 2 consecutive variables" in text
        assert "nothing about a network of that depth that groups the variables in another" in text


@pytest.mark.parametrize("format", FORMATS)
def test_against_pieces_the_rival_has_a_linear_top(format):
    """The network itself has one hidden layer of 3 units, but a ReLU at the top."""
    certificate = pieces(load_feedforward(DATA / "faults/relu-top.json"))
    assert headline(certificate).startswith("width≥4 for one hidden ReLU layer with a linear top")
    text = own_words(certificate, format)
    assert "one hidden ReLU layer and a linear top, each unit adds at most one" in text
    assert "3 hidden units in 1 layer, and 1 relu output" in text


@pytest.mark.parametrize(
    ("name", "condition"),
    [
        ("figure-2", "to compute output 0 exactly, for almost all weights"),
        ("trained", "to compute output 0 exactly, for the given weights"),
        ("bridge", "matricization of output 0, for almost all weights"),
        (
            "precision",
            "except on at most a fraction 2−53·262142 of a grid of 253 values for each weight",
        ),
        ("vacuous", "for each weight, which may be all of it"),
        ("square", "at every point of [0,1]2, in exact arithmetic"),
        ("sawtooth", "to equal output 0 on [0,1]"),
    ],
)
def test_the_large_formula_comes_with_its_condition(name, condition):
    assert headline(sample(name)).endswith(condition)


@pytest.mark.parametrize("format", FORMATS)
def test_a_width_that_suffices_is_for_unshared_weights(format):
    sentence = "The width that suffices, 4, is that of a shallow network with unshared weights."
    assert sentence in own_words(certify(load_network("2,3,2,2", shared=True)), format)
    assert "The width that suffices" not in report("against-depth", format)


@pytest.mark.parametrize("format", FORMATS)
def test_the_uses_between_lemmas_are_not_credited_to_the_afp(format):
    text = own_words(sample("figure-2"), format)
    assert "the wording is cacsym's. So is the account of which lemma uses which" in text
    assert ("one that uses it in cacsym's argument" in text) == (format == "html")


def test_a_cheapest_cut_is_only_an_upper_bound():
    """With shared weights the rank is 9."""
    assert "has rank at most 16." in words(report("against-depth", "html"))


def test_the_first_half_of_an_odd_number_of_variables_is_counted():
    assert "indexed by the first 2 variables," in own_words(rank(chain(5), "first-half"), "text")


def test_the_two_products_of_p_are_not_nested():
    assert "(prod(j < 2) (det U_j det V_j)^2) * (prod(a = 1..4) B_a)" in report("figure-2", "text")
    assert "the leading 2x2 blocks" in own_words(sample("figure-2"), "text")


def test_the_count_of_weights_is_not_called_the_variables_of_p():
    """Output 0 does not read the top matrix's second row, which is among the 34."""
    assert re.search(r"Degree +Weights .*\n +4 +28 +34 ", report("figure-2", "text"))


def test_a_version_1_file_is_explained_by_the_checkers_lemmas_and_not_by_its_own():
    certificate = Certificate.load(FROZEN / "figure-2_shared.json")
    text = " ".join(explain(certificate).split())
    derived = {lemma.statement for lemma in certificate.proof.lemmas}
    outdated = {lemma["statement"] for lemma in certificate.data["lemmas"]} - derived
    assert outdated
    assert [statement for statement in outdated if statement in text] == []
    assert all(plainly(lemma) in text for lemma in certificate.proof.lemmas)
