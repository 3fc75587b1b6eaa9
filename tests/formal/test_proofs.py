"""The proofs take no short cut, and have each theorem that a certificate may name."""

import re
import subprocess
import tomllib
from pathlib import Path

from cacsym import check
from cacsym.formal.program import PROJECT, lean_version, sources

FORBIDDEN = r"sorry|admit|native_decide|\+native|bv_decide|implemented_by|extern|unsafe|partial"
FORBIDDEN = rf"(?<!\w)({FORBIDDEN}|axiom|opaque|set_option)\b"
LEMMAS = {
    name: entry
    for file in Path(check.__file__).parent.rglob("lemmas.toml")
    for name, entry in tomllib.loads(file.read_text("utf-8")).items()
    if entry.get("status") == "lean" or "theorem" in entry
}


def test_no_short_cuts():
    files = [name for name in sources() if name.suffix == ".lean"]
    assert len(files) > 50
    for name in files:
        code = re.sub(r"(?s)/-.*?-/|--[^\n]*", "", (PROJECT / name).read_text("utf-8"))
        assert not re.findall(FORBIDDEN, code), name


def test_each_lemma_names_its_theorem():
    stated = re.findall(r"^theorem (\w+)", (PROJECT / "Cac/Lemmas.lean").read_text("utf-8"), re.M)
    assert {name: (entry["status"], entry["theorem"]) for name, entry in LEMMAS.items()} == {
        name: ("lean", f"Cac.Lemmas.{name}") for name in stated
    }


def test_each_theorem_is_in_the_build_and_rests_on_the_standard_axioms(tmp_path):
    names = [entry["theorem"] for entry in LEMMAS.values()]
    file = tmp_path / "Names.lean"
    file.write_text("import Cac.Lemmas\n" + "".join(f"#print axioms {name}\n" for name in names))
    done = subprocess.run(["lake", "lean", file], cwd=PROJECT, capture_output=True, text=True)
    found = dict(re.findall(r"'(\S+)' depends on axioms: \[(.*?)\]", done.stdout, re.DOTALL))
    assert list(found) == names, done.stdout + done.stderr
    used = set(re.findall(r"[\w.]+", " ".join(found.values())))
    assert used == {"propext", "Classical.choice", "Quot.sound"}


def test_the_manual_names_the_pinned_release():
    manual = (PROJECT.parents[1] / "docs" / "formal.md").read_text("utf-8")
    assert set(re.findall(r"\b4\.\d+\.\d+", manual)) == {lean_version()}
