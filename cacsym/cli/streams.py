"""Standard streams that cannot change a command's result.

A reader that stops early, as `head` does, must not turn "verified" into exit code 1, nor may a
file name that the terminal cannot encode. What goes to a file or a pipe is UTF-8 with the line
ends that it was given, on every system.
"""

import errno
import io
import os
import stat
import sys
from typing import Any, TextIO


class _Forgiving(io.FileIO):
    """A stream that drops what nobody reads. Unless `quiet`, it raises the first other error."""

    quiet = False

    def write(self, data: Any) -> int:
        try:
            return os.write(self.fileno(), data)
        except OSError as error:
            if self.quiet or self._reader_left(error):
                return len(data)
            self.quiet = True  # or the flush at exit would report it again
            raise

    def _reader_left(self, error: OSError) -> bool:
        if error.errno == errno.EINVAL:  # what Windows says of a closed pipe
            return stat.S_ISFIFO(os.fstat(self.fileno()).st_mode)
        return error.errno == errno.EPIPE


def protect_streams() -> None:
    """Drop output that nobody reads, and errors that cannot be shown. A full disk still counts."""
    sys.stdout = reopen(sys.stdout, quiet=False)
    sys.stderr = reopen(sys.stderr, quiet=True)


def reopen(stream: TextIO | None, quiet: bool) -> TextIO:
    if stream is None:
        return open(os.devnull, "w", encoding="utf-8", errors="backslashreplace")
    if isinstance(stream, io.TextIOWrapper) and stream.isatty():
        stream.reconfigure(errors="backslashreplace")
        return stream
    raw = _Forgiving(stream.fileno(), "w", closefd=False)
    raw.quiet = quiet
    return io.TextIOWrapper(
        io.BufferedWriter(raw), "utf-8", "backslashreplace", newline="", line_buffering=True
    )
