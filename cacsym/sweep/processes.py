"""Workers on this machine: loky's processes, which do not run the caller's script again.

Each has a pipe of its own, and there is no pool. A pool, loky's or that of `concurrent.futures`,
fails all its jobs when one worker dies, and waits for ever for an answer that a death cuts short.
"""

import os
import signal
import sys
from collections.abc import Callable
from multiprocessing import Pipe, resource_tracker
from multiprocessing.connection import Connection, wait
from threading import Lock, Thread, get_ident
from typing import cast

from loky import cpu_count
from loky.backend import get_context

from cacsym.errors import CacsymError
from cacsym.sweep.job import Job, JobResult, perform

_ATTEMPTS = 2
#: The exit code of a worker that has no room for a job or its answer.
_OUT_OF_MEMORY = 103


class Processes:
    """Each thread that calls `run` gets a worker of its own."""

    def __init__(self, slots: int | None) -> None:
        self.slots: int = slots or cpu_count()
        self._workers: dict[int, _Worker] = {}
        self._lock = Lock()
        # Nothing is ever sent on it. The workers see it close if this process is killed.
        self._lifeline, self._our_end = Pipe(duplex=False)

    def run(self, job: Job) -> JobResult:
        """The job's result. It is retried if its worker dies, as the cause may lie elsewhere."""
        for _ in range(_ATTEMPTS):
            worker, answer = self._worker(), None
            try:
                answer = worker.ask(job)
            finally:
                if answer is None:
                    with self._lock:
                        code = self._workers.pop(get_ident()).end()
            if answer is not None:
                return answer
            if code == _OUT_OF_MEMORY:
                raise MemoryError
        how = f"signal {-code}" if code < 0 else f"exit code {code}"
        raise CacsymError(f"its worker died twice ({how}); if memory ran out, lower --jobs")

    def stop(self) -> None:
        with self._lock:
            for worker in self._workers.values():
                worker.end()
            self._our_end.close()
            self._lifeline.close()

    def _worker(self) -> "_Worker":
        with self._lock:
            if self._our_end.closed:
                raise CacsymError("the sweep was stopped")
            if get_ident() not in self._workers:
                try:
                    self._workers[get_ident()] = _Worker(self._lifeline)
                except OSError as error:
                    reason = f"cannot start a worker: {error.strerror}; lower --jobs"
                    raise CacsymError(reason) from error
            return self._workers[get_ident()]


class _Worker:
    """One process, which does one job at a time."""

    def __init__(self, lifeline: Connection) -> None:
        environment = {
            "OMP_NUM_THREADS": os.environ.get("OMP_NUM_THREADS", "1"),
            "PYTHONPATH": os.pathsep.join(sys.path),
            "PYTHONSAFEPATH": "1",
        }
        if sys.platform != "win32":  # the worker inherits this: no Ctrl-C before `_serve`
            resource_tracker.ensure_running()  # first, since starting it unblocks signals
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        self._pipe, its_end = Pipe()
        with its_end:  # once only the worker holds it, its death ends the pipe
            self._process = get_context("loky").Process(
                target=_serve, args=[perform, its_end, lifeline], env=environment
            )
            self._process.start()

    def ask(self, job: Job) -> JobResult | None:
        """The job's answer, or None if the process died."""
        try:
            self._pipe.send(job)
            ready = wait([self._pipe, self._process.sentinel])
            return cast(JobResult, self._pipe.recv()) if self._pipe in ready else None
        except (EOFError, OSError):
            return None

    def end(self) -> int:
        """Kill the process if it still runs, and return its exit code."""
        if sys.platform == "win32":
            self._process.terminate()
        elif self._process.is_alive():  # loky's processes have no `kill`
            os.kill(self._process.pid, signal.SIGKILL)
        self._process.join()
        return int(self._process.exitcode)


def _serve(work: Callable[[Job], JobResult], pipe: Connection, lifeline: Connection) -> None:
    """In a worker: answer jobs, keep off the terminal, and do not outlive the parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C stops
    # FLINT prints its last words on standard output.
    sink = 2 if os.environ.get("CACSYM_DEBUG") else os.open(os.devnull, os.O_WRONLY)
    os.dup2(sink, 1)
    os.dup2(sink, 2)
    Thread(target=_exit_with_parent, args=[lifeline], daemon=True).start()
    try:
        while True:
            answer = work(pipe.recv())
            pipe.send(answer)
    except MemoryError:
        os._exit(_OUT_OF_MEMORY)


def _exit_with_parent(lifeline: Connection) -> None:
    try:
        lifeline.poll(None)  # not a read, which on Windows can keep NumPy from loading
    finally:
        os._exit(1)
