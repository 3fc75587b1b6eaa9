"""Mutation testing of the checker: `python -m tools.mutate`. docs/testing.md describes it.

In a scratch copy, pytest runs tests/check once, noting the lines that each test reaches. Then each
mutant gets a fork of that process, which reloads the checker and runs tests until one fails.
"""

import argparse
import gc
import importlib
import io
import json
import os
import resource
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, NoReturn
from unittest import mock

import hypothesis
import pytest

from tools.mutants import Mutant, mutants

ROOT = Path(__file__).resolve().parents[1]
RESULTS = ROOT / "build" / "mutation.json"
COPIED = ("cacsym", "certificates", "docs", "tests")
TARGET = 0.95
MEMORY = 4 * 2**30
SURVIVED, TIMED_OUT, ON_IMPORT = "survived", "timed out", "failed on import"


class Checker:
    """The checker's modules in this process, which can be reloaded with other code."""

    def __init__(self, copy: Path) -> None:
        self.files = {
            ".".join(file.relative_to(copy).with_suffix("").parts).removesuffix(".__init__"): file
            for file in sorted((copy / "cacsym" / "check").rglob("*.py"))
        }
        self.code = {
            name: compile(file.read_bytes(), file, "exec") for name, file in self.files.items()
        }
        for name in self.files:
            importlib.import_module(name)
        self.order = [name for name in sys.modules if name in self.files]  # importers come later
        from_disk = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            return self.code.get(name) or from_disk(loader, name)

        mock.patch.object(SourceFileLoader, "get_code", get_code).start()

    def reload(self, first: str) -> None:
        """Run this module and its importers again, and renew what the tests imported from them."""
        old = []  # kept alive, so that no id is used again
        new: dict[tuple[str, int], object] = {}
        for name in self.order[self.order.index(first) :]:
            namespace = vars(sys.modules[name])
            old.append(dict(namespace))
            exec(self.code[name], namespace)
            new |= {(key, id(value)): namespace[key] for key, value in old[-1].items()}
        for name, module in list(sys.modules.items()):
            if name.startswith(("cacsym", "tests")) and name not in self.files:
                for key, value in vars(module).items():
                    if not key.startswith("__") and (key, id(value)) in new:
                        setattr(module, key, new[key, id(value)])


class Campaign:
    """A pytest plugin that takes over the running of the tests."""

    def __init__(self, checker: Checker, chosen: list[Mutant], options: argparse.Namespace) -> None:
        self.checker, self.chosen, self.options = checker, chosen, options
        self.results = read_results()
        self.seconds: dict[pytest.Item, float] = {}
        self.reached: dict[tuple[str, int], set[pytest.Item]] = defaultdict(set)
        self.kills: Counter[tuple[str, int, str]] = Counter()
        self.on_failure: Callable[[pytest.Item, BaseException], NoReturn] = _abandon

    def pytest_collection(self) -> None:
        hypothesis.settings.register_profile(
            "no shrinking", hypothesis.settings(), phases=["explicit", "generate"]
        )
        hypothesis.settings.load_profile("no shrinking")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> None:
        if call.excinfo and not call.excinfo.errisinstance(pytest.skip.Exception):
            self.on_failure(item, call.excinfo.value)

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        if session.testsfailed:
            _stop("the tests cannot be collected: run pytest tests/check")
        self.checker.reload(self.checker.order[0])  # so that reloading alone is seen to fail none
        for item in session.items:
            self._trace(item)
        gc.freeze()
        running: dict[int, tuple[Mutant, int]] = {}
        for done, mutant in enumerate(self.chosen):
            if len(running) == self.options.jobs:
                self._wait(running)
            if done % 250 == 0:
                print(f"{done} of {len(self.chosen)} mutants", file=sys.stderr)
            source, sink = os.pipe()
            if (child := os.fork()) == 0:
                self._try(mutant, sink)
            os.close(sink)
            running[child] = mutant, source
        while running:
            self._wait(running)
        return True

    def _trace(self, item: pytest.Item) -> None:
        """Run a test, noting its lines. Code whose lines have all been seen runs untraced."""
        modules = {str(self.checker.files[m]): m for m in {m.module for m in self.chosen}}
        unseen: dict[CodeType, set[int | None]] = {}

        def on_call(frame: FrameType, event: str, argument: object) -> Any:
            code = frame.f_code
            if code.co_filename not in modules:
                return None
            if code not in unseen:
                unseen[code] = {line for _, _, line in code.co_lines()} - {None}
                on_line(frame, event, argument)
            return on_line if unseen[code] else None

        def on_line(frame: FrameType, event: str, argument: object) -> None:
            if frame.f_lineno in (lines := unseen[frame.f_code]):
                lines.remove(frame.f_lineno)
                self.reached[modules[frame.f_code.co_filename], frame.f_lineno].add(item)
                frame.f_trace_lines = bool(lines)

        start = time.perf_counter()
        sys.settrace(on_call)
        _run(item)
        sys.settrace(None)
        self.seconds[item] = time.perf_counter() - start

    def _tests(self, mutant: Mutant) -> Iterator[pytest.Item]:
        """The tests that reach a mutant, the likeliest and quickest to kill it first."""
        lines = mutant.lines or mutant.readers
        near = set().union(*(self.reached[mutant.module, line] for line in lines))
        mirror = f"test_{mutant.module.rpartition('.')[2].strip('_')}"

        def priority(item: pytest.Item) -> tuple[bool, float]:
            kills = self.kills[mutant.module, mutant.line, item.nodeid]
            odds = (1 + 100 * kills) * 10 ** ((item.path.stem == mirror) + (item in near))
            return item.nodeid != self.results.get(mutant.name), self.seconds[item] / odds

        deadline = time.process_time() + self.options.seconds
        for item in sorted(near if mutant.lines else self.seconds, key=priority):
            if time.process_time() < deadline:
                yield item

    def _try(self, mutant: Mutant, sink: int) -> NoReturn:
        """In a fork: write what became of the mutant, and exit. A timer kills a hanging one."""

        def report(result: str) -> NoReturn:
            os.write(sink, result.encode()[:4096])
            os._exit(0)

        try:
            self.on_failure = lambda item, _: report(item.nodeid)
            sys.stdout = sys.stderr = io.StringIO()
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
            signal.setitimer(signal.ITIMER_PROF, 2)
            self.checker.code[mutant.module] = mutant.compile(
                str(self.checker.files[mutant.module])
            )
            try:
                self.checker.reload(mutant.module)
            except (Exception, SystemExit):
                report(ON_IMPORT)
            for item in self._tests(mutant):
                signal.setitimer(signal.ITIMER_PROF, 1 + 5 * self.seconds[item])
                _run(item)
            report(SURVIVED)
        finally:
            os._exit(1)

    def _wait(self, running: dict[int, tuple[Mutant, int]]) -> None:
        child, status = os.wait()
        mutant, source = running.pop(child)
        with open(source, encoding="utf-8") as pipe:
            result = pipe.read()
        if not result:  # a fault of this tool is no kill
            result = TIMED_OUT if os.waitstatus_to_exitcode(status) == -signal.SIGPROF else SURVIVED
        self.results[mutant.name] = result
        self.kills[mutant.module, mutant.line, result] += 1


