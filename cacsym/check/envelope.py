"""From text to verdict. `check_text` has the only path to success."""

import json
from importlib import import_module
from typing import NamedTuple, NoReturn

from cacsym.check.chain import Conclusion, check_lemmas
from cacsym.check.reading import Field, OverLimit, Unreadable, brief

MAX_BYTES = 400_000_000
MAX_VALUES = 12_000_000

#: Each is a module here, with a function `check(certificate) -> Conclusion`.
KINDS = ("capacity", "rank", "precision", "approximation", "pieces")


class Proof(NamedTuple):
    """What was proved, and how many lemmas of each status it rests on."""

    statement: str
    checked: int
    afp: int
    argued: int


def check_text(text: str) -> Proof:
    """Verify one certificate, or raise a `Refusal`."""
    certificate = Field(_parse(text))
    _require_version_1(certificate.data)
    certificate.only("format", "version", "kind", "parameters", "claim", "lemmas", "evidence")
    certificate["format"].equals("cacsym-certificate")
    kind = certificate["kind"].choice(*KINDS)
    rules = import_module(f"cacsym.check.{kind.replace('precision', 'grid')}")
    conclusion: Conclusion = rules.check(certificate)
    count = check_lemmas(certificate["lemmas"], conclusion)
    return Proof(conclusion.statement, count["checked"], count["afp"], count["argued"])


def _require_version_1(data: object) -> None:
    if not isinstance(data, dict) or "version" not in data:
        raise Unreadable('not a cacsym certificate: expected an object with the field "version"')
    if type(data["version"]) is not int or data["version"] != 1:
        raise Unreadable(f"version: this release reads version 1, found {brief(data['version'])}")


def _parse(text: str) -> object:
    if len(text) > MAX_BYTES or sum(map(text.count, ",:[{")) > MAX_VALUES:
        raise OverLimit(f"past the limit of {MAX_BYTES:,} bytes and {MAX_VALUES:,} JSON values")
    try:
        return json.loads(text, object_pairs_hook=_no_duplicates, parse_constant=_no_constant)
    except RecursionError:
        raise Unreadable("malformed JSON: nested too deeply") from None
    except ValueError as error:
        raise Unreadable(f"malformed JSON: {error}") from None


def _no_duplicates(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for key, value in pairs:
        if key in fields:
            raise ValueError(f"duplicate key {brief(key)}")
        fields[key] = value
    return fields


def _no_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")
