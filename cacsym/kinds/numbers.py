"""Numbers as people read them: exact, or rounded in one direction, so that a bound stays one."""

import re
from decimal import (
    MAX_EMAX,
    MIN_EMIN,
    ROUND_CEILING,
    ROUND_FLOOR,
    ROUND_HALF_EVEN,
    Context,
    Decimal,
    Inexact,
)
from fractions import Fraction

from cacsym.powers import Powers

DOWN, UP = ROUND_FLOOR, ROUND_CEILING
#: From here on, a width or a rank is easier to read by its logarithm.
LARGE = 10**6


def exactly(number: Powers | Fraction | int) -> str:
    """As a decimal if that is short, and otherwise as a certificate spells it.

    >>> [exactly(Fraction(text)) for text in ("65536", "1057/10000", "1/3")]
    ['65,536', '0.1057', '1/3']
    """
    spelled, digits = str(number), Context(prec=12)
    if small := re.fullmatch(r"10\^-(1?\d)\*(\d{1,12})", spelled):
        return f"{digits.scaleb(int(small[2]), -int(small[1])):f}"
    if not re.fullmatch(r"[\d/]{1,25}", spelled):
        return spelled
    decimal = digits.divide(*Fraction(spelled).as_integer_ratio())
    return spelled if digits.flags[Inexact] else f"{decimal:,f}"


def in_nats(number: Fraction) -> str:
    return f"{exactly(number)} nat{'s' * (number != 1)}"


def significant(number: Powers | Fraction | int, rounding: str, digits: int = 3) -> str:
    """With at most so many significant digits.

    >>> significant(Fraction(2, 3), DOWN), significant(Powers.of(2, -53), UP, 2)
    ('0.666', '1.2e-16')
    """
    return _spelled(_decimal(number, rounding), rounding, digits)


def verbatim(number: Fraction) -> str | None:
    """A number that a user asked for, which rounding would make another claim. None if it is long.

    >>> [verbatim(Fraction(text)) for text in ("1/8", "1e-9", "1/3", "0.1234567891")]
    ['0.125', '1e-9', '1/3', None]
    """
    if (decimal := significant(number, DOWN, 6)) == significant(number, UP, 6):
        return decimal
    return str(number) if max(number.as_integer_ratio()) < 10**4 else None


def rounded(number: Fraction | float, digits: int = 3, rounding: str = ROUND_HALF_EVEN) -> str:
    """A few digits of a number of any sign and size, spelled as Python spells floats.

    >>> rounded(Fraction(-2, 3)), rounded(1.23456e-7, 4, DOWN)
    ('-0.667', '1.234e-07')
    """
    value = _context(rounding, digits).divide(*number.as_integer_ratio())
    if abs(value.adjusted()) < 300:
        return f"{float(value):.{digits}g}"
    return f"{value:.{digits - 1}e}"


def outwards(low: Fraction, high: Fraction) -> tuple[str, str]:
    """The ends of an interval, to six digits that still enclose it."""
    return rounded(low, 6, DOWN), rounded(high, 6, UP)


def short(number: Fraction | int) -> str:
    """The number itself, or `~` and its first digits if it is long.

    >>> short(Fraction(-3, 8)), short(Fraction(10**5000, 3))
    ('-3/8', '~3.33333e+4999')
    """
    if abs(number.numerator) * number.denominator < 10**24:
        return str(number)
    return f"~{rounded(number, 6)}"


def percent(number: Powers | Fraction | int, rounding: str) -> str:
    """To a hundredth of a percent, but with two to four significant digits.

    >>> [percent(Fraction(text), UP) for text in ("0.0097847", "0.66301", "1/2", "1.01e-9")]
    ['0.98%', '66.31%', '50%', '1.1e-7%']
    """
    value = _context(rounding).scaleb(_decimal(number, rounding), 2)
    return _spelled(value, rounding, min(max(value.adjusted() + 3, 2), 4)) + "%"


def log2(number: Powers, rounding: str) -> str:
    """The binary logarithm of a positive number, to a tenth, or to three digits if it is long.

    >>> log2(Powers.of(100, 32768), DOWN), log2(Powers.of(8, 32), UP), log2(Powers.of(3, 2**63), UP)
    ('217705.8', '96', '1.47e19')
    """
    context = _context(rounding)
    away = context.next_plus if rounding == UP else context.next_minus
    value = Decimal(0)
    for base, exponent in number.factors:
        if base.bit_count() == 1:
            term = Decimal(exponent * (base.bit_length() - 1))
        else:  # `ln` rounds to the nearest, so twice the digits leave less than one last place
            fine = Context(prec=2 * context.prec)
            term = fine.multiply(exponent, fine.divide(fine.ln(base), fine.ln(2)))
            term = away(context.plus(term))
        value = context.add(value, term)
    digits = max(value.adjusted(), 0) + 2
    return _spelled(value, rounding, digits if digits <= 8 else 3)


def power_of_2(number: Powers, rounding: str) -> str:
    """A power of 2 on that side of a positive number.

    >>> power_of_2(Powers.of(3, 40), DOWN), power_of_2(Powers.of(3, 2**63), UP)
    ('2^63.3', '2^(1.47e19)')
    """
    exponent = log2(number, rounding)
    return f"2^({exponent})" if "e" in exponent else f"2^{exponent}"


def _context(rounding: str, digits: int = 60) -> Context:
    return Context(digits, rounding, MIN_EMIN, MAX_EMAX, traps=[])


def _decimal(number: Powers | Fraction | int, rounding: str) -> Decimal:
    """The number to 60 digits, rounded in that direction.

    It squares repeatedly. No factor is negative, so every step errs in the same direction.
    """
    context, value = _context(rounding), Decimal(1)
    for base, exponent in (number if isinstance(number, Powers) else Powers.of(number)).factors:
        factor = context.plus(base) if exponent > 0 else context.divide(1, base)
        power = Decimal(1)
        for bit in f"{abs(exponent):b}":
            power = context.multiply(context.multiply(power, power), factor if bit == "1" else 1)
        value = context.multiply(value, power)
    return value


def _spelled(value: Decimal, rounding: str, digits: int) -> str:
    value = _context(rounding, digits).normalize(value)
    return f"{value:f}" if -5 < value.adjusted() < 7 else f"{value:e}".replace("+", "")
