"""Reading a table of steps. It must spell the circuit, with each input on the partition's side."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, cast

from cacsym.check import limits
from cacsym.check.arithmetic.channels import Side
from cacsym.check.read.circuits import occurrences
from cacsym.check.read.fields import Field
from cacsym.check.read.notes import read_notes
from cacsym.check.values.circuits import Circuit, Node, Partition
from cacsym.check.values.steps import Conv, Input, Label, Pool, Step


class _Row(NamedTuple):
    field: Field
    node: int
    children: tuple[int, ...]


def read_steps(
    table: Field,
    circuit: Circuit,
    partition: Partition,
    fields: Mapping[str, Sequence[str]],
    read_label: Callable[[Field], Label],
) -> tuple[Step[Label], ...]:
    """`fields` names those that each kind of node may have, beyond `node` and `of`."""
    rows = _rows(table, circuit.nodes, fields)
    counts = occurrences(table, [row.children for row in rows])
    rows[-1].field["node"].equals(len(circuit.nodes) - 1)
    steps: list[Step[Label]] = []
    for (field, index, children), places in zip(rows, counts, strict=True):
        node, below = circuit.nodes[index], [steps[child] for child in children]
        notes = tuple(read_notes(field, node.width))
        match node.kind:
            case "input":
                steps.append(Input(field, node, places, notes, read_side(field)))
            case "conv":
                steps.append(Conv(field, node, places, notes, below[0], read_label(field)))
            case "pool":
                steps.append(Pool(field, node, places, notes, *below))
    _require_sides(table, steps[-1], partition)
    return tuple(steps)


def read_side(step: Field) -> Side:
    return cast(Side, step["side"].choice("row", "column"))


def _rows(table: Field, nodes: Sequence[Node], fields: Mapping[str, Sequence[str]]) -> list[_Row]:
    """Each row names a node, and earlier rows for that node's children."""
    rows: list[_Row] = []
    for i, field in enumerate(table.items()):
        table.limit(i + 1, limits.MAX_TABLE, "rows in a table")
        index = field["node"].integer(0, len(nodes) - 1)
        expected = nodes[index].children
        field.only("node", *(["of"] if expected else []), *fields[nodes[index].kind])
        listed = field["of"].items(len(expected)) if expected else ()
        children = tuple(child.integer(0, i - 1) for child in listed)
        if tuple(rows[child].node for child in children) != expected:
            field["of"].reject(f"these steps are not the children of node {index}")
        rows.append(_Row(field, index, children))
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
