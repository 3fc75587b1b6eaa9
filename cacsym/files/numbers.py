"""Single numbers, read exactly. Text means what it says; a binary float means its exact value."""

import operator
import re
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import Any

from cacsym.check import limits
from cacsym.errors import LimitError
from cacsym.files.places import describe, unexpected

MAX_DIGITS = limits.MAX_DIGITS  #: the checker reads no longer integers
MAX_ARGUMENT_DIGITS = 100
TOO_LARGE = 10**MAX_DIGITS

_DECIMAL = r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?"
_NUMBER = re.compile(rf"\s*+({_DECIMAL})(?:\s*+/\s*+([0-9]++))?\s*+")
#: The usual case, which is far from every limit.
_PLAIN = re.compile(r"-?[0-9]{1,99}(?:\.[0-9]{1,99})?(?:[eE][+-]?[0-9]{1,3})?").fullmatch
_A_NUMBER = 'a finite number such as 2, 0.25, 1e-3 or "1/3"'


def too_long(place: object) -> LimitError:
    return LimitError(
        f"{place}: the limit for a number, written out in full, is {MAX_DIGITS:,} digits; "
        "round or rescale it"
    )


def _short_decimal(text: str) -> Decimal | None:
    """A well-formed decimal, or None if it is past the limit. 1e999999999 costs nothing."""
    try:
        value = Decimal(text)
    except InvalidOperation:
        return None
    if not value.is_finite():  # where the caller's decimal context traps nothing
        return None
    if len(text) + abs(value.adjusted()) < MAX_DIGITS:
        return value
    _, digits, exponent = value.as_tuple()
    scale = int(exponent)
    return value if max(len(digits) + max(scale, 0), 1 - scale) <= MAX_DIGITS else None


def to_ratio(value: Any, place: object) -> tuple[int, int]:
    """A numerator and a positive denominator, not always in lowest terms."""
    if isinstance(value, str | Decimal):
        return _text_ratio(value, place)
    try:
        above, below = map(operator.index, _exact_ratio(value))
    except (AttributeError, OverflowError, RuntimeError, TypeError, ValueError):
        raise unexpected(place, _A_NUMBER, value) from None
    if abs(above) >= TOO_LARGE or below >= TOO_LARGE:
        raise too_long(place)
    return above, below


def _exact_ratio(value: Any) -> Any:
    if hasattr(value, "item"):  # NumPy's scalars, and tensors with no axes
        value = value.item()
    if isinstance(value, complex) and not value.imag:
        value = value.real
    if isinstance(value, bool):
        raise TypeError("true and false are not numbers")
    if hasattr(value, "as_integer_ratio"):
        return value.as_integer_ratio()
    return value.numerator, value.denominator  # FLINT's and SymPy's exact numbers


def _text_ratio(value: str | Decimal, place: object) -> tuple[int, int]:
    if _PLAIN(text := str(value)):
        return Decimal(text).as_integer_ratio()
    match = _NUMBER.fullmatch(text.replace("−", "-"))
    if match is None:
        raise unexpected(place, _A_NUMBER, value)
    decimal, divisor = _short_decimal(match[1]), match[2]
    if decimal is None or len(divisor or "") > MAX_DIGITS:
        raise too_long(place)
    above, below = decimal.as_integer_ratio()
    if divisor is not None and (below := below * int(divisor)) == 0:
        raise unexpected(place, "a fraction with a denominator other than 0", value)
    return above, below


def to_rational(value: object, place: object) -> Fraction:
    """An int, float, Decimal, Fraction or text as a Fraction. Errors begin with `place`.

    >>> [str(to_rational(x, "x")) for x in ("0.1", "1e-3", "-2/6", 0.375)]
    ['1/10', '1/1000', '-1/3', '3/8']
    """
    return Fraction(*to_ratio(value, place))


def to_rational_as_printed(value: object, place: object) -> Fraction:
    """For a tolerance or a share, where the float 0.1 stands for 1/10 and not its binary value."""
    return to_rational(str(value) if isinstance(value, float) else value, place)


def to_short_rational(value: object, place: object) -> Fraction:
    """The same, for an argument that a sentence will quote: an epsilon, a box or a point."""
    number = to_rational_as_printed(value, place)
    if max(abs(number.numerator), number.denominator) >= 10**MAX_ARGUMENT_DIGITS:
        raise LimitError(f"{place}: past the limit of {MAX_ARGUMENT_DIGITS} digits; round it")
    return number


def to_integer(value: Any, place: object, *, least: int) -> int:
    """A size or an index. 2.0, "2" and true are not integers."""
    try:
        number = None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        number = None
    if number is None or number < least:
        raise unexpected(place, f"an integer, at least {least}", value)
    if number.bit_length() > 256:
        raise LimitError(f"{place}: sizes must be below 2^256, found {describe(number)}")
    return number
