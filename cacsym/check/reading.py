"""Strict access to untrusted JSON. Every refusal names its place."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NoReturn

MAX_DIGITS = 4000
INTEGER = "(?:0|-?[1-9][0-9]*)"


class Refusal(Exception):
    """Why a file is not verified."""

    verdict: str


class Rejected(Refusal):
    verdict = "rejected"


class Unreadable(Refusal):
    verdict = "unreadable"


class OverLimit(Refusal):
    verdict = "over-limit"


def brief(data: object) -> str:
    """Untrusted data, short and free of control characters, for a message."""
    if isinstance(data, dict):
        return "an object"
    if isinstance(data, list) and (len(data) > 20 or any(type(x) in (list, dict) for x in data)):
        return f"a list of {len(data)}"
    text = json.dumps(data)
    return text if len(text) <= 100 else text[:97] + "..."


class Field:
    """A JSON value, and where it stands."""

    __slots__ = ("data", "key", "parent")

    def __init__(self, data: object, parent: Field | None = None, key: str | int = "") -> None:
        self.data, self.parent, self.key = data, parent, key

    @property
    def place(self) -> str:
        if self.parent is None:
            return "the certificate"
        above = self.parent.place if self.parent.parent else ""
        step = f"[{self.key}]" if isinstance(self.key, int) else f".{self.key}"
        return (above + step).lstrip(".")

    def reject(self, reason: str) -> NoReturn:
        raise Rejected(f"{self.place}: {reason}")

    def expected(self, what: str) -> NoReturn:
        self.reject(f"expected {what}, found {brief(self.data)}")

    def limit(self, amount: int, most: int, what: str) -> None:
        if amount > most:
            raise OverLimit(f"{self.place}: past the checker's limit of {most:,} {what}")

    def _object(self) -> dict[str, object]:
        if not isinstance(self.data, dict):
            self.expected("an object")
        return self.data

    def __contains__(self, key: str) -> bool:
        return key in self._object()

    def __getitem__(self, key: str) -> Field:
        if key not in self:
            self.reject(f'the field "{key}" is missing')
        return Field(self._object()[key], self, key)

    def only(self, *keys: str) -> Field:
        """Refuse any other field. A listed one that is missing is refused when it is read."""
        for key in self._object():
            if key not in keys:
                self.reject(f"unexpected field {brief(key)}")
        return self

    def items(self, length: int | None = None) -> Iterator[Field]:
        """The entries of a list, which must have this length if one is given."""
        if not isinstance(self.data, list) or length not in (None, len(self.data)):
            self.expected("a list" if length is None else f"a list of {length}")
        return (Field(item, self, i) for i, item in enumerate(self.data))

    def equals(self, value: object) -> None:
        """Require exactly this JSON value. Unlike `==`, this tells `true` from `1`."""
        if isinstance(value, dict):
            self.only(*value)
            for key, entry in value.items():
                self[key].equals(entry)
        elif isinstance(value, list):
            for item, entry in zip(self.items(len(value)), value, strict=True):
                item.equals(entry)
        elif type(self.data) is not type(value) or self.data != value:
            self.expected(brief(value))

    def boolean(self) -> bool:
        if not isinstance(self.data, bool):
            self.expected("true or false")
        return self.data

    def integer(self, low: int, high: int = 2**53) -> int:
        if type(self.data) is not int or not low <= self.data <= high:
            self.expected(f"an integer from {low} to {high}")
        return self.data

    def choice(self, *options: str) -> str:
        if not isinstance(self.data, str) or self.data not in options:
            self.expected(" or ".join(map(brief, options)))
        return self.data

    def text(self, pattern: str = "(?s).*", what: str = "a string") -> str:
        if not isinstance(self.data, str) or not re.fullmatch(pattern, self.data):
            self.expected(what)
        return self.data

    def rational(self) -> Fraction:
        """A string such as "-3" or "3/8"."""
        parts = self.text(f"{INTEGER}(?:/[1-9][0-9]*)?", 'a rational such as "3/8"').split("/")
        self.limit(max(map(len, parts)), MAX_DIGITS, "digits")
        return Fraction(*map(int, parts))

    def natural(self, low: int) -> int:
        """A whole number in a string, because it can pass 2^53."""
        value = self.rational()
        if value.denominator != 1 or value < low:
            self.expected(f"a whole number, at least {low}")
        return value.numerator
