"""Matching named arrays and labelled blocks to their places: by name, or else all by number."""

import re
from collections.abc import Sequence

from cacsym.errors import InputError
from cacsym.files.places import describe, listed

_NUMBER = re.compile("[0-9]{1,99}")
_UNNAMED = re.compile("arr_[0-9]+")  # as `numpy.savez` calls arrays that were given no name


def natural_order(names: Sequence[str]) -> list[int] | None:
    """The names' positions, sorted by the numbers in them. None unless only those differ.

    >>> natural_order(["w10", "w2", "w9"]), natural_order(["U1", "S", "U2"])
    ([1, 2, 0], None)
    """
    numbers = list(map(_numbers, names))
    if len(set(map(_stem, names))) > 1 or len(set(numbers)) < len(names):
        return None
    return sorted(range(len(names)), key=numbers.__getitem__)


def match_names(
    names: Sequence[str],
    wanted: Sequence[str],
    place: object,
    axes: tuple[Sequence[int], Sequence[int]] = ((), ()),
) -> list[int]:
    """The positions of the `names` in the order of their places, or an error with the cause.

    `wanted` has the name of each place, or "". If any of those is among the names, all must be.
    `axes` has the number of axes of each named array, and of each place.

    >>> match_names(["s", "u", "v"], ["U", "S", "V"], "w.npz")
    [1, 0, 2]
    >>> match_names(["U2", "U1", "S"], [], "w.npz", axes=([2, 2, 1], [2, 1, 2]))
    [1, 2, 0]
    """
    for spelling in str, str.casefold:
        positions = {spelling(name): position for position, name in enumerate(names)}
        if len(names) == len(wanted) and sorted(positions) == sorted(map(spelling, wanted)):
            return [positions[spelling(name)] for name in wanted]
    found, known = listed(names), {name.casefold() for name in wanted if name}
    if known & positions.keys():
        faults = [f"{name} is missing" for name in wanted if name.casefold() not in positions]
        faults += [f"{describe(n)} is none of them" for n in names if n.casefold() not in known]
        fault = "some tensors have no name" if "" in wanted else [*faults, "one is there twice"][0]
        raise InputError(f"{place}: expected the names {listed(wanted)}, found {found}; {fault}")
    remedy = f"use the names {listed(wanted)}" if wanted and all(wanted) else "number them in order"
    order = natural_order(names) or _by_axes(names, *axes)
    if order is None:
        raise InputError(
            f"{place}: the names {found} give no order, since they must differ, and only in "
            f"their numbers; {remedy}"
        )
    numbered = [numbers for numbers in map(_numbers, wanted) if numbers]
    if numbered != sorted(numbered) and not all(map(_UNNAMED.fullmatch, names)):
        raise InputError(
            f"{place}: the numbers in {found} may be positions, or those in the tensors' names, "
            f"which run otherwise; {remedy}"
        )
    return order


def _by_axes(names: Sequence[str], axes: Sequence[int], wanted: Sequence[int]) -> list[int] | None:
    """The natural order among the arrays with each number of axes, as for `core`, `U0`, `U1`."""
    if len(axes) != len(names) or sorted(axes) != sorted(wanted):
        return None
    queues, stems = {}, set()
    for count in set(axes):
        group = [position for position, each in enumerate(axes) if each == count]
        order = natural_order([names[position] for position in group])
        if order is None or (stem := _stem(names[group[0]])) in stems:
            return None
        stems.add(stem)
        queues[count] = iter([group[position] for position in order])
    return [next(queues[count]) for count in wanted]


def _numbers(name: str) -> tuple[int, ...]:
    return tuple(map(int, _NUMBER.findall(name)))


def _stem(name: str) -> str:
    return _NUMBER.sub("0", name)
