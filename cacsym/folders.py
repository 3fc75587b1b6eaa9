"""Which files of a folder are certificates. People keep networks and weights beside them."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from cacsym import check
from cacsym.atomic import FilePath

#: An object with any of these is taken for a certificate, however damaged.
_CERTIFICATE_KEYS = {"format", "version", "kind", "claim", "lemmas", "evidence"}
_OPENING_BYTES = 256


def verify(*paths: FilePath) -> list[check.Verdict]:
    """The checker's verdict on each file named, and on each certificate below each folder named."""
    return check.verify(*certificates_in(paths))


def json_files(paths: Iterable[FilePath]) -> Iterator[str]:
    """Each file, and the `.json` files below each folder. A folder with none stands for itself."""
    for path in paths:
        try:
            yield from check.certificate_files(path)
        except check.Refusal:
            yield os.fspath(path)


def certificates_in(
    paths: Iterable[FilePath], skipped: Callable[[str], None] = lambda file: None
) -> list[str]:
    """As `json_files`, without a folder's networks, weights and other data, which go to `skipped`.

    A file that is named stays. So do all of a folder that has only data, so that checking it fails.
    """
    found = []
    for path in paths:
        files = list(json_files([path]))
        data = set(filter(_is_other_data, files)) if os.path.isdir(path) else set()
        for file in files:
            if file in data and len(data) < len(files):
                skipped(file)
            else:
                found.append(file)
    return found


def _is_other_data(path: str) -> bool:
    """Whether the file is a well-formed JSON list or object that shows no sign of a certificate."""
    try:
        if not os.path.isfile(path):  # a pipe can be read only once
            return False
        with open(path, "rb") as file:
            if b"cacsym-certificate" in file.read(_OPENING_BYTES):
                return False
        # Only the keys matter, so no number is converted.
        value = json.loads(Path(path).read_bytes(), parse_int=bool, parse_float=bool)
    except (OSError, ValueError, RecursionError, MemoryError):
        return False
    if isinstance(value, dict):
        return bool(value) and _CERTIFICATE_KEYS.isdisjoint(value)
    return isinstance(value, list) and bool(value)
