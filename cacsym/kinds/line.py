"""An answer in one line. Each part has several wordings, the fullest first, and each is true."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product

from cacsym.kinds.numbers import DOWN, LARGE, UP, log2, power_of_2, verbatim
from cacsym.powers import Powers

LONGEST = 100
_LONGEST_NUMBER = 24

Wordings = str | Sequence[str]


def fitted(*parts: Wordings) -> str:
    """The first line of these parts that fits. A later part is shortened before an earlier one.

    >>> fitted(["for " + 90 * "very " + "many", "for many"], ": ", ["rank = 4", "r = 4"])
    'for many: rank = 4'
    """
    lines = list(map("".join, product(*([p] if isinstance(p, str) else p for p in parts))))
    return next((line for line in lines if len(line) <= LONGEST), lines[-1])


def between(quantity: str, least: str | None, most: str | None) -> str:
    """`least <= quantity <= most`, or an equation. One of the two bounds may be None."""
    if most is None:
        return f"{quantity} >= {least}"
    if least is None:
        return f"{quantity} <= {most}"
    return f"{quantity} = {least}" if least == most else f"{least} <= {quantity} <= {most}"


def counts(quantity: str, least: Powers, most: Powers | None = None) -> list[str]:
    """Bounds on a width or a rank: exact, with the log2 of large ones, and then as powers of 2.

    >>> counts("rank", Powers.of(14), Powers.of(15))[0]
    '14 <= rank <= 15'
    >>> counts("rank", Powers.of(3, 40), Powers.of(4, 32))
    ['3^40 <= rank <= 4^32 (log2 63.3 to 64)', '2^63.3 <= rank <= 2^64']
    """
    low = str(least)
    high = None if most is None else low if most == least else str(most)
    exact = between(quantity, low, high)
    above = None if most is None else _bound(most, UP)
    rounded = between(quantity, _bound(least, DOWN), above)
    if max(len(low), len(high or "")) > _LONGEST_NUMBER:
        return [rounded]
    if exact == rounded:
        return [exact]
    return [f"{exact} (log2 {_logarithms(least, most)})", rounded]


def _bound(number: Powers, rounding: str) -> str:
    return str(number.fraction()) if number < LARGE else power_of_2(number, rounding)


def _logarithms(least: Powers, most: Powers | None) -> str:
    if most is None:
        return f">= {log2(least, DOWN)}"
    if least < LARGE:
        return f"<= {log2(most, UP)}"
    low, high = log2(least, DOWN), log2(most, UP)
    return f"= {low}" if low == high else f"{low} to {high}"


def within(epsilon: Fraction) -> list[str]:
    """A relative error in the Frobenius norm.

    >>> within(Fraction(1, 100))[0], within(Fraction(1, 3))[0]
    ('within 1% in Frobenius norm', 'within relative Frobenius error 1/3')
    """
    share, number = verbatim(100 * epsilon), verbatim(epsilon)
    exact = []
    if share and "/" not in share and "e" not in share:
        exact = [f"within {share}% in Frobenius norm", f"within {share}% (Frobenius)"]
    elif number:
        exact = [f"within relative Frobenius error {number}"]
    return [*exact, "within the Frobenius error"]
