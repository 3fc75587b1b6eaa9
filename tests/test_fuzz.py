"""Short seeded runs of every target, and proof that the harness notices each kind of failure."""

import os
import sys
from collections import Counter

import pytest

from cacsym import CacsymError, InputError, check
from tools.fuzz import drivers, targets
from tools.fuzz.__main__ import main
from tools.fuzz.sandbox import MAX_MEMORY, Case, Sandbox
from tools.fuzz.targets import TARGETS, make_case

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")

#: Enough for some cases of each target to be accepted. The checker's cases cost least.
COUNTS = {"theory": 15, "term": 40, "expression": 30}


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox() as running:
        yield running


@pytest.mark.parametrize("target", TARGETS)
def test_a_short_run_finds_nothing(sandbox, target):
    count = COUNTS.get(target, 200 if target.startswith("check-") else 60)
    verdicts = Counter()
    for number in range(count):
        outcome = sandbox.run(make_case(target, 0, number))
        assert not outcome.detail, f"--target {target} --first {number} --count 1"
        verdicts[outcome.verdict] += 1
    assert set(verdicts) == {"accepted", "refused"}


@pytest.mark.parametrize("target", TARGETS)
def test_a_case_depends_on_its_seed_and_number_alone(target):
    cases = [make_case(target, 1, number) for number in range(5)]
    assert [make_case(target, 1, number) for number in reversed(range(5))] == cases[::-1]
    assert [make_case(target, 2, number) for number in range(5)] != cases


def misbehave(how):
    match how:
        case "exception":
            raise KeyError("planted")
        case "fault":
            raise CacsymError("planted")
        case "fault in the checker":
            check.verdicts.check_text = None
            drivers.verify("c.json")
        case "abort":
            os.abort()
        case "loop in C":
            sum(range(10**18))
        case "allocation":
            bytearray(MAX_MEMORY)
        case "allocation in FLINT":
            from flint import fmpz_mat

            fmpz_mat(30_000, 30_000)
        case "hidden allocation":
            try:
                bytearray(MAX_MEMORY)
            except MemoryError:
                raise InputError("damaged") from None


@pytest.mark.parametrize(
    ("how", "verdict"),
    [
        ("exception", "crash"),
        ("fault", "crash"),
        ("fault in the checker", "crash"),
        ("abort", "crash"),
        ("allocation", "blow-up"),
        ("allocation in FLINT", "blow-up"),
        ("hidden allocation", "blow-up"),
        ("not at all", "accepted"),
    ],
)
def test_the_harness_notices_and_goes_on(sandbox, how, verdict):
    assert sandbox.run(Case(misbehave, (how,), {"c.json": b"{}"})).verdict == verdict


def test_a_hang_fails_the_run_and_its_input_is_saved(monkeypatch, tmp_path, capsys):
    planted = Case(misbehave, ("loop in C",), {"input.txt": b"\xff"})
    monkeypatch.setitem(targets.TARGETS, "rows", lambda rng: planted)
    assert main(["--target=rows", "--count=1", "--seconds=0.5", f"--save={tmp_path}"]) == 1
    assert (tmp_path / "rows-0-0" / "input.txt").read_bytes() == b"\xff"
    report = (tmp_path / "rows-0-0" / "failure.txt").read_text()
    assert report.startswith("hang: python -m tools.fuzz --target rows --seed 0 --first 0")
    assert "in misbehave" in report
    assert str(tmp_path) in capsys.readouterr().out


def test_a_clean_run_exits_0(tmp_path):
    assert main(["--target=check-pieces", "--count=3", f"--save={tmp_path}"]) == 0
    assert not list(tmp_path.iterdir())
