"""The AFP's `convnet`: `Input M`, `Conv A net` or `Pool net net`.

Nodes are immutable and checked when they are made, so every network is a `valid_net`. One object
may stand in many places, which keeps 2^64 inputs small. Nothing here recurses.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from numbers import Integral
from typing import Any, TypeAlias, TypeGuard, TypeVar

from cacsym.errors import InputError
from cacsym.network.matrices import Matrix, RationalMatrix, Shape

T = TypeVar("T")


class _Node:
    children: tuple[Convnet, ...]
    output_size: int
    inputs: int  #: how many inputs lie below
    _hash: int

    def _settle(self, output_size: int, *children: Convnet) -> None:
        self.__dict__.update(
            children=children,
            output_size=output_size,
            inputs=sum(child.inputs for child in children) or 1,
            _hash=hash((output_size, *children)),
        )

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self: Any, other: Any) -> bool:
        if not isinstance(other, _Node) or self._hash != other._hash:
            return False
        numbers: dict[object, int] = {}

        def number(node: Convnet, below: Sequence[int]) -> int:
            matrix = node.matrix if isinstance(node, Conv) else None
            entries = None if matrix is None else tuple(map(tuple, matrix))
            return numbers.setdefault((node.output_size, entries, *below), len(numbers))

        both: tuple[Any, Any] = self, other
        return self is other or fold(both[0], number) == fold(both[1], number)

    def __reduce__(self: Any) -> tuple[Any, ...]:
        """Pickle and copy as a flat table, since both recurse through nested objects."""
        return getattr, (NodeTable.of(self), "root")

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.inputs} inputs, output size {self.output_size}>"


@dataclass(frozen=True, eq=False, repr=False)
class Input(_Node):
    """An input vector of this size."""

    size: int

    def __post_init__(self) -> None:
        self._settle(_positive(self.size, "an input's size"))


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Conv(_Node):
    """`Conv(A, of)` multiplies by A: a matrix, or only its shape `(rows, columns)`."""

    shape: Shape
    matrix: Matrix | None
    of: Convnet

    def __init__(self, A: tuple[int, int] | Matrix, of: Convnet) -> None:
        given: Any = A
        if len(given) == 2 and not hasattr(given[0], "__len__"):
            matrix, (rows, columns) = None, given
        elif isinstance(given, RationalMatrix):
            matrix, (rows, columns) = given, given.shape
        else:
            matrix, rows, columns = given, len(given), len(given[0]) if len(given) else 0
        if isinstance(matrix, list | tuple) and any(len(row) != columns for row in matrix):
            raise InputError("the rows of a matrix must be equally long")
        shape = Shape(_positive(rows, "a matrix's rows"), _positive(columns, "a matrix's columns"))
        if shape.columns != of.output_size:
            raise InputError(
                f"a {rows}x{columns} convolution needs a vector of size {columns}, "
                f"found size {of.output_size}"
            )
        self.__dict__.update(shape=shape, matrix=matrix, of=of)
        self._settle(shape.rows, of)


@dataclass(frozen=True, eq=False, repr=False)
class Pool(_Node):
    """The componentwise product of two vectors."""

    left: Convnet
    right: Convnet

    def __post_init__(self) -> None:
        if self.left.output_size != self.right.output_size:
            raise InputError(
                "a pool needs vectors of one size, "
                f"found sizes {self.left.output_size} and {self.right.output_size}"
            )
        self._settle(self.left.output_size, self.left, self.right)


Convnet: TypeAlias = Input | Conv | Pool


class NodeTable:
    """The distinct nodes of a convnet, children first and the root last.

    Its rows are the flat form that certificates and pickles hold. They name children by number.

    >>> NodeTable.of(Conv((1, 2), Pool(*[Input(2)] * 2))).rows()
    [{'input': 2}, {'pool': [0, 0]}, {'conv': [1, 2], 'of': 1}]
    """

    def __init__(self, nodes: Sequence[Convnet]) -> None:
        self.nodes, self.root = nodes, nodes[-1]
        self._numbers = {id(node): i for i, node in enumerate(nodes)}

    @classmethod
    def of(cls, net: Convnet) -> NodeTable:
        return cls(distinct_nodes(net))

    @classmethod
    def from_rows(cls, rows: Iterable[Mapping[str, Any]]) -> NodeTable:
        nodes: list[Convnet] = []
        for row in rows:
            match row:
                case {"input": size}:
                    nodes.append(Input(size))
                case {"conv": matrix_or_shape, "of": child}:
                    nodes.append(Conv(matrix_or_shape, nodes[child]))
                case {"pool": [left, right]}:
                    nodes.append(Pool(nodes[left], nodes[right]))
                case _:
                    raise InputError("expected an input, a convolution or a pool in each row")
        return cls(nodes)

    def number(self, node: Convnet) -> int:
        return self._numbers[id(node)]

    def rows(self) -> list[dict[str, Any]]:
        return list(map(self._row, self.nodes))

    def _row(self, node: Convnet) -> dict[str, Any]:
        match node:
            case Input():
                return {"input": node.output_size}
            case Conv():
                matrix_or_shape = list(node.shape) if node.matrix is None else node.matrix
                return {"conv": matrix_or_shape, "of": self.number(node.of)}
            case Pool():
                return {"pool": [self.number(node.left), self.number(node.right)]}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NodeTable) and self.rows() == other.rows()

    def __reduce__(self) -> tuple[Any, ...]:
        return NodeTable.from_rows, (self.rows(),)


def _positive(value: object, what: str) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 1:
        raise InputError(f"{what} must be a positive integer, found {value!r}")
    return int(value)


def pool(*children: Convnet) -> Convnet:
    """A pool of any arity, nested to the right."""
    return reduce(lambda right, left: Pool(left, right), reversed(children))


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


def is_pair(node: Convnet) -> TypeGuard[Pool]:
    return isinstance(node, Pool) and node.inputs == 2


def distinct_nodes(net: Convnet) -> list[Convnet]:
    """Each node object once, children before parents, left before right.

    On a chain of 30,000 inputs NetworkX takes eight times as long, and 0.28 s to import.
    """
    order: list[Convnet] = []
    seen: set[int] = set()
    stack = [(net, False)]
    while stack:
        node, finished = stack.pop()
        if finished:
            order.append(node)
        elif id(node) not in seen:
            seen.add(id(node))
            stack.append((node, True))
            stack.extend((child, False) for child in reversed(node.children))
    return order


def preorder(net: Convnet) -> Iterator[Convnet]:
    """Every place in the tree, parents first, left before right: the order of the weights."""
    stack = [net]
    while stack:
        node = stack.pop()
        yield node
        stack.extend(reversed(node.children))


def fold(net: Convnet, combine: Callable[[Convnet, Sequence[T]], T]) -> T:
    """`combine(node, results for its children)` from the inputs upwards, once per node object."""
    results: dict[int, T] = {}
    for node in distinct_nodes(net):
        results[id(node)] = combine(node, [results[id(child)] for child in node.children])
    return results[id(net)]


def input_sizes(net: Convnet) -> list[int]:
    """The sizes of the inputs, left to right."""
    return [node.size for node in preorder(net) if isinstance(node, Input)]


def output_size(net: Convnet) -> int:
    """The size of the output vector."""
    return net.output_size


def remove_weights(net: Convnet) -> Convnet:
    """The same network with shapes for matrices. Equal subnetworks become one object."""
    made: dict[tuple[int, ...], Convnet] = {}

    def strip(node: Convnet, below: Sequence[Convnet]) -> Convnet:
        key = (node.output_size, *map(id, below))
        if key not in made:
            if isinstance(node, Conv):
                made[key] = Conv(node.shape, below[0])
            else:
                made[key] = Pool(*below) if below else node
        return made[key]

    return fold(net, strip)
