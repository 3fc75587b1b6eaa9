"""JSON, read exactly and at any depth.

Integers become ints and other numbers Decimals. Duplicate keys, NaN and infinities are refused.
`json` is the quicker, and names the line of a syntax error. ijson does not recurse, and knows the
path to each value, so it takes the documents that are too deep or that hold a refused value.
"""

import json
import os
import re
from decimal import Decimal, InvalidOperation
from functools import reduce
from typing import Any

from cacsym.atomic import FilePath
from cacsym.errors import InputError, LimitError
from cacsym.files.disk import read_text
from cacsym.files.memory import collector_paused
from cacsym.files.numbers import MAX_DIGITS, short_decimal, too_long
from cacsym.files.places import Place, describe

MAX_NESTING = 2**21
MAX_CONTAINERS = 2**23  # each takes some thirty times the bytes that spell it


def read_json(path: FilePath) -> Any:
    """The document in a file."""
    return parse_json(read_text(path), os.fspath(path))


@collector_paused()
def parse_json(text: str, name: str) -> Any:
    """The document in some text. Errors begin with `name`.

    >>> parse_json('{"a": [1, 0.1]}', "w.json")
    {'a': [1, Decimal('0.1')]}
    """
    if text.count("[") + text.count("{") > MAX_CONTAINERS:
        raise LimitError(
            f"{name}: the limit is {MAX_CONTAINERS:,} lists and objects; "
            "keep the weights in a file of their own, as one flat list"
        )
    try:
        return json.loads(
            text,
            object_pairs_hook=_object,
            parse_int=_integer,
            parse_float=_decimal,
            parse_constant=_decimal,
        )
    except json.JSONDecodeError as error:
        rest = text[error.pos : error.pos + 20].split("\n")[0]
        found = describe(rest) if error.pos < len(text) else "the end of the file"
        raise InputError(
            f"{name}, line {error.lineno}, column {error.colno}: not valid JSON: "
            f"{error.msg.removesuffix(' at').lower()}, found {found}"
        ) from None
    except (RecursionError, KeyError, InvalidOperation):
        return _parse_events(text, name)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(result := dict(pairs)) < len(pairs):
        raise KeyError
    return result


def _integer(text: str) -> int:
    return int(text if len(text) <= MAX_DIGITS else _decimal(text))


def _decimal(text: str) -> Decimal:
    if (value := short_decimal(text)) is None:
        raise InvalidOperation
    return value


def _parse_events(text: str, name: str) -> object:
    """Collect ijson's events. Its own builder would let a duplicate key pass."""
    import ijson

    if long := re.search(rf"(?<![0-9])[0-9]{{{MAX_DIGITS + 1}}}", text):  # it would crash ijson
        raise too_long(f"{name}, line {len(text[: long.end()].splitlines())}")
    holder: Any = []  # the innermost open list or object; this first one receives the document
    key = ""  # the latest key in it
    outer: list[tuple[Any, str]] = []  # the same for those around it

    def place(of_value: bool = True) -> Place:
        steps = [key if isinstance(each, dict) else len(each) - 1 for each, key in outer[1:]]
        last = [key if isinstance(holder, dict) else len(holder)] if outer and of_value else []
        return reduce(Place.__truediv__, steps + last, Place(name))

    try:  # without the line end, ijson overlooks an unclosed string after the document
        for event, value in ijson.basic_parse(text.encode() + b"\n"):
            if event == "map_key":
                if (key := value) in holder:
                    raise InputError(f"{place(of_value=False)}: duplicate key {describe(key)}")
            elif event in ("end_map", "end_array"):
                holder, key = outer.pop()
            else:
                if opens := event in ("start_map", "start_array"):
                    value = {} if event == "start_map" else []
                elif isinstance(value, Decimal):
                    _decimal(str(value))
                if isinstance(holder, dict):
                    holder[key] = value
                else:
                    holder.append(value)
                if opens:
                    if len(outer) == MAX_NESTING:
                        raise LimitError(f"{name}: the limit is {MAX_NESTING:,} levels of nesting")
                    outer.append((holder, key))
                    holder = value
    except InvalidOperation:
        raise too_long(place()) from None
    except (ijson.JSONError, UnicodeError) as error:
        reason, _, excerpt = str(error).partition("\n")  # with the fault in column 40
        if constant := re.match(".{38,40}?(NaN|-?Infinity)", excerpt):
            raise InputError(f"{place()}: expected a finite number, found {constant[1]}") from None
        raise InputError(f"{place()}: not valid JSON: {reason:.100}") from None
    return holder[0]
