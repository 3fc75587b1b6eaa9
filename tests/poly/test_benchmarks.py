"""The rivals solve the same problem as cacsym, and the harness reports what happened."""

import shutil
import sys

import pytest

from benchmarks import baseline, comparison, measure, page
from benchmarks.cases import witness_weights
from benchmarks.measure import Run
from benchmarks.targets.rows import Headline, Proof, Row
from cacsym import polynomial
from cacsym.network import extract_weights, witness
from tests.poly.reference import model


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("rs", [[2, 3, 2, 2], [1, 4, 3], [1, 2, 2, 3]], ids=str)
def test_the_baseline_expands_the_same_polynomial(rs, shared):
    assert str(baseline.expand(rs, shared)) == str(polynomial(model(rs, shared)).expand())


def test_the_baseline_uses_the_paper_s_witness():
    rs = [2, 3, 2, 3, 2]
    assert witness_weights(rs) == extract_weights(False, witness(rs))
    assert baseline.dense_determinant(rs, witness_weights(rs)) == 1


@pytest.mark.skipif(not shutil.which("Singular"), reason="Singular is not installed")
def test_singular_expands_the_same_polynomial():
    assert comparison.in_process("derive", "Singular", "2,3,2,2 shared", 60).output == "459"


def test_failures_are_named():
    sleeper = measure.run(sys.executable, "-c", "import time; time.sleep(60)", timeout=0.1)
    assert sleeper.failure == "over 0.1 s"
    assert measure.run(sys.executable, "-c", "exit(3)", timeout=60).failure == "past a limit"
    with pytest.raises(SystemExit, match="disagree"):
        comparison.require_agreement("1,2,2", Run(1, 1, "4"), Run(1, 1, "5"))


def test_a_target_is_missed_by_time_memory_or_claim():
    proof = Proof(Run(0.5, 50, ""), Run(2, 300, ""), {"units": "7"}, 100)
    assert proof.row("job", 3, 400, units="7").met
    assert not proof.row("job", 1).met
    assert not proof.row("job", 3, 200).met
    assert not proof.row("job", 3, units="8").met


def test_only_the_marked_section_is_rewritten(tmp_path):
    path = tmp_path / "page.md"
    path.write_text("a\n<!-- targets -->\nold\n<!-- /targets -->\nb\n")
    page.rewrite(path, "targets", "new")
    assert path.read_text() == "a\n<!-- targets -->\nnew\n<!-- /targets -->\nb\n"
    with pytest.raises(SystemExit, match="lacks the markers"):
        page.rewrite(path, "comparison", "new")


def test_the_page_has_each_headline_and_counts_every_target():
    headline = Headline("a job", "1 s", "its peer: 2 s")
    tables = {"A": [Row("a", "", "", True, headline), Row("b", "", "", False)]}
    tables["B"] = [Row("c", "", "", True)]
    assert page.headlines(tables).splitlines()[2:] == ["| a job | 1 s | its peer: 2 s |"]
    assert "In all: 2 met, 1 **missed**." in page.targets(tables)
