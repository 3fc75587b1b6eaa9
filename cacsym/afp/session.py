"""A folder of exported theories, with the `ROOT` that makes them one Isabelle session."""

import os
import re
from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path

from cacsym.atomic import (
    FilePath,
    refuse_overwriting,
    require_writable,
    require_writable_folder,
    write_atomically,
)
from cacsym.errors import InputError
from cacsym.extensions import promises_a_format

#: Opens every file that cacsym may replace.
MARK = "(* Written by cacsym export isabelle. *)"

_OUR_ROOT = re.compile(
    rf"{re.escape(MARK)}\s+session \w+ = Deep_Learning \+\s+theories\s([\w\s]*)", re.ASCII
)


def require_session_folder(directory: FilePath) -> None:
    """Raise unless the folder can be made or written, and any `ROOT` in it is cacsym's."""
    folder = Path(directory)
    if os.path.isdir(folder):
        require_writable(folder / "ROOT")
        _listed(folder / "ROOT")
    elif os.path.lexists(folder):
        raise InputError(f"cannot write {folder}: it is not a folder")
    elif promises_a_format(folder):
        raise InputError(f"cannot write {folder}: an export is a folder; leave out {folder.suffix}")
    else:
        require_writable_folder(next(filter(os.path.lexists, folder.absolute().parents)), folder)


def write_session(
    directory: FilePath, theories: Mapping[str, str], inputs: Iterable[FilePath]
) -> list[Path]:
    """Write each theory under its name, then `ROOT`, and return the paths. No input is replaced."""
    folder = Path(directory)
    root, files = folder / "ROOT", {folder / f"{name}.thy": text for name, text in theories.items()}
    refuse_overwriting([*files, root], inputs)
    for path in filter(os.path.exists, files):
        require_writable(path)
        if MARK not in _text(path):
            raise InputError(f"{path} was not written by cacsym; export to another folder")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {folder}: {error.strerror}") from error
    for path, text in files.items():
        write_atomically(path, text)
    # Looking again keeps the theories of an export that runs at the same time.
    written: list[str] = []
    while (names := _theories_in(folder)) != written:
        write_atomically(root, _root(written := names))
    return [*files, root]


def _theories_in(folder: Path) -> list[str]:
    """The names of the theories that are there, and that cacsym wrote or `ROOT` lists."""
    listed = set(_listed(folder / "ROOT"))

    def belongs(path: Path) -> bool:
        opening = [*MARK.split(), "theory", path.stem]  # a copy under another name does not build
        return path.stem in listed or _text(path).split()[: len(opening)] == opening

    return sorted(path.stem for path in folder.glob("*.thy") if path.is_file() and belongs(path))


def _listed(root: Path) -> list[str]:
    """The theories of a `ROOT`. Raises if writing it again would lose anything else."""
    if not os.path.exists(root):
        return []
    if ours := _OUR_ROOT.fullmatch(text := _text(root)):
        return ours[1].split()
    what = "has been edited" if MARK in text else "was not written by cacsym"
    raise InputError(f"{root} {what}; export to another folder")


def _root(theories: list[str]) -> str:
    """The text of `ROOT`. It names the session after its theories, so folders do not clash."""
    lines = "".join(f"    {name}\n" for name in theories)
    digest = sha256(lines.encode()).hexdigest()[:8]
    session = theories[0] if len(theories) == 1 else f"Capacities_{digest}"
    return f"{MARK}\n\nsession {session} = Deep_Learning +\n  theories\n{lines}"


def _text(path: Path) -> str:
    """The file as Latin-1, which never fails to decode. Only ASCII is looked for in it."""
    try:
        return path.read_text("latin-1")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
