"""The proof's steps in plain mathematics. The checker's own words are part of the format."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from cacsym.check import Lemma
from cacsym.check.core.lemmas import catalogue


def plainly(lemma: Lemma) -> str:
    """The lemma's statement from `wording.toml`, or the checker's if that needs no other."""
    wording = _table()["lemmas"].get(lemma.name)
    if wording is None:
        return lemma.statement
    names = re.findall(r"\{(\w+)\}", catalogue()[lemma.name]["statement"])
    return wording.format_map(dict(zip(names, map(str, lemma.parts[1::2]), strict=True)))


def definitions(statements: Iterable[str]) -> list[str]:
    """The definitions of the technical terms that these statements use."""
    text = " ".join(statements)
    return [words for pattern, words in _table()["terms"].items() if re.search(pattern, text)]


@cache
def _table() -> dict[str, dict[str, str]]:
    return tomllib.loads(files("cacsym.report").joinpath("wording.toml").read_text("utf-8"))
