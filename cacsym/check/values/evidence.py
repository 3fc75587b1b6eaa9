"""Evidence for a bound on the rank of one matricization."""

from dataclasses import dataclass
from typing import TypeAlias

from cacsym.check.arithmetic.channels import Side
from cacsym.check.arithmetic.matrices import Matrix
from cacsym.check.refusals import Place
from cacsym.check.values.notes import Keep, Lossless, Note
from cacsym.check.values.purity import Purity
from cacsym.check.values.steps import Step


@dataclass(frozen=True)
class Evaluation:
    """Its matrices are one point of the weight space: the given weights, or else a witness."""

    place: Place
    steps: tuple[Step[Matrix], ...]
    modulus: int | None  #: a prime
    centre: Step[Matrix]  #: it stands in one place
    keep: Keep | None  #: of what is left at the centre

    @property
    def notes(self) -> list[Note]:
        of_steps = [note for step in self.steps for note in step.notes]
        return of_steps if self.keep is None else [*of_steps, self.keep]

    @property
    def upwards(self) -> bool:
        """Whether the centre is the root, so that no step is evaluated downwards."""
        return self.centre is self.steps[-1]

    @property
    def lossless(self) -> bool:
        """Whether it gives the rank itself, and not only a lower bound."""
        return self.modulus is None and all(isinstance(note, Lossless) for note in self.notes)


@dataclass(frozen=True)
class Positivity:
    """Its matrices are the given weights."""

    place: Place
    steps: tuple[Step[Matrix], ...]


@dataclass(frozen=True)
class Cut:
    """A side for each convolution."""

    steps: tuple[Step[Side], ...]


LowerEvidence: TypeAlias = Evaluation | Positivity | Purity
