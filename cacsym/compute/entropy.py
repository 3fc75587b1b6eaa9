"""The entanglement entropy, from enclosures of singular values."""

from collections.abc import Sequence
from fractions import Fraction

from flint import arb

from cacsym.check import Interval
from cacsym.check.precision import working_precision


def entropy(relative: Sequence[Interval]) -> Interval:
    """Encloses -sum p log p, where the p are the squares of numbers in these intervals, in [0, 1].

    Each term is concave in p, so it is least at an end. It is greatest at an end, or at p = 1 / e.

    >>> half = Interval(Fraction(1, 2), Fraction(1, 2))
    >>> [round(float(end), 9) for end in entropy([half] * 4)]
    [1.386294361, 1.386294361]
    """
    with working_precision(128):
        peak, least, most = arb(-1).exp(), arb(0), arb(0)
        for interval in relative:
            low, high = ((arb(end.numerator) / end.denominator) ** 2 for end in interval)
            first, second = (arb(0) if p.is_zero() else -p * p.log() for p in (low, high))
            least += first.min(second)
            most += first.max(second) if high < peak or low > peak else peak
        return Interval(max(Fraction(0), _exactly(least.lower())), _exactly(most.upper()))


def _exactly(number: arb) -> Fraction:
    mantissa, exponent = map(int, number.man_exp())
    return mantissa * Fraction(2) ** exponent
