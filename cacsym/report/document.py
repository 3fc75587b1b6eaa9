"""What a report says, apart from how it is written down.

Prose is plain ASCII. In it, `backticks` mark code, and r_0, 2x3, >= and 100^32768 are typeset in
the formats that can. Each template has a case for each kind of block.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from markupsafe import Markup

    from cacsym.check import Lemma
    from cacsym.powers import Powers
    from cacsym.report.formulas import Typeset

#: What each status of a lemma means.
STATUSES = {
    "checked": "recomputed by the checker for these parameters",
    "lean": "proved in general in cacsym's Lean 4 project",
    "afp": "proved in general in the AFP entry Deep_Learning",
    "argued": "proved only on paper, in cacsym's docs/theory.md or a source cited there",
}


class Illustration(NamedTuple):
    """Introduces something that was computed for the report, and not by the checker."""

    words: str


class Table(NamedTuple):
    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""  #: of a table that stands alone
    labels: int = 0  #: how many of its first columns are text, where the others are numbers


class Bullets(NamedTuple):
    items: Sequence[str]


class Verbatim(NamedTuple):
    lines: Sequence[str]


class Lemmas(NamedTuple):
    """In an order in which each comes after those that it uses."""

    lemmas: Sequence[Lemma]


class Formula(NamedTuple):
    """Typeset in HTML and LaTeX, where a line may break between its parts."""

    parts: Sequence[Typeset]
    instead: Sequence[Block]  #: for text and Markdown


class Figure(NamedTuple):
    """SVG pictures, side by side where there is room."""

    pictures: Sequence[Markup]
    caption: str = ""
    illustration: bool = False  #: whether it shows anything that the checker did not compute
    main: int | None = 0  #: which picture may serve as the report's plot, in a file of its own


class Drawn(NamedTuple):
    """Figures that are made only for HTML, and what the other formats have in their place."""

    figures: Callable[[], Iterable[Figure]]
    instead: Iterable[Block] = ()


Block: TypeAlias = str | Illustration | Table | Bullets | Verbatim | Lemmas | Formula | Drawn


class Section(NamedTuple):
    title: str
    blocks: Sequence[Block]


class WordedClaim(NamedTuple):
    """A quantity with one bound or two, and everything that a reader needs beside them."""

    quantity: str
    condition: str  #: with this phrase, the bounds are true as they stand
    meaning: Sequence[str]  #: paragraphs on what the claim does and does not say
    least: Powers | Fraction | int | None = None
    most: Powers | Fraction | int | None = None
    expression: str = ""  #: a user's, which the checker's sentences quote
    is_share: bool = False  #: whether the bounds read as percentages
    title: str = ""  #: in the words of the model at hand, if those are not the kind's


class Report(NamedTuple):
    title: str
    answer: str  #: the line that a command opens with
    statement: str  #: the checker's own sentence
    claim: WordedClaim
    details: Sequence[Section]
    proof: Section
    trust: Section

    @property
    def sections(self) -> list[Section]:
        return [*self.details, self.proof, self.trust]
