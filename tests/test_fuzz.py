"""A short seeded run of every target, and proof that the fuzzer notices each kind of failure."""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from multiprocessing import get_context
from random import Random
from subprocess import run

import pytest

if sys.platform != "linux":
    pytest.skip("only Linux enforces the cap on memory", allow_module_level=True)

from tools.fuzz.failures import confine
from tools.fuzz.mutations import mutate
from tools.fuzz.targets import ROOT, TARGETS

#: Fewer for the targets whose cases cost most.
COUNTS = {"theory": 3, "term": 8, "manifest": 10, "expression": 10, "einsum": 12}
COUNTS |= {"check-approximate-rank": 8, "check-approximate-capacity": 8}


@pytest.fixture(scope="module")
def worker(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")
    with ProcessPoolExecutor(1, get_context("spawn"), confine, (folder,)) as pool:
        yield pool


@pytest.mark.parametrize("name", TARGETS)
def test_a_short_run_finds_nothing(worker, name):
    target, rng = TARGETS[name], Random(name)
    assert any(worker.submit(target.attempt, seed).result() < 2 for seed in target.seeds)
    cases = [mutate(rng, rng.choice(target.seeds)) for _ in range(COUNTS.get(name, 25))]
    assert max(worker.submit(target.attempt, case).result() for case in cases) > 0


PLANT = """
import os, sys, cacsym, cacsym.cli
from tools.fuzz import failures, floods, __main__ as fuzz

def hide():
    try:
        bytearray(failures.MAX_MEMORY)
    except MemoryError:
        raise cacsym.InputError("damaged") from None

def fault():
    raise cacsym.CacsymError("planted")

def command(arguments):
    try:
        {planted}
    except cacsym.CacsymError as error:
        sys.exit(error.exit_code)

cacsym.cli.main = command
failures.MAX_SECONDS = 0.3
floods.FLOODS[:] = [lambda: failures.attempt(["verify", "c.json"], {{"c.json": b"[1]"}})]
sys.exit(fuzz.main())
"""


def fuzz(planted, target, folder):
    command = sys.executable, "-c", PLANT.format(planted=planted), f"--folder={folder}"
    return run([*command, f"--target={target}"], cwd=ROOT, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("planted", "sign"),
    [
        ("{}['planted']", "KeyError"),
        ("fault()", "crash with exit code 4"),
        ("print('\\ud800')", "UnicodeEncodeError"),
        ("os.abort()", ""),
        ("sum(range(10**18))", "in command"),
        ("hide()", "blow-up"),
    ],
)
def test_a_failure_is_noticed_and_its_input_is_kept(tmp_path, planted, sign):
    result = fuzz(planted, "floods", tmp_path)
    assert result.returncode == 1
    assert sign in result.stderr
    assert f"see {tmp_path}/flood-0/command.sh" in result.stdout
    assert (tmp_path / "flood-0/command.sh").read_text() == "cacsym verify c.json"
    assert (tmp_path / "flood-0/c.json").read_text() == "[1]"


def test_a_refusal_is_no_failure(tmp_path):
    assert fuzz("sys.exit(2)", "floods", tmp_path).returncode == 0
    assert os.listdir(tmp_path) == []


@pytest.mark.skipif(not find_spec("atheris"), reason="needs the fuzz extra")
def test_atheris_finds_a_planted_fault(tmp_path):
    assert fuzz("'9999' in arguments[-1] and fault()", "rows", tmp_path).returncode == 1
    assert "9999" in (tmp_path / "rows/command.sh").read_text(errors="replace")
