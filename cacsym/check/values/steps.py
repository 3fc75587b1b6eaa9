"""Steps: the network once more, with what an argument says at each place in the tree.

Places that agree all the way down share a step, which keeps a proof about 2^64 inputs short. A
table of steps lists children before their parents, and ends with the root.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Generic, TypeAlias, TypeVar

from cacsym.check.arithmetic.channels import Side
from cacsym.check.refusals import Place
from cacsym.check.values.circuits import Node
from cacsym.check.values.notes import Note

#: What an argument attaches to a convolution: its matrix, or its side of a cut.
Label = TypeVar("Label")


@dataclass(frozen=True, eq=False, slots=True)
class _Step:
    place: Place
    node: Node
    places: int  #: how many places in the tree it stands for
    notes: tuple[Note, ...]  #: in the order in which they apply


@dataclass(frozen=True, eq=False, slots=True)
class Input(_Step):
    side: Side  #: the partition's, wherever the step stands

    @property
    def children(self) -> tuple[()]:
        return ()


@dataclass(frozen=True, eq=False, slots=True)
class Conv(_Step, Generic[Label]):
    of: Step[Label]
    label: Label

    @property
    def children(self) -> tuple[Step[Label]]:
        return (self.of,)


@dataclass(frozen=True, eq=False, slots=True)
class Pool(_Step, Generic[Label]):
    left: Step[Label]
    right: Step[Label]

    @property
    def children(self) -> tuple[Step[Label], Step[Label]]:
        return self.left, self.right


Step: TypeAlias = Input | Conv[Label] | Pool[Label]
