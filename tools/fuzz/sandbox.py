"""Running one case at a time in a process whose memory and CPU time are capped."""

import faulthandler
import multiprocessing
import os
import resource
import signal
import time
import traceback
from collections.abc import Callable, Mapping
from contextlib import chdir
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, Self

from cacsym.errors import CacsymError

MAX_MEMORY = 2 * 10**9
MAX_SECONDS = 30.0
FAILURES = ("crash", "hang", "blow-up")

#: A process that waits uses no CPU time, so the clock on the wall has a limit too.
_PATIENCE = 20
_OUT_OF_MEMORY = ("MemoryError", "Unable to allocate", "Cannot allocate", "memory allocation of")


class Case(NamedTuple):
    """`run(*arguments)` is called in a folder that holds these files alone."""

    run: Callable[..., object]
    arguments: tuple[str, ...]
    files: Mapping[str, bytes]

    def write(self, folder: Path) -> None:
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)


class Outcome(NamedTuple):
    """`verdict` is "accepted", "refused" or one of `FAILURES`, which come with a traceback."""

    verdict: str
    seconds: float
    detail: str = ""


class Sandbox:
    """One worker serves case after case, and is replaced when it fails."""

    def __init__(self, seconds: float = MAX_SECONDS) -> None:
        self._seconds = seconds
        self._scratch = TemporaryDirectory(prefix="cacsym-fuzz-")
        self._log = Path(self._scratch.name, "output")
        self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        self._scratch.cleanup()

    def run(self, case: Case) -> Outcome:
        self._pipe.send(case)
        try:
            answered = self._pipe.poll(_PATIENCE * self._seconds)
            outcome: Outcome = self._pipe.recv() if answered else Outcome("hang", 0, "it waits")
        except (EOFError, ConnectionError):
            outcome = self._post_mortem()
        if outcome.verdict in FAILURES:
            self._stop()
            self._start()
        return outcome

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._worker = context.Process(target=_serve, args=(theirs, self._log, self._seconds))
        self._worker.start()
        theirs.close()
        self._pipe.recv()

    def _stop(self) -> None:
        self._worker.kill()
        self._worker.join()
        self._pipe.close()

    def _post_mortem(self) -> Outcome:
        self._worker.join()
        last_words = self._log.read_text("utf-8", "replace")[:4000]
        if self._worker.exitcode == -signal.SIGPROF:
            return Outcome("hang", self._seconds, f"{last_words}past {self._seconds} s of CPU time")
        return _failure(f"{last_words}the process ended with code {self._worker.exitcode}", 0)


def _serve(pipe: Connection, log: Path, seconds: float) -> None:
    """The timer's signal ends the process, so it also stops a loop inside a C library."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each thread would reserve address space
    resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    output = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    for stream in (1, 2):
        os.dup2(output, stream)
    faulthandler.enable(output)
    faulthandler.register(signal.SIGPROF, output, chain=True)
    pipe.send("ready")
    while True:
        case = pipe.recv()
        os.ftruncate(output, 0)
        with TemporaryDirectory(dir=log.parent) as folder, chdir(folder):
            case.write(Path(folder))
            signal.setitimer(signal.ITIMER_PROF, seconds)
            outcome = _attempt(case)
            signal.setitimer(signal.ITIMER_PROF, 0)
        pipe.send(outcome)


def _attempt(case: Case) -> Outcome:
    start = time.process_time()
    try:
        case.run(*case.arguments)
    except BaseException as error:  # a panic in a Rust library is no Exception
        seconds = time.process_time() - start
        deliberate = isinstance(error, CacsymError) and 1 <= error.exit_code <= 3
        if isinstance(error.__context__, MemoryError):  # passed off as something else
            error.__suppress_context__ = False
        elif deliberate:
            return Outcome("refused", seconds)
        return _failure("".join(traceback.format_exception(error, limit=-12)).strip(), seconds)
    return Outcome("accepted", time.process_time() - start)


def _failure(detail: str, seconds: float) -> Outcome:
    short_of_memory = any(sign in detail for sign in _OUT_OF_MEMORY)
    return Outcome("blow-up" if short_of_memory else "crash", seconds, detail)
