"""The list of lemmas. Its wording is fixed by the catalogue in `lemmas/`, so it cannot mislead."""

import os
import re
import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from cacsym.check.numbers import NUMBER, Product, require_number
from cacsym.check.reading import Field, brief


class Conclusion(NamedTuple):
    """What the checker of one kind has established, with the claim already held against it."""

    statement: str
    lemmas: Sequence[str]  #: the lemmas that the argument rests on, in order
    values: Mapping[str, object]  #: what fills their blanks; a Product may have any spelling


@cache
def _catalogue() -> dict[str, dict[str, Any]]:
    entries: dict[str, dict[str, Any]] = {}
    for family in ("afp", "circuits", "feedforward"):
        with open(os.path.join(os.path.dirname(__file__), "lemmas", f"{family}.toml"), "rb") as f:
            entries |= tomllib.load(f)
    return entries


def check_lemmas(lemmas: Field, conclusion: Conclusion) -> Counter[str]:
    """Require exactly the conclusion's lemmas. Returns how many have each status."""
    names = [lemma["name"].data for lemma in lemmas.items()]
    for name in conclusion.lemmas:
        if name not in names:
            lemmas.reject(f"the lemma {name} is missing")
    for lemma, name in zip(lemmas.items(len(conclusion.lemmas)), conclusion.lemmas, strict=True):
        entry = {"name": name, **_catalogue()[name]}
        entry["uses"] = [used for used in entry["uses"] if used in conclusion.lemmas]
        lemma.only(*entry)
        for key, value in entry.items():
            if key == "statement":
                _check_statement(lemma[key], value, conclusion.values)
            else:
                lemma[key].equals(value)
    return Counter(_catalogue()[name]["status"] for name in conclusion.lemmas)


def _check_statement(statement: Field, template: str, values: Mapping[str, object]) -> None:
    """Read the statement from left to right, against the template's words and values."""
    rest = statement.text()
    for i, piece in enumerate(re.split(r"\{(\w+)\}", template)):
        value = values[piece] if i % 2 else piece
        if isinstance(value, Product) and (number := re.match(NUMBER, rest[:5000])):
            require_number(Field(number[0], statement.parent, statement.key), value)
            rest = rest[number.end() :]
        elif rest.startswith(str(value)):
            rest = rest[len(str(value)) :]
        else:
            statement.reject(f"expected {brief(str(value))}, found {brief(rest)}")
    if rest:
        statement.reject(f"unexpected text {brief(rest)}")
