"""A readable file name for each set. No two are alike, whatever the file system makes of case."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Sequence, Set
from pathlib import Path
from typing import NamedTuple

from cacsym.errors import InputError
from cacsym.files.places import unexpected
from cacsym.sweep.keys import Options, Value, spell

MAX_NAME = 100

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]*")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[0-9]|lpt[0-9])(\..*)?", re.IGNORECASE)
_OPERATORS = {"**": "pow", "^": "pow", "*": "times", "/": "over", "+": "plus", "%": "percent"}
_DEFAULTS = {"generic": False, "shared": False, "y": 0, "against-depth": 1}
_SELF_EXPLAINING = ("network", "expression", "activation", "norm")


class ParameterSet(NamedTuple):
    """One point of a `[[set]]`. `varied` has the keys that its grid runs through."""

    place: str
    kind: str
    options: Options
    name: str | None
    varied: Set[str]


def own_name(name: object, place: str) -> str:
    """A name from the manifest, which must be a plain file name on every system."""
    stem = re.sub(r"(?i)\.json\Z", "", name) if isinstance(name, str) else ""
    if not _NAME.fullmatch(stem) or len(stem) > MAX_NAME:
        rule = f"a letter or digit, then a-z A-Z 0-9 . _ - (at most {MAX_NAME} in all)"
        raise unexpected(place, rule, name)
    if _WINDOWS_DEVICE.fullmatch(stem):
        raise unexpected(place, "a name that Windows does not reserve", name)
    return stem


def file_names(sets: Sequence[ParameterSet]) -> dict[str, ParameterSet]:
    """Each set under the name of its file. Equal sets share one.

    A generated name that is long or not unique ends in a digest.
    """
    stems = [(_stem(each), _digest(each)) for each in sets]
    digests = defaultdict(set)
    for stem, digest in stems:
        digests[stem.lower()].add(digest)
    taken: dict[str, tuple[str, str, ParameterSet]] = {}
    for each, (stem, digest) in zip(sets, stems, strict=True):
        if stem != each.name and (len(stem) > MAX_NAME or len(digests[stem.lower()]) > 1):
            stem = f"{stem[:MAX_NAME]}_{digest[:12]}"
        _, first_digest, first = taken.setdefault(stem.lower(), (stem, digest, each))
        if first_digest != digest:
            raise InputError(
                f'{each.place}: the name "{stem}" is taken by {first.place.rpartition(": ")[2]}; '
                "names must differ by more than their case"
            )
    return {f"{stem}.json": each for stem, _, each in taken.values()}


def _non_defaults(each: ParameterSet) -> Options:
    return {key: value for key, value in each.options.items() if value != _DEFAULTS.get(key)}


def _digest(each: ParameterSet) -> str:
    spelled = {key: spell(value) for key, value in _non_defaults(each).items()}
    return hashlib.sha256(json.dumps([each.kind, spelled]).encode()).hexdigest()


def _stem(each: ParameterSet) -> str:
    """The set's own name and the grid's values, or else its kind and all its values."""
    if each.name is None:
        return "_".join([each.kind, *(_part(*item) for item in _non_defaults(each).items())])
    return "_".join(
        [each.name, *(_part(k, v) for k, v in each.options.items() if k in each.varied)]
    )


def _part(key: str, value: Value) -> str:
    """One option, spelled for a file name.

    >>> _part("expression", "exp(-x^2)"), _part("rows", "blocks:2"), _part("loss", "1/4")
    ('exp-minus-x-pow-2', 'rows-blocks-2', 'loss-1-over-4')
    """
    if isinstance(value, bool):
        return key if value else "given" if key == "generic" else f"un{key}"
    text = (value.stem if isinstance(value, Path) else str(value))[: 4 * MAX_NAME].lower()
    if key in ("expression", "features"):
        text = text.replace("-", " minus ")
    for sign, word in _OPERATORS.items():
        text = text.replace(sign, f" {word} ")
    words = re.findall(r"[a-z0-9]+(?:\.[0-9]+)?", text)
    return "-".join(words if words and key in _SELF_EXPLAINING else [key, *words])
