"""Mutation testing of the checker, by mutmut as pyproject.toml sets it up.

This adds one kind of mutant, an order of tests that kills sooner, and the verdict.
"""

import argparse
import os
import resource
import signal
import sys
import time
from collections.abc import Iterable, Iterator
from functools import partialmethod
from unittest import mock

import hypothesis
import libcst
import pytest
from mutmut import __main__ as mutmut
from mutmut.configuration import get_mutants_dir
from mutmut.mutation.diff_apply import get_diff_for_mutant
from mutmut.mutation.mutators import mutation_operators
from mutmut.runners.harness import PytestRunner
from mutmut.state import state
from mutmut.stats import status_by_exit_code
from mutmut.utils.file_utils import change_cwd

TARGET = 0.95
MAX_MEMORY = 4 * 2**30
KILLERS = get_mutants_dir().resolve() / "killers.txt"


def drop(statement: libcst.Raise | libcst.Expr) -> Iterator[libcst.Pass]:
    """Drop a `raise` or a bare call. mutmut removes no guard by itself."""
    if isinstance(statement, libcst.Raise) or isinstance(statement.value, libcst.Call):
        yield libcst.Pass()


class Watch:
    """A pytest plugin for one mutant's process. It notes the killer, and keeps the time."""

    def __init__(self, function: str, seconds: float) -> None:
        self.function, self.seconds = function, seconds

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        if time.process_time() > self.seconds:
            os._exit(pytest.ExitCode.OK)  # it survives
        signal.setitimer(signal.ITIMER_PROF, 2 + 10 * state().duration_by_test[nodeid])

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "teardown":
            signal.setitimer(signal.ITIMER_PROF, 0)
        if report.failed:
            with KILLERS.open("a") as killers:
                print(self.function, report.nodeid, file=killers)
            os._exit(pytest.ExitCode.TESTS_FAILED)


def run_tests(runner: PytestRunner, seconds: float, mutant_name: str, tests: Iterable[str]) -> int:
    """Try the tests that killed this function's other mutants first, then all, quickest first.

    Collecting a test costs more than running it, so they go to pytest in growing batches.
    """
    if not mutant_name:  # mutmut's own trial, which must fail
        return int(runner.run_clean_tests(tests=tests))
    resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    function, reaching = mutant_name.partition("__mutmut_")[0], dict.fromkeys(tests)
    kills = [line.partition(" ") for line in reversed(KILLERS.read_text().splitlines())]
    own = [test for its, _, test in kills if its == function and test in reaching]
    others = [test for _, _, test in kills if test in reaching]
    order = list(dict.fromkeys([*own, *others, *reaching]))
    with change_cwd(get_mutants_dir()):
        for batch in filter(None, (order[:4], order[4:50], order[50:])):
            if code := runner.execute_pytest(batch, plugins=[Watch(function, seconds)]):
                return int(code)
    return 0


def is_dead(code: int | None) -> bool:
    return code == -signal.SIGPROF or status_by_exit_code[code] in ("killed", "timeout", "segfault")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.mutation", description=__doc__)
    add = parser.add_argument
    add("modules", nargs="*", help="modules or packages of cacsym.check; all by default")
    add("--survivors", action="store_true", help="try only the mutants that are not dead yet")
    add("--seconds", type=float, default=5, help="the CPU time after which a mutant survives")
    add("--jobs", type=int, help="processes; one for each core by default")
    options = parser.parse_args()
    patterns = [f"cacsym.check.{module}.*" for module in options.modules] or ["*"]

    def results() -> dict[str, int | None]:
        mutants, _ = mutmut.collect_source_file_mutation_data(mutant_names=patterns)
        return {name: code for _, name, code in mutants}

    KILLERS.parent.mkdir(parents=True, exist_ok=True)
    KILLERS.touch()
    os.environ.update(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", OPENBLAS_NUM_THREADS="1")
    hypothesis.settings.register_profile("no shrinking", phases=["explicit", "generate"])
    hypothesis.settings.load_profile("no shrinking")
    mutation_operators.extend((node, "statement", drop) for node in (libcst.Raise, libcst.Expr))
    chosen = (
        [n for n, code in results().items() if not is_dead(code)] if options.survivors else patterns
    )
    with mock.patch.object(PytestRunner, "run_tests", partialmethod(run_tests, options.seconds)):
        mutmut._run(chosen, options.jobs)

    codes = results()
    survivors = [name for name, code in codes.items() if not is_dead(code)]
    for name in survivors:
        print(f"\n{name}: {status_by_exit_code[codes[name]]}\n{get_diff_for_mutant(name)}")
    dead = len(codes) - len(survivors)
    print(f"\n{dead:,} of {len(codes):,} mutants killed ({dead / len(codes):.1%})")
    return 0 if dead >= TARGET * len(codes) else 1


if __name__ == "__main__":
    sys.exit(main())
