"""The evidence for an evaluation: steps, with notes on what to do to their channels.

No note can raise a rank. Any note may lower it, unless its type is `Lossless`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cacsym.check.arguments.evaluation.channels import Selection
from cacsym.check.arguments.evaluation.witnesses import read_witness
from cacsym.check.arguments.points.rule import read_modulus
from cacsym.check.core.fields import Field
from cacsym.check.core.refusals import Place
from cacsym.check.engine.matrices import StoredMatrix
from cacsym.check.network.circuits import Circuit
from cacsym.check.network.matricizations import Matricization
from cacsym.check.network.steps import Note, Step, read_weighted_steps

#: The fields that a step may have at each kind of node.
_FIELDS = {
    "input": ["side", "probes", "seed"],
    "conv": ["matrix", "rows", "columns", "close", "span", "basis"],
    "pool": ["rows", "columns"],
}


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

    rows: Selection | None
    columns: Selection | None


@dataclass(frozen=True)
class Close(Lossless):
    """Take a common Kronecker factor out of the channels, which leaves matrices of this shape."""

    rows: int
    columns: int


@dataclass(frozen=True)
class Spanning(ChangeOfBasis):
    """Keep only these coordinates of the vectors, from which the others follow."""

    coordinates: Selection


class Basis(ChangeOfBasis):
    """Replace linearly independent vectors by unit vectors."""


@dataclass(frozen=True)
class Evaluation:
    """Its matrices are one point of the weight space: the given weights, or else a witness."""

    place: Place
    steps: tuple[Step[StoredMatrix], ...]
    modulus: int | None  #: a prime
    centre: Step[StoredMatrix]  #: it stands in one place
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


def read_evaluation(lower: Field, about: Matricization[Circuit]) -> Evaluation:
    given = about.network.weights
    own = ["matrices"] if given is None else []
    lower.only("rule", "steps", "modulus", "centre", "rows", "columns", *own)
    matrices = given.matrices if given else read_witness(lower["matrices"])
    source = given.place if given else lower["matrices"]
    steps = read_weighted_steps(lower["steps"], about, _FIELDS, matrices, source, _read_notes)
    modulus = read_modulus(lower["modulus"]) if "modulus" in lower else None
    return Evaluation(lower, steps, modulus, _centre(lower, steps), _read_keep(lower))


def _centre(lower: Field, steps: Sequence[Step[StoredMatrix]]) -> Step[StoredMatrix]:
    if "centre" not in lower:
        return steps[-1]
    centre = steps[lower["centre"].integer(0, len(steps) - 1)]
    if centre.occurrences != 1:
        lower["centre"].expected("a step that stands in one place")
    return centre


def _read_notes(step: Field, width: int) -> Iterator[Note]:
    """In the order in which they apply. The caller has refused those that do not belong here."""
    if "probes" in step or "seed" in step:
        yield Probes(step, step["probes"].integer(1, width), step["seed"].integer(0))
    if keep := _read_keep(step):
        yield keep
    if "close" in step:
        yield Close(step["close"], *(size.integer(1) for size in step["close"].items(2)))
    if "span" in step:
        yield Spanning(step["span"], _indices(step["span"]))
    if "basis" in step:
        step["basis"].equals(True)
        yield Basis(step["basis"])


def _read_keep(field: Field) -> Keep | None:
    rows = _indices(field["rows"]) if "rows" in field else None
    columns = _indices(field["columns"]) if "columns" in field else None
    return Keep(field, rows, columns) if rows or columns else None


def _indices(field: Field) -> Selection:
    kept = tuple(index.integer(0) for index in field.items())
    if not kept or len(set(kept)) < len(kept):
        field.expected("distinct indices, at least one")
    return Selection(kept, field)
