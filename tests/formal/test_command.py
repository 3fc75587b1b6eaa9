"""`cacsym verify --formal`, with the real program. tests/cli/test_formal.py needs no Lean."""

import doctest
import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import cacsym
from cacsym import check
from cacsym.formal import program
from tests.formal.agreement import is_covered
from tests.support.forgery import changed
from tests.support.samples import SAMPLES, TINY

ROOT = Path(__file__).parents[2]
README = (ROOT / "README.md").read_text("utf-8")


@pytest.mark.parametrize(
    "folder", ["certificates", *(f"tests/frozen/v{n}/certificates" for n in (1, 2, 3))]
)
def test_every_stored_certificate(folder):
    verdicts = cacsym.verify_formally(ROOT / folder)
    assert {v.verdict for v in verdicts} == {"verified"}
    assert {v.path: v.formal for v in verdicts} == {
        v.path: "proved" if is_covered(json.loads(check.read_text(v.path))) else "not-covered"
        for v in verdicts
    }


@pytest.mark.parametrize(
    ("certificate", "options", "code", "verdict", "formal"),
    [
        (TINY, [], 0, "verified", "proved"),
        (SAMPLES["pieces"], [], 3, "verified", "not-covered"),
        (SAMPLES["pieces"], ["--allow-uncovered"], 0, "verified", "not-covered"),
        (
            changed(TINY, "claim.rank_at_least", "3"),
            ["--allow-uncovered"],
            1,
            "rejected",
            "refused",
        ),
        (changed(TINY, "lemmas", []), [], 1, "rejected", "proved"),
        (changed(TINY, "version", 9), ["--allow-uncovered"], 2, "unreadable", "not-covered"),
    ],
)
def test_exit_codes(certificate, options, code, verdict, formal, cli, tmp_path):
    path = tmp_path / "c.json"
    path.write_text(json.dumps(certificate))
    result = cli("verify", path, "--formal", "--json", *options)
    [entry] = json.loads(result.out)
    assert (result.code, entry["verdict"], entry["formal"]) == (code, verdict, formal)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_both_checkers_get_the_decoded_text(encoding, cli, tmp_path):
    path = tmp_path / "-深 c.json"
    path.write_text(json.dumps(TINY), encoding)
    result = cli("verify", path, "--formal")
    first, second = result.out.splitlines()
    assert result.code == 0
    assert first.startswith(f"{path}: verified: ")
    assert second.startswith(f"{path}: formal: proved: For almost all weights")


def test_the_readme_s_example(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("certify", "--inputs", 65536, "--width", 100, "-o", "realistic.json")
    command, shown = re.search(r"```text\n\$ cacsym (.*)\n([^`]*)", README).groups()
    assert doctest.OutputChecker().check_output(shown, cli(*command.split()).out, doctest.ELLIPSIS)


def test_the_program_is_built_once_when_several_ask(checker):
    checker.unlink()
    builds, build = [], program._build
    with pytest.MonkeyPatch.context() as patch, ThreadPoolExecutor() as pool:
        patch.setattr(program, "_build", lambda *given: builds.append(1) or build(*given))
        assert set(pool.map(program.build_program, [print] * 3)) == {checker}
    assert builds == [1]
    assert program.build_program(pytest.fail) == checker
