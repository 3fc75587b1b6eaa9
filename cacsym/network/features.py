"""Gaussian inputs: a representational layer that a trained network brings along."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from cacsym.errors import InputError

Table = tuple[tuple[Fraction, ...], ...]


@dataclass(frozen=True)
class Gaussians:
    """Input vector v holds normal densities at a real number, one for each of its channels.

    Both tables have a row for each variable in order, and an entry for each of its channels.
    """

    means: Table
    deviations: Table

    def __post_init__(self) -> None:
        if self.sizes != tuple(map(len, self.deviations)):
            raise InputError("features: each mean needs one deviation")
        for variable, row in enumerate(self.deviations):
            if min(row, default=1) <= 0:
                raise InputError(f"features: variable {variable} has a deviation of {min(row)}")

    @property
    def sizes(self) -> tuple[int, ...]:
        return tuple(map(len, self.means))

    def require_sizes(self, inputs: int, sizes: Iterable[int]) -> None:
        """`sizes` has the size of each of the network's variables."""
        if len(self.means) != inputs:
            raise InputError(f"features: expected {inputs} variables, found {len(self.means)}")
        for variable, (found, size) in enumerate(zip(self.sizes, sizes, strict=True)):
            if found != size:
                raise InputError(
                    f"features: variable {variable} has size {size}, but {found} Gaussians"
                )
