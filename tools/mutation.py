"""Mutation testing of the checker, by mutmut as pyproject.toml sets it up.

This adds one kind of mutant, a cheaper way to run the tests, and the verdict.
"""

import argparse
import os
import resource
import shutil
import signal
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from random import Random
from typing import Any
from unittest import mock

import hypothesis
import libcst
import pytest
from mutmut import __main__ as mutmut
from mutmut.configuration import config, get_mutants_dir
from mutmut.mutation.diff_apply import get_diff_for_mutant
from mutmut.mutation.mutators import mutation_operators
from mutmut.runners.harness import PytestRunner
from mutmut.state import state
from mutmut.stats import status_by_exit_code
from mutmut.utils.file_utils import change_cwd
from mutmut.workers.isolation import ForkRunner

TARGET = 0.95
MAX_MEMORY = 4 * 2**30
SETUP_SECONDS = 0.002  # about what pytest adds to each test
KILLERS = get_mutants_dir().resolve().with_name("killers.txt")

#: Its file's record, its name, and the exit code of its tests if they have run.
Mutant = tuple[Any, str, int | None]


def drop(statement: libcst.Raise | libcst.Expr) -> Iterator[libcst.Pass]:
    """Drop a `raise` or a bare call. mutmut removes no guard by itself."""
    if isinstance(statement, libcst.Raise) or isinstance(statement.value, libcst.Call):
        yield libcst.Pass()


def likeliest_first(function: str, tests: Iterable[str]) -> list[str]:
    """Earlier killers in this function, then in its module. Then the test files share the time."""
    spent: dict[str, float] = defaultdict(float)
    turn = {}
    for test in tests:  # the quickest come first
        file = test.partition("::")[0]
        turn[test] = spent[file] = spent[file] + SETUP_SECONDS + state().duration_by_test[test]
    kills = [line.split(" ", 1) for line in reversed(KILLERS.read_text().splitlines())]
    module = function.rpartition(".")[0]
    own = [test for its, test in kills if its == function]
    near = [test for its, test in kills if its.startswith(module)]
    order = dict.fromkeys([*own, *near, *sorted(turn, key=turn.__getitem__)])
    return [test for test in order if test in turn]


class Runner(PytestRunner):  # type: ignore[misc]
    """Collects the tests once, since to start pytest for each mutant costs more than its tests."""

    def __init__(self, seconds: float) -> None:
        super().__init__()
        self.seconds = seconds
        self.all_passed = False

    def run_stats(self, *, tests: Iterable[str]) -> int:
        code: int = super().run_stats(tests=tests)
        self.all_passed = not tests and code == 0
        return code

    def run_clean_tests(self, *, tests: Iterable[str]) -> int:
        """All of them, since pytest cannot select a test whose name has a backslash."""
        return 0 if self.all_passed else int(super().run_clean_tests(tests=[]))

    def run_forced_fail(self) -> int:
        """mutmut's last step before it forks a process for each mutant."""
        code: int = super().run_tests(mutant_name=None, tests=[])
        arguments = *config().pytest_add_cli_args_test_selection, *config().pytest_add_cli_args
        mutmut.set_mutant_under_test("")
        with change_cwd(get_mutants_dir()):
            setup = pytest.Config.fromdictargs({}, ["--rootdir=.", "--capture=no", *arguments])
            setup.hook.pytest_configure.call_historic(kwargs={"config": setup})
            setup.pluginmanager.unregister(name="terminalreporter")
            self.session = pytest.Session.from_config(setup)
            setup.hook.pytest_sessionstart(session=self.session)
            self.session.perform_collect()
        # Each collection in one process escapes the backslashes of some names once more.
        self.items = {item.nodeid.replace("\\", ""): item for item in self.session.items}
        return code

    def run_tests(self, *, mutant_name: str, tests: Iterable[str]) -> int:
        """1 as soon as a test fails, and 0 if none does in the time allowed."""
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
        os.chdir(get_mutants_dir())
        function = mutant_name.partition("__mutmut_")[0]
        for test in likeliest_first(function, tests):
            if time.process_time() > self.seconds:
                break
            signal.setitimer(signal.ITIMER_PROF, 2 + 5 * state().duration_by_test[test])
            item = self.items[test.replace("\\", "")]
            item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
            if self.session.testsfailed:
                with KILLERS.open("a") as file:
                    print(function, test, file=file)
                return 1
        return 0


def is_dead(code: int | None) -> bool:
    return code == -signal.SIGPROF or status_by_exit_code[code] in ("killed", "timeout", "segfault")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.mutation", description=__doc__)
    add = parser.add_argument
    add("modules", nargs="*", help="modules or packages of cacsym.check; all by default")
    add("--survivors", action="store_true", help="try only the mutants that are not dead yet")
    add("--sample", type=int, help="measure only this many mutants, drawn at random")
    add("--seed", type=int, default=0, help="of the sample")
    add("--seconds", type=float, default=5, help="the CPU time after which a mutant survives")
    add("--jobs", type=int, default=os.cpu_count(), help="processes; one for each core by default")
    options = parser.parse_args()
    patterns = [f"cacsym.check.{module}.*" for module in options.modules] or ["*"]

    collect = mutmut.collect_source_file_mutation_data

    def measured() -> tuple[list[Mutant], Any]:
        """The mutants that the verdict is about, and mutmut's record of each file."""
        mutants, files = collect(mutant_names=patterns)
        if options.sample is not None and options.sample < len(mutants):
            mutants.sort(key=itemgetter(1))
            mutants = Random(options.seed).sample(mutants, options.sample)
        return mutants, files

    def to_try(*, mutant_names: Sequence[str]) -> tuple[list[Mutant], Any]:
        mutants, files = measured()
        return [m for m in mutants if not (options.survivors and is_dead(m[2]))], files

    KILLERS.parent.mkdir(parents=True, exist_ok=True)
    KILLERS.touch()
    os.environ.update(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", OPENBLAS_NUM_THREADS="1")
    hypothesis.settings.register_profile("no shrinking", phases=["explicit", "generate"])
    hypothesis.settings.load_profile("no shrinking")
    mutation_operators.extend((node, "statement", drop) for node in (libcst.Raise, libcst.Expr))
    shutil.rmtree(get_mutants_dir() / "tests", ignore_errors=True)  # or deleted ones would stay
    sys.setrecursionlimit(3 * sys.getrecursionlimit())  # mutmut makes three calls of each
    runner = ForkRunner(options.jobs, Runner(options.seconds))
    with mock.patch.multiple(
        mutmut, get_mutant_runner=lambda _: runner, collect_source_file_mutation_data=to_try
    ):
        mutmut.run.callback(patterns, max_children=options.jobs)

    codes = {name: code for _, name, code in sorted(measured()[0], key=itemgetter(1))}
    survivors = [name for name, code in codes.items() if not is_dead(code)]
    for name in survivors:
        print(f"\n{name}: {status_by_exit_code[codes[name]]}\n{get_diff_for_mutant(name)}")
    dead = len(codes) - len(survivors)
    print(f"\n{dead:,} of {len(codes):,} mutants killed ({dead / len(codes):.1%})")
    return 0 if dead >= TARGET * len(codes) else 1


if __name__ == "__main__":
    sys.exit(main())
