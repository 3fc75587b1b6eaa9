"""Exponential weights: arrays on binary units, which the file gives by rational parameters.

Their entries are irrational, so a rule that asks for them is refused. It may ask for residues
instead, and a kind whose sentence says so may ask for them rounded.
"""

from collections.abc import Callable, Iterator, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from functools import partial
from math import lcm
from typing import NamedTuple, NoReturn

from cacsym.check import limits, prices
from cacsym.check.core.refusals import Place
from cacsym.check.engine.matrices import Row, StoredMatrix

FORMS = ("bias", "coupling", "logistic")
_DIGITS = Context(prec=40)


class Exponential(NamedTuple):
    """A `bias` b is [1, exp(b)], and a `coupling` w is [[1, 1], [1, exp(w)]].

    A `logistic` table has a bias b and n weights. Its row for the states h of n parents is
    [1, exp(x)] / (1 + exp(x)), where x = b + Σ w_j h_j.
    """

    form: str
    numerators: tuple[int, ...]
    denominator: int
    place: Place

    @property
    def axes(self) -> int:
        return 2 if self.form == "coupling" else len(self.numerators)

    @property
    def shape(self) -> tuple[int, int]:
        return 1 << (self.axes - 1), 2

    @property
    def table_rows(self) -> int:
        """What a table counts for against the limit: its rows, and more if its numbers are long."""
        longest = max(map(int.bit_length, (self.denominator, *self.numerators)))
        return self.shape[0] * prices.words(longest) if self.form == "logistic" else 0

    def exponents(self) -> list[int]:
        """For each row, the numerator of the logarithm of its second entry over its first."""
        if self.form == "coupling":
            return [0, self.numerators[0]]
        found = [self.numerators[0]]
        for weight in self.numerators[1:]:
            found = [x + weight * state for x in found for state in (0, 1)]
        return found

    def unreadable(self) -> StoredMatrix:
        """Its shape, with entries that no rule can have."""
        return self._stored(self._refuse)

    def _refuse(self) -> NoReturn:
        self.place.reject("the evidence needs rational weights, and these are exponentials")

    def modulo(self, prime: int, common: int) -> StoredMatrix:
        """The entries, with a residue in place of t = exp(1 / `common`). The prime is odd."""
        scale = common // self.denominator % (prime - 1)
        short = self._replace(numerators=tuple(x * scale % (prime - 1) for x in self.numerators))
        return self._stored(partial(short._residues, prime))

    def _residues(self, prime: int) -> Iterator[Row]:
        """The rows modulo the prime, where the numerators count powers of a residue t.

        t has odd order, as 2^64 is a multiple of each power of two that divides `prime` - 1. So
        no power of t is -1, and 1 + t^k has an inverse.
        """
        t = pow(2, 2**64 % (prime - 1), prime)
        for exponent in self.exponents():
            power = pow(t, exponent % (prime - 1), prime)
            first = pow(1 + power, -1, prime) if self.form == "logistic" else 1
            yield [(0, first), (1, first * power % prime)]

    def rounded(self) -> tuple[StoredMatrix, int]:
        """The rounded array, as numerators and their denominator.

        In each row of a table the smaller entry is rounded, and the other is 1 minus it.
        """
        rows = []
        for exponent in self.exponents():
            if self.form == "logistic":
                odds = self._exp(abs(exponent))
                rare = Fraction(float(_DIGITS.divide(1, _DIGITS.add(1, odds))))
                rows.append((rare, 1 - rare) if exponent > 0 else (1 - rare, rare))
            else:
                rows.append((Fraction(1), Fraction(float(self._exp(exponent)))))
        over = lcm(*(x.denominator for row in rows for x in row))
        whole = [[x.numerator * (over // x.denominator) for x in row] for row in rows]
        return self._stored(lambda: (list(enumerate(row)) for row in whole)), over

    def _exp(self, numerator: int) -> Decimal:
        size = -(-abs(numerator) // self.denominator)
        self.place.limit(size, limits.MAX_ROUNDED_EXPONENT, "in an exponent that is to be rounded")
        return _DIGITS.exp(_DIGITS.divide(numerator, self.denominator))

    def _stored(self, make_rows: Callable[[], Iterator[Row]]) -> StoredMatrix:
        rows, columns = self.shape
        return StoredMatrix(self.shape, make_rows, range(rows), prices.copying(rows * columns))


def common_denominator(exponentials: Sequence[Exponential]) -> int:
    """q, so that every entry is a rational function of t = exp(1 / q)."""
    common, too_large = 1, 10**limits.MAX_DIGITS
    for each in exponentials:
        if (common := lcm(common, each.denominator)) >= too_large:
            each.place.limit(limits.MAX_DIGITS + 1, limits.MAX_DIGITS, "digits in a denominator")
    return common
