"""The manifest's folder. A sweep replaces, flags or deletes nothing in it but certificates."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from msgspec import DecodeError, Struct, json

from cacsym.errors import CacsymError, InputError
from cacsym.files.disk import decode, read_bytes
from cacsym.sweep.manifest import read_manifest, read_toml
from cacsym.sweep.names import ParameterSet

_FORMAT = "cacsym-certificate"
_OPENING = f'{{"format":"{_FORMAT}"'


class _Envelope(Struct):
    format: str


def require_replaceable(path: Path) -> None:
    """Raise unless a certificate may be written here without loss."""
    if os.path.islink(path):
        raise InputError(f"{path} is a link; remove it, or give the set another name")
    ours = path.is_file() and (_is_cut_short(path) or _is_certificate(path))
    if path.exists() and not ours:
        raise InputError(f"{path} is not a certificate; move it, or give the set another name")


def _is_cut_short(path: Path) -> bool:
    """Empty, or cut off within the words that every certificate opens with."""
    short = path.stat().st_size < 2 * len(_OPENING)
    return short and _OPENING.encode().startswith(b"".join(read_bytes(path).split()))


def _is_certificate(path: Path) -> bool:
    """Whether the file says that it is one. It may be damaged, or false."""
    data = read_bytes(path)
    with suppress(InputError):  # the opening alone, since later bytes may be no text
        if "".join(decode(data[:200], path.name).split()).startswith(_OPENING):
            return True
    try:
        return json.decode(decode(data, path.name), type=_Envelope).format == _FORMAT
    except (DecodeError, InputError, RecursionError):
        return False


def files_of(manifest: Path) -> list[Path]:
    """All that a sweep reads, writes or prunes, whether or not it exists yet."""
    if not manifest.is_file():  # a pipe can be read only once
        return [manifest]
    folder, sets = manifest.parent, read_manifest(manifest)
    read = {v for each in sets.values() for v in each.options.values() if isinstance(v, Path)}
    named = [folder / name for name in (*map(str, read), *sets)]
    return [manifest, *named, *left_over(folder, sets, set())]


def input_files(folder: Path, sets: Mapping[str, ParameterSet]) -> set[str]:
    """The real paths of the files that the sets read. None of them may also be written."""
    readers = {v: s.place for s in sets.values() for v in s.options.values() if isinstance(v, Path)}
    home = os.path.realpath(folder)
    written = {os.path.join(home, name).lower() for name in sets}
    found = set()
    for path, place in readers.items():
        found.add(real := os.path.realpath(folder / path).lower())
        if real in written:
            raise InputError(
                f"{place}: reads {path}, which is also where a set's certificate goes; "
                "give that set another name, or copy the file"
            )
    return found


def left_over(folder: Path, sets: Mapping[str, ParameterSet], inputs: set[str]) -> list[Path]:
    """The certificates beside the manifest that no set writes or reads."""
    spellings = {name.lower(): name for name in sets}
    found = []
    for path in _files(folder, ".json"):
        ours = folder / spellings.get(path.name.lower(), "")
        if (ours.exists() and ours.samefile(path)) or os.path.realpath(path).lower() in inputs:
            continue
        with suppress(CacsymError):  # what cannot be read is not known to be a certificate
            if not path.is_symlink() and _is_certificate(path):
                found.append(path)
    return found


def require_only_manifest(manifest: Path) -> None:
    """Raise if the folder has another manifest, whose certificates pruning would delete."""
    for path in _files(manifest.parent, ".toml"):
        try:
            is_manifest = "set" in read_toml(path)
        except CacsymError:
            is_manifest = True  # perhaps one that is being edited
        if is_manifest and not path.samefile(manifest):
            raise InputError(
                f"--prune could delete the certificates of {path}; "
                "keep each manifest in a folder of its own"
            )


def _files(folder: Path, suffix: str) -> list[Path]:
    return sorted(p for p in folder.iterdir() if p.suffix.lower() == suffix and p.is_file())
