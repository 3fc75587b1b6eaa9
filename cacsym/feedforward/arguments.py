"""Points, boxes and tolerances, from the command line or from Python."""

import re
from collections.abc import Iterable
from fractions import Fraction
from itertools import chain
from typing import Any

from cacsym.errors import InputError
from cacsym.files.numbers import to_short_rational
from cacsym.files.places import unexpected

Point = tuple[Fraction, ...]
Box = tuple[tuple[Fraction, Fraction], ...]


def read_tolerance(epsilon: object) -> Fraction:
    if (value := to_short_rational(epsilon, "epsilon")) <= 0:
        raise InputError(f"epsilon: expected a positive number, found {value}")
    return value


def read_point(point: object, name: str, inputs: int) -> Point:
    """One number serves for every input.

    >>> read_point("0.5,-1", "--from", 2), read_point(1, "--to", 2)
    ((Fraction(1, 2), Fraction(-1, 1)), (Fraction(1, 1), Fraction(1, 1)))
    """
    coordinates = tuple(to_short_rational(entry, name) for entry in _entries(flattened(point), ","))
    if len(coordinates) not in (1, inputs):
        raise InputError(
            f"{name}: expected a number for each of {inputs} inputs, found {len(coordinates)}"
        )
    return coordinates * (inputs // len(coordinates))


def read_box(box: object, variables: int) -> Box:
    """From text such as "-1:1,0:2", or pairs of numbers. One range serves for all the variables.

    >>> read_box("-1:1", 2) == read_box([(-1, 1), (-1, 1)], 1) == read_box((-1, 1), 2)
    True
    """
    ranges = _entries(box, ",")
    if len(ranges) == 2 and not isinstance(box, str) and len(_entries(ranges[0], ":")) == 1:
        ranges = [ranges]
    sides = []
    for side in ranges:
        ends = [to_short_rational(end, "--box") for end in _entries(side, ":")]
        if len(ends) != 2 or ends[0] >= ends[1]:
            raise unexpected("--box", "LOW:HIGH, with LOW below HIGH", side)
        sides.append((ends[0], ends[1]))
    if len(sides) != 1 and not variables <= len(sides) <= 3:
        raise InputError(f"--box: expected one range, or {variables} to 3; found {len(sides)}")
    return tuple(sides * variables if len(sides) == 1 else sides)


def flattened(point: Any) -> Any:
    """An image, as an array or as nested lists, row by row."""
    entries = point.tolist() if hasattr(point, "tolist") else point
    while isinstance(entries, list) and entries and all(isinstance(e, list) for e in entries):
        if len(set(map(len, entries))) > 1:
            raise InputError("the point: its rows must be equally long")
        entries = list(chain.from_iterable(entries))
    return entries


def _entries(value: Any, separator: str) -> list[Any]:
    if isinstance(value, str):
        return re.sub(r"^\s*[\[(]|[\])]\s*$", "", value).split(separator)
    plain = value.tolist() if hasattr(value, "tolist") else value
    return list(plain) if isinstance(plain, Iterable) else [plain]