def _run(item: pytest.Item) -> None:
    item.ihook.pytest_runtest_protocol(item=item, nextitem=None)


def _abandon(item: pytest.Item, error: BaseException) -> NoReturn:
    _stop(f"{item.nodeid} fails without a mutant: {error!r}")


def _stop(reason: str) -> NoReturn:
    print(reason, file=sys.stderr)
    pytest.exit(reason, 2)


def read_results() -> dict[str, str]:
    """What became of each mutant when it was last tried: the test that killed it, if one did."""
    results: dict[str, str] = json.loads(RESULTS.read_text("utf-8")) if RESULTS.exists() else {}
    return results


def summarise(everything: list[Mutant], results: dict[str, str]) -> int:
    """Print the survivors and the score. Returns the exit code."""
    count = Counter(results[mutant.name] for mutant in everything)
    for mutant in everything:
        if results[mutant.name] == SURVIVED:
            print(mutant.name.replace(":", f":{mutant.line}:", 1))
    killed = len(everything) - count[SURVIVED]
    print(
        f"{killed} of {len(everything)} mutants killed ({killed / len(everything):.1%}): "
        f"{count[TIMED_OUT]} {TIMED_OUT}, {count[ON_IMPORT]} {ON_IMPORT}. "
        f"{count[SURVIVED]} {SURVIVED}."
    )
    return int(killed < TARGET * len(everything))


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m tools.mutate", description="Mutate the checker.")
    parser.add_argument("modules", nargs="*", metavar="MODULE", help="only these, such as linear")
    parser.add_argument("--survivors", action="store_true", help="skip the mutants killed before")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="processes at a time")
    parser.add_argument(
        "--seconds", type=float, default=3, help="a mutant survives after this long in the tests"
    )
    return parser.parse_args()


def main() -> int:
    options = _options()
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch).resolve()
        for name in COPIED:
            shutil.copytree(ROOT / name, copy / name)
        shutil.copy(ROOT / "pyproject.toml", copy)
        sys.path.insert(0, str(copy))
        checker = Checker(copy)
        named = {name.removeprefix("cacsym.check."): name for name in checker.files}
        if unknown := set(options.modules) - set(named):
            sys.exit(f"no module {min(unknown)}: expected one of {', '.join(named)}")
        everything = [
            mutant
            for name in map(named.__getitem__, options.modules or named)
            for mutant in mutants(name, checker.files[name].read_text("utf-8"))
        ]
        known = read_results() if options.survivors else {}
        chosen = [mutant for mutant in everything if known.get(mutant.name, SURVIVED) == SURVIVED]
        campaign = Campaign(checker, chosen, options)
        quiet = [f"-pno:{name}" for name in ("terminal", "cacheprovider", "logging", "warnings")]
        arguments = [f"{copy}/tests/check", f"--basetemp={copy}/tmp", "-s", "--assert=plain"]
        failure = pytest.main([*arguments, *quiet], [campaign])
    RESULTS.parent.mkdir(exist_ok=True)
    RESULTS.write_text(json.dumps(campaign.results, indent=0), "utf-8")
    return failure or summarise(everything, campaign.results)


if __name__ == "__main__":
    sys.exit(main())
