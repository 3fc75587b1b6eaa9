"""JSON, read exactly and at any depth.

Integers become ints and other numbers Decimals. Duplicate keys, NaN and infinities are refused.
The parser is ijson, since `json` recurses, and so cannot read a chain of 400 variables.
"""

import os
import re
from decimal import InvalidOperation
from functools import reduce
from sys import intern
from typing import Any

from cacsym.atomic import FilePath
from cacsym.errors import InputError, LimitError
from cacsym.files.disk import read_text
from cacsym.files.memory import collector_paused
from cacsym.files.numbers import MAX_DIGITS, too_long
from cacsym.files.places import Place, describe

MAX_NESTING = 2**21
MAX_CONTAINERS = 2**23  # each takes some thirty times the bytes that spell it

_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_ESCAPE = re.compile(rb"(?i)\\(?:ud[89ab]..\\ud[c-f]|(ud[89a-f]..)|.)")


def read_json(path: FilePath) -> Any:
    """The document in a file."""
    return parse_json(read_text(path), os.fspath(path))


@collector_paused()
def parse_json(text: str, name: str) -> Any:
    """The document in some text. Errors begin with `name`.

    ijson's own builder would let a duplicate key pass, so this one collects its events.

    >>> parse_json('{"a": [1, 0.1]}', "w.json")
    {'a': [1, Decimal('0.1')]}
    """
    import ijson

    data = (text + "\n").encode()  # or ijson overlooks an unclosed string after the document
    _require_readable(data, name)
    holder: Any = []  # the innermost open list or object; this first one receives the document
    key: str | None = None  # the latest key, if it is an object
    outer: list[tuple[Any, str | None]] = []  # the same for those around it

    def place(of_value: bool = True) -> Place:
        steps = [len(each) - 1 if key is None else key for each, key in outer[1:]]
        last = [len(holder) if key is None else key] if outer and of_value else []
        return reduce(Place.__truediv__, steps + last, Place(name))

    try:
        for event, value in ijson.basic_parse(data, buf_size=2**18):
            if value is None and event != "null":
                if event in ("end_map", "end_array"):
                    holder, key = outer.pop()
                    continue
                if len(outer) == MAX_NESTING:
                    raise LimitError(f"{name}: the limit is {MAX_NESTING:,} levels of nesting")
                value = {} if event == "start_map" else []
                if key is None:
                    holder.append(value)
                else:
                    holder[key] = value
                outer.append((holder, key))
                holder, key = value, None
            elif event == "map_key":
                if (key := intern(value)) in holder:
                    raise InputError(f"{place(of_value=False)}: duplicate key {describe(key)}")
            elif key is None:
                holder.append(value)
            else:
                holder[key] = value
    except InvalidOperation:
        raise too_long(place()) from None
    except ijson.JSONError as error:
        raise _invalid(error.args[0], data, name, place()) from None
    return holder[0]


def _require_readable(data: bytes, name: str) -> None:
    """Refuse what would fill the memory, crash ijson, or become another character in it."""
    if data.count(b"[") + data.count(b"{") > MAX_CONTAINERS:
        raise LimitError(
            f"{name}: the limit is {MAX_CONTAINERS:,} lists and objects; "
            "keep the weights in a file of their own, as one flat list"
        )
    if (at := data.translate(_DIGITS_AS_ZEROS).find(b"0" * (MAX_DIGITS + 1))) >= 0:
        raise too_long(f"{name}, line {len(data[: at + 1].splitlines())}")
    if b"\\" in data and (half := next((m for m in _ESCAPE.finditer(data) if m[1]), None)):
        line, escape = len(data[: half.end()].splitlines()), half[0].decode(errors="ignore")
        raise InputError(f"{name}, line {line}: not valid JSON: {escape} is half a character")


def _invalid(complaint: str | bytes, data: bytes, name: str, place: Place) -> InputError:
    """ijson's complaint in one line. It tells no position, so it is fed again line by line."""
    import ijson

    text = complaint if isinstance(complaint, str) else complaint.decode(errors="ignore")
    reason, _, excerpt = text.partition("\n")  # 60 bytes, with the fault in column 40
    if constant := re.match(".{38,40}?(NaN|-?Infinity)", excerpt):
        return InputError(f"{place}: expected a finite number, found {constant[1]}")
    parser = ijson.basic_parse_coro(events := ijson.sendable_list())
    for number, line in enumerate(data.splitlines(keepends=True), 1):
        try:
            parser.send(line)
        except ijson.JSONError:
            near = " ".join(excerpt.partition("\n")[0].split())
            reason = reason.partition(": ")[2].rstrip(".")
            if re.search(r", ?[\]}]", near) and reason.startswith(
                ("invalid object key", "unallow")
            ):
                reason = "remove the comma before the closing bracket"
            return InputError(
                f"{name}, line {number}: not valid JSON near {describe(near)}: {reason:.100}"
            )
        events.clear()
    return InputError(f"{name}: not valid JSON: the file ends too early")
