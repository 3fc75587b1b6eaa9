"""Numbers too large to write out, such as 100^32768, kept as products of powers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import total_ordering
from itertools import combinations
from math import gcd, prod

_PLAIN_BELOW = 10**12


@total_ordering
class Powers:
    """A non-negative rational, as a product of integer powers. Comparisons are exact.

    >>> print(Powers.of(100, 32768) * Powers.of(2, -1), Powers.of(4, 3))
    2^-1*100^32768 64
    >>> Powers.of(4, 2**63) == Powers.of(2, 2**64) < Powers.of(3, 2**64)
    True
    """

    def __init__(self, factors: Iterable[tuple[int, int]] = ()) -> None:
        exponents: Counter[int] = Counter()
        for base, exponent in factors:
            exponents[base] += exponent
        kept = sorted((b, e) for b, e in exponents.items() if b != 1 and e != 0)
        self.factors = ((0, 1),) if exponents[0] else tuple(kept)

    @classmethod
    def of(cls, base: int | Fraction, exponent: int = 1) -> Powers:
        return cls([(base.numerator, exponent), (base.denominator, -exponent)])

    def __mul__(self, other: Powers) -> Powers:
        return Powers(self.factors + other.factors)

    def __bool__(self) -> bool:
        return self.factors != ((0, 1),)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Powers) and self._compare(other) == 0

    def __lt__(self, other: Powers) -> bool:
        return self._compare(other) < 0

    def __str__(self) -> str:
        value = self._small()
        if value is not None and max(value.numerator, value.denominator) < _PLAIN_BELOW:
            return str(value)
        return "*".join(str(b) if e == 1 else f"{b}^{e}" for b, e in self.factors)

    def __repr__(self) -> str:
        return f"Powers({list(self.factors)})"

    def at_most(self, cap: int) -> int:
        """The smaller of this whole number and `cap`."""
        return cap if self >= Powers.of(cap) else int(self._expand())

    def _expand(self) -> Fraction:
        return prod((Fraction(b) ** e for b, e in self.factors), start=Fraction(1))

    def _small(self) -> Fraction | None:
        bits = sum(abs(e) * b.bit_length() for b, e in self.factors)
        return self._expand() if bits <= 4096 else None

    def _compare(self, other: Powers) -> int:
        if not self or not other:
            return bool(self) - bool(other)
        quotient = Powers([*self.factors, *((b, -e) for b, e in other.factors)])
        value = quotient._small()
        if value is not None:
            return (value > 1) - (value < 1)
        return _sign_of_logarithm(quotient)


def _coprime(number: Powers) -> Powers:
    """The same number over coprime bases, so that it has no factors exactly if it is 1."""
    while True:
        pairs = combinations(number.factors, 2)
        divisor = next((d for (a, _), (b, _) in pairs if (d := gcd(a, b)) > 1), None)
        if divisor is None:
            return number
        hit = [(b, e) for b, e in number.factors if b % divisor == 0]
        number *= Powers(x for b, e in hit for x in ((b, -e), (b // divisor, e), (divisor, e)))


def _sign_of_logarithm(number: Powers) -> int:
    """Ball arithmetic at ever higher precision, which ends unless the number is 1."""
    from flint import arb, ctx

    factors, bits = _coprime(number).factors, 128
    while factors:
        with ctx.workprec(bits):
            logarithm = sum((arb(b).log() * e for b, e in factors), arb(0))
        if logarithm > 0 or logarithm < 0:
            return 1 if logarithm > 0 else -1
        bits *= 2
    return 0
