"""Strict access to untrusted JSON. Every refusal names its place."""

from __future__ import annotations

import binascii
import json
import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import pairwise
from typing import NoReturn

from cacsym.check import limits
from cacsym.check.core.products import Product
from cacsym.check.core.refusals import Place

INTEGER = "(?:0|-?[1-9][0-9]*)"
_POWER = rf"[1-9][0-9]*(?:\^{INTEGER})?"
NUMBER = rf"(?:[1-9][0-9]*/[1-9][0-9]*|{_POWER}(?:\*{_POWER})*|0)"


def brief(data: object) -> str:
    """Untrusted data, short and free of control characters, for a message."""
    if isinstance(data, dict):
        return "an object"
    if isinstance(data, list) and (len(data) > 20 or any(type(x) in (list, dict) for x in data)):
        return f"a list of {len(data)}"
    text = json.dumps(data)
    return text if len(text) <= 100 else text[:97] + "..."


class Field(Place):
    """A JSON value, and where it stands."""

    __slots__ = ("data",)

    def __init__(self, data: object, parent: Place | None = None, key: str | int = "") -> None:
        self.data, self.parent, self.key = data, parent, key

    @property
    def root(self) -> Field:
        """The whole certificate."""
        return self.parent.root if isinstance(self.parent, Field) else self

    def expected(self, what: str) -> NoReturn:
        self.reject(f"expected {what}, found {brief(self.data)}")

    def _object(self) -> dict[str, object]:
        if not isinstance(self.data, dict):
            self.expected("an object")
        return self.data

    def __contains__(self, key: str) -> bool:
        return key in self._object()

    def __getitem__(self, key: str) -> Field:
        if key not in (fields := self._object()):
            self.reject(f'the field "{key}" is missing')
        return Field(fields[key], self, key)

    def only(self, *keys: str) -> Field:
        """Refuse any other field. A listed one that is missing is refused when it is read."""
        for key in self._object():
            if key not in keys:
                self.reject(f"unexpected field {brief(key)}")
        return self

    def without(self, key: str) -> dict[str, object]:
        """This object's data, but for a field that another reader takes."""
        return {name: value for name, value in self._object().items() if name != key}

    def items(self, length: int | None = None) -> Iterator[Field]:
        """The entries of a list, which must have this length if one is given."""
        if not isinstance(self.data, list) or length not in (None, len(self.data)):
            self.expected("a list" if length is None else f"a list of {length}")
        return (Field(item, self, i) for i, item in enumerate(self.data))

    def boolean(self) -> bool:
        if not isinstance(self.data, bool):
            self.expected("true or false")
        return self.data

    def integer(self, low: int, high: int = 2**53) -> int:
        if type(self.data) is not int or not low <= self.data <= high:
            self.expected(f"an integer from {low} to {high}")
        return self.data

    def subset(self, count: int) -> frozenset[int]:
        """A list of increasing numbers below `count`."""
        numbers = [entry.integer(0, count - 1) for entry in self.items()]
        self.require_increasing(numbers)
        return frozenset(numbers)

    def numbered_entries(self, key: str, count: int) -> list[tuple[int, Field]]:
        """An optional list of pairs, which start with increasing numbers below `count`."""
        if key not in self:
            return []
        pairs = (pair.items(2) for pair in self[key].items())
        found = [(number.integer(0, count - 1), entry) for number, entry in pairs]
        if not found:
            self[key].expected("at least one pair")
        self[key].require_increasing(number for number, _ in found)
        return found

    def require_increasing(self, numbers: Iterable[int]) -> None:
        if any(a >= b for a, b in pairwise(numbers)):
            self.expected("increasing numbers")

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
        self.limit(max(map(len, parts)), limits.MAX_DIGITS, "digits")
        return Fraction(*map(int, parts))

    def positive(self) -> Fraction:
        if (value := self.rational()) <= 0:
            self.expected("a positive number")
        return value

    def proper_fraction(self) -> Fraction:
        if not 0 < (value := self.rational()) < 1:
            self.expected("a number between 0 and 1")
        return value

    def natural(self, low: int) -> int:
        """A whole number in a string, because it can pass 2^53."""
        value = self.rational()
        if value.denominator != 1 or value < low:
            self.expected(f"a whole number, at least {low}")
        return value.numerator

    def number(self) -> Product:
        """A string such as "4", "3/8" or "2^-1*100^32768"."""
        self.limit(len(self.text()), limits.MAX_CHARACTERS, "characters in a number")
        text = self.text(NUMBER, 'a number such as "3/8" or "100^32768"')
        if "/" in text:
            return Product.of(self.rational())
        factors = [factor.partition("^") for factor in text.split("*")]
        self.limit(len(factors), limits.MAX_FACTORS, "factors in a number")
        return Product((int(base), int(exponent or 1)) for base, _, exponent in factors)

    def bound(self) -> Product:
        """A number that is whole and above 0 by its spelling, and short enough to put in a ball."""
        value = self.number()
        if 0 in value.powers or not all(0 <= power <= 2**32 for power in value.powers.values()):
            self.expected("a whole number above 0, with exponents from 0 to 2^32")
        return value

    def base64(self, length: int) -> bytes:
        """This many bytes, in padded base64."""
        try:
            data = binascii.a2b_base64(self.text(), strict_mode=True)
        except ValueError:
            self.expected("base64")
        if len(data) != length:
            self.reject(f"expected {length} bytes, found {len(data)}")
        return data

    def equals(self, value: object) -> None:
        """Require this value. A `Product` may have any spelling, but `true` is not `1`."""
        if isinstance(value, dict):
            self.only(*value)
            for key, entry in value.items():
                self[key].equals(entry)
        elif isinstance(value, list | tuple):
            for item, entry in zip(self.items(len(value)), value, strict=True):
                item.equals(entry)
        elif isinstance(value, Product):
            self.limit(len(value.powers), limits.MAX_FACTORS, "factors in a number")
            if self.number() != value:
                self.expected(str(value))
        elif type(self.data) is not type(value) or self.data != value:
            self.expected(brief(value))
