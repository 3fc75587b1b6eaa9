"""The LaTeX form, as pdfTeX sets it."""

import re
import shutil
import subprocess

import pytest

from cacsym import approximate, explain
from cacsym.report.writers import render
from tests.report.samples import HOSTILE, report, report_of, sample


def typeset(folder, source):
    """The text of the pages. Nothing may stick out of them."""
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        pytest.skip("pdflatex or pdftotext is not on PATH")
    (folder / "a.tex").write_text(source)
    command = [
        "pdflatex",
        "-interaction=nonstopmode",
        "-halt-on-error",
        "-no-shell-escape",
        "a.tex",
    ]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout
    assert not re.search("Overfull|LaTeX Warning", done.stdout), done.stdout
    pages = subprocess.check_output(["pdftotext", "-raw", "a.pdf", "-"], cwd=folder)
    return " ".join(pages.decode().split())


@pytest.mark.parametrize(
    "name",
    [
        "figure-2",
        "determinant",
        "astronomical",
        "trained",
        "chain",
        "precision",
        "curve",
        "sawtooth",
    ],
)
def test_every_kind_compiles_to_a_theorem_and_its_proof(tmp_path, name):
    pages = typeset(tmp_path, report(name, "latex"))
    assert re.match(r"Theorem 1 \(.*\)\. .* Proof\. .* What is trusted", pages)
    assert f"({len(sample(name).data['lemmas'])}) " in pages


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
