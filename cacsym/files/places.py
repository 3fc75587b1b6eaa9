"""Saying where in a user's data something is wrong, and what was found there."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from cacsym.errors import InputError

_STEPS_SHOWN = 5
_CHARACTERS_SHOWN = 40


class Place(NamedTuple):
    """A path into a document. A step costs the same at any depth; long paths print abbreviated.

    >>> print(Place("net.json") / "of" / "pool" / 1)
    net.json: of.pool[1]
    """

    step: str | int
    parent: Place | None = None

    def __truediv__(self, step: str | int) -> Place:
        return Place(step, self)

    def __str__(self) -> str:
        steps, place = [], self
        while place.parent is not None:
            steps.append(_step(place.step))
            place = place.parent
        steps.reverse()
        if len(steps) > 4 * _STEPS_SHOWN:
            hidden = len(steps) - 2 * _STEPS_SHOWN
            steps[_STEPS_SHOWN:-_STEPS_SHOWN] = [f" <{hidden:,} more steps> "]
        path = "".join(steps).removeprefix(".")
        return f"{place.step}: {path}" if path else str(place.step)


def _step(step: str | int) -> str:
    plain = isinstance(step, str) and step.isidentifier() and len(step) <= _CHARACTERS_SHOWN
    return f".{step}" if plain else f"[{describe(step)}]"


def describe(value: object) -> str:
    """A short, one-line name for any value."""
    if isinstance(value, int) and value.bit_length() > 128:
        return f"an integer of {value.bit_length():,} bits"
    if value is None or isinstance(value, str | int | float | Decimal):
        text = str(value) if isinstance(value, Decimal) else json.dumps(value, ensure_ascii=False)
        text = "".join(c if c.isprintable() else "?" for c in text[: _CHARACTERS_SHOWN + 1])
        return text if len(text) <= _CHARACTERS_SHOWN else text[:_CHARACTERS_SHOWN] + "..."
    if isinstance(value, complex):
        return f"the complex number {value}"
    if isinstance(value, list | tuple):
        return f"a list of {len(value):,}"
    if isinstance(value, Mapping):
        return f"an object with {listed(list(value))}" if value else "an empty object"
    return f"a value of type {type(value).__name__}"


def listed(values: Sequence[object]) -> str:
    """The first few of some values."""
    names = [describe(value) for value in values[:_STEPS_SHOWN]]
    return ", ".join(names) + (", ..." if len(values) > _STEPS_SHOWN else "")


def unexpected(place: object, expected: str, found: object) -> InputError:
    return InputError(f"{place}: expected {expected}, found {describe(found)}")
