"""Enclosures of singular values, as a proof hands them to its reader."""

from fractions import Fraction
from typing import NamedTuple

from cacsym.check.core.products import Product


class Interval(NamedTuple):
    """Exact bounds on a real number."""

    low: Fraction
    high: Fraction


class Spectrum(NamedTuple):
    """Proved enclosures for a matricization M, relative to its Frobenius norm.

    `relative[i]` encloses singular value i, from the largest down, divided by the norm. `errors[z]`
    encloses the least relative error of a matrix of rank z. The norm is `scale` * 2^`exponent`.
    """

    relative: tuple[Interval, ...]
    errors: tuple[Interval, ...]
    scale: Interval
    exponent: int

    @property
    def norm(self) -> Interval:
        """Encloses the Frobenius norm."""
        return Interval(*(end * Fraction(2) ** self.exponent for end in self.scale))

    @property
    def singular_values(self) -> tuple[Interval, ...]:
        """Encloses the largest singular values themselves, in decreasing order."""
        norm = self.norm
        return tuple(Interval(low * norm.low, high * norm.high) for low, high in self.relative)


class Errors(NamedTuple):
    """What the checker has derived on the way to a claim within an error."""

    spectrum: Spectrum | None = None
    inverse_purity: Product | None = None  #: a lower bound
    edges: tuple[Spectrum, ...] = ()  #: one for each edge in a claim of kind `edges`
