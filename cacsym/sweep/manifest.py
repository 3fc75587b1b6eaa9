"""From a manifest to its parameter sets, with the grids multiplied out; see docs/sweeps.md."""

import re
import tomllib
from collections.abc import Sequence
from decimal import Decimal
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from cacsym.errors import InputError, LimitError
from cacsym.files.disk import decode, read_bytes
from cacsym.files.numbers import to_integer
from cacsym.files.places import unexpected
from cacsym.kinds import KINDS
from cacsym.network.models import MAX_DEPTH
from cacsym.sweep.keys import READERS, Value, spell, unknown, whole
from cacsym.sweep.names import ParameterSet, file_names, own_name

MAX_SETS = 100_000
MAX_MANIFEST_BYTES = 2**24
#: In all the values of all the sets, with the grids multiplied out.
MAX_CHARACTERS = 2**24
MAX_KEY_PARTS = 32  # tomllib's time and memory grow with the square of it

_LONG_KEY = re.compile(
    r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+)""" + f"{{{MAX_KEY_PARTS}}}"
)
_SPLIT = "split the manifest into several, each in a folder of its own"

TomlTable = dict[str, Any]


def read_manifest(path: Path) -> dict[str, ParameterSet]:
    """The sets in the manifest's order, each under the name of its certificate's file."""
    document = read_toml(path)
    version = document.get("version", 1)
    if type(version) is not int or version != 1:
        raise unexpected(f"{path}: version", "1, the version that this release reads", version)
    for key in document:
        if key in READERS or key in ("rs", "kind", "name", "grid"):
            raise InputError(f'{path}: "{key}" belongs to a set; put it below a line [[set]]')
        if key not in ("version", "set"):
            raise unknown(str(path), "key", key, ("version", "set"))
    tables = document.get("set")
    if not isinstance(tables, list) or not tables or not all(type(t) is dict for t in tables):
        raise InputError(f"{path}: expected one or more sets, each below a line [[set]]")
    sets: list[ParameterSet] = []
    characters = 0
    for number, table in enumerate(tables, 1):
        for each in _read_set(table, f"{path}: set {number}", MAX_SETS - len(sets)):
            characters += sum(len(spell(value)) for value in each.options.values())
            _check_length(characters, each.place)
            sets.append(each)
    return file_names(sets)


def read_toml(path: Path) -> TomlTable:
    """The file's tables, with decimals kept exact: 0.1 is 1/10."""
    data = read_bytes(path)
    if len(data) > MAX_MANIFEST_BYTES:
        raise LimitError(
            f"{path}: the limit for a manifest is {MAX_MANIFEST_BYTES:,} bytes; use grids"
        )
    text = decode(data, str(path)).replace("\r\n", "\n").replace("\r", "\n")
    if key := _LONG_KEY.search(text):
        line = text.count("\n", 0, key.start()) + 1
        raise InputError(f"{path}, line {line}: a key has more than {MAX_KEY_PARTS} dotted parts")
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: expected a manifest in TOML: {error!s:.200}") from None
    except (ArithmeticError, ValueError):
        raise InputError(f"{path}: a number is too long to read") from None
    except RecursionError:
        raise InputError(f"{path}: lists or tables are nested too deeply") from None


def _read_set(table: TomlTable, place: str, room: int) -> list[ParameterSet]:
    """One set for each point of the table's grid."""
    kind = table.pop("kind", "capacity")
    if not isinstance(kind, str):
        raise unexpected(f"{place}: kind", "text in quotes", kind)
    if kind not in KINDS:
        raise unknown(place, "kind", kind, KINDS)
    name = own_name(table.pop("name"), f"{place}: name") if "name" in table else None
    grid = table.pop("grid", {})
    if not isinstance(grid, dict):
        raise unexpected(f"{place}: grid", "keys with lists, as in grid.width = [2, 3]", grid)
    if _is_several("against", table.get("against")) and "against" not in grid:
        grid["against"] = table.pop("against")  # a list of rivals
    kind = next((other for key, other in _measures(kind).items() if key in table | grid), kind)
    _check_keys(table, grid, kind, place)

    axes: dict[str, list[Value]] = {}
    varied = set()
    for spelled, given in (table | grid).items():
        key = "network" if spelled == "rs" else spelled
        where = f"{place}: {'grid.' * (spelled in grid)}{spelled}"
        if spelled in table and _is_several(key, given):
            raise InputError(f"{where}: expected one value; for several, write grid.{spelled}")
        values = _choices(given, where) if spelled in grid else [given]
        if spelled in grid or (key == "network" and _has_choices(given)):
            varied.add(key)
        if key == "network":
            values = _networks(values, where)
        axes[key] = _read_axis(key, values, where)
    _check_room(prod(map(len, axes.values())), room, place)
    keys = [key for key in READERS if key in axes]
    return [
        ParameterSet(place, kind, dict(zip(keys, point, strict=True)), name, varied)
        for point in product(*(axes[key] for key in keys))
    ]


