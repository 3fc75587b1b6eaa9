"""A network as a list of nodes in pre-order: what every reader makes, and every writer takes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from cacsym.errors import InputError, LimitError
from cacsym.files.arrays import MatrixReader, as_array, is_list
from cacsym.files.numbers import to_integer
from cacsym.files.places import Place, unexpected
from cacsym.network.circuit import Network
from cacsym.network.convnet import Conv, Convnet, Input, Pool, fold, pool
from cacsym.network.matrices import RationalMatrix, Shape

MAX_NODES = 2**20


class Node(NamedTuple):
    """`fields` are those of a network file's node. Its children follow it in the list."""

    fields: Mapping[str, Any]
    children: int
    place: Place


class Tree(NamedTuple):
    """A checked network. `matrices` has one matrix for each convolution, shared or not."""

    shape: Convnet
    variables: tuple[int, ...] | None = None
    matrices: tuple[RationalMatrix, ...] | None = None


def _too_many_nodes(what: object) -> LimitError:
    return LimitError(
        f"{what}: the limit for a network written out node by node is {MAX_NODES:,} nodes; "
        "an rs list describes a layered network of any size"
    )


def assemble(nodes: Iterable[Node]) -> Tree:
    """Check each node, and that its size suits its parent. Errors name the node's place."""
    reader = MatrixReader()
    sized: list[tuple[Node, Input | Shape | None]] = []
    variables: list[tuple[Place, int | None]] = []
    matrices: list[tuple[Place, RationalMatrix | None]] = []
    for node in nodes:
        fields, place = node.fields, node.place
        if len(sized) == MAX_NODES:
            raise _too_many_nodes(sized[0][0].place)
        if "input" in fields:
            sized.append((node, Input(to_integer(fields["input"], place / "input", least=1))))
            variable = None
            if "variable" in fields:
                variable = to_integer(fields["variable"], place / "variable", least=0)
            variables.append((place, variable))
        elif "conv" in fields:
            shape, matrix = _read_conv(fields["conv"], place / "conv", reader)
            sized.append((node, shape))
            matrices.append((place, matrix))
        elif node.children < 2:
            raise InputError(f"{place}: a pool needs at least 2 children, found {node.children}")
        else:
            sized.append((node, None))
    order = _all_or_none(variables, "variable")
    if order is not None:
        check_variables(order, [place for place, _ in variables])
    return Tree(_join(sized), order, _all_or_none(matrices, "matrix"))


def _read_conv(
    value: Any, place: Place, reader: MatrixReader
) -> tuple[Shape, RationalMatrix | None]:
    if isinstance(value, RationalMatrix):
        return Shape(len(value), len(value.numerators[0])), value
    if is_list(value) or hasattr(value, "shape"):
        array = as_array(value, place)
        if array.shape == (2,):
            sizes = (to_integer(array.entries[i], place / i, least=1) for i in (0, 1))
            return Shape(*sizes), None
        if len(array.shape) == 2 and 0 not in array.shape:
            return Shape(*array.shape), reader.read(array, Shape(*array.shape))
    raise unexpected(place, "a shape [rows, columns] or a matrix as a list of rows", value)


def _all_or_none(values: list[tuple[Place, Any]], what: str) -> tuple[Any, ...] | None:
    lacking = [place for place, value in values if value is None]
    if len(lacking) == len(values):
        return None
    if lacking:
        raise InputError(
            f"{lacking[0]}: no {what} here, though other nodes have one; give every {what} or none"
        )
    return tuple(value for _, value in values)


def check_variables(variables: tuple[int, ...], places: list[Place]) -> None:
    """The variables must be 0 to N - 1, each once."""
    seen: dict[int, Place] = {}
    for variable, place in zip(variables, places, strict=True):
        if variable >= len(variables):
            raise unexpected(place, f"a variable from 0 to {len(variables) - 1}", variable)
        if variable in seen:
            raise InputError(f"{place}: variable {variable} is already read at {seen[variable]}")
        seen[variable] = place


def _join(sized: list[tuple[Node, Input | Shape | None]]) -> Convnet:
    """Build from the last node to the first. Equal subnetworks are built once."""
    made: dict[object, Convnet] = {}
    stack: list[Convnet] = []
    for node, size in reversed(sized):
        below = [stack.pop() for _ in range(node.children)]
        key = (size.size if isinstance(size, Input) else size, *map(id, below))
        if key not in made:
            made[key] = size if isinstance(size, Input) else _parent(size, below, node.place)
        stack.append(made[key])
    return stack[0]


def _parent(shape: Shape | None, below: list[Convnet], place: Place) -> Convnet:
    size = below[0].output_size
    if shape is None:
        for index, child in enumerate(below):
            if child.output_size != size:
                raise InputError(
                    f"{place}: a pool needs vectors of one size, found size {size} from child 0 "
                    f"and size {child.output_size} from child {index}"
                )
        return pool(*below)
    if shape.columns != size:
        raise InputError(
            f"{place}: a {shape.rows}x{shape.columns} convolution needs a vector of size "
            f"{shape.columns}, found size {size}"
            + ("; is it transposed?" if shape.rows == size else "")
        )
    return Conv(shape, below[0])


def factors(net: Convnet) -> list[Convnet]:
    """What a pool multiplies, with the pools nested in it dissolved."""
    found: list[Convnet] = []
    stack = [net]
    while stack:
        node = stack.pop()
        if isinstance(node, Pool):
            stack += node.right, node.left
        else:
            found.append(node)
    return found


def convnet_nodes(net: Convnet, variables: Iterable[int] | None = None) -> Iterator[Node]:
    """The nodes of a convnet. Pools directly inside one another become one."""

    def count(node: Convnet, below: Any) -> int:
        inner = sum(isinstance(child, Pool) for child in node.children)
        return int(1 + sum(below) - (inner if isinstance(node, Pool) else 0))

    if fold(net, count) > MAX_NODES:
        raise _too_many_nodes("network")
    order = None if variables is None else iter(variables)
    stack = [(net, Place("network"))]
    while stack:
        node, place = stack.pop()
        if isinstance(node, Input):
            variable = {} if order is None else {"variable": next(order)}
            yield Node({"input": node.size, **variable}, 0, place)
        elif isinstance(node, Conv):
            yield Node({"conv": node.shape if node.matrix is None else node.matrix}, 1, place)
            stack.append((node.of, place / "of"))
        else:
            below = factors(node)
            yield Node({}, len(below), place)
            stack += reversed([(child, place / "pool" / i) for i, child in enumerate(below)])


def network_nodes(network: Network) -> Iterator[Node]:
    """The nodes of a network, with its weights and variables if it has them."""
    return convnet_nodes(network.convnet(), network.variables)
