"""Workers on this machine: loky's processes, which do not run the caller's script again."""

import os
import signal
import sys
from multiprocessing import Pipe, resource_tracker
from multiprocessing.connection import Connection
from threading import Lock, Thread, get_ident
from typing import Any, cast

from loky import BrokenProcessPool, ProcessPoolExecutor, cpu_count

from cacsym.errors import CacsymError
from cacsym.sweep.job import Answer, Job, perform

_ATTEMPTS = 2


class Processes:
    """Each thread that calls `run` gets a pool of one, since a death fails all jobs of a pool."""

    def __init__(self, slots: int | None) -> None:
        self.slots: int = slots or cpu_count()
        self._pools: dict[int, tuple[ProcessPoolExecutor, Any]] = {}  # each with its process
        self._lock = Lock()
        # Nothing is ever sent on it. The workers see it close if this process is killed.
        self._lifeline, self._our_end = Pipe(duplex=False)

    def run(self, job: Job) -> Answer:
        """A job whose worker dies is tried again, in case the cause lay elsewhere."""
        for _ in range(_ATTEMPTS):
            try:
                with self._lock:
                    if get_ident() not in self._pools:
                        self._pools[get_ident()] = self._start()
                    pool, process = self._pools[get_ident()]
                    future = pool.submit(perform, job)
                return cast(Answer, future.result())
            except BrokenProcessPool as error:
                with self._lock:
                    self._pools.pop(get_ident())[0].shutdown(kill_workers=True)
                if "MemoryError" in str(error.__cause__):  # loky keeps only the traceback's text
                    raise MemoryError from error
        code = process.exitcode
        how = f"signal {-code}" if code < 0 else f"exit code {code}"
        raise CacsymError(f"its worker died twice ({how}); if memory ran out, lower --jobs")

    def stop(self) -> None:
        with self._lock:
            for pool, _ in self._pools.values():
                pool.shutdown(kill_workers=True)
            self._our_end.close()
            self._lifeline.close()

    def _start(self) -> tuple[ProcessPoolExecutor, Any]:
        if self._our_end.closed:
            raise CacsymError("the sweep was stopped")
        environment = {
            "OMP_NUM_THREADS": os.environ.get("OMP_NUM_THREADS", "1"),
            "PYTHONPATH": os.pathsep.join(sys.path),
            "PYTHONSAFEPATH": "1",
            "LOKY_MAX_MEMORY_LEAK_SIZE": "1e30",  # a large set after a small one is no leak
        }
        try:
            pool = ProcessPoolExecutor(
                1, initializer=_prepare, initargs=[self._lifeline], env=environment
            )
            if sys.platform != "win32":  # the worker inherits this: no Ctrl-C before `_prepare`
                resource_tracker.ensure_running()  # first, since starting it unblocks signals
                signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            with pool._processes_management_lock:
                pool._adjust_process_count()
        except OSError as error:
            raise CacsymError(f"cannot start a worker: {error.strerror}; lower --jobs") from error
        # While loky holds this end too, it waits for ever for an answer that a death cut short.
        pool._result_queue._writer.close()
        return pool, *pool._processes.values()


def _prepare(lifeline: Connection) -> None:
    """In a new worker: keep off the terminal, and do not outlive the parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C stops
    # FLINT prints its last words on standard output.
    sink = 2 if os.environ.get("CACSYM_DEBUG") else os.open(os.devnull, os.O_WRONLY)
    os.dup2(sink, 1)
    os.dup2(sink, 2)
    Thread(target=_exit_with_parent, args=[lifeline], daemon=True).start()


def _exit_with_parent(lifeline: Connection) -> None:
    try:
        lifeline.poll(None)  # not a read, which on Windows can keep NumPy from loading
    finally:
        os._exit(1)
