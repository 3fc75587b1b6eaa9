import re

import pytest
from isar_tools.cli import main as isar

import cacsym
from cacsym import export_isabelle
from cacsym.afp.entry import Entry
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
