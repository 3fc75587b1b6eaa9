"""At all weights, the rank is at most the cost of any cut."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cacsym.check.core.facts import AtLeast, AtMost, Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.products import Product
from cacsym.check.core.table import Rule
from cacsym.check.network.circuits import Circuit
from cacsym.check.network.matricizations import Matricization
from cacsym.check.network.partitions import Side, read_side
from cacsym.check.network.steps import Conv, Input, Pool, Step, read_steps
from cacsym.check.network.tensors import Subject, TensorNetwork

_FIELDS = {"input": ["side"], "conv": ["side"], "pool": []}


class SidedIndex(NamedTuple):
    """An index, with the sides of the tensors that have it and of the variables that read it."""

    size: int
    sides: set[Side]
    occurrences: int = 1  #: how many such indices this stands for


def cut_bound(
    indices: Sequence[SidedIndex], about: Matricization[Subject], rank: AtLeast
) -> AtMost:
    """An index costs its size if it touches both sides."""
    cost = Product((size, count) for size, sides, count in indices if len(sides) == 2)
    return AtMost("cut_cost", about.valid, Fact("cut_bound"), bound=cost)


def read_cut(upper: Field, about: Matricization[TensorNetwork]) -> list[SidedIndex]:
    """The file lists the tensors on the row side. The others are on the column side."""
    network, ends = about.network, about.network.ends(about.partition)
    row_tensors = upper.only("rule", "row_tensors")["row_tensors"].subset(len(network.tensors))
    indices = [SidedIndex(size, set()) for size in network.sizes]
    touching: list[tuple[Side, Iterable[int]]] = [("row", ends.rows), ("column", ends.columns)]
    for number, tensor in enumerate(network.tensors):
        touching.append(("row" if number in row_tensors else "column", tensor.indices))
    for side, touched in touching:
        for index in touched:
            indices[index].sides.add(side)
    return indices


def read_cut_of_circuit(upper: Field, about: Matricization[Circuit]) -> list[SidedIndex]:
    """The file gives each convolution a side.

    A convolution's columns are one index, shared with the inputs and convolutions pooled into it.
    """
    feeding: dict[Step[Side], set[Side]] = {}
    indices = []
    for step in read_steps(upper.only("rule", "steps")["steps"], about, _FIELDS, read_side):
        match step:
            case Input():
                feeding[step] = {step.side}
            case Pool():
                feeding[step] = feeding[step.left] | feeding[step.right]
            case Conv(label=side):
                feeding[step], sides = {side}, feeding[step.of] | {side}
                indices.append(SidedIndex(step.of.node.width, sides, step.occurrences))
    return indices


CUT = Rule(read_cut, cut_bound)
CUT_OF_CIRCUIT = Rule(read_cut_of_circuit, cut_bound)
