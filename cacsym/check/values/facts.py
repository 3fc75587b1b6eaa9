"""Facts: what rules return. A fact is a lemma at certain values, with the facts that it uses."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from cacsym.check.arithmetic.products import Product


class Fact:
    """`lemma` names an entry in `lemmas/`, and `blanks` fill its statement."""

    def __init__(self, lemma: str, /, *premises: Fact, **blanks: object) -> None:
        self.lemma: Final = lemma
        self.premises: Final = premises
        self.blanks: Final = blanks


class _Bound(Fact):
    def __init__(self, lemma: str, /, *premises: Fact, bound: Product, **blanks: object) -> None:
        super().__init__(lemma, *premises, bound=bound, **blanks)
        self.bound: Final = bound


class AtLeast(_Bound):
    """A rank or a width is at least `bound`."""


class AtMost(_Bound):
    """A rank or a width is at most `bound`."""


def derivation(conclusions: Iterable[Fact]) -> list[Fact]:
    """The conclusions and all that they rest on: each lemma once, after its premises."""
    found: dict[str, Fact] = {}

    def visit(fact: Fact) -> None:
        if fact.lemma not in found:
            for premise in fact.premises:
                visit(premise)
            found[fact.lemma] = fact

    for conclusion in conclusions:
        visit(conclusion)
    return list(found.values())
