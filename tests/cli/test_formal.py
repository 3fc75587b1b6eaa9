"""`verify --formal` when Lean is missing or fails. Shell scripts stand in for its programs."""

import json
import os
import sys

import pytest

from cacsym import formal
from cacsym.formal import program
from tests.support.forgery import changed
from tests.support.samples import TINY

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-ins are shell scripts")


@pytest.fixture
def certificate(tmp_path, monkeypatch):
    monkeypatch.setattr(program, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "c.json").write_text(json.dumps(TINY))
    return tmp_path / "c.json"


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def test_without_lean(certificate, cli):
    result = cli("verify", certificate, "--formal")
    assert (result.code, result.out) == (2, "")
    assert f"conda-forge lean4={program.lean_version()}" in result.err


def test_another_release_of_lean(certificate, cli):
    script(certificate.with_name("lake"), "echo 'Lake version 5 (Lean version 4.1.0)'")
    result = cli("verify", certificate, "--formal")
    assert result.code == 2
    assert "4.1.0" in result.err
    assert f"Install Lean {program.lean_version()}" in result.err


def test_a_build_that_fails_shows_its_progress_and_its_error(certificate, cli):
    script(
        certificate.with_name("lake"),
        f"echo '(Lean version {program.lean_version()})'; echo '✔ [1/9] Built Cac.Spec (1s)'\n"
        "echo 'error: no space left'; exit 1",
    )
    for _ in range(2):
        result = cli("verify", certificate, "--formal")
        assert result.code == 2
        assert "[1/9] Built Cac.Spec\n" in result.err
        assert "error: no space left" in result.err


@pytest.mark.parametrize(
    ("ending", "cause"),
    [("echo 'what(): failed to create thread'", "failed to create thread"), (":", "exit code 134")],
)
def test_a_build_that_crashes_names_the_cause(ending, cause, certificate, cli):
    version = f"[ $1 = --version ] && echo '(Lean version {program.lean_version()})' && exit"
    script(certificate.with_name("lake"), f"{version}\n{ending}; exit 134")
    result = cli("verify", certificate, "--formal")
    assert result.code == 2
    assert cause in result.err


@pytest.mark.parametrize(
    ("body", "code", "answer"),
    [
        ("echo '-: proved: it holds'", 0, "proved"),
        ("echo '-: refused: it does not'; exit 1", 1, "refused"),
        ("exit 0", 4, "not-covered"),
        ("echo '-: proved: it holds'; exit 9", 4, "not-covered"),
    ],
)
def test_only_a_whole_answer_counts(body, code, answer, certificate, cli, monkeypatch):
    checker = script(certificate.with_name("checker"), body)
    monkeypatch.setattr(formal, "build_program", lambda progress: checker)
    junit = certificate.with_name("junit.xml")
    result = cli("verify", certificate, "--formal", "--allow-uncovered", "--json", "--junit", junit)
    assert (result.code, json.loads(result.out)[0]["formal"]) == (code, answer)
    assert ('failures="0" errors="0"' in junit.read_text()) == (code == 0)


def test_a_rejected_file_is_not_waited_for(certificate, monkeypatch):
    sleep = f"exec '{sys.executable}' -c 'import time; time.sleep(60)'"
    checker = script(certificate.with_name("checker"), sleep)
    monkeypatch.setattr(formal, "build_program", lambda progress: checker)
    monkeypatch.setattr(formal, "SECONDS_IF_REJECTED", 0.05)
    certificate.write_text(json.dumps(changed(TINY, "claim.exact", False)))
    [verdict] = formal.verify_formally(certificate)
    assert (verdict.verdict, verdict.formal) == ("rejected", "not-covered")


def test_allow_uncovered_alone(certificate, cli):
    result = cli("verify", certificate, "--allow-uncovered")
    assert result.code == 2
    assert "needs --formal" in result.err
