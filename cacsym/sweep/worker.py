"""A worker process: pickled jobs on standard input, their answers on standard output."""

import os
import pickle
import signal
import sys
from queue import SimpleQueue
from threading import Thread

from cacsym.sweep.job import Job, perform


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C stops
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # FLINT prints its last words there
    jobs: SimpleQueue[Job] = SimpleQueue()
    Thread(target=_listen, args=[jobs], daemon=True).start()
    while True:
        pickle.dump(perform(jobs.get()), answers)
        answers.flush()


def _listen(jobs: SimpleQueue[Job]) -> None:
    """Listens during a proof too, so that a worker does not outlive a parent that was killed."""
    try:
        while True:
            jobs.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


if __name__ == "__main__":
    serve()
