"""Network files: a tree of `input`, `conv` and `pool` nodes in JSON."""

from collections.abc import Mapping
from functools import cache, partial
from math import gcd
from typing import Any

from cacsym.errors import InputError
from cacsym.files.arrays import MatrixReader, is_list
from cacsym.files.memory import collector_paused
from cacsym.files.nonzeros import NonzerosReader
from cacsym.files.places import Place, describe, unexpected
from cacsym.files.tree import Builder, written_nodes
from cacsym.network.circuit import Network
from cacsym.network.convnet import Conv, Input
from cacsym.network.matrices import RationalMatrix

_KEYS = {"input": ("input", "variable"), "conv": ("conv", "of"), "pool": ("pool",)}
_DEEPEST_INDENT = 16
#: Up to this many entries in all, a network is written with its zeros, as plain lists of rows.
_MOST_IN_FULL = 2**20


def read_network(document: Any, name: str, y: int) -> Network:
    """The network in a parsed network file."""
    builder, nonzeros = Builder(Place(name)), NonzerosReader(MatrixReader())
    stack = [(document, Place(name))]
    while stack:
        fields, place = stack.pop()
        stack += reversed(children := _children(fields, place))
        if "input" in fields:
            builder.read_input(fields, "input", place)
        elif isinstance(fields.get("conv"), Mapping):
            builder.conv(nonzeros.read_object(fields["conv"], place / "conv"), place)
        elif "conv" in fields:
            builder.conv(fields["conv"], place)
        else:
            builder.pool(len(children), place)
    return builder.network(y)


def _children(fields: Any, place: Place) -> list[tuple[Any, Place]]:
    kinds = [kind for kind in _KEYS if kind in fields] if isinstance(fields, Mapping) else []
    if len(kinds) != 1:
        raise unexpected(place, 'a node with one of "input", "conv" and "pool"', fields)
    [kind] = kinds
    for key in fields:
        if key not in _KEYS[kind]:
            known = " and ".join(map(describe, _KEYS[kind]))
            raise unexpected(place, f"only {known} in this node", key)
    if kind == "input":
        return []
    if kind == "conv":
        if "of" not in fields:
            raise InputError(f'{place}: a convolution needs "of", the node that it reads')
        return [(fields["of"], place / "of")]
    place /= "pool"
    if not is_list(fields["pool"]):
        raise unexpected(place, "a list of nodes", fields["pool"])
    return [(child, place / i) for i, child in enumerate(fields["pool"])]


@collector_paused()
def network_text(network: Network) -> str:
    """A network file, with a line for each child of a pool. Entries are integers or "p/q".

    >>> from cacsym.network import deep_model
    >>> print(network_text(Network(deep_model([1, 3, 2]))), end="")
    {"conv": [1, 3], "of": {"pool": [
      {"conv": [3, 2], "of": {"input": 2}},
      {"conv": [3, 2], "of": {"input": 2}}]}}
    """
    parts: list[str] = []
    unclosed: list[list[str]] = []  # for each open node, what follows each child still to come
    pools, in_full = 0, network.weight_space_dim <= _MOST_IN_FULL
    variables = iter(network.variables or ())
    for node, children in written_nodes(network.convnet()):
        if isinstance(node, Conv):
            parts.append(f'{{"conv": {_conv_text(node, in_full)}, "of": ')
            unclosed.append(["}"])
        elif not isinstance(node, Input):
            pools += 1
            line = "\n" + "  " * min(pools, _DEEPEST_INDENT)
            parts.append('{"pool": [' + line)
            unclosed.append(["]}", *["," + line] * (children - 1)])
        else:
            variable = f', "variable": {next(variables)}' if network.variables else ""
            parts.append(f'{{"input": {node.size}{variable}}}')
            while unclosed:
                parts.append(unclosed[-1].pop())
                if unclosed[-1]:
                    break
                unclosed.pop()
                pools -= parts[-1] == "]}"
    return "".join(parts) + "\n"


def _conv_text(conv: Conv, in_full: bool) -> str:
    if conv.matrix is None:
        return str(list(conv.shape))
    matrix = RationalMatrix.of(conv.matrix)
    if in_full or not matrix.is_mostly_zero:
        return matrix_text(matrix)
    rows, columns, values = matrix.nonzeros()
    places = f'"rows": {rows.tolist()}, "columns": {columns.tolist()}'
    return f'{{"shape": {list(matrix.shape)}, {places}, "values": {row_text(values)}}}'


def row_text(matrix: RationalMatrix) -> str:
    """The one row of a matrix, as a list in JSON."""
    return matrix_text(matrix)[1:-1]


def matrix_text(matrix: RationalMatrix) -> str:
    """A list of rows in JSON."""
    entry = cache(partial(entry_text, denominator=matrix.denominator))
    rows = (f"[{', '.join(map(entry, row))}]" for row in matrix.integer_rows())
    return f"[{', '.join(rows)}]"


def entry_text(numerator: int, denominator: int) -> str:
    """A weight in JSON: an integer, or "p/q"."""
    common = gcd(numerator, denominator)
    above, below = numerator // common, denominator // common
    if below > 1:
        return f'"{above}/{below}"'
    return str(above) if abs(above) <= 2**53 else f'"{above}"'  # other readers would round it
