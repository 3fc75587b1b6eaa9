"""The checker's source stands alone. Mutation testing skips this file, as its copy does not."""

import ast
import json
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from cacsym import check
from tests.support.forgery import changed
from tests.support.samples import SAMPLES, TINY

FOLDER = Path(check.__file__).parent
SOURCES = {str(f.relative_to(FOLDER)): ast.parse(f.read_text()) for f in FOLDER.rglob("*.py")}
#: The files and folders that may use python-flint.
WITH_ARB = (
    *(
        "precision.py",
        "measure.py",
        "engine/balls.py",
        "network/norms.py",
        "engine/rounding.py",
        "engine/sparse.py",
        "engine/floats.py",
        "engine/long_integers.py",
        "engine/semidefinite.py",
        "network/distributions.py",
        "feedforward/",
    ),
    *(
        f"arguments/{name}/"
        for name in (
            "distance",
            "divergence",
            "information",
            "features",
            "purity",
            "spectrum",
            "relations",
        )
    ),
    "arguments/edges/",
)
#: The files that may use NumPy.
WITH_NUMPY = ("engine/floats.py", "arguments/edges/spectra.py")


def test_it_runs_with_nothing_installed_and_nothing_else_of_cacsym(tmp_path):
    shutil.copytree(FOLDER, tmp_path / "cacsym" / "check")
    shutil.copy(FOLDER.parent / "__init__.py", tmp_path / "cacsym")
    for name, sample in {**SAMPLES, "false": changed(TINY, "claim.exact", False)}.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(sample))
    command = [sys.executable, "-S", "-E", "-O", "-m", "cacsym.check", ".", "--json"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (1, "")
    found = {Path(verdict["path"]).stem: verdict["verdict"] for verdict in json.loads(run.stdout)}
    others = dict.fromkeys(["rank-purity", "capacity-features"], "unreadable")
    others |= {
        name: "unreadable"
        for name in SAMPLES
        if name.startswith(
            ("approximat", "distance", "divergence", "mixture", "written-out", "edges-flint")
        )
    }
    others["false"] = "rejected"
    assert found == dict.fromkeys(SAMPLES, "verified") | others


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield "." * node.level + (node.module or "")


@pytest.mark.parametrize("name", sorted(SOURCES))
def test_it_imports_only_itself_and_the_standard_library(name):
    allowed = sys.stdlib_module_names | ({"flint"} if name.startswith(WITH_ARB) else set())
    allowed |= {"numpy"} if name in WITH_NUMPY else set()
    for module in imports(SOURCES[name]):
        assert module.split(".")[:2] == ["cacsym", "check"] or module.split(".")[0] in allowed


def test_no_guard_is_an_assert():
    for name, tree in SOURCES.items():
        assert not any(isinstance(node, ast.Assert) for node in ast.walk(tree)), name


def test_no_two_classes_have_one_name():
    nodes = (node for tree in SOURCES.values() for node in ast.walk(tree))
    names = Counter(node.name.lstrip("_") for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_a_file_loads_only_the_arguments_that_it_names(tmp_path):
    (tmp_path / "tiny.json").write_text(json.dumps(TINY))
    code = "import sys, cacsym.check as c; print(c.verify(sys.argv[1])[0].verdict, *sys.modules)"
    command = [sys.executable, "-S", "-c", code, tmp_path / "tiny.json"]
    run = subprocess.run(command, cwd=FOLDER.parents[1], capture_output=True, text=True)
    verdict, *modules = run.stdout.split()
    loaded = {name.split(".")[3] for name in modules if name.startswith("cacsym.check.arguments.")}
    assert verdict == "verified"
    assert {"evaluation", "cut"} <= loaded
    assert loaded.isdisjoint(["purity", "spectrum", "contraction", "flow", "features", "distance"])