def _measures(kind: str) -> dict[str, str]:
    """The keys for an error that a set of this kind may have, and the kind that each makes it."""
    kinds = {"epsilon": f"approximate-{kind}", "nats": f"mixture-{kind}"}
    return {key: other for key, other in kinds.items() if other in KINDS}


def _read_axis(key: str, values: Sequence[object], place: str) -> list[Value]:
    axis, characters = [], 0
    for value in values:
        axis.append(READERS[key](value, place))
        characters += len(spell(axis[-1]))
        _check_length(characters, place)
    return axis


def _check_keys(table: TomlTable, grid: TomlTable, kind: str, place: str) -> None:
    required, optional = KINDS[kind].required, KINDS[kind].optional
    valid = [*(["rs"] if "network" in optional else []), *required, *optional]
    for key in (*table, *grid):
        if key in ("kind", "name", "grid"):
            raise InputError(f'{place}: "{key}" cannot be part of a grid; use one set for each')
        if key in READERS and key not in valid:
            owners = [f'"{k}"' for k, keys in KINDS.items() if key in keys.required + keys.optional]
            raise InputError(
                f'{place}: the kind "{kind}" has no key "{key}"; '
                f"it goes with kind = {' or '.join(owners)}"
            )
        if key not in valid:
            raise unknown(place, "key", key, [*valid, *_measures(kind), "kind", "name", "grid"])
        if key in table and key in grid:
            raise InputError(f'{place}: "{key}" is given both alone and in the grid; keep one')
    if {"rs", "network"} <= {*table, *grid}:
        raise InputError(f'{place}: both "rs" and "network" name the network; keep one')
    for key in required:
        if key not in table and key not in grid:
            raise InputError(f'{place}: the kind "{kind}" needs the key "{key}"')


def _choices(given: object, place: str) -> Sequence[object]:
    """A list of values, or a range that includes both its ends."""
    if isinstance(given, list) and given:
        return given
    if not isinstance(given, dict):
        raise unexpected(place, "a list of values, or a range such as {from = 2, to = 9}", given)
    for key in given:
        if key not in ("from", "to", "step"):
            raise unknown(place, "key", key, ("from", "to", "step"))
    if "from" not in given or "to" not in given:
        raise InputError(f'{place}: a range needs both "from" and "to"')
    first = whole(given["from"], f"{place}.from")
    last = to_integer(given["to"], f"{place}.to", least=first)
    step = to_integer(given.get("step", 1), f"{place}.step", least=1)
    _check_room((last - first) // step + 1, MAX_SETS, place)
    return range(first, last + 1, step)


def _is_several(key: str, given: object) -> bool:
    """Whether this looks like an axis of a grid. One value of `rs` or `rows` is a list too."""
    if key in ("network", "against", "rows", "from", "to") and isinstance(given, list):
        return bool(given) and all(isinstance(entry, list | str) for entry in given)
    if key == "features" and isinstance(given, list):
        return any(isinstance(entry, list) for entry in given)
    return isinstance(given, list if key == "sizes" else list | dict)


def _has_choices(rs: object) -> bool:
    return isinstance(rs, list) and any(isinstance(entry, list | dict) for entry in rs)


def _networks(values: Sequence[Any], place: str) -> list[object]:
    """Multiply out the rs lists that give choices for some of their entries."""
    networks: list[object] = []
    for rs in values:
        if not _has_choices(rs):
            networks.append(rs)
            continue
        if len(rs) > MAX_DEPTH + 2:
            raise LimitError(f"{place}: the limit is {MAX_DEPTH} layers; use a shorter list")
        layers = [
            _choices(entry, f"{place}[{i}]") if isinstance(entry, list | dict) else [entry]
            for i, entry in enumerate(rs)
        ]
        _check_room(prod(map(len, layers)), MAX_SETS - len(networks), place)
        _check_length(prod(map(len, layers)) * (2 * len(rs) - 1), place)
        networks += map(list, product(*layers))
    return networks


def _check_length(characters: int, place: str) -> None:
    if characters > MAX_CHARACTERS:
        limit = f"{MAX_CHARACTERS:,} characters in the values of all sets"
        raise LimitError(f"{place}: the limit is {limit}; {_SPLIT}")


def _check_room(count: int, room: int, place: str) -> None:
    if count > room:
        raise LimitError(f"{place}: the limit is {MAX_SETS:,} sets in a manifest; {_SPLIT}")
