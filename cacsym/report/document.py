"""What a report says, apart from how it is written down.

Prose is plain ASCII. In it, `backticks` mark code, and r_0 and 100^32768 are typeset on a page.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from cacsym.report.markup import Markup

#: For each status of a lemma, what it means.
STATUSES = {
    "checked": "recomputed by the checker for these parameters",
    "afp": "proved in general in the AFP entry Deep_Learning",
    "argued": "proved only on paper, in cacsym's docs/theory.md or a source cited there",
}
_LONGEST_NUMBER = 10**24


class Lemma(NamedTuple):
    name: str
    status: str
    uses: Sequence[str]
    statement: str
    theory: str | None = None
    paper: str | None = None

    def sources(self) -> list[str]:
        """Its names elsewhere."""
        afp = [f"AFP theory: `{self.theory}`."] if self.theory else []
        return afp + ([f"In the paper: `{self.paper}`."] if self.paper else [])


@dataclass(frozen=True)
class Illustration:
    """Introduces something that was computed for the report, and not by the checker."""

    words: str


@dataclass(frozen=True)
class Table:
    head: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Verbatim:
    lines: Sequence[str]


@dataclass(frozen=True)
class Chain:
    lemmas: Sequence[Lemma]


@dataclass(frozen=True)
class Figure:
    """Pictures or formulas, side by side where there is room."""

    parts: Sequence[Markup]
    caption: str = ""
    #: Whether it shows anything that the checker did not compute.
    illustration: bool = False


@dataclass(frozen=True)
class Drawn:
    """Figures that are made only for a page, and what text and Markdown have in their place."""

    figures: Callable[[], Iterable[Figure]]
    instead: Iterable[Block] = ()


Block: TypeAlias = str | Illustration | Table | Bullets | Verbatim | Chain | Drawn


class Section(NamedTuple):
    title: str
    blocks: Sequence[Block]


class Claim(NamedTuple):
    """The head of a report. `statement` is the checker's own sentence."""

    title: str
    statement: str
    formula: Markup
    meaning: Sequence[str]


class Report(NamedTuple):
    claim: Claim
    sections: Sequence[Section]


def counted(number: int, noun: str, plural: str = "") -> str:
    """
    >>> counted(1, "input"), counted(65536, "matrix", "matrices"), counted(2**64, "input")
    ('1 input', '65,536 matrices', '2^64 inputs')
    """
    return f"{count(number)} {noun if number == 1 else plural or noun + 's'}"


def count(number: int) -> str:
    if number < 10**12:
        return f"{number:,}"
    if number.bit_count() == 1:
        return f"2^{number.bit_length() - 1}"
    return f"about {rounded(number)}"


def short(number: Fraction | int) -> str:
    """The number itself, or `~` and its first digits if it is long.

    >>> short(Fraction(-3, 8)), short(Fraction(10**5000, 3))
    ('-3/8', '~3.33333e+4999')
    """
    if abs(number.numerator) * number.denominator < _LONGEST_NUMBER:
        return str(number)
    return f"~{rounded(number, 6)}"


def rounded(number: Fraction | float, digits: int = 3) -> str:
    """A few digits of a number of any size."""
    numerator, denominator = number.as_integer_ratio()
    value = Decimal(numerator) / denominator
    if abs(value.adjusted()) < 300:
        return f"{float(value):.{digits}g}"
    return f"{value:.{digits - 1}e}"
