"""A user's file as bytes, and bytes as text."""

import json
import os

from cacsym.atomic import FilePath
from cacsym.errors import InputError, LimitError

MAX_FILE_BYTES = 2**30
_CHUNK = 2**22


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
    """UTF-8, UTF-16 or UTF-32, as the first bytes tell. Anything else is refused.

    >>> decode("1/3".encode("utf-16"), "w.txt")
    '1/3'
    """
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{name}, line {line}: the byte 0x{error.object[error.start]:02X} is not "
            f"{error.encoding.upper()} text; save the file as UTF-8"
        ) from None
    if "\0" in text:
        raise InputError(f"{name}: expected text, found binary data")
    return text


def read_text(path: FilePath) -> str:
    """The whole of a text file."""
    return decode(read_bytes(path), os.fspath(path))


def is_onnx(path: FilePath) -> bool:
    return os.fsdecode(path).lower().endswith(".onnx")
