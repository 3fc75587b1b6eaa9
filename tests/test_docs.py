"""Every example in the manual and in `--help` runs, and prints what it shows.

A page runs from top to bottom in one scratch folder. `console` blocks are shell sessions and
`pycon` blocks doctests; in both, `...` matches anything. A block with a title is saved as a file.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main

import cacsym
from cacsym.cli import app

ROOT = Path(__file__).parents[1]
MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *MANUAL]
BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
#: Floats find this width, so machines may differ.
FITTED = re.compile(r"\d+(?= comes that close)|(?<=norm: \d\d <= unshared shallow width <= )\d+")
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def commands(group, path=()):
    yield path
    for name, command in getattr(group, "commands", {}).items():
        yield from commands(command, (*path, name))


@pytest.fixture
def shell(tmp_path, monkeypatch):
    for folder in ("tests/data", "examples", "certificates"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def run(command):
        environment = os.environ | {"PATH": path, "PYTHONPATH": str(ROOT)}
        done = subprocess.run(
            [shutil.which("bash"), "-c", command], env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
        return done.stdout

    return run


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, shell):
    names = {}
    for language, title, body in BLOCK.findall(page.read_text()):
        if title:
            Path(title).parent.mkdir(parents=True, exist_ok=True)
            Path(title).write_text(body)
        elif language == "console":
            for session in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]:
                command, shown = re.split(r"(?<!\\)\n", session, maxsplit=1)
                printed, shown = shell(command), FITTED.sub("...", shown)
                assert doctest.OutputChecker().check_output(shown, printed, FLAGS), printed
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(body, names, page.name, str(page), 0)
            assert not doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
            names = test.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"`[^`]*`", "", BLOCK.sub("", page.read_text()))
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize("command", list(commands(typer.main.get_command(app))), ids=" ".join)
def test_help_example(command, cli, shell):
    section = cli(*command, "--help").out.partition("Example")[2]
    examples = re.findall(r"^ +(?:cacsym|echo|seq) .*", section, re.MULTILINE)
    assert examples
    for example in examples:
        shell(example)


def test_the_public_names_are_those_of_the_manual():
    section = (ROOT / "docs" / "api.md").read_text().split("\n## ")[1].partition("| Class")[0]
    first_cells = " ".join(re.findall(r"^\| (`.*?) \|", section, re.MULTILINE))
    classes = {"Certificate", "Network", "Polynomial", "TensorNetwork"}
    assert {*re.findall(r"`(\w+)", first_cells), *classes} == set(cacsym.__all__)


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in MANUAL if f"docs/{page.name}" not in readme] == []
