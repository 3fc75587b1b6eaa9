"""Statements: is each one where it should be, worded as known, and proved?"""

import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cacsym.afp.entry import Entry
from cacsym.afp.findings import Finding


class Known(NamedTuple):
    """Where a statement stands, and the digests of its accepted wordings."""

    theory: str
    locale: str
    digests: list[str]


class Statement(NamedTuple):
    """A statement as found in some version of the entry."""

    subject: str
    theory: str
    locale: str
    line: int
    digest: str
    unproved: str

    @property
    def place(self) -> str:
        return f"{self.theory}.thy:{self.line}"


@cache
def known_statements() -> dict[str, Known]:
    """The contents of statements.toml, by subject: "lemma dims_A", "definition r", ..."""
    tables = tomllib.loads(Path(__file__).with_name("statements.toml").read_text("utf-8"))
    known: dict[str, Known] = {}
    for scope, statements in tables.items():
        theory, _, locale = scope.partition(".")
        known |= {subject: Known(theory, locale, found) for subject, found in statements.items()}
    return known


def read_statements(entry: Entry) -> list[Statement]:
    """The known subjects, wherever they stand, and all that they depend on."""
    roots = []
    for subject, known in known_statements().items():
        kind, name = subject.split()
        namesakes = entry.named(name, kind)
        roots += [found for found in namesakes if found.scope[:2] == known[:2]] or namesakes
    return sorted(
        Statement(d.subject, d.scope.theory, d.scope.locale, d.line, d.digest, d.unproved)
        for d in entry.with_dependencies(roots)
    )


def compare_statements(statements: Sequence[Statement], holes: Sequence[str]) -> Iterator[Finding]:
    """A finding for each known statement, each new one that they rest on, and the proofs."""
    known = known_statements()
    for subject, expected in known.items():
        yield _compare(subject, expected, [s for s in statements if s.subject == subject])
    for new in statements:
        if new.subject not in known:
            reason = f"{new.place}: known statements now depend on it (digest {new.digest})"
            yield Finding(new.subject, "differs", reason)
    if holes:
        yield Finding("proofs", "differs", f"the entry leaves a gap at {'; '.join(holes[:5])}")
    else:
        yield Finding("proofs", "agrees", "no theory of the entry has a sorry, axiom or oracle")


def _compare(subject: str, known: Known, namesakes: Sequence[Statement]) -> Finding:
    home = _scope(known.theory, known.locale)
    if not namesakes:
        hint = "; before July 2018 it was eye_matrix" if subject == "definition id_matrix" else ""
        return Finding(subject, "differs", f"{known.theory}.thy: missing, expected in {home}{hint}")
    for found in namesakes:
        if (found.theory, found.locale) != known[:2]:
            fault = f"expected in {home}, found in {_scope(found.theory, found.locale)}"
        elif found.digest not in known.digests:
            fault = f"the statement has changed: digest {found.digest}, expected {known.digests[0]}"
        else:
            fault = found.unproved
        if fault:
            return Finding(subject, "differs", f"{found.place}: {fault}")
    return Finding(subject, "agrees", f"{namesakes[0].place}: digest {namesakes[0].digest}")


def _scope(theory: str, locale: str) -> str:
    return f"locale {locale} of {theory}" if locale else f"theory {theory}, outside any locale"
