"""Making a `Network` node by node, as every reader does, and listing its nodes for writing."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from cacsym.errors import InputError, LimitError
from cacsym.files.arrays import MatrixReader, as_array, is_list
from cacsym.files.numbers import to_integer
from cacsym.files.places import Place, unexpected
from cacsym.network.circuit import Network
from cacsym.network.convnet import Conv, Convnet, Input, Pool, factors, fold, pool
from cacsym.network.matrices import RationalMatrix, Shape

MAX_NODES = 2**20


class Builder:
    """Takes a tree's nodes in pre-order. Errors name the place of the node at fault."""

    def __init__(self, place: Place) -> None:
        self._place = place
        self._reader = MatrixReader()
        #: An input, a convolution's shape, or a pool's number of children.
        self._nodes: list[tuple[Input | Shape | int, Place]] = []
        self._variables: list[tuple[int | None, Place]] = []
        self._matrices: list[tuple[RationalMatrix | None, Place]] = []

    def input(self, size: int, variable: int | None, place: Place) -> None:
        self._variables.append((variable, place))
        self._add(Input(size), place)

    def read_input(self, fields: Mapping[str, Any], size_key: str, place: Place) -> None:
        """An input, from a user's fields with its size and perhaps its `variable`."""
        size, variable = to_integer(fields.get(size_key), place / size_key, least=1), None
        if "variable" in fields:
            variable = to_integer(fields["variable"], place / "variable", least=0)
        self.input(size, variable, place)

    def conv(self, shape_or_matrix: Any, place: Place) -> None:
        shape, matrix = self._read_conv(shape_or_matrix, place / "conv")
        self._matrices.append((matrix, place))
        self._add(shape, place)

    def pool(self, children: int, place: Place) -> None:
        if children < 2:
            raise InputError(f"{place}: a pool needs at least 2 children, found {children}")
        self._add(children, place)

    def network(self, y: int = 0) -> Network:
        """The unshared network. Equal subnetworks are built once."""
        if variables := _all_or_none(self._variables, "variable"):
            self._check_variables()
        made: dict[object, Convnet] = {}
        stack: list[Convnet] = []
        for node, place in reversed(self._nodes):
            if isinstance(node, Input):
                stack.append(made.setdefault(node.size, node))
                continue
            below = [stack.pop() for _ in range(1 if isinstance(node, Shape) else node)]
            if (key := (node, *map(id, below))) not in made:
                made[key] = _parent(node, below, place)
            stack.append(made[key])
        return Network(stack[0], False, y, variables, _all_or_none(self._matrices, "matrix"))

    def _add(self, node: Input | Shape | int, place: Place) -> None:
        self._nodes.append((node, place))
        _require_few_nodes(len(self._nodes), self._place)

    def _read_conv(self, value: Any, place: Place) -> tuple[Shape, RationalMatrix | None]:
        if isinstance(value, RationalMatrix):
            return value.shape, value
        if is_list(value) or hasattr(value, "shape"):
            array = as_array(value, place)
            if array.shape == (2,):
                sizes = (to_integer(array.entries[i], place / i, least=1) for i in (0, 1))
                return Shape(*sizes), None
            if len(array.shape) == 2 and 0 not in array.shape:
                return Shape(*array.shape), self._reader.read(array, Shape(*array.shape))
        raise unexpected(place, "a shape [rows, columns] or a matrix as a list of rows", value)

    def _check_variables(self) -> None:
        variables = range(len(self._variables))
        seen: dict[object, Place] = {}
        for number, place in self._variables:
            if number not in variables:
                raise unexpected(place, f"a variable from 0 to {variables[-1]}", number)
            if number in seen:
                raise InputError(f"{place}: variable {number} is already read at {seen[number]}")
            seen[number] = place


def _require_few_nodes(count: int, place: object) -> None:
    if count > MAX_NODES:
        raise LimitError(
            f"{place}: the limit for a network written out node by node is {MAX_NODES:,} nodes; "
            "an rs list describes a layered network of any size"
        )


def _all_or_none(values: Sequence[tuple[Any, Place]], what: str) -> tuple[Any, ...] | None:
    lacking = [place for value, place in values if value is None]
    if 0 < len(lacking) < len(values):
        raise InputError(
            f"{lacking[0]}: no {what} here, though other nodes have one; give every {what} or none"
        )
    return tuple(value for value, _ in values if value is not None) or None


def _parent(node: Shape | int, below: list[Convnet], place: Place) -> Convnet:
    size = below[0].output_size
    if isinstance(node, Shape):
        try:
            return Conv(node, below[0])
        except InputError as error:
            hint = "; is it transposed?" if node.rows == size else ""
            raise InputError(f"{place}: {error}{hint}") from None
    for index, child in enumerate(below):
        if child.output_size != size:
            raise InputError(
                f"{place}: a pool needs vectors of one size, found size {size} from child 0 "
                f"and size {child.output_size} from child {index}"
            )
    return pool(*below)


def written_nodes(net: Convnet) -> Iterator[tuple[Convnet, int]]:
    """Each node in pre-order, with its number of children. Pools inside pools become one."""

    def count(node: Convnet, below: Sequence[int]) -> int:
        inner = sum(isinstance(child, Pool) for child in node.children)
        return 1 + sum(below) - (inner if isinstance(node, Pool) else 0)

    _require_few_nodes(fold(net, count), "network")
    stack = [net]
    while stack:
        node = stack.pop()
        children = factors(node) if isinstance(node, Pool) else node.children
        yield node, len(children)
        stack += reversed(children)
