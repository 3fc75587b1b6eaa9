"""The LaTeX form, as pdfTeX sets it."""

import re

import pytest

from cacsym import approximate, explain
from cacsym.report.latex import prose
from cacsym.report.writers import render
from tests.report.samples import HOSTILE, SAMPLES, report, report_of, sample
from tests.report.tex import paper, typeset


def test_the_theorem_and_the_proof_of_every_sample_go_into_one_paper(tmp_path):
    """With only the packages that they ask for, and on a narrower page than their own."""
    pasted = [re.search(r"(?s)\\begin{theorem}.*\\end{proof}", report(n, "latex")) for n in SAMPLES]
    body = "\n".join(found[0] for found in pasted)
    pages = typeset(
        tmp_path, paper("amsmath,amssymb,amsthm", r"\newtheorem{theorem}{Theorem}" + body)
    )
    proofs = re.split(r"Theorem \d+ \(", pages)[1:]
    for name, proof in zip(SAMPLES, proofs, strict=True):
        assert re.search(rf"Proof\. .* \({len(sample(name).data['lemmas'])}\) ", proof)


@pytest.mark.parametrize("name", ["figure-2", "astronomical", "within-rank", "curve"])
def test_a_report_is_a_whole_document(tmp_path, name):
    pages = typeset(tmp_path, report(name, "latex"))
    assert re.match(r"Theorem 1 \(.*\)\. .* Proof\. .* What is trusted", pages)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A nonzero minor, a 2x3 one", r"A nonzero minor, a $2\times 3$ one"),
        ("A Gram matrix of A and B", "A Gram matrix of $A$ and $B$"),
        ("A is M's i-th layer-0 row", "$A$ is $M$'s $i$-th layer-0 row"),
        ("rs = 2,3 (4 inputs)", r"$\mathit{rs} = 2{,}3$ ($4$ inputs)"),
        ("1e-05 to 2.1e+3 or 11e-2", r"$10^{-5}$ to $2.1\cdot 10^{3}$ or $11\cdot 10^{-2}$"),
        ("|f - N| <= 1/8.", r"$|f - N| \le  1/8$."),
        ("4 <= rank (log2 >= 2)", r"$4$ $\le$ rank ($\log_2$ $\ge$ $2$)"),
        ("r^N_half = ~-3", r"$r^{N_{\mathrm{half}}} = \approx -3$"),
        ("on [-1,0] x [0,2]", r"on $[-1{,}0] \times  [0{,}2]$"),
        ("||A||^2 - 2 <A, B>", r"$\|A\|^{2} - 2 \langle A, \allowbreak B\rangle $"),
        ("1 - sqrt(Z P) on R^2", r"$1 - \sqrt{Z P}$ on $\mathbb{R}^{2}$"),
        ("in dim_row, cp-t, L2", r"in \texttt{dim\symbol{95}row}, cp-t, L2"),
        ("`2^x \u6df1`", r"\texttt{2\symbol{94}x\ \symbol{92}u6df1}"),
    ],
)
def test_formulas_in_prose_are_set_as_mathematics_and_words_are_not(text, expected):
    assert prose(text) == expected


@pytest.mark.parametrize("name", SAMPLES)
def test_a_proof_defines_a_circuit_only_if_it_is_about_one(name):
    lemmas = {lemma["name"] for lemma in sample(name).data["lemmas"]}
    is_defined = "A circuit is a tree" in report(name, "latex")
    assert is_defined == bool(lemmas & {"network_is_valid", "valid_deep_model"})


def test_a_lemma_cites_those_that_it_uses():
    lemmas, source = sample("figure-2").data["lemmas"], report("figure-2", "latex")
    items = re.findall(r"\\item\[\(\d+\)\](.*)", source)
    for lemma, item in zip(lemmas, items, strict=True):
        cited = re.findall(r"\d+", item.partition(" By~")[2])
        assert {lemmas[int(number) - 1]["name"] for number in cited} == set(lemma["uses"])


def test_text_stays_text(tmp_path):
    pages = typeset(tmp_path, render("report.tex", report=report_of(HOSTILE)))
    assert pages.replace(" ", "").count(r"\input{f}5%#g") == 10


def test_a_long_expression_and_a_long_bound_break_across_lines(tmp_path):
    expression = "x" + "+0*x^2" * 60
    source = explain(approximate(expression, f"{10**90 + 1}/{10**91}"), "latex")
    assert expression in typeset(tmp_path, source).replace(" ", "").replace("ˆ", "^")
