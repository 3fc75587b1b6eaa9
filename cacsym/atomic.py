"""Writing files without loss: each is whole or untouched, and none replaces what is needed."""

import os
import stat
import sys
from collections.abc import Iterable
from pathlib import Path

from cacsym.errors import InputError

FilePath = str | os.PathLike[str]
_MAX_LINKS = 40
_STREAMS = {1: "standard output", 2: "standard error"}


def write_atomically(path: FilePath, content: str | bytes) -> None:
    """Write bytes or UTF-8 text beside the target, then rename it. Links are written through.

    A pipe, a device or an open descriptor such as /dev/stdout is written to as it is.
    """
    require_writable(path)
    data = content.encode() if isinstance(content, str) else content
    try:
        if (number := descriptor(path)) is not None:
            with open(number, "wb", closefd=False) as stream:  # opening the path would erase it
                stream.write(data)
        elif _is_pipe_or_device(path):
            Path(path).write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise InputError(f"cannot write {os.fspath(path)}: {error.strerror}") from error


def require_writable(path: FilePath) -> None:
    """Raise unless `write_atomically` may write here. This changes nothing, so call it early."""
    if os.path.isdir(path):
        raise InputError(f"cannot write {os.fspath(path)}: it is a folder")
    if not os.path.basename(path):
        raise InputError(f"cannot write {os.fspath(path)!r}: expected the name of a file")
    if descriptor(path) is not None or _is_pipe_or_device(path):
        return
    require_writable_folder(os.path.dirname(os.path.realpath(path)), path)
    try:
        if is_read_only(path):
            raise InputError(f"cannot write {os.fspath(path)}: the file is read-only")
    except OSError as error:  # such as a name that is too long
        raise InputError(f"cannot write {os.fspath(path)}: {error.strerror}") from error


def require_writable_folder(folder: FilePath, output: FilePath) -> None:
    """Raise unless a file can be made in the folder. The message is about `output`."""
    # Only trying it tells of a read-only disk, or of access lists on Windows.
    draft = _draft_in(Path(folder))
    try:
        draft.touch(exist_ok=False)
        draft.unlink()
    except OSError as error:
        reason = f"the folder {os.fspath(folder)} takes no new file: {error.strerror}"
        if isinstance(error, FileNotFoundError | NotADirectoryError):
            reason = "no such folder"
        raise InputError(f"cannot write {os.fspath(output)}: {reason}") from error


def is_read_only(path: FilePath) -> bool:
    """Whether the file exists and is protected from this user, or from all. That binds root too."""
    try:
        mode = os.stat(path).st_mode
    except FileNotFoundError:
        return False
    return not (mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH) and os.access(path, os.W_OK))


def _is_pipe_or_device(path: FilePath) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)


def _draft_in(folder: Path) -> Path:
    return folder / f".cacsym-{os.urandom(8).hex()}.tmp"


def _replace(target: Path, data: bytes) -> None:
    draft = _draft_in(target.parent)
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def descriptor(path: FilePath) -> int | None:
    """N, if the path is /dev/fd/N or a link to it, as /dev/stdout is."""
    for _ in range(_MAX_LINKS):
        folder, name = os.path.split(path)
        if name.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            return int(name) if os.path.exists(path) else None
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


def refuse_overwriting(outputs: Iterable[FilePath], inputs: Iterable[FilePath]) -> None:
    """Raise if an output is, by any name, an input or another output.

    Standard output and standard error count as outputs. Descriptors may share a file with each
    other, since writing to one erases nothing.
    """
    read = {_identity(path): f"the input {os.fspath(path)}" for path in inputs}
    appended = {_identity(number): name for number, name in _STREAMS.items()}
    replaced: dict[object, str] = {}
    for path in outputs:
        number = descriptor(path)
        if (file := _identity(path if number is None else number)) is None:
            continue
        lost = read.get(file) or replaced.get(file) or (number is None and appended.get(file))
        if lost:
            raise InputError(f"writing {os.fspath(path)} would overwrite {lost}; name another file")
        (replaced if number is None else appended)[file] = f"the output {os.fspath(path)}"


def _identity(file: FilePath | int) -> object:
    """The same for all names of one file, present or future. None for a pipe or a device."""
    try:
        status = os.stat(file)
    except OSError:
        if isinstance(file, int):
            return None
        place = os.path.realpath(file)
        return place.casefold() if sys.platform in ("darwin", "win32") else place
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
