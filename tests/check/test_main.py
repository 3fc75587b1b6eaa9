"""`python -m cacsym.check`, and the checker's independence."""

import ast
import errno
import io
import json
import runpy
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path
from unittest.mock import Mock

import pytest

from cacsym import check
from cacsym.check import verdicts
from tests.check.samples import SAMPLES, TINY
from tests.feedforward.forgery import changed

FOLDER = Path(check.__file__).parent
SOURCES = {str(f.relative_to(FOLDER)): ast.parse(f.read_text()) for f in FOLDER.rglob("*.py")}
WITH_ARB = {"precision.py", *(f"arithmetic/{n}.py" for n in ("enclosures", "errors", "intervals"))}


@pytest.fixture
def main(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delitem(sys.modules, "cacsym.check.__main__", raising=False)
    Path("true.json").write_text(json.dumps(TINY))
    Path("false.json").write_text(json.dumps(changed(TINY, "claim.rank_at_most", "1")))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["", *arguments])
        with pytest.raises(SystemExit) as stop:
            runpy.run_module("cacsym.check", run_name="__main__")
        return stop.value.code, *capsys.readouterr()

    return run


def test_it_prints_what_the_command_does(main, cli):
    for arguments, code in (["true.json"], 0), (["true.json", "false.json", "--json"], 1):
        assert main(*arguments) == (code, cli("verify", *arguments).out, "")


def test_it_needs_a_path(main):
    assert main()[:2] == (2, "")


@pytest.mark.parametrize(
    ("number", "path", "code", "message"),
    [
        (errno.EPIPE, "true.json", 0, ""),
        (errno.EPIPE, "false.json", 1, ""),
        (errno.ENOSPC, "true.json", 2, "cacsym.check: output: It failed\n"),
    ],
)
def test_output_that_cannot_be_written(main, number, path, code, message):
    class Failing(io.BytesIO):
        def write(self, data):
            raise OSError(number, "It failed")

    with redirect_stdout(io.TextIOWrapper(Failing())) as stream:
        assert main(path) == (code, "", message)
    assert stream.closed


def test_a_name_that_the_terminal_cannot_show(main):
    Path("true.json").rename("é.json")
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "ascii")) as stream:
        assert main("é.json")[0] == 0
    assert stream.buffer.getvalue().startswith(rb"\xe9.json: verified")
    with redirect_stdout(None):
        assert main("é.json")[0] == 0


def test_an_interruption_is_no_verdict(main, monkeypatch):
    monkeypatch.setattr(verdicts, "check_text", Mock(side_effect=KeyboardInterrupt))
    assert main("true.json") == (130, "", "")


def test_its_help(main):
    code, out, _ = main("--help")
    assert (code, " ".join(out.split())) == (
        0,
        "usage: python -m cacsym.check [-h] [--json] PATH [PATH ...] Verify certificates. "
        "positional arguments: PATH a certificate or a folder "
        "options: -h, --help show this help message and exit --json print the verdicts as JSON",
    )


def test_it_runs_with_nothing_installed_and_nothing_else_of_cacsym(tmp_path):
    shutil.copytree(FOLDER, tmp_path / "cacsym" / "check")
    shutil.copy(FOLDER.parent / "__init__.py", tmp_path / "cacsym")
    for name, sample in {**SAMPLES, "false": changed(TINY, "claim.exact", False)}.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(sample))
    command = [sys.executable, "-S", "-E", "-O", "-m", "cacsym.check", ".", "--json"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (1, "")
    found = {Path(verdict["path"]).stem: verdict["verdict"] for verdict in json.loads(run.stdout)}
    others = {"approximation": "unreadable", "false": "rejected"}
    assert found == dict.fromkeys(SAMPLES, "verified") | others


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield "." * node.level + (node.module or "")


@pytest.mark.parametrize("name", sorted(SOURCES))
def test_it_imports_only_itself_and_the_standard_library(name):
    allowed = sys.stdlib_module_names | ({"flint"} if name in WITH_ARB else set())
    for module in imports(SOURCES[name]):
        assert module.split(".")[:2] == ["cacsym", "check"] or module.split(".")[0] in allowed


def test_no_guard_is_an_assert():
    for name, tree in SOURCES.items():
        assert not any(isinstance(node, ast.Assert) for node in ast.walk(tree)), name
