"""Points, boxes and tolerances, from the command line or from Python."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import chain
from math import prod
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


def read_point(point: object, name: str, shape: Sequence[int]) -> Point:
    """One number serves for every input.

    >>> read_point("0.5,-1", "--from", [2]), read_point(1, "--to", [2])
    ((Fraction(1, 2), Fraction(-1, 1)), (Fraction(1, 1), Fraction(1, 1)))
    """
    entries, inputs = _entries(flattened(point, name, shape), ","), prod(shape)
    coordinates = tuple(to_short_rational(entry, name) for entry in entries)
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


def flattened(point: Any, name: str, shape: Sequence[int]) -> Any:
    """An image, as an array or as nested lists, row by row.

    If `shape` is an image's too, the two must agree but for axes of length 1.

    >>> flattened([[1, 2], [3, 4]], "x", (1, 2, 2))
    [1, 2, 3, 4]
    """
    entries, found = _listed(point), list[int]()
    while isinstance(entries, list) and entries:
        rows = list(map(_listed, entries))
        if not all(isinstance(row, list) for row in rows):
            break
        if len(set(map(len, rows))) > 1:
            raise InputError(f"{name}: its rows must be equally long")
        found = [*(found or [len(rows)]), len(rows[0])]
        entries = list(chain.from_iterable(rows))
    given, wanted = ([str(side) for side in each if side > 1] for each in (found, shape))
    if len(given) > 1 and len(wanted) > 1 and given != wanted:
        raise InputError(
            f"{name}: expected an input of shape {' x '.join(wanted)}, found {' x '.join(given)}; "
            "put its axes in the network's order"
        )
    return entries


def _listed(value: Any) -> Any:
    plain = value.tolist() if hasattr(value, "tolist") else value
    return list(plain) if isinstance(plain, tuple) else plain


def _entries(value: Any, separator: str) -> list[Any]:
    if isinstance(value, str):
        return re.sub(r"^\s*[\[(]|[\])]\s*$", "", value).split(separator)
    plain = value.tolist() if hasattr(value, "tolist") else value
    return list(plain) if isinstance(plain, Iterable) else [plain]
