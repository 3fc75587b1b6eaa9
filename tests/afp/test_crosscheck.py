import json
import os
from pathlib import Path
from xml.etree import ElementTree

import pytest

import cacsym
from cacsym import crosscheck, network
from cacsym.afp import __main__ as recorder
from cacsym.afp import comparison, probes, sources, values
from cacsym.afp.probes import Case
from cacsym.afp.statements import known_statements
from tests.afp.theories import edit, failures


def test_every_lemma_that_can_be_cited_is_known(cited):
    known = {s.split()[1]: k.theory for s, k in known_statements().items() if "lemma " in s}
    assert known == cited


def test_definitions_worked_out_by_other_means_agree(toy, monkeypatch):
    monkeypatch.setattr(comparison, "BUILT_IN", probes.BUILT_IN)
    result = crosscheck(afp=toy)
    assert (failures(result), result.exit_code) == ({}, 0)
    required = """deep_model shallow_model count_weights insert_weights extract_weights
        extract_matrix evaluate_net tensors_from_net id_matrix all1_matrix copy_first_matrix witness
        digit_encode matricize r N_half weight_space_dim rows_with_1 polynomial_f"""
    assert {f"value of {name}" for name in required.split()} <= {f.subject for f in result.values}


@pytest.mark.parametrize(
    ("old", "new", "definition"),
    [
        ("[(p, u), (q, v)]", "[(q, v), (p, u)]", "extract_matrix"),
        ("take k radices", "drop (Suc k) radices", "digit_encode"),
        ("column < 1", "column < 2", "copy_first_matrix"),
        ("marked (=)", "marked (≤)", "id_matrix"),
        ("_ _. True", "_ k. k < 2", "all1_matrix"),
        ("min layer 2", "min layer 1", "witness"),
        ("then max", "then min", "count_weights"),
        ("if tied then start else", "if False then start else", "insert_weights"),
        ("replicate more", "replicate (Suc more)", "shallow_model"),
        ("sides S @ sides T", "sides T @ sides S", "tensors_from_net"),
        ("take 2 (rev rs)", "take 1 (rev rs)", "r"),
        ("drop 3 rs", "drop 2 rs", "N_half"),
        (r"r \<le> n", "r < n", "rows_with_1"),
        ("$ y)", "$ 0)", "A'"),
        (r"det \<circ>", r"(*) 2 \<circ> det \<circ>", "polynomial_f"),
    ],
)
def test_a_changed_definition_is_a_different_value(toy, old, new, definition):
    edit(toy / "Toy.thy", old, new)
    result = crosscheck(afp=toy)
    causes = [f for f in result.values if f.verdict != "agrees" and "this uses" not in f.reason]
    assert result.exit_code == 1
    assert (causes[0].subject, causes[0].verdict) == (f"value of {definition}", "differs")
    assert "a different value" in causes[0].reason


def test_a_difference_names_the_place_the_entry_and_both_values(toy):
    edit(toy / "Toy.thy", "column < 1", "column < 2")
    found = failures(crosscheck(afp=toy))
    assert found["value of copy_first_matrix"].reason == (
        "Toy.thy:41: a different value: copy_first_matrix 2 3, entry [0][1], "
        "is 1 in the AFP and 0 in cacsym"
    )
    assert "this uses copy_first_matrix" in found["value of witness"].reason


def test_a_rewording_with_the_same_values_fails_as_a_statement_only(toy):
    edit(toy / "Toy.thy", "column < 1", "column = 0")
    ((subject, finding),) = failures(crosscheck(afp=toy)).items()
    assert subject == "definition copy_first_matrix"
    assert finding.reason.startswith("Toy.thy:41: the statement has changed")


LEMMA = 'lemma cprank_shallow_model: "1 + 1 = 2"\n  by simp'


