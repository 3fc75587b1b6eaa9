"""Steps: the network once more, with what an argument says at each place in the tree.

Places that agree all the way down share a step, which keeps a proof about 2^64 inputs short. A
table of steps lists children before their parents, and ends with the root.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from cacsym.check import limits
from cacsym.check.core.fields import Field
from cacsym.check.core.refusals import Place
from cacsym.check.engine.matrices import StoredMatrix
from cacsym.check.network.circuits import Circuit, Node, count_occurrences
from cacsym.check.network.matricizations import Matricization
from cacsym.check.network.partitions import Partition, Side, read_side

#: What an argument attaches to a convolution: its matrix, or its side of a cut.
Label = TypeVar("Label")


@dataclass(frozen=True)
class Note:
    """What an argument says of one step. The argument gives it a meaning."""

    place: Place = dataclasses.field(compare=False)


@dataclass(frozen=True, eq=False, slots=True)
class _AnyStep:
    place: Place
    node: Node
    occurrences: int  #: how often it stands in the tree
    notes: tuple[Note, ...]  #: in the order in which they apply


@dataclass(frozen=True, eq=False, slots=True)
class Input(_AnyStep):
    side: Side  #: the partition's, wherever the step stands

    @property
    def children(self) -> tuple[()]:
        return ()


@dataclass(frozen=True, eq=False, slots=True)
class Conv(_AnyStep, Generic[Label]):
    of: Step[Label]
    label: Label

    @property
    def children(self) -> tuple[Step[Label]]:
        return (self.of,)


@dataclass(frozen=True, eq=False, slots=True)
class Pool(_AnyStep, Generic[Label]):
    left: Step[Label]
    right: Step[Label]

    @property
    def children(self) -> tuple[Step[Label], Step[Label]]:
        return self.left, self.right


Step: TypeAlias = Input | Conv[Label] | Pool[Label]


class _Listed(NamedTuple):
    field: Field
    node: int
    children: tuple[int, ...]


_NoteReader: TypeAlias = Callable[[Field, int], Iterable[Note]]  #: from a step and its width


def _no_notes(step: Field, width: int) -> Iterable[Note]:
    return ()


def read_steps(
    table: Field,
    about: Matricization[Circuit],
    fields: Mapping[str, Sequence[str]],
    read_label: Callable[[Field], Label],
    read_notes: _NoteReader = _no_notes,
) -> tuple[Step[Label], ...]:
    """The table must spell the circuit, with each input on the partition's side.

    `fields` names those that each kind of node may have, beyond `node` and `of`.
    """
    circuit = about.network
    rows = _rows(table, circuit.nodes, fields)
    counts = count_occurrences(table, [row.children for row in rows])
    rows[-1].field["node"].equals(len(circuit.nodes) - 1)
    steps: list[Step[Label]] = []
    for (field, index, children), count in zip(rows, counts, strict=True):
        node, below = circuit.nodes[index], [steps[child] for child in children]
        notes = tuple(read_notes(field, node.width))
        match node.kind:
            case "input":
                steps.append(Input(field, node, count, notes, read_side(field)))
            case "conv":
                steps.append(Conv(field, node, count, notes, below[0], read_label(field)))
            case "pool":
                steps.append(Pool(field, node, count, notes, *below))
    _require_sides(table, steps[-1], about.partition)
    return tuple(steps)


def read_weighted_steps(
    table: Field,
    about: Matricization[Circuit],
    fields: Mapping[str, Sequence[str]],
    matrices: Sequence[StoredMatrix],
    source: Place,
    read_notes: _NoteReader = _no_notes,
) -> tuple[Step[StoredMatrix], ...]:
    """Steps whose convolutions choose from `matrices`: the given weights, or else a witness."""

    def read_matrix(step: Field) -> StoredMatrix:
        return matrices[step["matrix"].integer(0, len(matrices) - 1)]

    steps = read_steps(table, about, fields, read_matrix, read_notes)
    _require_one_point(source, matrices, steps, about.network)
    return steps


def _rows(
    table: Field, nodes: Sequence[Node], fields: Mapping[str, Sequence[str]]
) -> list[_Listed]:
    """Each row names a node, and earlier rows for that node's children."""
    rows: list[_Listed] = []
    for i, field in enumerate(table.items()):
        table.limit(i + 1, limits.MAX_TABLE, "rows in a table")
        index = field["node"].integer(0, len(nodes) - 1)
        expected = nodes[index].children
        field.only("node", *(["of"] if expected else []), *fields[nodes[index].kind])
        listed = field["of"].items(len(expected)) if expected else ()
        children = tuple(child.integer(0, i - 1) for child in listed)
        if tuple(rows[child].node for child in children) != expected:
            field["of"].reject(f"these steps are not the children of node {index}")
        rows.append(_Listed(field, index, children))
    return rows


def _require_sides(table: Field, root: Step[Label], partition: Partition) -> None:
    """Visit each step once for each way in which the inputs below it are partitioned."""
    seen: set[tuple[Step[Label], Side | int]] = set()
    stack = [(root, 0)]
    while stack:
        step, start = stack.pop()
        pattern = partition.pattern(start, step.node.inputs)
        if (step, pattern) in seen:
            continue
        seen.add((step, pattern))
        table.limit(len(seen), limits.MAX_PLACES, "differently partitioned subnetworks")
        if isinstance(step, Input) and step.side != pattern:
            (step.place / "side").reject(f'expected "{pattern}", found "{step.side}"')
        for child in step.children:
            stack.append((child, start))
            start += child.node.inputs


def _require_one_point(
    source: Place,
    matrices: Sequence[StoredMatrix],
    steps: Sequence[Step[StoredMatrix]],
    circuit: Circuit,
) -> None:
    """The steps' matrices must be one point of the weight space, with none left over.

    A witness may put any matrix of the right shape in any place, but only one in each layer if
    weights are shared.
    """
    convolutions = [step for step in steps if isinstance(step, Conv)]
    in_layer: dict[Node, StoredMatrix] = {}
    for step in convolutions:
        rows, columns = step.node.width, step.of.node.width
        if step.label.shape != (rows, columns):
            (step.place / "matrix").reject(f"that matrix is not {rows}x{columns}")
        if circuit.shared and in_layer.setdefault(step.node, step.label) is not step.label:
            (step.place / "matrix").reject("shared weights have one matrix in each layer")
    if len({step.label for step in convolutions}) < len(matrices):
        source.reject("a matrix is not used")
    if circuit.weights is not None:
        _require_the_afps_order(matrices, steps, circuit.shared)


def _require_the_afps_order(
    matrices: Sequence[StoredMatrix], steps: Sequence[Step[StoredMatrix]], shared: bool
) -> None:
    """Given matrices are numbered from the root down and from left to right."""
    numbers = {matrix: number for number, matrix in enumerate(matrices)}
    first = {steps[-1]: 0}  # the number of the first matrix at or below a step
    for step in reversed(steps):
        number = first[step]
        if isinstance(step, Conv):
            if numbers[step.label] != number:
                (step.place / "matrix").reject(f"expected {number}, found {numbers[step.label]}")
            number += 1
        for child in step.children:
            below = child.node.convolutions
            if first.setdefault(child, number) != number and below:
                (step.place / "of").reject(
                    f"step {child.place.key} stands in places with different weights"
                )
            number += 0 if shared else below
