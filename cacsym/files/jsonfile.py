"""JSON, read exactly and at any depth.

Integers become ints and other numbers Decimals. Duplicate keys, NaN and infinities are refused.
"""

import json
import os
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from cacsym.errors import CacsymError, InputError, LimitError
from cacsym.files.disk import FilePath, decode, read_bytes
from cacsym.files.memory import collector_paused
from cacsym.files.numbers import MAX_DIGITS, short_decimal, too_long
from cacsym.files.places import Place, describe

MAX_NESTING = 2**21
MAX_CONTAINERS = 2**23  # each takes some thirty times the bytes that spell it

_NEXT = re.compile(r"[ \t\n\r]*+(.?)", re.DOTALL)
_FLAT_LIST = re.compile(r'\[(?:[^\[\]{}"]++|"[^"\\]*+")*+\]')


@dataclass
class _Fault:
    """Stands for a refused value until the document is whole and its place can be named."""

    error: Callable[[Place], CacsymError]


class _Decoder(json.JSONDecoder):
    def __init__(self) -> None:
        super().__init__(
            object_pairs_hook=self.mapping,
            parse_int=self.integer,
            parse_float=self.decimal,
            parse_constant=self.constant,
        )
        self.faulty = False

    def fault(self, error: Callable[[Place], CacsymError]) -> _Fault:
        self.faulty = True
        return _Fault(error)

    def integer(self, text: str) -> int | _Fault:
        return int(text) if len(text.lstrip("-")) <= MAX_DIGITS else self.fault(too_long)

    def decimal(self, text: str) -> Decimal | _Fault:
        value = short_decimal(text)
        return self.fault(too_long) if value is None else value

    def constant(self, text: str) -> _Fault:
        return self.fault(lambda at: InputError(f"{at}: expected a finite number, found {text}"))

    def mapping(self, pairs: list[tuple[str, Any]]) -> dict[str, Any] | _Fault:
        result = dict(pairs)
        if len(result) == len(pairs):
            return result
        [(twice, _)] = Counter(key for key, _ in pairs).most_common(1)
        return self.fault(lambda at: InputError(f"{at}: duplicate key {describe(twice)}"))


def read_json(path: FilePath) -> Any:
    """The document in a file."""
    name = os.fspath(path)
    return parse_json(decode(read_bytes(path), name), name)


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
    decoder = _Decoder()
    try:
        try:
            document = decoder.decode(text)
        except RecursionError:
            document = _decode_deep(text, decoder, name)
    except json.JSONDecodeError as error:
        rest = text[error.pos : error.pos + 20].split("\n")[0]
        found = describe(rest) if error.pos < len(text) else "the end of the file"
        raise InputError(
            f"{name}, line {error.lineno}, column {error.colno}: not valid JSON: "
            f"{error.msg.removesuffix(' at').lower()}, found {found}"
        ) from None
    if decoder.faulty:
        _raise_first_fault(document, Place(name))
    return document


def _raise_first_fault(document: object, root: Place) -> None:
    stack = [(document, root)]
    while stack:
        value, place = stack.pop()
        if isinstance(value, _Fault):
            raise value.error(place)
        if isinstance(value, dict | list):
            items = value.items() if isinstance(value, dict) else enumerate(value)
            inner = [(v, place / k) for k, v in items if isinstance(v, dict | list | _Fault)]
            stack += reversed(inner)


def _decode_deep(text: str, decoder: _Decoder, name: str) -> object:
    """What `json` does, with a stack of our own. It still reads the scalars and the flat lists."""

    def peek(at: int) -> tuple[str, int]:
        match: Any = _NEXT.match(text, at)
        return match[1], match.start(1)

    def take(at: int, signs: str) -> tuple[str, int]:
        sign, at = peek(at)
        if not sign or sign not in signs:
            raise json.JSONDecodeError("expecting " + " or ".join(map(repr, signs)), text, at)
        return sign, at + 1

    def close() -> object:
        closer, items = opened.pop()
        if closer == "]":
            return items
        return decoder.mapping(list(zip(items[::2], items[1::2], strict=True)))

    opened: list[tuple[str, list[Any]]] = []  # an object's items are keys and values in turn
    at = 0
    while True:
        if opened and opened[-1][0] == "}":
            key, at = decoder.raw_decode(text, take(at, '"')[1] - 1)
            opened[-1][1].append(key)
            _, at = take(at, ":")
        sign, at = peek(at)
        if sign == "{" or (sign == "[" and not _FLAT_LIST.match(text, at)):
            opened.append(("}" if sign == "{" else "]", []))
            if len(opened) > MAX_NESTING:
                raise LimitError(f"{name}: the limit is {MAX_NESTING:,} levels of nesting")
            sign, at = peek(at + 1)
            if sign != opened[-1][0]:
                continue
            value, at = close(), at + 1
        else:
            value, at = decoder.raw_decode(text, at)
        while opened:
            opened[-1][1].append(value)
            sign, at = take(at, "," + opened[-1][0])
            if sign == ",":
                break
            value = close()
        else:
            sign, at = peek(at)
            if sign:
                raise json.JSONDecodeError("extra data", text, at)
            return value
