"""Numbers written as products of powers, compared without multiplying them out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from math import gcd, prod


class Product:
    """The product of base^exponent over some pairs. It is zero if a base is."""

    def __init__(self, factors: Iterable[tuple[int, int]]) -> None:
        self.powers: Counter[int] = Counter()
        for base, exponent in factors:
            if base != 1 and exponent != 0:
                self.powers[base] += exponent

    @classmethod
    def of(cls, value: int | Fraction) -> Product:
        return cls([(value.numerator, 1), (value.denominator, -1)])

    def times(self, other: Product) -> Product:
        return Product([*self.powers.items(), *other.powers.items()])

    def __eq__(self, other: object) -> bool:
        """Split the quotient's bases until they are coprime: it is 1 only if none is left."""
        if not isinstance(other, Product):
            return False
        if 0 in self.powers or 0 in other.powers:
            return 0 in self.powers and 0 in other.powers
        pending = [*self.powers.items(), *((b, -e) for b, e in other.powers.items())]
        coprime: dict[int, int] = {}
        while pending:
            base, exponent = pending.pop()
            if base == 1 or exponent == 0:
                continue
            partner = next((b for b in coprime if gcd(b, base) > 1), None)
            if partner is None:
                coprime[base] = exponent
            else:
                common, power = gcd(partner, base), coprime.pop(partner)
                pending += [
                    (base // common, exponent),
                    (partner // common, power),
                    (common, exponent + power),
                ]
        return not coprime

    def __str__(self) -> str:
        if 0 in self.powers:
            return "0"
        factors = sorted((b, e) for b, e in self.powers.items() if e)
        if sum(abs(e) * b.bit_length() for b, e in factors) <= 200:
            above = prod(b**e for b, e in factors if e > 0)
            value = Fraction(above, prod(b**-e for b, e in factors if e < 0))
            if max(value.numerator, value.denominator) < 10**12:
                return str(value)
        return "*".join(str(b) if e == 1 else f"{b}^{e}" for b, e in factors)