@pytest.mark.parametrize(
    ("new", "reason"),
    [
        (LEMMA.replace("= 2", "= 3"), "DL_Shallow_Model.thy:2: the statement has changed"),
        (f"(* {LEMMA} *)", "DL_Shallow_Model.thy: missing"),
        (
            LEMMA.replace("by simp", "sorry"),
            "DL_Shallow_Model.thy:2: its proof has sorry in line 3",
        ),
        (f"context deep_model_correct_params begin {LEMMA} end", "found in locale deep_model"),
        (f'{LEMMA}\nlemma cprank_shallow_model: "True" ..', "thy:4: the statement has changed"),
    ],
)
def test_a_changed_missing_moved_or_unproved_lemma_fails(toy, saved, new, reason):
    edit(toy / "DL_Shallow_Model.thy", LEMMA, new)
    result = crosscheck(saved("1,2,2"), afp=toy)
    assert reason in failures(result)["lemma cprank_shallow_model"].reason
    assert (result.exit_code, result.certificates[0].verdict) == (1, "differs")


def test_a_sorry_in_any_helper_fails(toy):
    edit(toy / "DL_Shallow_Model.thy", LEMMA, f'lemma helper: "False" sorry\n{LEMMA}')
    assert "DL_Shallow_Model.thy:2: sorry" in failures(crosscheck(afp=toy))["proofs"].reason


def test_a_new_definition_that_captures_a_name_fails(toy):
    edit(toy / "Toy.thy", "typedef", 'definition "last xs = hd (rev xs)"\ntypedef')
    assert list(failures(crosscheck(afp=toy))) == ["definition last"]


def test_a_loop_ends_the_evaluation(toy, saved, monkeypatch):
    monkeypatch.setattr(values, "MAX_STEPS", 50_000)
    edit(toy / "Toy.thy", "horner sofar _ = sofar", "horner sofar xs = horner (Suc sofar) xs")
    result = crosscheck(saved("1,2,2"), afp=toy)
    assert result.values[0].verdict == result.certificates[0].verdict == "over-limit"
    assert "in horner (Toy.thy:15)" in result.values[0].reason


def test_what_is_compared_for_each_certificate(toy, saved, tmp_path):
    cacsym.rank([1, 2, 2], "even").save(tmp_path / "rank.json")
    result = crosscheck(
        saved("2,2,3", y=1, name="small.json"),
        saved(None, inputs=2**64, width=4096, name="huge.json"),
        saved("1,2,2,2", against_depth=1, inputs=8, name="wide.json"),
        saved("1,2,2", weights=range(1, 11), name="given.json"),
        tmp_path / "rank.json",
        afp=toy,
    )
    expected = [
        ("agrees", "p at the witness"),
        ("too-large", "r, N_half, weight_space_dim, the bound; too large"),
        ("no-counterpart", "a depth below log2 N"),
        ("no-counterpart", "given weights"),
        ("no-counterpart", "kind rank, nor for the lemmas"),
    ]
    assert result.exit_code == 0
    for finding, (verdict, words) in zip(result.certificates, expected, strict=True):
        assert finding.verdict == verdict
        assert words in finding.reason


@pytest.mark.parametrize(
    "afp", dict.fromkeys([None, os.environ.get("CACSYM_AFP") or None]), ids=str
)
def test_both_versions_get_the_same_findings_and_exports(saved, tmp_path, afp):
    frozen = Path(__file__).parents[1] / "frozen" / "v1" / "certificates"
    old = [frozen / "figure-2_shared.json", frozen / "realistic.json"]
    new = [saved("2,3,2,2", shared=True), saved(None, inputs=65536, width=100, name="big.json")]
    assert [json.loads(path.read_text())["version"] for path in (*old, *new)] == [1, 1, 3, 3]
    findings = [finding[1:] for finding in crosscheck(*old, *new, afp=afp).certificates]
    assert findings[:2] == findings[2:]
    assert [verdict for verdict, _ in findings[:2]] == ["agrees", "too-large"]
    assert "closing_keeps_entries" in findings[1][1].partition("no AFP counterpart: ")[2]
    exports = [cacsym.export_isabelle(path, tmp_path)[0].read_text() for path in (*old, *new)]
    assert exports[:2] == exports[2:]


