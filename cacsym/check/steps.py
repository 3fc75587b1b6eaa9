"""Tables of steps: the network once more, with notes at each place in the tree.

A step names a node of the network and the steps for that node's children. Places whose notes
agree all the way down share a step, which keeps a proof about 2^64 inputs short.
"""

from typing import NamedTuple

from cacsym.check.matrices import Matrix
from cacsym.check.partition import Partition
from cacsym.check.problem import MAX_TABLE, Node, Problem, occurrences
from cacsym.check.reading import Field

MAX_PLACES = 2**21

#: The notes that an input, a convolution and a pool may carry.
Notes = tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]


class Step(NamedTuple):
    field: Field
    node: Node
    of: tuple[int, ...]
    places: int  #: how many places in the tree it stands for


def read_steps(table: Field, problem: Problem, partition: Partition, notes: Notes) -> list[Step]:
    """Steps that spell the problem's network, with every input on the partition's side."""
    fields: list[Field] = []
    nodes: list[int] = []
    children: list[tuple[int, ...]] = []
    for i, field in enumerate(table.items()):
        table.limit(i + 1, MAX_TABLE, "rows in a table")
        index = field["node"].integer(0, len(problem.nodes) - 1)
        below = problem.nodes[index].of
        field.only("node", *(["of"] if below else []), *notes[len(below)])
        of = tuple(f.integer(0, i - 1) for f in field["of"].items(len(below))) if below else ()
        if tuple(nodes[child] for child in of) != below:
            field["of"].reject(f"these steps are not the children of node {index}")
        fields.append(field)
        nodes.append(index)
        children.append(of)
    counts = occurrences(table, children)
    fields[-1]["node"].equals(len(problem.nodes) - 1)
    steps = list(map(Step, fields, (problem.nodes[i] for i in nodes), children, counts))
    _check_sides(table, steps, partition)
    return steps


def _check_sides(table: Field, steps: list[Step], partition: Partition) -> None:
    seen: set[tuple[int, str | int]] = set()
    stack = [(len(steps) - 1, 0)]
    while stack:
        i, start = stack.pop()
        pattern = partition(start, steps[i].node.inputs)
        if (i, pattern) in seen:
            continue
        seen.add((i, pattern))
        table.limit(len(seen), MAX_PLACES, "differently partitioned subnetworks")
        if not steps[i].of:
            steps[i].field["side"].equals(pattern)
        for child in steps[i].of:
            stack.append((child, start))
            start += steps[child].node.inputs


def assign_matrices(
    source: Field, matrices: list[Matrix], steps: list[Step], problem: Problem
) -> dict[int, Matrix]:
    """The matrix of each convolution step. Together they must be one point of the weight space.

    Given matrices are numbered as the AFP numbers weights. A witness may put any matrix of the
    right shape in any place, but only one in each layer if weights are shared.
    """
    chosen: dict[int, int] = {}
    in_layer: dict[Node, int] = {}
    for i, step in enumerate(steps):
        if len(step.of) == 1:
            chosen[i] = step.field["matrix"].integer(0, len(matrices) - 1)
            shape = (step.node.width, steps[step.of[0]].node.width)
            if matrices[chosen[i]].shape != shape:
                step.field["matrix"].reject(f"that matrix is not {shape[0]}x{shape[1]}")
            if problem.shared and in_layer.setdefault(step.node, chosen[i]) != chosen[i]:
                step.field["matrix"].reject("shared weights have one matrix in each layer")
    if len(set(chosen.values())) < len(matrices):
        source.reject("a matrix is not used")
    if problem.weights is not None:
        _check_numbering(steps, problem.shared)
    return {i: matrices[index] for i, index in chosen.items()}


def _check_numbering(steps: list[Step], shared: bool) -> None:
    first = {len(steps) - 1: 0}  # the number of the first matrix at or below a step
    for i in reversed(range(len(steps))):
        step, number = steps[i], first[i]
        if len(step.of) == 1:
            step.field["matrix"].equals(number)
            number += 1
        for child in step.of:
            below = steps[child].node.convolutions
            if first.setdefault(child, number) != number and below:
                step.field["of"].reject(f"step {child} stands in places with different weights")
            number += 0 if shared else below
