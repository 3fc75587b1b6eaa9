"""What a step of an evaluation may do to its channels, beyond what the network does."""

from dataclasses import dataclass, field

from cacsym.check.arithmetic.channels import Indices
from cacsym.check.refusals import Place


@dataclass(frozen=True)
class Note:
    """No note can raise a rank. Any note may lower it, unless its type is `Lossless`."""

    place: Place = field(compare=False)


class Lossless(Note):
    """The rank stays as it is."""


class ChangeOfBasis(Lossless):
    """Moreover, the channels stay the same tensors, written in another basis."""


@dataclass(frozen=True)
class Probes(Note):
    """Confine an input to `count` pseudo-random vectors."""

    count: int
    seed: int


@dataclass(frozen=True)
class Keep(Note):
    """Keep only these rows and columns. None stands for all."""

    rows: Indices | None
    columns: Indices | None


@dataclass(frozen=True)
class Close(Lossless):
    """Take a common Kronecker factor out of the channels, which leaves matrices of this shape."""

    rows: int
    columns: int


@dataclass(frozen=True)
class Span(ChangeOfBasis):
    """Keep only these coordinates of the vectors, from which the others follow."""

    coordinates: Indices


class Basis(ChangeOfBasis):
    """Replace linearly independent vectors by unit vectors."""
