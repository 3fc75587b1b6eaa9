"""Placing a partition on a network: the steps that every argument starts from."""

from itertools import count
from typing import NamedTuple

from cacsym.check.limits import MAX_WIDTH
from cacsym.engine.steps import Step
from cacsym.errors import LimitError
from cacsym.network import Conv, Convnet, Input, Network
from cacsym.network.partition import COLUMN, ROW, Partition
from cacsym.network.weights import matrix_counts
from cacsym.recursion import Recursive, recurse

MAX_STEPS = 2**19

_ALL_ROWS, _ALL_COLUMNS = -1, -2


class _Place(NamedTuple):
    """Places in the tree that are equal in these three respects share a step."""

    node: Convnet
    start: int  #: the first input of a subnetwork that is partitioned alike, or one of the above
    first_matrix: int


def place(network: Network, partition: Partition, with_weights: bool = False) -> Step:
    """The network as steps that carry their inputs' sides and, if asked, their matrices' numbers.

    Subnetworks that are partitioned alike share a step.
    """
    inputs = network.inputs
    if network.variables is not None:  # the same partition, of the inputs' positions
        rows = [i for i, v in enumerate(network.variables) if partition.is_row(v, inputs)]
        partition = Partition.listing(rows)
    matrices = matrix_counts(False, network.shape) if with_weights else {}
    visits = count(1)

    def alike(start: int, node: Convnet) -> int:
        if start in (_ALL_ROWS, _ALL_COLUMNS):
            return start
        end = start + node.inputs
        rows = partition.rows_below(end, inputs) - partition.rows_below(start, inputs)
        if rows in (0, node.inputs):
            return _ALL_ROWS if rows else _ALL_COLUMNS
        return start if partition.block is None else start % (2 * partition.block)

    def visit(where: _Place) -> Recursive[_Place, Step]:
        node, start, number = where
        if next(visits) > MAX_STEPS:
            raise LimitError(
                f"the partitioned network has more than the limit of {MAX_STEPS:,} distinct "
                "subnetworks; use rows that repeat with the network, such as blocks of 2^k"
            )
        if node.output_size > MAX_WIDTH:
            raise LimitError(
                f"proofs are limited to width {MAX_WIDTH:,}, found {node.output_size:,}; "
                "a narrower network's lower bound holds for this one too"
            )
        if isinstance(node, Input):
            return Step(node, side=ROW if start == _ALL_ROWS else COLUMN)
        matrix = number if with_weights and isinstance(node, Conv) else None
        number += matrix is not None
        below = []
        for child in node.children:
            below.append((yield _Place(child, alike(start, child), number)))
            start += child.inputs if start >= 0 else 0
            number += matrices[id(child)] if with_weights and not network.shared else 0
        return Step(node, tuple(below), matrix=matrix)

    return recurse(visit, _Place(network.shape, alike(0, network.shape), 0))
