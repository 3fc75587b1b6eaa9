"""Standard streams that cannot change a command's result.

A reader that stops early, as `head` does, must not turn "verified" into exit code 1.
"""

import io
import os
import sys
from typing import Any, TextIO


class _Forgiving(io.FileIO):
    def __init__(self, descriptor: int, forgiven: type[OSError]) -> None:
        super().__init__(descriptor, "w", closefd=False)
        self.forgiven = forgiven

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except self.forgiven:
            return len(data)
        except OSError:
            self.forgiven = OSError  # said once; the flush at exit must not say it again
            raise


def protect_streams() -> None:
    """Drop output that nobody reads, and errors that cannot be shown. A full disk still counts."""
    sys.stdout = _reopen(sys.stdout, BrokenPipeError, "surrogateescape")
    sys.stderr = _reopen(sys.stderr, OSError, "backslashreplace")


def _reopen(stream: TextIO | None, forgiven: type[OSError], errors: str) -> TextIO:
    if stream is None:
        return open(os.devnull, "w")
    if stream.isatty():
        return stream
    raw = _Forgiving(stream.fileno(), forgiven)
    return io.TextIOWrapper(io.BufferedWriter(raw), "utf-8", errors, line_buffering=True)
