"""From a file to text, and from text to JSON."""

import json
import os
import re
from typing import NoReturn

from cacsym.check import limits
from cacsym.check.core.fields import Field, brief
from cacsym.check.core.refusals import OverLimit, Unreadable


def read_text(path: str | os.PathLike[str]) -> str:
    """The text of a file in any encoding that JSON allows: UTF-8, UTF-16 or UTF-32."""
    try:
        with open(path, "rb") as file:
            data = bytearray()
            while chunk := file.read(2**20):
                data += chunk
                if len(data) > limits.MAX_BYTES:
                    raise OverLimit(f"past the limit of {limits.MAX_BYTES:,} bytes")
        return data.decode(json.detect_encoding(data))
    except OSError as error:
        raise Unreadable(f"cannot read it: {error.strerror}") from None
    except UnicodeDecodeError as error:
        encoding = error.encoding.upper()
        raise Unreadable(f"expected {encoding} text, found a bad byte at {error.start}") from None


def parse(text: str) -> Field:
    """Strict JSON: no duplicate keys, no NaN."""
    most, widest, values = limits.MAX_BYTES, limits.MAX_WIDE_CHARACTERS, limits.MAX_VALUES
    if len(text) > most or sum(map(text.count, ",:[{")) > values:
        raise OverLimit(f"past the limit of {most:,} bytes and {values:,} JSON values")
    if len(text) > widest and (not text.isascii() or re.search(r"\\u(?!00)", text)):
        raise OverLimit(f"past the limit of {widest:,} characters for text beyond ASCII")
    try:
        data = json.loads(text, object_pairs_hook=_no_duplicates, parse_constant=_no_constant)
    except RecursionError:
        raise Unreadable("malformed JSON: nested too deeply") from None
    except ValueError as error:
        raise Unreadable(f"malformed JSON: {error}") from None
    return Field(data)


def _no_duplicates(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for key, value in pairs:
        if key in fields:
            raise ValueError(f"duplicate key {brief(key)}")
        fields[key] = value
    return fields


def _no_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")
