"""What the reports say."""

import re
from fractions import Fraction

import flint
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from cacsym import Certificate, approximate, certify, explain, load_network, pieces, rank
from cacsym.certificate import Approximation, seal
from cacsym.certificate.feedforward import (
    ApproximationClaim,
    ApproximationEvidence,
    ApproximationParameters,
    DenseNetwork,
)
from cacsym.feedforward import FeedForward, Layer, sawtooth
from cacsym.kinds.summaries import caution
from cacsym.network import insert_weights, matricize, tensors_from_net
from cacsym.powers import Powers
from cacsym.report import circuits, witness
from cacsym.report.document import WordedClaim
from cacsym.report.formulas import headline
from cacsym.report.kinds import approximation as approximation_kind
from cacsym.report.kinds import capacity
from cacsym.report.kinds import pieces as pieces_kind
from cacsym.report.pictures import STATUS_COLOURS, approximation
from cacsym.report.wording import plainly
from cacsym.report.writers import render
from tests.report.samples import HOSTILE, SAMPLES, report, report_of, sample, words
from tests.support.strategies import networks, random_weights, row_sets, with_weights


def rendered(markdown):
    return MarkdownIt().enable("table").render(markdown)


@pytest.mark.parametrize("name", SAMPLES)
def test_the_checkers_sentence_and_every_lemma_are_there(name):
    certificate = sample(name)
    for text in " ".join(report(name, "text").split()), words(rendered(report(name, "markdown"))):
        assert certificate.statement in text
        for lemma, derived in zip(
            certificate.data["lemmas"], certificate.proof.lemmas, strict=True
        ):
            status = re.escape(lemma["name"]) + rf"(#\d+)? .{lemma['status']}\W+"
            assert re.search(status + re.escape(plainly(derived).lstrip("|")), text)
            assert all(lemma.get(key, "") in text for key in ("theory", "paper"))


@pytest.mark.parametrize("name", SAMPLES)
def test_the_trusted_base_names_exactly_the_unchecked_lemmas(name):
    trusted = set(re.findall(r"[\w']+", report(name, "text").partition("What is trusted")[2]))
    for lemma in sample(name).data["lemmas"]:
        assert (lemma["name"] in trusted) == (lemma["status"] != "checked")
    in_balls = sample(name).data["kind"].startswith(("approximat", "di", "mixture"))
    assert ("Arb's" in trusted) == (in_balls or name == "edges-within")
    assert ("NumPy's" in trusted) == (name == "edges-within")


@pytest.mark.parametrize("name", SAMPLES)
def test_reports_are_small_and_ascii(name):
    for format in "text", "markdown", "html", "latex":
        assert report(name, format).isascii()
        assert len(report(name, format)) < 100_000


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("figure-2", "unshared shallow width=4"),
        ("determinant", "4≤unshared shallow width≤8"),
        ("strassen", "6≤CP rank≤7"),
        ("edges-within", "largest bond dimension=3"),
        ("against-depth", "r1≥9"),
        ("bridge", "14≤rank≤15"),
        ("chain", "rank=2750"),
        ("curve", "|f−N|≤0.01"),
        ("distance", "0.97%≤relative error≤0.98%"),
        ("sawtooth", "width≥511"),
    ],
)
def test_the_headline(name, formula):
    assert words(re.search("<math.*?</math>", report(name, "html"))[0]) == formula


def test_every_format_opens_with_both_bounds():
    for format in "text", "markdown":
        assert "4 <= unshared shallow width <= 8" in report("determinant", format).split("\n\n")[1]
    head = report("distance", "latex").partition(r"\begin{theorem}")[2].split("\n\n")[0]
    assert re.search(r"Frobenius error \W*0.97.*% to \W*0.98.*%", head)


def test_a_share_that_is_known_exactly_is_still_rounded_outwards():
    third = WordedClaim("error", "", [], Fraction(1, 3), Fraction(1, 3), is_share=True)
    assert words(headline(third).mathml) == "33.33%≤error≤33.34%"


@pytest.mark.parametrize("name", ["within-rank", "edges-within"])
def test_a_train_is_spoken_of_as_one(name):
    text = words(report(name, "html"))
    assert "bond dimension" in text
    assert not re.search("circuit|distribution|convolution", text)


def test_only_the_page_of_a_distribution_points_to_its_measure():
    assert "use --nats in place of --epsilon" in words(report("within-width", "html"))
    assert "--nats" not in report("within-rank", "html")


@pytest.mark.parametrize("against", ["self", "chain"])
def test_against_a_tree_the_measure_that_is_offered_is_one_that_runs(against):
    network = load_network("1,2,2", weights=[1, 1, 1, 0, 0, 1, 2, 0, 0, 1])
    assert "use rank --nats" in caution(certify(network, against=against, epsilon=0.1).document)


def test_only_a_cut_from_the_certificate_goes_unmarked():
    def caption(name):
        return words(re.search("<figcaption.*?</figcaption>", report(name, "html"))[0])

    assert caption("figure-2").startswith("illustration")
    assert caption("bridge") == "The network and its partition. The cut is the certificate's."


