"""These run when CACSYM_AFP names a copy of the AFP."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from isar_tools.project.names import entities, interpretations
from isar_tools.source.symbols import decode
from isar_tools.source.theory import parse_theory

from cacsym import crosscheck, export_isabelle
from cacsym.afp import comparison, sources
from cacsym.afp.entry import LOCALE, MAIN_THEORY, Entry, entry_folder, read_entry
from cacsym.afp.evaluator import Evaluator
from cacsym.afp.probes import BUILT_IN
from cacsym.afp.theories import Scope
from tests.afp.theories import failures

AFP = os.environ.get("CACSYM_AFP")
pytestmark = pytest.mark.skipif(not AFP, reason="CACSYM_AFP is not set")


@pytest.fixture
def copy(tmp_path, monkeypatch):
    monkeypatch.setattr(comparison, "BUILT_IN", BUILT_IN[:1])
    return shutil.copytree(entry_folder(Path(AFP)), tmp_path / "Deep_Learning")


def test_the_entry_agrees(saved):
    assert failures(crosscheck(saved("2,2,3,2", shared=True), afp=AFP)) == {}


def test_the_record_holds_this_entrys_values():
    fresh = json.loads(sources.record(sources.Theories(read_entry(AFP), AFP), "", []))["values"]
    recorded = json.loads(sources.RECORD.read_text("utf-8"))["values"]
    assert fresh == {name: recorded[name] for name in fresh}


def test_modern_spelling_does_not_count(copy):
    for file in copy.glob("*.thy"):
        text = re.sub(r'"([^"]*)"', r"\\<open>\1\\<close>", file.read_text("utf-8"))
        header = re.search(r"(?ms)^theory.*?begin", text)[0]
        text = text.replace(header, re.sub(r"\\<open>|\\<close>", '"', header))
        file.write_text(decode(text).replace("\n", "\r\n"), "utf-8")
    assert failures(crosscheck(afp=copy)) == {}


@pytest.mark.parametrize(
    ("theory", "old", "new", "definition"),
    [
        ("DL_Flatten_Matrix", r"i\*n \+ j", "j*m + i", "extract_matrix"),
        ("Tensor_Matricization", r"a mod d # (.*)\"", r'\1 @ [a mod d]"', "digit_encode"),
        ("DL_Concrete_Matrices", "if c = 0", "if r = 0", "copy_first_matrix"),
        ("DL_Deep_Model", "then all1_matrix", "then id_matrix", "witness"),
    ],
)
def test_a_changed_definition_is_a_different_value(copy, theory, old, new, definition):
    file = copy / f"{theory}.thy"
    file.write_text(re.sub(old, new, file.read_text("utf-8"), count=1), "utf-8")
    first = next(f for f in crosscheck(afp=copy).values if f.verdict != "agrees")
    assert first.subject == f"value of {definition}"
    assert re.match(rf"{theory}.thy:\d+: a different value", first.reason)


def test_every_name_in_an_export_is_the_entrys(saved, tmp_path):
    names, examples = set(), set()
    for file in entry_folder(Path(AFP)).glob("*.thy"):
        theory = parse_theory(file.read_text("utf-8"))
        names |= {file.stem, *(e.name for e in entities(theory, file.stem, file, derived=True))}
        examples |= {found.qualifier for found in interpretations(theory, file.stem, file)}
    unnamed = [d.name for d in read_entry(AFP).declarations if d.scope.locale]
    names |= {*unnamed, *(f"{name}_def" for name in unnamed)}
    path, _ = export_isabelle(saved("10,10,10", y=1), tmp_path / "out")
    text = re.sub(r"\(\*.*?\*\)|\\<le>|Deep_Learning\.|example[.:]", " ", path.read_text())
    own = re.findall(r"(?:theory|lemmas?|theorem) (\w+)", text)
    isar = """theory imports begin end interpretation lemma lemmas theorem unfolding unfolded using
        by auto simp simp_all cases del add if then else AE in nat False a b c cs s w"""
    assert set(re.findall(r"[A-Za-z][\w.']*", text)) - {*names, *own, *isar.split()} == set()
    assert examples == {"example"}


@pytest.mark.parametrize("shared", [False, True])
def test_the_exported_equations_hold_in_the_entry(saved, tmp_path, shared):
    path, _ = export_isabelle(saved("2,5,3,4,2", shared=shared), tmp_path / "out")
    parameters = {"rs": (2, 5, 3, 4, 2), "shared_weights": shared, "y": 0}
    evaluator, end = Evaluator(read_entry(AFP), parameters), Scope(MAIN_THEORY, LOCALE, sys.maxsize)
    variables = {"s": shared, "a": 2, "b": 3, "c": 5, "cs": (7, 11)}
    lemmas = Entry({path.stem: path.read_text()}).declarations
    equations = [" ".join(d.parts[0].tokens) for d in lemmas if "=" in d.parts[0].tokens[1:]]
    values = [evaluator.evaluate(e.replace("network.", ""), end, variables) for e in equations]
    assert values == ["True"] * 5
