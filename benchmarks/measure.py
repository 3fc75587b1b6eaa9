"""One process, with a time-out, its wall time and its peak memory.

A child's peak starts from its parent's, so the parent imports nothing large until the end.
"""

import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]
MEMORY_CAP = 8 * 2**30


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str
    failure: str | None = None

    @property
    def time(self) -> str:
        return self.failure or duration(self.seconds)

    def __str__(self) -> str:
        return self.failure or f"{self.time}, {self.megabytes:,.0f} MB"


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def over(timeout: float) -> str:
    return f"over {timeout:g} s"


def run(*command: object, timeout: float, capped: bool = True) -> Run:
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        start = time.perf_counter()
        process = subprocess.Popen(
            [str(word) for word in command],
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=err,
            cwd=ROOT,
            preexec_fn=_cap_memory if capped else None,
        )
        alarm = threading.Timer(timeout, process.kill)
        alarm.start()
        try:
            _, status, usage = os.wait4(process.pid, 0)
        finally:
            alarm.cancel()
        seconds = time.perf_counter() - start
        process.returncode = code = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        failure = None
        if seconds >= timeout:
            failure = over(timeout)
        elif code:
            failure = "past a limit" if code == 3 else f"exit code {code}"
            print(err.read()[-500:], end="", file=sys.stderr)
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Run(seconds, peak / 1e6, out.read(), failure)


def python(module: str, *arguments: object, timeout: float) -> Run:
    return run(sys.executable, "-m", module, *arguments, timeout=timeout)


def call(name: str, *arguments: object, timeout: float, python: object = sys.executable) -> Run:
    """A function of this package, such as `inputs.chain`, in a process of its own."""
    module, _, function = name.rpartition(".")
    plain = tuple(str(each) if isinstance(each, Path) else each for each in arguments)
    code = f"from benchmarks.{module} import {function}; {function}(*{plain!r})"
    return run(python, "-c", code, timeout=timeout, capped=python == sys.executable)


def _cap_memory() -> None:
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
