"""The public API from real threads. docs/api.md says what holds."""

import ast
import gc
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import flint

import cacsym
from cacsym.afp.entry import Entry
from cacsym.afp.evaluator import MAX_DEPTH, Evaluator
from cacsym.afp.theories import Scope
from cacsym.afp.values import Closure
from cacsym.files.memory import collector_paused
from tests.afp.theories import theory

ROOT = Path(__file__).parents[1]


def test_every_function_gives_in_a_crowd_what_it_gives_alone(tmp_path):
    command = [sys.executable, "-m", "tests.threads", tmp_path]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)
    assert run.returncode == 0, run.stderr


def test_approximations_verify_side_by_side_and_leave_the_precision(monkeypatch):
    monkeypatch.setattr(flint.ctx, "prec", 17)
    files = [*ROOT.glob("certificates/sine_*.json")] * 2
    with ThreadPoolExecutor(len(files)) as pool:
        verdicts = [found.verdict for (found,) in pool.map(cacsym.verify, files)]
    assert (verdicts, flint.ctx.prec) == (["verified"] * 6, 17)


def test_the_collector_comes_back_if_one_pause_ends_just_as_another_begins(monkeypatch):
    first, isenabled = collector_paused(), gc.isenabled
    first.__enter__()
    monkeypatch.setattr(gc, "isenabled", lambda: (isenabled(), first.__exit__(None, None, None))[0])
    with collector_paused():
        pass
    assert isenabled()


def test_the_deepest_evaluation_runs_under_the_callers_recursion_limit():
    entry = Entry({"T": theory('fun f where "f g 0 = g 0" | "f g (Suc n) = id (f g n)"')})
    variables = {"limit": Closure(1, lambda _: sys.getrecursionlimit())}
    seen = Evaluator(entry).evaluate(f"f limit {MAX_DEPTH - 1}", Scope("T", "", 9), variables)
    assert seen == str(sys.getrecursionlimit())


def test_no_other_code_of_the_library_sets_what_all_threads_share():
    """A change that lasts only for a moment would slip past the tests above."""
    shared = """ctx workprec workdps setrecursionlimit set_int_max_str_digits catch_warnings
        simplefilter filterwarnings chdir setlocale pyplot rc_context isenabled set_threshold"""
    users = set()
    for file in ROOT.glob("cacsym/**/*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            name = next((getattr(node, k) for k in ("attr", "id", "name") if hasattr(node, k)), "")
            if name in shared.split() and "cli" not in file.relative_to(ROOT).parts:
                users.add(file.relative_to(ROOT / "cacsym").as_posix())
    assert users == {"check/precision.py", "files/memory.py"}
