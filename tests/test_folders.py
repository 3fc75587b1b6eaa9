"""A folder's networks and weights are left out, and no damaged certificate passes for one."""

import json
import shutil
from pathlib import Path

import pytest

import cacsym

ROOT = Path(__file__).parents[1]
TEXT = (ROOT / "certificates/figure-2_shared.json").read_text()


def verdicts(*paths):
    return [verdict.verdict for verdict in cacsym.verify(*paths)]


def test_no_model_of_the_tests_or_the_examples_is_taken_for_a_certificate(cli, data, tmp_path):
    for folder in (data / "models", data / "region-graphs", ROOT / "examples"):
        shutil.copytree(folder, tmp_path / folder.name)
    models = list(tmp_path.rglob("*.json"))
    assert verdicts(tmp_path) == ["unreadable"] * len(models) != []
    (tmp_path / "c.json").write_text(TEXT)
    assert verdicts(tmp_path) == ["verified"]
    code, _, err = cli("verify", tmp_path)
    assert (code, err.count("left out")) == (0, len(models))
    assert verdicts(tmp_path, models[0]) == ["verified", "unreadable"]


@pytest.mark.parametrize(
    "damaged",
    [
        *("", "{}", "[]", "null", TEXT[:9], TEXT[:-9], f"<<<<<<< HEAD\n{TEXT}", f"[{TEXT}]"),
        TEXT.replace("cacsym-certificate", "cacsym"),
        json.dumps({key: value for key, value in json.loads(TEXT).items() if key != "format"}),
    ],
    ids=range(10),
)
def test_a_damaged_certificate_still_fails(cli, tmp_path, damaged):
    (tmp_path / "a.json").write_text(TEXT)
    (tmp_path / "b.json").write_text(damaged)
    assert cli("verify", tmp_path).code in (1, 2)
