"""Facts as lemmas. Their wording is fixed by the files `lemmas.toml`, so it cannot mislead."""

import os
import re
import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from cacsym.check.core.facts import Fact
from cacsym.check.core.products import Product

_CORE = os.path.dirname(__file__)


class Lemma(NamedTuple):
    """An entry of a certificate's `lemmas`."""

    name: str
    status: str
    uses: tuple[str, ...]  #: the labels of its premises
    parts: tuple[str | Product, ...]  #: of the statement; a file may spell each number otherwise
    theory: str | None = None  #: of the AFP, if the lemma bears one of its names
    paper: str | None = None  #: the paper's name, where that differs
    theorem: str | None = None  #: its name in Lean, if it is proved there
    instance: int = 1  #: among the entries with this name, counted from 1

    @property
    def label(self) -> str:
        """What `uses` calls it: its name, or as in `eckart_young#2` if that is taken."""
        return self.name if self.instance == 1 else f"{self.name}#{self.instance}"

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
def read_toml(name: str, folder: str = _CORE) -> dict[str, Any]:
    with open(os.path.join(folder, f"{name}.toml"), "rb") as file:
        return tomllib.load(file)


@cache
def catalogue() -> dict[str, Any]:
    """Every lemma's status and wording, from all the checker's folders."""
    folders = (path for path, _, names in os.walk(os.path.dirname(_CORE)) if "lemmas.toml" in names)
    return {name: entry for path in folders for name, entry in read_toml("lemmas", path).items()}


def list_lemmas(facts: Sequence[Fact]) -> tuple[Lemma, ...]:
    """A derivation in words. Facts with the same lemma, values and premises share one entry."""
    listed: dict[object, Lemma] = {}
    labels: dict[Fact, str] = {}
    instances: Counter[str] = Counter()
    for fact in facts:
        lemma = worded(fact, catalogue()[fact.lemma], [labels[each] for each in fact.premises])
        key = lemma.name, lemma.statement, lemma.uses
        if key not in listed:
            instances[lemma.name] += 1
            listed[key] = lemma._replace(instance=instances[lemma.name])
        labels[fact] = listed[key].label
    return tuple(listed.values())


def worded(fact: Fact, entry: Mapping[str, Any], uses: Sequence[str]) -> Lemma:
    """The fact in the words of this entry of a catalogue."""
    parts: list[str | Product] = []
    for i, piece in enumerate(re.split(r"\{(\w+)\}", entry["statement"])):
        value = fact.blanks[piece] if i % 2 else piece
        parts.append(value if isinstance(value, Product) else str(value))
    sources = entry.get("theory"), entry.get("paper"), entry.get("theorem")
    return Lemma(fact.lemma, entry["status"], tuple(uses), tuple(parts), *sources)
