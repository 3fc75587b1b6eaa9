"""Costs and logarithms, and the tables for a paper."""

import csv
import io
import re
import shutil
from math import log2

import pytest

import cacsym
from tests.report.samples import DATA, ROUNDED, TRAINED
from tests.report.tex import paper, typeset

pytestmark = pytest.mark.usefixtures("in_process")

SAWTOOTH = (DATA.parents[1] / "examples/sawtooth-4.json").as_posix()
GIVEN = f"network = '{TRAINED.as_posix()}'\n"
#: A set of each sort, its number of weights, and what its table must say.
SETS = [
    ("rs = [2, 3, 2, 2]\nshared = true", 16, "unshared shallow.*exactly, for almost all.*: shared"),
    ("rs = [1, 2, 4, 4, 2]\nagainst-depth = 2", 146, "depth-2 network that pools consecutive"),
    ("kind = 'rank'\nnetwork = 'ai,ib->ab'\nwidth = 3\nrows = [0]", 18, "rank.*almost all.*rows 0"),
    (GIVEN + "kind = 'rank'\nrows = 'even'\nepsilon = 0.5", 201, "Frobenius.*given.*epsilon 0.5"),
    (GIVEN + f"kind = 'distance'\nother = '{ROUNDED.as_posix()}'", 201, "given.*0.0097846972"),
    (
        "kind = 'precision'\nrs = [1, 4, 4, 4]\nbits = 8",
        100,
        "excepted fraction.*bits 8.*0.0546875",
    ),
    (f"kind = 'pieces'\nnetwork = '{SAWTOOTH}'\nepsilon = 0.2", 25, "within epsilon.*epsilon 0.2"),
    (
        "kind = 'approximation'\nexpression = 'abs(x-1/2)'\nepsilon = 0.01\nactivation = 'relu'",
        7,
        r"largest error of a fitted.*on \[0,1\].*abs\(x-1/2\) 7 2 0.01",
    ),
]


def pages(folder, tables):
    return typeset(folder, paper("amsmath,array,longtable", tables), runs=2)


def test_every_sort_of_claim_has_its_cost_its_logarithms_and_a_true_caption(
    cli, manifest, tmp_path
):
    path = manifest(*(text for text, _, _ in SETS))
    built = cacsym.build(path)
    assert [outcome.weight_count for outcome in built] == [count for _, count, _ in SETS]
    assert built[0].log2 == {"width_at_least": 2, "width_at_most": 2, "weight_count": 4}
    assert "relative Frobenius error 0.97% to 0.98%" in built[4].summary.words
    code, out, _ = cli("build", path, "--latex", "-", "--csv", tmp_path / "results.csv")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "results.csv").read_text())))
    assert (code, {row["status"] for row in rows}) == (0, {"up-to-date"})
    for row, outcome in zip(rows, built, strict=True):
        numbers = {key[5:]: float(cell) for key, cell in row.items() if "log2" in key and cell}
        assert (int(row["weight_count"]), numbers) == (outcome.weight_count, outcome.log2)
    assert float(rows[-1]["log2_error_at_most"]) == pytest.approx(log2(0.01))
    tables = re.split(r"Table \d+: (?!\(continued)", pages(tmp_path, out))[1:]
    for table, (_, _, words) in zip(tables, SETS, strict=True):
        assert re.search(words, table)


def test_a_long_table_breaks_across_pages_and_keeps_every_set(cli, manifest, tmp_path):
    sets = "inputs = 2\ngrid.width = {from = 1, to = 50}", "inputs = '2^64'\nwidth = 2"
    code, out, _ = cli("build", manifest(*sets, "name = 'bad'\nrs = [1, 0]"), "--latex", "-")
    text = pages(tmp_path, out)
    assert code == 2
    assert "Table 1: (continued) The width that" in text
    assert all(f" 2 {k} {2 * k * k + k:,} {k} {log2(k):.1f}" in text for k in range(1, 51))
    assert "$2^{2^{63}}$" in out
    assert "no verified result. File Status bad.json error" in text


def test_file_names_stay_text_and_stay_apart(cli, manifest, tmp_path):
    name = "$e$ 5% #g ~h_{i} & ^^5c `x` \u6df1.json"
    for path in (name, "a/n.json", "b/n.json"):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        shutil.copy(SAWTOOTH, tmp_path / path)
    escaped = name.encode("ascii", "backslashreplace").decode()
    sets = f'kind = "pieces"\ngrid.network = ["{escaped}", "a/n.json", "b/n.json"]'
    text = pages(tmp_path, cli("build", manifest(sets), "--latex", "-").out).replace(" ", "")
    assert escaped.replace("`", r"\x60").replace(" ", "") in text
    assert re.search("a/n.json.*b/n.json", text)


def test_standard_output_takes_only_one_form(cli, manifest, tmp_path):
    code, _, err = cli("build", manifest("rs = [1, 2, 2]"), "--csv", "-", "--latex", "-")
    assert (code, "cannot both be -" in err, list(tmp_path.glob("*.json"))) == (2, True, [])
