"""Singular values: the evidence that leads to them, and their enclosures."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from cacsym.check.arithmetic.matrices import Matrix
from cacsym.check.arithmetic.products import Product
from cacsym.check.refusals import Place
from cacsym.check.values.tensors import Tensor


class Leaf(NamedTuple):
    """Some variables of one side, with tensors of their own. Its frame picks orthonormal vectors.

    A channel is a value of the boundary. It leaves a vector over the values of the variables.
    """

    indices: frozenset[int]  #: those that its variables read
    tensors: tuple[Tensor, ...]
    boundary: tuple[int, ...]  #: its indices that the rest of the network has too, increasing
    frame: Matrix | None  #: combinations of the channels; None for a lone variable's unit vectors
    vectors: int


class Lines(NamedTuple):
    """The rows, or the columns, of a compression. Each takes one vector of each leaf."""

    leaves: tuple[Leaf, ...]
    kept: Sequence[Mapping[int, int]]  #: distinct; from leaf to vector, where that is not vector 0


class Compression(NamedTuple):
    """A matricization in orthonormal frames, and a basis that nearly diagonalises it."""

    place: Place
    rows: Lines
    columns: Lines
    core: tuple[Tensor, ...]  #: the tensors in no leaf
    order: Sequence[tuple[int, int]]  #: numbers the core, the row leaves, the column leaves
    basis: Matrix  #: each row has an entry for each kept column
    denominator: int  #: of the basis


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
