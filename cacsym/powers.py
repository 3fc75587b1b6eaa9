"""Numbers too large to write out, such as 100^32768, kept as products of powers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import total_ordering
from itertools import combinations
from math import fsum, gcd, inf, log2, prod

from cacsym.check.precision import working_precision
from cacsym.errors import LimitError

MAX_BITS_WRITTEN_OUT = 2**24
_PLAIN_BELOW = 10**12


@total_ordering
class Powers:
    """A non-negative rational, as a product of integer powers. Comparisons are exact.

    >>> print(Powers.of(100, 32768) * Powers.of(2, -1), Powers.of(4, 3))
    2^-1*100^32768 64
    >>> Powers.of(4, 2**63) == Powers.of(2, 2**64) < Powers.of(3, 2**64)
    True
    >>> int(Powers.parse("2^-1*10^3")), Powers.parse("4^100").log2(), Powers.parse("3/8") < 1
    (500, 200.0, True)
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

    @classmethod
    def parse(cls, text: str) -> Powers:
        """A number as a certificate spells it: a rational, or a product of powers."""
        if "/" in text:
            return cls.of(Fraction(text))
        factors = (factor.partition("^") for factor in text.split("*"))
        return cls((int(base), int(exponent or 1)) for base, _, exponent in factors)

    def __mul__(self, other: Powers) -> Powers:
        return Powers(self.factors + other.factors)

    def __bool__(self) -> bool:
        return self.factors != ((0, 1),)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Powers | int | Fraction | float):
            return NotImplemented
        return self._compare(other) == 0

    def __lt__(self, other: Powers | Fraction | float) -> bool:
        if not isinstance(other, Powers | int | Fraction | float):
            return NotImplemented
        return self._compare(other) < 0

    def __int__(self) -> int:
        return int(self.fraction())

    def __float__(self) -> float:
        return float(self.fraction())

    def __str__(self) -> str:
        value = self._small()
        if value is not None and max(value.numerator, value.denominator) < _PLAIN_BELOW:
            return str(value)
        return "*".join(str(b) if e == 1 else f"{b}^{e}" for b, e in self.factors)

    def __repr__(self) -> str:
        return f"Powers({list(self.factors)})"

    def log2(self) -> float:
        """The binary logarithm, rounded. It serves for plots and tables, and decides no claim."""
        return fsum(e * log2(b) for b, e in self.factors) if self else -inf

    def fraction(self) -> Fraction:
        """The number, written out."""
        if self._bits() > MAX_BITS_WRITTEN_OUT:
            raise LimitError(
                f"{self} is past the limit of {MAX_BITS_WRITTEN_OUT:,} bits for a number that is "
                "written out; compare it as it is, or take its log2()"
            )
        return prod((Fraction(b) ** e for b, e in self.factors), start=Fraction(1))

    def at_most(self, cap: int) -> int:
        """The smaller of this whole number and `cap`."""
        return cap if self >= cap else int(self)

    def _bits(self) -> int:
        return sum(abs(e) * b.bit_length() for b, e in self.factors)

    def _small(self) -> Fraction | None:
        return self.fraction() if self._bits() <= 4096 else None

    def _compare(self, other: Powers | Fraction | float) -> int:
        if not isinstance(other, Powers):
            if not 0 <= other < inf:
                return 1 if other < 0 else -1
            other = Powers.of(Fraction(other))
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
    """-1, 0 or 1, as the number is below, equal to or above 1.

    Balls of ever higher precision decide it. That ends, since 1 has no coprime factors.
    """
    from flint import arb

    factors, bits = _coprime(number).factors, 128
    while factors:
        with working_precision(bits):
            logarithm = sum((arb(b).log() * e for b, e in factors), arb(0))
        if logarithm > 0 or logarithm < 0:
            return 1 if logarithm > 0 else -1
        bits *= 2
    return 0
