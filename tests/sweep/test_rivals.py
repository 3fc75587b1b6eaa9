"""A list of rivals in a manifest gives a table of architectures against each other."""

import csv
import io
import shutil
from pathlib import Path

from cacsym import build
from cacsym.sweep.latex import as_latex
from cacsym.sweep.outcomes import as_csv, table

GRAPHS = Path(__file__).parents[1] / "data/region-graphs"
MANIFEST = """
[[set]]
grid.network = ["rows.json", "quads.json"]
width = 3
against = ["chain", "rows.json", "quads.json", "missing.json"]
"""


def test_the_table(tmp_path):
    shutil.copy(GRAPHS / "quad-tree-4x4.json", tmp_path / "quads.json")
    shutil.copy(GRAPHS / "quad-tree-4x4-binary.json", tmp_path / "rows.json")
    (manifest := tmp_path / "study.toml").write_text(MANIFEST)
    outcomes = build(manifest, jobs=1)
    assert [line.split("  ")[-1].strip() for line in table(outcomes).splitlines()[-5:-2]] == [
        "missing.json",
        "error",
        "error",
    ]
    assert table(outcomes).splitlines()[-3].split()[-4:] == ["9", "3", "3", "error"]
    assert r"& 9 & 3 & 3 & error \\" in as_latex(outcomes).replace("$", "")
    rows = list(csv.DictReader(io.StringIO(as_csv(outcomes))))
    assert [(row["against"], row["rival"]) for row in rows[:2]] == [
        ("chain", "chain of full tensors"),
        ("rows.json", "tree of full tensors"),
    ]

    shutil.copy(GRAPHS / "quad-tree-4x4.json", tmp_path / "rows.json")
    statuses = [outcome.status for outcome in build(manifest, check=True, jobs=1)[4:7]]
    assert statuses == ["up-to-date", "stale", "up-to-date"]