def test_no_text_becomes_markup():
    assert "<b>" not in render("report.html", report=report_of(HOSTILE))
    assert "<b>" not in render("notebook.html", report=report_of(HOSTILE))
    markdown = render("report.md", report=report_of(HOSTILE))
    assert words(rendered(markdown)).count(HOSTILE) == 9


def test_a_lemma_proved_in_lean_has_its_badge_colour_and_line_of_trust():
    certificate = Certificate(sample("bridge").text, "")
    first, *others = certificate.proof.lemmas
    lemmas = (first._replace(status="lean"), *others)
    vars(certificate)["proof"] = certificate.proof._replace(lemmas=lemmas)
    html = explain(certificate, "html")
    assert '<span class="badge lean">lean</span>' in html
    assert f".lean {{ background: {STATUS_COLOURS['lean']}" in html
    assert f"Lean's kernel for {first.name}," in words(html)


def test_an_expression_is_quoted_and_not_typeset_as_a_number():
    assert report("curve", "html").count("<code>sin(2*pi*x)*2^-1</code>") == 2


@settings(max_examples=25)
@given(networks(), st.data(), st.booleans())
def test_the_matricization_is_the_one_that_the_claim_is_about(network, data, is_given):
    rows = data.draw(row_sets(network))
    weights = [Fraction(w, 6) for w in random_weights(network, 0, range(-3, 4))] * is_given
    certificate = rank(with_weights(network, weights), rows)
    shown = witness.small_matricization(certificate.document)
    found = flint.fmpq_mat([[flint.fmpq(*x.as_integer_ratio()) for x in row] for row in shown])
    claim = certificate.claim
    assert int(claim["rank_at_least"]) <= found.rank() <= int(claim["rank_at_most"])
    if weights:
        tensor = tensors_from_net(insert_weights(network.shared, network.shape, weights))
        order = network.variables or range(network.inputs)
        modes = {mode for mode, variable in enumerate(order) if variable in rows}
        assert shown == matricize(modes, tensor[network.y])
        assert "<title>matricization" in explain(certificate, "html")


def test_pieces_with_values_that_no_float_holds():
    steep = Layer([[10**3000], [10**3000]], [0, -(10**2999)], "relu")
    certificate = pieces(FeedForward([steep, Layer([[10**3000, -(10**3000)]], [0], "linear")]))
    assert "~1.00000e+6000" in explain(certificate)
    assert "in units of 1e5999" in explain(certificate, "html")


def test_constant_functions_are_plotted():
    flat = pieces(FeedForward([Layer([[0]], [3], "linear")]))
    for certificate in flat, approximate("0", "1/10"), approximate("0*y", "1/10"):
        assert not re.search(r"\b(nan|inf)\b", explain(certificate, "html"))


@pytest.mark.parametrize(
    ("offset", "epsilon", "plots"),
    [(1, "1/1000", 2), (10**8, f"1/{10**12}", 1), (10**16, "1/100", 0)],
)
def test_rounding_is_not_plotted_as_if_it_were_the_error(offset, epsilon, plots):
    """The network is exactly x, but adds and removes an offset on the way."""
    network = FeedForward([Layer([[1]], [offset], "relu"), Layer([[1]], [-offset], "linear")])
    error = Fraction(epsilon)
    parameters = ApproximationParameters(expression="x", epsilon=error, activation="relu")
    claim = ApproximationClaim(scope="given-weights", error_at_most=error, units=Powers.of(1))
    evidence = ApproximationEvidence(network=DenseNetwork.of(network.layers), covering=".")
    certificate = seal(Approximation(parameters, claim, evidence))
    html = explain(certificate, "html")
    assert html.count("<title>The target and") + html.count("<title>Their difference") == plots


@pytest.mark.parametrize(
    ("module", "limit", "needed", "make", "sign"),
    [
        (circuits, "MAX_CUT_STEPS", 8, lambda: sample("figure-2"), 'class="cut"'),
        (witness, "MAX_MATRICES", 3, lambda: sample("figure-2"), "matrix 0"),
        (witness, "MAX_MATRIX_SIDE", 3, lambda: sample("figure-2"), "matrix 0"),
        (witness, "MAX_SIDE", 4, lambda: sample("figure-2"), "matricization, 4 by 4"),
        (witness, "MAX_PRODUCTS", 40, lambda: certify([1, 2, 2]), "matricization, 2 by 2"),
        (capacity, "MAX_WRITTEN", 10, lambda: certify([1, 2, 2]), "The same product"),
        (approximation_kind, "MAX_OPERATIONS", 3, lambda: sample("square"), "<mi>y</mi>"),
        (pieces_kind, "MAX_PIECES", 4, lambda: pieces(sawtooth(2)), "<td>3/4</td><td>1</td>"),
        (
            approximation,
            "MAX_UNITS",
            2,
            lambda: approximate("abs(x-1/2)", "1e-3", activation="relu"),
            "target f",
        ),
    ],
)
def test_each_part_is_shown_up_to_its_limit(monkeypatch, module, limit, needed, make, sign):
    certificate = make()
    for value in needed, needed - 1:
        monkeypatch.setattr(module, limit, value)
        assert (sign in explain(certificate, "html")) == (value == needed)
