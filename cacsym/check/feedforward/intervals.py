"""Closed intervals whose ends are exact Arb numbers.

A ball for [0,1] reaches slightly below 0, where sqrt is undefined; an interval does not. Arb
compares balls as "certainly", so only exact ends are compared here, and NaN never becomes one.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from flint import arb

ZERO, ONE = arb(0), arb(1)


class Undefined(Exception):
    """An operand may leave its operator's domain, or a result may be unbounded."""


@dataclass(slots=True)
class ArbInterval:
    low: arb
    high: arb

    def ball(self) -> arb:
        return self.low.union(self.high)

    def has_zero(self) -> bool:
        return self.low <= ZERO <= self.high

    def meet(self, other: ArbInterval) -> ArbInterval:
        return ArbInterval(max(self.low, other.low), min(self.high, other.high))

    def maximum(self, other: ArbInterval) -> ArbInterval:
        return ArbInterval(max(self.low, other.low), max(self.high, other.high))

    def image(self, function: Callable[[arb], arb]) -> ArbInterval:
        """Under a function that is monotone on this interval."""
        return hull(function(self.low), function(self.high))

    def __neg__(self) -> ArbInterval:
        return hull(-self.high, -self.low)

    def __add__(self, other: ArbInterval) -> ArbInterval:
        return hull(self.low + other.low, self.high + other.high)

    def __mul__(self, other: ArbInterval) -> ArbInterval:
        return hull(*[a * b for a in (self.low, self.high) for b in (other.low, other.high)])

    def __truediv__(self, other: ArbInterval) -> ArbInterval:
        if other.has_zero():
            raise Undefined("a divisor may be 0")
        return hull(*[a / b for a in (self.low, self.high) for b in (other.low, other.high)])

    def __pow__(self, k: int) -> ArbInterval:
        """For k >= 1. The extremes are at the ends, or at 0."""
        return hull(self.low**k, self.high**k, *[ZERO] * self.has_zero())

    def wave(self, function: Callable[[arb], arb]) -> ArbInterval:
        """Under sin or cos. Reducing a huge argument would be slow."""
        whole, ball = ArbInterval(-ONE, ONE), self.ball()
        return whole.meet(hull(function(ball))) if abs(ball) < 2**64 else whole


def hull(*balls: arb) -> ArbInterval:
    """The interval around some balls. Arb gives NaN outside a domain, and that is caught here."""
    if not all(map(arb.is_finite, balls)):
        raise Undefined("a value may be undefined or unbounded")
    return ArbInterval(min(map(arb.lower, balls)), max(map(arb.upper, balls)))
