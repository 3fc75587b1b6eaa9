"""The prover's interval arithmetic: pairs of exact Arb numbers, rounded outwards."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from flint import arb, fmpq

PRECISION = 128  #: bits
JUMP = "its argument must not cross 0"  #: the rule of `step`, where the target must be continuous


class Span(NamedTuple):
    low: arb
    high: arb

    @property
    def ball(self) -> arb:
        return self.high.union(self.low)

    @property
    def signed(self) -> bool:
        """Whether it stays on one side of zero."""
        return self.low > 0 or self.high < 0


class DomainError(Exception):
    """An operand may break a rule of its operator; if `certain`, it breaks it throughout."""

    def __init__(self, rule: str, certain: bool = False) -> None:
        super().__init__(rule)
        self.rule, self.certain, self.term = rule, certain, ""


def to_ball(number: Fraction | int) -> arb:
    return arb(fmpq(number.numerator, number.denominator))


def around(balls: Iterable[arb]) -> Span:
    lows, highs = [], []
    for ball in balls:
        if not ball.is_finite():
            raise DomainError("its value must be small enough for Arb to bound")
        lows.append(ball.lower())
        highs.append(ball.upper())
    return Span(min(lows), max(highs))


def exactly(*numbers: Fraction | int) -> Span:
    return around(map(to_ball, numbers))


def common(a: Span, b: Span) -> Span:
    return Span(max(a.low, b.low), min(a.high, b.high))


def plus(a: Span, b: Span) -> Span:
    return around((a.low + b.low, a.high + b.high))


def minus(a: Span) -> Span:
    return around(-end for end in a)


def times(a: Span, b: Span) -> Span:
    return around(p * q for p, q in product(a, b))


def over(a: Span, b: Span) -> Span:
    return around(p / q for p, q in product(a, b))


def larger(a: Span, b: Span) -> Span:
    return Span(*map(max, a, b))


def raised(a: Span, k: int) -> Span:
    """For k >= 0, with 0^0 = 1."""
    return around(point**k for point in (a if a.signed else [*a, arb(0)]))


def monotone(function: Callable[[arb], arb]) -> Callable[[Span], Span]:
    return lambda a: around(map(function, a))


def periodic(function: Callable[[arb], arb]) -> Callable[[Span], Span]:
    def image(a: Span) -> Span:
        angle, unit = a.ball, Span(arb(-1), arb(1))
        return common(around([function(angle)]), unit) if angle.abs_upper() < 2**64 else unit

    return image
