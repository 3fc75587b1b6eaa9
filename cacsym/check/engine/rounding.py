"""From an exact number to one ball, and from a ball to exact bounds, rounded outwards.

Call these under `working_precision`. Arb is loaded when it is first used.
"""

from __future__ import annotations

from fractions import Fraction
from math import prod
from typing import TYPE_CHECKING

from cacsym.check.core.products import Product
from cacsym.check.core.spectra import Interval

if TYPE_CHECKING:
    from flint import arb

#: Enclosures are handed out as multiples of 2 to minus this.
_ENCLOSURE_BITS = 100


def ball_of(number: Fraction) -> arb:
    """A ball around the number."""
    from flint import arb

    return arb(number.numerator) / number.denominator


def power_of(number: Product, exponent: int = 1) -> arb:
    """A ball around a power of the number."""
    from flint import arb

    factors = (arb(base) ** (exponent * power) for base, power in number.powers.items())
    return prod(factors, start=arb(1))


def at_least_zero(ball: arb) -> arb:
    """The ball's lower end as an exact number, or 0 if that may be negative."""
    from flint import arb

    return ball.lower() if ball > 0 else arb(0)


def root(ball: arb) -> arb:
    """An exact upper bound on the square root of a number that is in the ball."""
    return abs(ball.upper()).sqrt().upper()


def rounded_down(ball: arb) -> Fraction:
    """A fraction that is at most all of a finite ball of moderate size."""
    scaled = (ball * 2**_ENCLOSURE_BITS).lower()
    mantissa, exponent = map(int, scaled.man_exp())
    whole = mantissa << exponent if exponent >= 0 else mantissa >> min(-exponent, 2**20)
    return Fraction(whole, 2**_ENCLOSURE_BITS)


def rounded_up(ball: arb) -> Fraction:
    return -rounded_down(-ball)


def scaled(ball: arb) -> tuple[Interval, int]:
    """A positive ball of any size, as an interval near 1 times 2 to the power of an exponent."""
    mantissa, exponent = map(int, ball.mid().man_exp())
    exponent += mantissa.bit_length()
    scale = ball / type(ball)(2) ** exponent
    return Interval(rounded_down(scale), rounded_up(scale)), exponent
