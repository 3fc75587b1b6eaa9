"""What a command is doing, on standard error, once it has taken two seconds on a terminal.

A command works inside `working`, names each later stage with `doing`, and prints after the block.
Within the block, only `say` may print. The library names its own stages to the logger `cacsym`.
"""

import json
import logging
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import RLock

from cacsym.words import printable

DELAY = 2  #: seconds
_BEGAN = time.time()
_PROGRAM = os.path.join(os.path.dirname(__file__), "display.py")


class _Display(logging.Handler):
    """The process that draws, if there is one, and the stage that it shows."""

    process: subprocess.Popen[bytes] | None = None
    stage = b""

    def start(self) -> None:
        with suppress(OSError):  # the command matters more than its progress
            self.process = subprocess.Popen(
                [sys.executable, "-P", _PROGRAM, str(_BEGAN), str(_BEGAN + DELAY)],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=sys.stderr,
                stderr=subprocess.DEVNULL,
            )
        self.show(self.stage)

    def show(self, stage: bytes) -> None:
        self.stage = stage
        if self.process and self.process.stdin:
            with suppress(OSError):
                self.process.stdin.write(stage)

    def stop(self) -> None:
        """Return when the line is erased."""
        process, self.process = self.process, None
        if process and process.stdin:
            process.stdin.close()
            if time.time() < _BEGAN + DELAY:  # it has drawn nothing, and may still be starting
                process.kill()
            process.wait()

    def emit(self, record: logging.LogRecord) -> None:
        doing(record.getMessage())


_display = _Display()
_lock = RLock()  #: a sweep reports from its threads


@contextmanager
def working(words: str) -> Iterator[None]:
    """Show progress during the block, from this first stage on."""
    if not sys.stderr.isatty():
        yield
        return
    library = logging.getLogger("cacsym")
    library.setLevel(logging.INFO)
    library.addHandler(_display)
    try:
        doing(words)
        _display.start()
        yield
    finally:
        library.removeHandler(_display)
        with _lock:
            _display.stop()


def doing(words: str, done: int = 0, total: int | None = None) -> None:
    """Name the stage, and how many of its parts are done if that is known."""
    with _lock:
        _display.show(f"{json.dumps([printable(words), done, total])}\n".encode())


def say(message: str) -> None:
    """Print a line on standard error, from any thread, clear of the progress."""
    with _lock:
        shown = _display.process is not None
        _display.stop()
        print(message, file=sys.stderr, flush=True)
        if shown:
            _display.start()
