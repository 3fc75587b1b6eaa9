"""Facts: what rules return. A fact is a lemma at certain values, with the facts that it uses."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from cacsym.check.core.products import Product


class Fact:
    """`lemma` names an entry of some `lemmas.toml`, and `blanks` fill its statement.

    `found` is what the rule computed on the way, for a later rule or for the proof's reader.
    """

    def __init__(
        self, lemma: str, /, *premises: Fact, found: object = None, **blanks: object
    ) -> None:
        self.lemma: Final = lemma
        self.premises: Final = premises
        self.found: Final = found
        self.blanks: Final = blanks


class _Inequality(Fact):
    """`caveat` is a sentence that says why the bound may not be the best."""

    def __init__(
        self, lemma: str, /, *premises: Fact, bound: Product, caveat: str = "", **blanks: object
    ) -> None:
        super().__init__(lemma, *premises, bound=bound, **blanks)
        self.bound: Final = bound
        self.caveat: Final = caveat


class AtLeast(_Inequality):
    """A rank or a width is at least `bound`."""


class AtMost(_Inequality):
    """A rank or a width is at most `bound`."""


def derivation(conclusions: Sequence[Fact]) -> list[Fact]:
    """The conclusions and all that they rest on, each after its premises."""
    done: dict[Fact, None] = {}
    pending = [(fact, False) for fact in reversed(conclusions)]
    while pending:
        fact, premises_are_done = pending.pop()
        if premises_are_done:
            done[fact] = None
        elif fact not in done:
            pending += [(fact, True), *((each, False) for each in reversed(fact.premises))]
    return list(done)
