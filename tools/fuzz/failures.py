"""Running one command in this process, and the rule for what counts as a failure."""

import faulthandler
import io
import os
import resource
import shlex
import signal
from collections.abc import Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path

import typer

MAX_MEMORY = 2 * 10**9
MAX_SECONDS = 30.0


def confine(folder: Path) -> None:
    """Make this process fit to run cases: cap its memory, and move it to the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    # Each BLAS thread would reserve address space.
    os.environ.update(CACSYM_DEBUG="1", OPENBLAS_NUM_THREADS="1")
    resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # To build the commands again for each case would take longer than most cases.
    typer.main.get_command = cache(typer.main.get_command)
    faulthandler.register(signal.SIGPROF, file=2, chain=True)


def attempt(arguments: Sequence[str], files: Mapping[str, bytes]) -> int:
    """The exit code of `cacsym ARGUMENTS`, from 0 to 3. A failure raises or ends the process.

    The files stay in the folder, beside a `command.sh` that repeats the case. The timer's signal
    has no handler in Python, so it also stops a loop inside a C library.
    """
    from cacsym.cli import main  # late, so that Atheris can instrument it

    for name, content in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(content)
    Path("command.sh").write_bytes(os.fsencode(shlex.join(["cacsym", *arguments])))
    printed = io.BytesIO()
    terminal = io.TextIOWrapper(printed, "utf-8", write_through=True)  # it refuses surrogates
    errors = io.StringIO()
    ending: BaseException | None = None
    signal.setitimer(signal.ITIMER_PROF, MAX_SECONDS)
    try:
        with redirect_stdout(terminal), redirect_stderr(errors):
            main(list(arguments))
    except SystemExit as stop:
        ending = stop
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    code = getattr(ending, "code", None) or 0
    said = printed.getvalue().decode() + errors.getvalue()
    if "out of memory" in said or _follows_memory_error(ending):
        raise MemoryError(f"blow-up: {said[-2000:]}") from ending
    if code not in range(4):
        raise RuntimeError(f"crash with exit code {code}: {said[-2000:]}") from ending
    return code


def _follows_memory_error(error: BaseException | None) -> bool:
    """Whether memory ran out, even if that was passed off as another error."""
    if error is None:
        return False
    return isinstance(error, MemoryError) or _follows_memory_error(error.__context__)
