"""At all weights, the rank is at most the cost of any cut."""

from collections.abc import Container, Sequence
from typing import TypeAlias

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


#: The size of each index that touches both sides, and how many such indices it stands for.
Cut: TypeAlias = Sequence[tuple[int, int]]


def cut_bound(cut: Cut, about: Matricization[Subject], rank: AtLeast) -> AtMost:
    return AtMost("cut_cost", about.valid, Fact("cut_bound"), bound=Product(cut))


def read_cut(upper: Field, about: Matricization[TensorNetwork]) -> Cut:
    indices = read_cut_indices(upper.only("rule", "row_tensors"), about.network, about.sides())
    return [(about.network.sizes[index], 1) for index in indices]


def read_cut_indices(
    upper: Field, network: TensorNetwork, sides: Sequence[Side], matrices: Container[int] = ()
) -> list[int]:
    """The indices that touch both sides, given the `row_tensors` and the variables' `sides`.

    Each tensor in `matrices` is cut through: its first axis is on its side, and its second is not.
    """
    row_tensors = upper["row_tensors"].subset(len(network.tensors))
    rows, columns = set[int](), set[int]()
    for index, side in zip(network.variables, sides, strict=True):
        (rows if side == "row" else columns).add(index)
    for number, (_, indices) in enumerate(network.tensors):
        own, other = (rows, columns) if number in row_tensors else (columns, rows)
        if number not in matrices:
            own.update(indices)
        elif len(indices) == 2:
            own.add(indices[0])
            other.add(indices[1])
        else:
            upper["matrices"].reject(f"tensor {number} does not have two axes")
    return sorted(rows & columns)


def read_cut_of_circuit(upper: Field, about: Matricization[Circuit]) -> Cut:
    """The file gives each convolution a side.

    A convolution's columns are one index, shared with the inputs and convolutions pooled into it.
    """
    feeding: dict[Step[Side], set[Side]] = {}
    cut = []
    for step in read_steps(upper.only("rule", "steps")["steps"], about, _FIELDS, read_side):
        match step:
            case Input():
                feeding[step] = {step.side}
            case Pool():
                feeding[step] = feeding[step.left] | feeding[step.right]
            case Conv(label=side):
                feeding[step] = {side}
                if feeding[step.of] != {side}:
                    cut.append((step.of.node.width, step.occurrences))
    return cut


CUT = Rule(read_cut, cut_bound)
CUT_OF_CIRCUIT = Rule(read_cut_of_circuit, cut_bound)