@pytest.mark.parametrize("field", ["r", "N_half", "weight_space_dim", "bound", "p_at_witness"])
def test_the_certificates_own_values_are_compared(saved, monkeypatch, field):
    """As if prover and checker shared a misreading."""
    read = comparison.instance_of
    monkeypatch.setattr(comparison, "instance_of", lambda c: read(c)._replace(**{field: 7}))
    (finding,) = crosscheck(saved("2,3,2,2")).certificates
    assert finding.verdict == "differs"
    assert finding.reason.endswith("in the AFP and 7 here")


def test_certificates_are_verified_first(saved, tmp_path):
    path = saved("2,3,2,2")
    edit(path, '"width_at_least": "4"', '"width_at_least": "5"')
    (tmp_path / "empty").mkdir()
    result = crosscheck(path, tmp_path / "empty", tmp_path / "absent.json")
    assert [f.verdict for f in result.certificates] == ["rejected", "unreadable", "unreadable"]
    assert (result.exit_code, crosscheck(tmp_path / "empty").exit_code) == (1, 2)


def test_the_size_that_is_evaluated(monkeypatch):
    assert Case((10, 10, 10)).is_small
    assert Case((1,) * 7).is_small
    assert not Case((1,) * 8).is_small
    monkeypatch.setattr(probes, "MAX_WORK", 4 * 4 * 4)
    assert Case((1, 2, 2)).is_small
    monkeypatch.setattr(probes, "MAX_WORK", 4 * 4 * 4 - 1)
    assert not Case((1, 2, 2)).is_small


def test_the_record_is_named_and_says_what_it_lacks(cli, saved):
    code, out, _ = cli("crosscheck", saved("2,3,2,2"), saved("3,1,5", name="other.json"))
    source, *_, known, other = out.splitlines()
    assert code == 0
    assert source.startswith("No AFP was read: compared with the record of isabelle-prover/")
    assert ": agrees: " in known
    assert ": not-recorded: " in other


def test_the_record_catches_a_change_in_cacsym(monkeypatch):
    digits = network.digit_encode
    monkeypatch.setattr(network, "digit_encode", lambda dims, n: digits(dims, n)[::-1])
    result = crosscheck()
    assert (result.exit_code, list(failures(result))) == (1, ["value of digit_encode"])


def test_a_record_holds_the_afps_answers_not_cacsyms(toy, saved, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "RECORD", tmp_path / "record.json")
    monkeypatch.setattr(sources, "BUILT_IN", comparison.BUILT_IN)
    certificate = saved("3,1,5")
    recorder.main([str(toy), "the toy", str(certificate)])
    result = crosscheck(certificate)
    assert failures(result) == {}
    assert "record of the toy." in result.source
    edit(toy / "Toy.thy", "drop 3 rs", "drop 4 rs")
    recorder.main([str(toy), "the toy"])
    assert {"definition N_half", "value of N_half"} <= set(failures(crosscheck()))
    with pytest.raises(SystemExit, match="2"):
        recorder.main([str(tmp_path / "absent"), "nothing"])


def test_the_command_writes_json_junit_and_markdown(toy, cli, tmp_path):
    edit(toy / "Toy.thy", "column < 1", "column = 0")
    xml, summary = tmp_path / "r.xml", tmp_path / "r.md"
    code, out, _ = cli("crosscheck", "--afp", toy, "--json", "--junit", xml, "--summary", summary)
    findings, suite = json.loads(out)["findings"], ElementTree.parse(xml).find("testsuite")
    assert code == 1
    assert (suite.get("tests"), suite.get("failures")) == (str(len(findings)), "1")
    assert "1 differs" in summary.read_text().splitlines()[0]


def test_a_wrong_folder_is_bad_usage(cli, tmp_path):
    code, out, err = cli("crosscheck", "--afp", tmp_path)
    assert (code, out, len(err.splitlines())) == (2, "", 1)
