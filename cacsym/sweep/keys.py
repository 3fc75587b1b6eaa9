"""The keys of a parameter set, and the type of each. The provers judge the values."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from difflib import get_close_matches
from pathlib import Path

from cacsym.errors import InputError
from cacsym.files.load import is_spelled_out
from cacsym.files.numbers import to_integer
from cacsym.files.places import describe, unexpected

#: A `Path` is an input file, relative to the manifest.
Value = bool | int | str | Path
Options = dict[str, Value]


#: Words that are near in meaning, not in spelling.
_MEANT = {
    "certify": "capacity",
    "depth": "against-depth",
    "file": "network",
    "function": "expression",
    "shared-weights": "shared",
    "type": "kind",
}
_RS_TEXT = re.compile(r"[^./\\,]*,[^./\\]*|[0-9 ]+")


def unknown(place: str, what: str, word: str, valid: Iterable[str]) -> InputError:
    """The error for a mistyped word.

    >>> from cacsym.kinds import KINDS
    >>> print(unknown("set 1", "kind", "rnak", KINDS))
    set 1: unknown kind "rnak"; the nearest valid one is "rank"
    All valid: capacity, rank, precision, approximation, pieces, ...
    """
    valid = list(valid)
    plain = word[:40].lower().replace("_", "-")
    (nearest,) = get_close_matches(_MEANT.get(plain, plain), valid, n=1, cutoff=0)
    return InputError(
        f'{place}: unknown {what} {describe(word)}; the nearest valid one is "{nearest}"\n'
        f"All valid: {', '.join(valid)}"
    )


def _flag(value: object, place: str) -> Value:
    if not isinstance(value, bool):
        raise unexpected(place, "true or false", value)
    return value


def whole(value: object, place: str) -> int:
    return to_integer(value, place, least=0)


def _text(value: object, place: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise unexpected(place, "text in quotes", value)
    return value.strip()


def _count(value: object, place: str) -> Value:
    return _text(value, place) if isinstance(value, str) else whole(value, place)


def _number(value: object, place: str) -> Value:
    if isinstance(value, Decimal):
        return str(value)
    if type(value) not in (int, str):
        raise unexpected(place, 'a number such as 1e-3 or "1/3"', value)
    return str(_count(value, place))


def _list(value: object, place: str) -> str:
    """A list of integers, spelled as on the command line."""
    if isinstance(value, list):
        return ",".join(str(whole(entry, f"{place}[{i}]")) for i, entry in enumerate(value))
    if not isinstance(value, str):
        raise unexpected(place, "a list of integers, or text in quotes", value)
    return _text(value, place)


def _point(value: object, place: str) -> Value:
    """A number, a list of numbers, or text, spelled as on the command line."""
    entries = value if isinstance(value, list) else [value]
    return ",".join(str(x if type(x) is int else _number(x, place)) for x in entries)


def _file(value: object, place: str) -> Path:
    if not isinstance(value, str) or not value or "\0" in value:
        raise unexpected(place, "a file's path in quotes", value)
    return Path(value.replace("\\", "/"))


def _network(value: object, place: str) -> Value:
    if isinstance(value, str) and not _RS_TEXT.fullmatch(value) and not is_spelled_out(value):
        return _file(value, place)
    return _list(value, place)


def _rival(value: object, place: str) -> Value:
    return str(value) if value in ("self", "chain") else _network(value, place)


def _expressions(value: object, place: str) -> str:
    """A list of expressions, spelled as on the command line."""
    if isinstance(value, list):
        return ",".join(_text(entry, f"{place}[{i}]") for i, entry in enumerate(value))
    return _text(value, place)


def _sizes(value: object, place: str) -> str:
    """Sizes of indices, as a table or spelled as on the command line."""
    if isinstance(value, dict):
        return ",".join(f"{index}={whole(n, f'{place}.{index}')}" for index, n in value.items())
    return _text(value, place)


#: In the order in which names and tables list them.
READERS: dict[str, Callable[[object, str], Value]] = {
    "network": _network,
    "expression": _text,
    "inputs": _count,
    "width": whole,
    "input-size": whole,
    "sizes": _sizes,
    "layer": _text,
    "weights": _file,
    "other": _network,
    "other-weights": _file,
    "decomposition": _file,
    "shared": _flag,
    "generic": _flag,
    "y": whole,
    "against": _rival,
    "against-depth": whole,
    "rows": _list,
    "features": _expressions,
    "bits": whole,
    "loss": _number,
    "epsilon": _number,
    "nats": _number,
    "activation": _text,
    "box": _text,
    "norm": _text,
    "from": _point,
    "to": _point,
    "budget": whole,
    "formal": _flag,
}


def spell(value: Value) -> str:
    """A value as a manifest has it, without quotes."""
    if isinstance(value, Path):
        return value.as_posix()
    return str(value).lower() if isinstance(value, bool) else str(value)


def short_names(sets: Iterable[Mapping[str, Value]]) -> dict[Path, str]:
    """Each input file's name, or its whole path if the name could be another's, or a keyword."""
    files = {value for each in sets for value in each.values() if isinstance(value, Path)}
    uses = Counter(file.name for file in files)
    return {f: f.name if uses[f.name] == 1 and f.suffix else spell(f) for f in files}
