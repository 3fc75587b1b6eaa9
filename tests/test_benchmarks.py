"""The rivals solve the same problem as cacsym, and the harness reports what happened."""

import re
import shutil
import sys

import pytest

from benchmarks import baseline, comparison, measure, page
from benchmarks.cases import witness_weights
from benchmarks.figures import TABLES
from benchmarks.figures.bench import Bench, Proof
from benchmarks.measure import Run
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


@pytest.mark.parametrize(
    ("least", "most", "shown"),
    [
        ("64^392", "64^392", "64^392"),
        ("27", "29", "27 to 29"),
        ("3^40", "3^41", "2^63.3 to 2^65"),
        ("2/3", "7/9", "0.666 to 0.778"),
        ("3^40", None, "at least 2^63.3"),
        (None, None, "nothing"),
    ],
)
def test_bounds_are_rounded_outwards(least, most, shown):
    claim = {"rank_at_least": least, "rank_at_most": most}
    assert Proof(Run(1, 1, ""), Run(1, 1, ""), claim).bounds("rank") == shown


def test_a_row_comes_from_the_certificate_of_a_seeded_network(tmp_path):
    bench = Bench(tmp_path, 10)
    proof = bench.prove("certify", bench.write("chain.json", "chain", 2, 3, 5), formally=False)
    assert (proof.bounds("width"), proof.verified.failure) == ("3", None)


def test_only_the_marked_section_is_rewritten(tmp_path):
    path = tmp_path / "page.md"
    path.write_text("a\n<!-- zoo -->\nold\n<!-- /zoo -->\nb\n")
    page.rewrite(path, "zoo", "new")
    assert path.read_text() == "a\n<!-- zoo -->\nnew\n<!-- /zoo -->\nb\n"
    with pytest.raises(SystemExit, match="lacks the markers"):
        page.rewrite(path, "comparison", "new")


def test_the_page_has_a_place_for_every_table():
    text = (measure.ROOT / "docs" / "performance.md").read_text("utf-8")
    assert sorted(re.findall(r"<!-- /(\w+) -->", text)) == sorted(
        ["machine", "comparison", *TABLES]
    )
