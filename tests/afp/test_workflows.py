import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

import cacsym
from cacsym.afp.sources import RECORD

ROOT = Path(__file__).parents[2]
WORKFLOWS = {
    "ours": (ROOT / ".github" / "workflows" / "ci.yml").read_text("utf-8"),
    "users": re.search(r"(?s)```yaml.*?\n(.*?)```", (ROOT / "docs/ci.md").read_text("utf-8"))[1],
}


@pytest.mark.parametrize("whose", WORKFLOWS)
def test_the_pinned_commit_is_the_recorded_one(whose):
    (pinned,) = re.findall("[0-9a-f]{40}", WORKFLOWS[whose])
    assert json.loads(RECORD.read_text("utf-8"))["origin"].endswith(pinned)


@pytest.mark.parametrize("whose", WORKFLOWS)
def test_no_action_runs_on_node_20(whose):
    first_on_node_24 = {"checkout": 5, "setup-python": 6, "upload-artifact": 6, "cache": 5}
    used = re.findall(r"uses: actions/(\S+)@v(\d+)", WORKFLOWS[whose])
    assert len(used) == WORKFLOWS[whose].count("uses:")
    assert [name for name, major in used if int(major) < first_on_node_24[name]] == []


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a git checkout")
def test_a_windows_checkout_keeps_the_line_ends(tmp_path):
    files = [next(ROOT.glob(glob)) for glob in ("tests/frozen/**/*.json", "certificates/*.json")]
    names = [file.relative_to(ROOT).as_posix() for file in (*files, ROOT / "Makefile")]
    checkout = ["checkout-index", f"--prefix={tmp_path.as_posix()}/", *names]
    subprocess.run(["git", "-c", "core.autocrlf=true", *checkout], cwd=ROOT, check=True)
    assert [name for name in names if b"\r" in (tmp_path / name).read_bytes()] == []


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on the PATH")
@pytest.mark.parametrize("whose", WORKFLOWS)
def test_actionlint_accepts_it(whose):
    run = subprocess.run(
        ["actionlint", "-"], input=WORKFLOWS[whose], text=True, capture_output=True
    )
    assert run.returncode == 0, run.stdout


def test_no_job_needs_a_program_that_only_some_images_have():
    assert "$CONDA" not in WORKFLOWS["ours"]


def steps(whose):
    """The arguments of each step that runs `cacsym`."""
    found = re.findall(r"run: (?:>-\s+)?cacsym (.*(?:\n +--.*)*)", WORKFLOWS[whose])
    return list(map(shlex.split, found))


def test_the_recipe_passes_with_models_beside_the_manifest(cli, data, tmp_path, monkeypatch):
    (folder := tmp_path / "certificates").mkdir()
    shutil.copy(data / "bridge.json", folder)
    shutil.copy(ROOT / "examples/sawtooth-4.json", folder)
    (folder / "weights.json").write_text(str(list(range(1, 11))), "utf-16")
    (folder / "parameters.toml").write_text(
        "[[set]]\nname = 'a'\nnetwork = 'bridge.json'\n"
        "[[set]]\nname = 'b'\nrs = [1, 2, 2]\nweights = 'weights.json'\n"
        "[[set]]\nname = 'c'\nkind = 'pieces'\nnetwork = 'sawtooth-4.json'\n"
    )
    cacsym.build(folder / "parameters.toml", jobs=1)
    monkeypatch.chdir(tmp_path)
    recipe = steps("users")
    assert [step[0] for step in recipe] == ["verify", "build", "crosscheck"]
    at = recipe[2].index("--afp")  # without a checkout of the AFP, the record stands in
    recipe[2][at : at + 2] = ["--afp", afp] if (afp := os.environ.get("CACSYM_AFP")) else []
    assert [cli(*step).code for step in recipe] == [0, 0, 0]
    assert 'tests="3"' in Path("verify.xml").read_text()
    os.truncate(folder / "b.json", 12)
    assert [cli(*step).code for step in recipe] == [2, 2, 2]
