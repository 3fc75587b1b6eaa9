"""At all weights, the rank is at most the cost of any cut."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cacsym.check.arithmetic.channels import Side
from cacsym.check.arithmetic.products import Product
from cacsym.check.values.evidence import Cut
from cacsym.check.values.facts import AtMost, Fact
from cacsym.check.values.steps import Conv, Input, Pool, Step
from cacsym.check.values.tensor_evidence import TensorCut
from cacsym.check.values.tensors import Ends, TensorNetwork


class Index(NamedTuple):
    """An index, with the sides of the tensors that have it and of the variables that read it."""

    size: int
    sides: set[Side]
    places: int = 1  #: for how many like it this stands


def cut_bound(indices: Iterable[Index], valid: Fact) -> AtMost:
    """An index costs its size if it touches both sides."""
    cost = Product((size, places) for size, sides, places in indices if len(sides) == 2)
    return AtMost("cut_cost", valid, Fact("cut_bound"), bound=cost)


def indices_of_network(network: TensorNetwork, ends: Ends, cut: TensorCut) -> list[Index]:
    indices = [Index(size, set()) for size in network.sizes]
    touching: list[tuple[Side, Iterable[int]]] = [("row", ends.rows), ("column", ends.columns)]
    for number, tensor in enumerate(network.tensors):
        touching.append(("row" if number in cut.row_tensors else "column", tensor.indices))
    for side, touched in touching:
        for index in touched:
            indices[index].sides.add(side)
    return indices


def indices_of_circuit(cut: Cut) -> Iterator[Index]:
    """A convolution's columns are one index, shared with the inputs and convolutions pooled in."""
    feeding: dict[Step[Side], set[Side]] = {}
    for step in cut.steps:
        match step:
            case Input():
                feeding[step] = {step.side}
            case Pool():
                feeding[step] = feeding[step.left] | feeding[step.right]
            case Conv(label=side):
                feeding[step] = {side}
                yield Index(step.of.node.width, feeding[step.of] | {side}, step.places)
