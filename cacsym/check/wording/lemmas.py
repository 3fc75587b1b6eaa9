"""Facts as lemmas. Their wording is fixed by the catalogue in `lemmas/`, so it cannot mislead."""

import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from cacsym.check.arithmetic.products import Product
from cacsym.check.values.facts import Fact

_FOLDER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "lemmas")


class Lemma(NamedTuple):
    """An entry of a certificate's `lemmas`."""

    name: str
    status: str
    uses: tuple[str, ...]
    parts: tuple[str | Product, ...]  #: of the statement; a file may spell each number otherwise
    theory: str | None = None  #: of the AFP, if the lemma bears one of its names
    paper: str | None = None  #: the paper's name, where that differs
    theorem: str | None = None  #: its name in Lean, if it is proved there

    @property
    def statement(self) -> str:
        return "".join(map(str, self.parts))

    def to_json(self) -> dict[str, object]:
        sources = {"theory": self.theory, "paper": self.paper, "theorem": self.theorem}
        return {
            "name": self.name,
            "status": self.status,
            **{key: value for key, value in sources.items() if value is not None},
            "uses": list(self.uses),
            "statement": self.statement,
        }


@cache
def catalogue(name: str) -> dict[str, Any]:
    """One file in `lemmas/`."""
    with open(os.path.join(_FOLDER, f"{name}.toml"), "rb") as file:
        return tomllib.load(file)


@cache
def current_lemmas() -> dict[str, Any]:
    """The entries of all the files but those of earlier versions."""
    names = (file[:-5] for file in sorted(os.listdir(_FOLDER)) if file.endswith(".toml"))
    return {k: v for name in names if "version" not in name for k, v in catalogue(name).items()}


def lemmas(derivation: Sequence[Fact]) -> tuple[Lemma, ...]:
    """The derivation in the wording of the current version."""
    entries = current_lemmas()
    return tuple(
        lemma(fact, entries[fact.lemma], [premise.lemma for premise in fact.premises])
        for fact in derivation
    )


def lemma(fact: Fact, entry: Mapping[str, Any], uses: Sequence[str]) -> Lemma:
    parts: list[str | Product] = []
    for i, piece in enumerate(re.split(r"\{(\w+)\}", entry["statement"])):
        value = fact.blanks[piece] if i % 2 else piece
        parts.append(value if isinstance(value, Product) else str(value))
    sources = entry.get("theory"), entry.get("paper"), entry.get("theorem")
    return Lemma(fact.lemma, entry["status"], tuple(uses), tuple(parts), *sources)
