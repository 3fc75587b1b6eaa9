"""Partitions: which variables index the rows of a matricization. The others index its columns."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import chain, combinations
from numbers import Integral

from cacsym.errors import InputError, LimitError

#: The two sides of a partition.
ROW, COLUMN = 0, 1
#: The most variables that a range or a form for images may stand for.
MAX_LISTED = 2**20

_FORMS = (
    "even, first-half, blocks:K, checkerboard:W, left-half:W or a list of variables such as "
    "0,2,5 or 0-36,40"
)


class Partition:
    """Made from its spelling in a certificate: `even`, `first-half`, `blocks:K` or a list.

    `block` is the length of the alternating blocks, if it has such. Only a list is ever written
    out, so the other three serve for 2^64 variables.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._listed = tuple(map(int, text.split(","))) if text[0].isdigit() else None
        size = "1" if text == "even" else text.partition("blocks:")[2]
        self.block = int(size) if size else None

    @classmethod
    def listing(cls, variables: Iterable[int]) -> Partition:
        return cls(",".join(map(str, sorted(variables))))

    @classmethod
    def every(cls, inputs: int) -> Iterator[Partition]:
        """Each way to part the variables in two, with variable 0 a row. Fewer rows come first."""
        for size in range(inputs - 1):
            yield from (cls.listing([0, *rows]) for rows in combinations(range(1, inputs), size))

    @classmethod
    def parse(cls, rows: Rows, inputs: int) -> Partition:
        """A user's partition of this many variables. An image is numbered row by row.

        >>> [str(Partition.parse(rows, 8)) for rows in ("[2, 0]", "checkerboard:4", "left-half:4")]
        ['0,2', '0,2,5,7', '0,1,4,5']
        >>> Partition.parse("0-2,7", 8)
        Partition('0,1,2,7')
        """
        if isinstance(rows, str | Partition):
            text = str(rows).strip().lower()
            if text in ("even", "first-half"):
                return cls(text)
            if named := re.fullmatch(r"(blocks|checkerboard|left-half):\s*([0-9]{1,40})", text):
                return _named(named[1], int(named[2]), inputs)
            text = re.sub(r"(?<=[0-9])\s*[-\u2013]\s*", "-", text)
            words = re.split(r"\s*,\s*|\s+", text.removeprefix("[").removesuffix("]").strip())
            if not all(re.fullmatch("[0-9]{1,40}(-[0-9]{1,40})?", word) for word in words):
                raise InputError(f"rows: expected {_FORMS}, found {str(rows)[:60]!r}")
            rows = _expanded(words, inputs)
        if not isinstance(rows, Iterable):
            raise InputError(f"rows: expected {_FORMS}, found {rows!r:.60}")
        listed: set[int] = set()
        for variable in rows:
            if not isinstance(variable, Integral) or not 0 <= variable < inputs:
                raise InputError(
                    f"rows: expected variables from 0 to {inputs - 1}, found {variable!r}"
                )
            if variable in listed:
                raise InputError(f"rows: variable {variable} is listed twice")
            listed.add(int(variable))
        if not listed:
            raise InputError(f"rows: expected {_FORMS}, found an empty list")
        return cls.listing(listed)

    def rows_below(self, variable: int, inputs: int) -> int:
        """How many of the variables before this one are rows."""
        if self._listed is not None:
            return bisect_left(self._listed, variable)
        if self.block is None:
            return min(variable, inputs // 2)
        pairs_of_blocks, rest = divmod(variable, 2 * self.block)
        return pairs_of_blocks * self.block + min(self.block, rest)

    def is_row(self, variable: int, inputs: int) -> bool:
        return self.rows_below(variable + 1, inputs) > self.rows_below(variable, inputs)

    def sides(self, inputs: int) -> list[bool]:
        """For each variable, whether it is a row."""
        return [self.is_row(variable, inputs) for variable in range(inputs)]

    def variables(self, inputs: int) -> list[int]:
        """The row variables, in increasing order."""
        return [variable for variable in range(inputs) if self.is_row(variable, inputs)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Partition) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Partition({self._text!r})"


#: A partition as a user gives it: in words, or as its row variables.
Rows = str | Iterable[int] | Partition


def _expanded(words: Iterable[str], inputs: int) -> Iterator[int]:
    """The variables of words such as `40` and `0-36`, which includes both its ends."""
    spans, in_ranges = [], 0
    for word in words:
        first, last = int(word.partition("-")[0]), int(word.rpartition("-")[2])
        if first > last:
            raise InputError(f"rows: the range {word} runs backwards; write {last}-{first}")
        if last >= inputs:
            raise InputError(f"rows: expected variables from 0 to {inputs - 1}, found {last}")
        spans.append(range(first, last + 1))
        in_ranges += last - first
    if in_ranges >= MAX_LISTED:
        raise LimitError(
            f"rows: ranges are limited to {MAX_LISTED:,} variables; use first-half or blocks:K"
        )
    return chain.from_iterable(spans)


def _named(name: str, size: int, inputs: int) -> Partition:
    if name == "blocks":
        if not 1 <= size < max(2, inputs):
            raise InputError(f"rows: expected K from 1 to {inputs - 1}, found blocks:{size}")
        return Partition(f"blocks:{size}")
    least = 2 if name == "left-half" else 1
    if size < least or inputs % size:
        raise InputError(
            f"rows: expected the image's width, which is at least {least} and divides the number "
            f"of inputs, {inputs}; found {name}:{size}"
        )
    if inputs > MAX_LISTED:
        raise LimitError(f"rows: {name} is limited to {MAX_LISTED:,} inputs; use even or blocks:K")
    if name == "left-half":
        return Partition.listing(pixel for pixel in range(inputs) if pixel % size < size // 2)
    return Partition.listing(pixel for pixel in range(inputs) if sum(divmod(pixel, size)) % 2 == 0)
