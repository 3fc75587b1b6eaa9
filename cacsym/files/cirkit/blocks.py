"""A circuit as tensors, grouped into blocks: multilinear maps that form a tree.

A sum of one layer is a block with one tensor. A sum of several layers, as where a quad graph mixes
two partitions of four quadrants, is a block with a branch for each. All its branches must end in
the same vectors, so that their sum is again one multilinear map.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cacsym.engine.floats import Array
from cacsym.errors import InputError
from cacsym.files.cirkit.layers import Node, Variable

#: An array, and the index on each of its axes. The first is that of its output.
IndexedArray = tuple[Array, tuple[int, ...]]


class SumBlock(NamedTuple):
    """The sum of its branches. Each is a tree of pieces from the output down, parents first."""

    output: int
    inputs: tuple[int, ...]
    branches: Sequence[Sequence[IndexedArray]]


class BlockTree(NamedTuple):
    """Parents come first, and index 0 is the output. Vectors with one index are multiplied."""

    blocks: Sequence[SumBlock]
    sizes: Sequence[int]
    variables: Sequence[int]


def readers(root: Node) -> Counter[Node]:
    """How many times each node is read."""
    counts, stack = Counter([root]), [root]
    while stack:
        for child in stack.pop().children:
            counts[child] += 1
            if counts[child] == 1:
                stack.append(child)
    return counts


def as_blocks(root: Node, variables: Sequence[Variable]) -> BlockTree:
    walk = _Walk(root)
    blocks, indices = [], {}
    stack = [(root, walk.new_index(root))]
    while stack:
        node, index = stack.pop()
        if node in indices:
            raise InputError(
                f"{node.layer} is read in several places, other than by the partitions of one "
                "mixing layer; cacsym reads trees and quad graphs"
            )
        indices[node] = index
        if node.kind == "hadamard":
            stack += [(child, index) for child in reversed(node.children)]
        elif node.kind != "input":
            branches, below = (
                walk.mixture(node, index) if len(node.children) > 1 else walk.single(node, index)
            )
            blocks.append(SumBlock(index, tuple(each for _, each in below), branches))
            stack += reversed(below)
    return BlockTree(blocks, walk.sizes, [indices[variable.node] for variable in variables])


_Branches = tuple[list[list[IndexedArray]], list[tuple[Node, int]]]


class _Walk:
    def __init__(self, root: Node) -> None:
        self.readers = readers(root)
        self.sizes: list[int] = []

    def new_index(self, node: Node) -> int:
        self.sizes.append(node.size)
        return len(self.sizes) - 1

    def single(self, node: Node, index: int) -> _Branches:
        """The one branch of a sum of one layer, and the nodes that it reads with their indices."""
        array, factors = _tensor(node, node.weight, node.children[0])
        below = [(factor, self.new_index(factor)) for factor in factors]
        return [[(array, (index, *(each for _, each in below)))]], below

    def mixture(self, top: Node, index: int) -> _Branches:
        """As `single`, for a sum of several layers. Its branches end at the nodes they share."""
        shared: dict[Node, int] = {}
        branches, ends = [], []
        for number, child in enumerate(top.children):
            columns = slice(number * child.size, (number + 1) * child.size)
            weight = None if top.weight is None else top.weight[:, columns]
            pieces, read = self._branch(top, (*_tensor(top, weight, child), index), shared)
            branches.append(pieces)
            ends.append(read)
        if any(read != Counter(shared.keys()) for read in ends):
            raise _not_a_block(top)
        return branches, list(shared.items())

    def _branch(
        self, top: Node, first: tuple[Array, Sequence[Node], int], shared: dict[Node, int]
    ) -> tuple[list[IndexedArray], Counter[Node]]:
        pieces: list[IndexedArray] = []
        read: Counter[Node] = Counter()
        waiting: list[tuple[Node, int]] = []

        def is_end(node: Node) -> bool:
            return self.readers[node] > 1 or node.kind == "input"

        def add(array: Array, factors: Sequence[Node], output: int) -> None:
            indices = [output]
            for factor in factors:
                if is_end(factor):
                    read[factor] += 1
                    if factor not in shared:
                        shared[factor] = self.new_index(factor)
                    indices.append(shared[factor])
                else:
                    indices.append(self.new_index(factor))
                    waiting.append((factor, indices[-1]))
            pieces.append((array, tuple(indices)))

        add(*first)
        while waiting:
            node, index = waiting.pop()
            if is_end(node):  # each branch multiplies it by other vectors, so it needs a copy
                add(np.identity(node.size, np.float32), [node], index)
            elif node.kind == "hadamard":
                waiting += [(child, index) for child in node.children]
            elif node.kind == "sum" and len(node.children) > 1:
                raise _not_a_block(top)
            else:
                add(*_tensor(node, node.weight, node.children[0]), index)
        return pieces, read


def _tensor(node: Node, weight: Array | None, child: Node) -> tuple[Array, Sequence[Node]]:
    """A sum's weights on one child, with an axis for each factor if that is a Kronecker product."""
    if weight is None:
        raise InputError(f"{node.layer} is read only where a sum layer follows it")
    factors = child.children if child.kind == "kronecker" else (child,)
    return weight.reshape(node.size, *(factor.size for factor in factors)), factors


def _not_a_block(node: Node) -> InputError:
    return InputError(
        f"{node.layer} mixes partitions that do not end in the same regions, as Poon-Domingos "
        "graphs do; cacsym reads trees and quad graphs"
    )
