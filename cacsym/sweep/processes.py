"""Workers on this machine.

The standard library's pools will not do. One death breaks every job of a `ProcessPoolExecutor`,
it cannot stop a worker that is inside FLINT, and its workers run the caller's script again.
"""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from threading import Lock, get_ident
from typing import IO, cast

from cacsym.errors import CacsymError
from cacsym.sweep.job import Answer, Job

_COMMAND = (sys.executable, "-P", "-m", "cacsym.sweep.worker")
_ATTEMPTS = 2

Process = subprocess.Popen[bytes]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Processes:
    """Each thread that calls `run` gets a process of its own."""

    def __init__(self, slots: int) -> None:
        self.slots = slots
        self._processes: dict[int, Process] = {}
        self._lock = Lock()
        self._stopped = False

    def run(self, job: Job) -> Answer:
        """A job whose worker dies is tried again, in case the cause lay elsewhere."""
        for _ in range(_ATTEMPTS):
            process = self._own_process()
            try:
                pickle.dump(job, jobs := cast(IO[bytes], process.stdin))
                jobs.flush()
                return cast(Answer, pickle.load(cast(IO[bytes], process.stdout)))
            except (EOFError, OSError, pickle.UnpicklingError):
                _end(process)
        code = process.returncode
        how = f"signal {-code}" if code < 0 else f"exit code {code}"
        raise CacsymError(f"its worker died twice ({how}); if memory ran out, lower --jobs")

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
        for process in self._processes.values():
            _end(process)

    def _own_process(self) -> Process:
        with self._lock:
            if self._stopped:
                raise CacsymError("the sweep was stopped")
            process = self._processes.get(get_ident())
            if process is None or process.returncode is not None:
                process = self._processes[get_ident()] = _start()
            return process


def _start() -> Process:
    environment = {"OMP_NUM_THREADS": "1", **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    errors = None if os.environ.get("CACSYM_DEBUG") else subprocess.DEVNULL
    try:
        return subprocess.Popen(
            _COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, env=environment
        )
    except OSError as error:
        raise CacsymError(f"cannot start a worker: {error.strerror}; lower --jobs") from error


def _end(process: Process) -> None:
    process.kill()
    process.wait()
    for pipe in (process.stdin, process.stdout):
        with suppress(OSError):
            cast(IO[bytes], pipe).close()
