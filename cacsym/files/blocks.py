"""The blocks into which a table's comments or its index cut it, and where each one belongs."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from math import prod
from typing import NamedTuple

from cacsym.errors import InputError
from cacsym.files.names import match_names, natural_order
from cacsym.files.places import describe, listed
from cacsym.files.text import Heading, WeightTable
from cacsym.network.circuit import Network
from cacsym.network.tensor_network import TensorNetwork

_LAYER = re.compile(r"\b(?:W|layer)[ _]?[0-9]+", re.IGNORECASE)
_FIRST_NUMBER = re.compile("^[^0-9]*[0-9]+")  # "fc1" in the label "fc1_7"
_LAYER_COLUMN = re.compile("(?:W|(?i:layer|fc|conv))[ _]?[0-9]+")  # w0 is only a column's number

_Run = tuple[str, list[int]]  #: a heading's text, and the rows under it


class HeadedRows(NamedTuple):
    name: str
    rows: list[int]
    size: int  #: the number of its weights


def circuit_blocks(table: WeightTable, network: Network) -> WeightTable | dict[str, WeightTable]:
    """A block for each layer, by its name; or else the table as one flat list."""
    _refuse_columns(table, _LAYER_COLUMN.fullmatch)
    layers = network.layers or ()
    blocks = _blocks(table, _layers_in_label if table.layout.labels else _LAYER.findall)
    upwards = [[prod(each.shape)] * (1 if network.shared else each.positions) for each in layers]
    names, sizes = [block.name for block in blocks], [block.size for block in blocks]
    if len(blocks) < 2 or len(layers) < 2:
        return _flat(table, blocks)
    are_layers = sorted(sizes) == sorted(map(sum, upwards))
    say_so = not table.layout.labels and all(map(_LAYER.fullmatch, names))
    if natural_order(names) and (are_layers or (say_so and len(blocks) <= len(layers))):
        return {block.name: table.take(block.rows) for block in blocks}
    # Without sharing, a flat list of three layers or more does not keep each one together.
    is_flat = sizes[::-1] == list(map(sum, upwards)) != sizes and (network.shared or len(sizes) < 3)
    if (are_layers and not is_flat) or sizes == [size for each in upwards for size in each]:
        raise InputError(
            f"{table.place}: the blocks headed {listed(names)} may run from the root down or from "
            "the input up; head each with its layer, W0 at the input, then W1, ..."
        )
    return _flat(table, blocks)


def _layers_in_label(label: str) -> list[str]:
    return _LAYER.findall(label) or _FIRST_NUMBER.findall(label)


def tensor_blocks(table: WeightTable, network: TensorNetwork) -> WeightTable:
    """The table as one flat list, with the arrays in the network's order."""
    known = {name.casefold() for name in network.array_names if name}
    _refuse_columns(table, lambda cell: cell.casefold() in known)

    def names_in(heading: str) -> list[str]:
        words = (
            [heading] if heading.casefold() in known else re.findall(r"\w(?:[\w.]*\w)?", heading)
        )
        return [word for word in words if word.casefold() in known]

    blocks, sizes = _blocks(table, names_in), list(map(prod, network.shapes))
    names = [block.name for block in blocks]
    are_arrays = len(blocks) == len(sizes) and natural_order(names)
    if len(blocks) < 2 or not (are_arrays or any(name.casefold() in known for name in names)):
        return _flat(table, blocks, network.array_names)
    blocks = [blocks[i] for i in match_names(names, network.array_names, table.place)]
    for block, size in zip(blocks, sizes, strict=True):
        _require_size(table, block.name, block.size, size)
    return table.take([row for block in blocks for row in block.rows])


def shaped(block: WeightTable, name: str, shape: tuple[int, int, int]) -> WeightTable:
    """A layer's block as an array of (positions, rows, columns), unless it is transposed."""
    _require_size(block, name, len(block.entries), prod(shape))
    positions, rows, columns = shape
    if min(rows, columns) > 1 and {len(row.cells) for row in block.layout.rows} == {rows}:
        return replace(block, shape=(positions, columns, rows))
    return replace(block, shape=shape)


def _refuse_columns(table: WeightTable, is_name: Callable[[str], object]) -> None:
    named = list(filter(is_name, table.layout.header))
    if len(table.layout.rows) > 1 and len(named) > 1:
        raise InputError(
            f"{table.place}: the columns {listed(named)} are named as arrays, but a table is read "
            "row by row; put each array below the last, under a comment with its name"
        )


def _require_size(table: WeightTable, name: str, found: int, size: int) -> None:
    if found != size:
        raise InputError(
            f"{table.place}: expected {size:,} weights in the block headed {describe(name)}, "
            f"found {found:,}"
        )


def _blocks(table: WeightTable, names_in: Callable[[str], list[str]]) -> list[HeadedRows]:
    """A block for each heading or label. If several name places, a block for each place."""
    rows, labels = table.layout.rows, table.layout.labels
    headings = [Heading(label, 0) for label in labels] or table.headings
    runs = [(h.text, [*run]) for h, run in groupby(range(len(headings)), headings.__getitem__)]
    if labels and len(runs) > len(set(labels)):
        raise InputError(f"{table.place}: the index repeats its labels; number the rows anew")
    names = [found[0] if len(found := names_in(text)) == 1 else "" for text, _ in runs]
    if len(set(filter(None, names))) > 1:
        runs = _by_place(names, runs, every_run_counts=bool(labels))
    else:
        runs = [(name or text, run) for name, (text, run) in zip(names, runs, strict=True)]
    return [HeadedRows(name, run, sum(len(rows[row].cells) for row in run)) for name, run in runs]


def _by_place(names: Sequence[str], runs: Sequence[_Run], every_run_counts: bool) -> list[_Run]:
    """The rows of each name. A comment that names no place leaves its rows with those above."""
    parts: dict[str, list[_Run]] = {}
    latest: list[int] = []
    for name, (text, rows) in zip(names, runs, strict=True):
        if name or every_run_counts or not parts:
            parts.setdefault(name or text, []).append((text, latest := []))
        latest += rows
    joined = []
    for name, each in parts.items():  # such as "W0, position 1" and "W0, position 0"
        order = natural_order([text for text, _ in each]) or range(len(each))
        joined.append((name, [row for position in order for row in each[position][1]]))
    return joined


def _flat(
    table: WeightTable, blocks: Sequence[HeadedRows], wanted: Sequence[str] = ()
) -> WeightTable:
    """The table in the order of its index, if it has one. Raises if its comments give another."""
    if len(labels := table.layout.labels) > 1:
        return table.take(match_names(labels, wanted, f"{table.place}, in the index"))
    names = [block.name for block in blocks]
    rows = [row for i in natural_order(names) or range(len(blocks)) for row in blocks[i].rows]
    if rows != sorted(rows):
        raise InputError(
            f"{table.place}: the blocks headed {listed(names)} are out of order, and are not one "
            "for each layer or tensor; put them in order"
        )
    return table
