import re

import pytest
from isar_tools.cli import main as isar

import cacsym
from cacsym import export_isabelle
from cacsym.afp.entry import Entry
from cacsym.atomic import write_atomically
from tests.afp.theories import edit


def statements(path):
    found = Entry({path.stem: path.read_text()}).declarations
    return {d.name: " ".join(d.parts[0].tokens) for d in found}


@pytest.mark.parametrize(
    ("source", "options", "r", "N_half", "dim"),
    [
        ("2,3,2,2", {"y": 1}, 2, 2, 34),
        ("2,3,2,2", {"shared": True}, 2, 2, 16),
        ("1,1,1", {}, 1, 1, 3),
        (None, {"inputs": 2**64, "width": 100}, 100, 2**63, 100 + 10_000 * (2**65 - 2)),
    ],
)
def test_the_theory_states_the_values_and_passes_isar_tools(
    saved, tmp_path, source, options, r, N_half, dim
):
    theory, root = export_isabelle(saved(source, **options), tmp_path / "new" / "out")
    stated = statements(theory)
    assert stated["r_value"] == f"network.r = {r}"
    assert stated["N_half_value"] == f"( network.N_half :: nat ) = {N_half}"
    assert stated["weight_space_dim_value"] == f"network.weight_space_dim = {dim}"
    assert f"lborel_f {dim} . {r} ^ {N_half} ≤ cprank" in stated["capacity"]
    assert f"session {theory.stem} = Deep_Learning +" in root.read_text()
    assert theory.read_text().isascii()
    assert theory.stat().st_size < 2500
    assert isar(["check", "project", "proofs", "syntax", "soundness", str(root.parent)]) == 0


def test_the_interpretation_has_the_locales_order(saved, tmp_path):
    theory, _ = export_isabelle(saved("2,3,2,2", shared=True, y=1), tmp_path)
    assert re.search(r'deep_model_correct_params_y True\s+"\[2, 3, 2, 2\]" 1\n', theory.read_text())


def test_the_entrys_own_example_keeps_its_name(tmp_path):
    theory, _ = export_isabelle(cacsym.certify([10, 10, 10]), tmp_path)
    assert statements(theory)["r_value"] == "example.r = 10"


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        ("1,2,2,2,2", {"against_depth": 2}, "a rival network deeper than 1"),
        ("1,2,2,2", {"inputs": 8}, "a depth below log2 N"),
        ("1,2,2", {"weights": range(1, 11)}, "given weights"),
        ({"pool": [{"input": 2}] * 3}, {}, "a network that is not a deep model"),
    ],
)
def test_what_has_no_counterpart_is_named(cli, saved, tmp_path, source, options, words):
    code, _, err = cli("export", "isabelle", saved(source, **options), "-o", tmp_path / "out")
    assert code == 2
    assert f"the AFP has no counterpart for {words}, nor for the lemmas" in err
    assert not (tmp_path / "out").exists()


def test_a_false_certificate_is_not_exported(cli, saved, tmp_path):
    edit(path := saved("2,3,2,2"), '"width_at_least": "4"', '"width_at_least": "5"')
    assert cli("export", "isabelle", path, "-o", tmp_path / "out").code == 1
    assert not (tmp_path / "out").exists()


