"""ROWS: which variables index the rows of a matricization."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable
from itertools import count
from numbers import Integral

from cacsym.bounds.steps import COLUMN, ROW, Step
from cacsym.errors import InputError, LimitError
from cacsym.network import Conv, Convnet, Network
from cacsym.network.weights import matrix_counts
from cacsym.recursion import Recursive, recurse

MAX_STEPS = 2**19
MAX_WIDTH = 2**14

Rows = str | Iterable[int]
_FORMS = "even, first-half, blocks:K or a list of variables such as 0,2,5"


def normal_rows(rows: Rows, network: Network) -> str:
    """ROWS as a certificate spells it.

    >>> from cacsym.network import deep_model
    >>> normal_rows("[2, 0]", Network(deep_model([1, 2, 2, 2])))
    '0,2'
    """
    if isinstance(rows, str):
        text = rows.strip().lower()
        if text in ("even", "first-half"):
            return text
        if blocks := re.fullmatch(r"blocks:\s*([0-9]{1,40})", text):
            if not 1 <= int(blocks[1]) < max(2, network.inputs):
                raise InputError(f"rows: expected K from 1 to {network.inputs - 1}, found {text}")
            return f"blocks:{int(blocks[1])}"
        words = re.split(r"\s*,\s*|\s+", text.removeprefix("[").removesuffix("]").strip())
        if not all(re.fullmatch("[0-9]{1,40}", word) for word in words):
            raise InputError(f"rows: expected {_FORMS}, found {rows[:60]!r}")
        rows = map(int, words)
    if not isinstance(rows, Iterable):
        raise InputError(f"rows: expected {_FORMS}, found {rows!r:.60}")
    listed: set[int] = set()
    for variable in rows:
        if not isinstance(variable, Integral) or not 0 <= variable < network.inputs:
            raise InputError(
                f"rows: expected variables from 0 to {network.inputs - 1}, found {variable!r}"
            )
        if variable in listed:
            raise InputError(f"rows: variable {variable} is listed twice")
        listed.add(int(variable))
    if not listed:
        raise InputError(f"rows: expected {_FORMS}, found an empty list")
    return ",".join(map(str, sorted(listed)))


def place(network: Network, rows: str, with_weights: bool = False) -> Step:
    """The network as steps that carry their inputs' sides and, if asked, their matrices' numbers.

    Subnetworks that are partitioned alike share a step.
    """
    stand_in = _stand_in(rows, network)
    matrices = matrix_counts(False, network.shape) if with_weights else {}
    visits = count(1)
    Place = tuple[Convnet, int, int]

    def visit(where: Place) -> Recursive[Place, Step]:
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
        if not node.children:
            return Step(node, side=ROW if start == _ALL_ROWS else COLUMN)
        matrix = number if with_weights and isinstance(node, Conv) else None
        number += matrix is not None
        below = []
        for child in node.children:
            below.append((yield child, start if start < 0 else stand_in(start, child), number))
            start += child.inputs if start >= 0 else 0
            number += matrices[id(child)] if with_weights and not network.shared else 0
        return Step(node, tuple(below), matrix=matrix)

    return recurse(visit, (network.shape, stand_in(0, network.shape), 0))


_ALL_ROWS, _ALL_COLUMNS = -1, -2


def _stand_in(rows: str, network: Network) -> Callable[[int, Convnet], int]:
    """Maps a subnetwork's first input to an equivalent one, or says that it lies on one side."""
    block = 1 if rows == "even" else int(rows[7:]) if rows.startswith("blocks:") else None

    def rows_below(variable: int) -> int:
        if block is not None:
            return variable // (2 * block) * block + min(block, variable % (2 * block))
        if rows == "first-half":
            return min(variable, network.inputs // 2)
        return bisect_left(listed, variable)

    listed = [] if block or rows == "first-half" else list(map(int, rows.split(",")))
    if network.variables is not None:
        listed = [i for i, v in enumerate(network.variables) if rows_below(v + 1) > rows_below(v)]
        block, rows = None, "listed"

    def stand_in(start: int, node: Convnet) -> int:
        inside = rows_below(start + node.inputs) - rows_below(start)
        if inside in (0, node.inputs):
            return _ALL_ROWS if inside else _ALL_COLUMNS
        return start if block is None else start % (2 * block)

    return stand_in
