"""A user's file as bytes, and bytes as text."""

import codecs
import os
from typing import TypeAlias

from cacsym.errors import InputError, LimitError

MAX_FILE_BYTES = 2**30
_CHUNK = 2**22
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16's mark, with which it begins
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}

FilePath: TypeAlias = str | os.PathLike[str]


def read_bytes(path: FilePath) -> bytes:
    """The whole of a file or pipe."""
    chunks: list[bytes] = []
    try:
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            read = 0
            while max(size, read) <= MAX_FILE_BYTES and (chunk := file.read(max(size, _CHUNK))):
                chunks.append(chunk)
                read += len(chunk)
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"cannot read {os.fspath(path)}: {reason}") from error
    if max(size, read) > MAX_FILE_BYTES:
        raise LimitError(
            f"{os.fspath(path)}: the limit for a file is {MAX_FILE_BYTES:,} bytes; "
            "weights take least room as .npy or .safetensors"
        )
    return b"".join(chunks)


def decode(data: bytes, name: str) -> str:
    """UTF-8, or what a byte-order mark says. Other bytes, as in an old title line, become U+FFFD.

    >>> decode("1/3".encode("utf-16"), "w.txt")
    '1/3'
    """
    encoding = next((e for mark, e in _MARKS.items() if data.startswith(mark)), "utf-8-sig")
    text = data.decode(encoding, errors="replace")
    if "\0" in text:
        raise InputError(
            f"{name}: expected text, found binary data or UTF-16 without a byte-order mark"
        )
    return text