def test_a_certificate_made_from_any_text_is_verified_too(tmp_path):
    forged = cacsym.certify([2, 3, 2, 2]).text.replace('"variables": "34"', '"variables": "35"')
    with pytest.raises(cacsym.NoProofError, match="rejected"):
        export_isabelle(cacsym.Certificate(forged, "anything"), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_only_cacsyms_own_files_are_replaced(cli, saved, tmp_path):
    path, out = saved("2,3,2,2"), tmp_path / "my proofs"
    for _ in range(2):
        code, printed, _ = cli("export", "isabelle", path, "-o", out)
        assert code == 0
        assert f"-D '{out}'" in printed
    (out / "ROOT").write_text("session Mine = HOL")
    for target in (out, path, "-"):
        assert cli("export", "isabelle", path, "-o", target).code == 2
    assert (out / "ROOT").read_text() == "session Mine = HOL"


def session(folder):
    return (folder / "ROOT").read_text().partition("theories")[2].split()


def texts(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def three(tmp_path):
    (folder := tmp_path / "certificates").mkdir()
    for width in (2, 3, 4):
        cacsym.certify([1, width, 2]).save(folder / f"{width}.json")
    return sorted(folder.iterdir())


NAMES = [f"Capacity_1_{width}_2_y0" for width in (2, 3, 4)]


def test_one_by_one_or_together_every_theory_is_in_the_session(cli, three, tmp_path):
    for count, path in enumerate(three, 1):
        assert cli("export", "isabelle", path, "-o", tmp_path / "singly").code == 0
        assert session(tmp_path / "singly") == NAMES[:count]
    assert "3 theories" in cli("export", "isabelle", *three, three[0], "-o", tmp_path / "files").out
    assert cli("export", "isabelle", three[0].parent, "-o", tmp_path / "folder").code == 0
    mixed = [cacsym.Certificate.load(three[2]), str(three[1]), three[0]]
    paths = export_isabelle(iter(mixed), tmp_path / "python")
    assert [path.stem for path in paths] == [*reversed(NAMES), "ROOT"]
    for way in ("files", "folder", "python"):
        assert texts(tmp_path / way) == texts(tmp_path / "singly")
    assert isar(["check", "project", "proofs", "syntax", str(tmp_path / "singly")]) == 0


def test_root_follows_the_folder(three, tmp_path):
    """It regains a theory that it had lost, keeps the user's, and drops one that is gone."""
    first, second, root = export_isabelle(three[:2], out := tmp_path / "out")
    root.write_text(root.read_text().replace(NAMES[0], "Mine"), newline="\r\n")
    second.rename(out / "a copy.thy")
    for name in ("Mine", "Scratch"):
        (out / f"{name}.thy").write_text(f"theory {name} imports {first.stem} begin end")
    export_isabelle(three[2], out)
    assert session(out) == [NAMES[0], NAMES[2], "Mine"]
    root.write_text(root.read_text().replace("  theories", "  options [timeout = 9]\n  theories"))
    before = texts(out)
    with pytest.raises(cacsym.InputError, match="ROOT has been edited"):
        export_isabelle(three[1], out)
    assert texts(out) == before


def test_an_export_at_the_same_time_is_not_lost(three, tmp_path, monkeypatch):
    def overtaken(path, text):
        if path.name == "ROOT":
            monkeypatch.undo()
            export_isabelle(three[1], path.parent)
        write_atomically(path, text)

    monkeypatch.setattr("cacsym.afp.session.write_atomically", overtaken)
    export_isabelle(three[0], tmp_path / "out")
    assert session(tmp_path / "out") == NAMES[:2]


def test_a_folder_may_hold_other_claims_but_no_false_one(cli, three, tmp_path):
    folder, out = three[0].parent, tmp_path / "out"
    cacsym.rank([1, 2, 2], "even").save(other := folder / "rank.json")
    cacsym.save_network([1, 2, 2], folder / "model.json")
    assert (cli("export", "isabelle", *three, other, "-o", out).code, out.exists()) == (2, False)
    code, _, err = cli("export", "isabelle", folder, "-o", out)
    assert (code, session(out), f"left out {other}: the AFP has no" in err) == (0, NAMES, True)
    edit(three[2], '"width_at_least": "2"', '"width_at_least": "3"')
    out = tmp_path / "new"
    assert cli("export", "isabelle", folder, "-o", out).code == 1
    for path in three:
        path.unlink()
    assert "no certificate has a counterpart" in cli("export", "isabelle", folder, "-o", out).err
    assert not out.exists()
