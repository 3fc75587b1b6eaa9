"""The network that equals an unfolded circuit exactly. No weight is rounded on the way."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from math import lcm, prod

import numpy as np

from cacsym.engine.floats import Array, einsum
from cacsym.files.cirkit.blocks import BlockTree, SumBlock, as_blocks, readers
from cacsym.files.cirkit.layers import Node, Variable
from cacsym.files.places import Place
from cacsym.files.tensors.assembly import require_few_weights
from cacsym.files.tree import Builder
from cacsym.network.circuit import Network
from cacsym.network.features import Gaussians, Table
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import TensorNetwork, matrix_shape

#: For all the mixing blocks together. A core's entries are products of a dozen weights, so long.
MAX_CORE_ENTRIES = 2**20

_Tensor = tuple[RationalMatrix, tuple[int, ...]]


def as_network(
    root: Node, variables: Sequence[Variable], y: int
) -> tuple[Network | TensorNetwork, BlockTree]:
    """A convnet if the circuit is one, else a tensor network; and the blocks that it computes."""
    blocks = as_blocks(root, variables)
    is_convnet = all(node.kind == "hadamard" or len(node.children) < 2 for node in readers(root))
    network = _convnet(root, variables, y) if is_convnet else _tensor_network(blocks, y)
    return _with_gaussians(network, variables), blocks


def _convnet(root: Node, variables: Sequence[Variable], y: int) -> Network:
    numbers = {variable.node: number for number, variable in enumerate(variables)}
    builder, stack = Builder(Place("circuit")), [root]
    while stack:
        node = stack.pop()
        if node.weight is not None:
            builder.conv(_exact(node.weight), Place(node.layer))
        elif node.children:
            builder.pool(len(node.children), Place(node.layer))
        else:
            builder.input(node.size, numbers[node], Place(node.layer))
        stack += reversed(node.children)
    return builder.network(y)


def _tensor_network(blocks: BlockTree, y: int) -> TensorNetwork:
    sizes = list(blocks.sizes)
    mixing = [block for block in blocks.blocks if len(block.branches) > 1]
    entries = sum(prod(sizes[i] for i in (block.output, *block.inputs)) for block in mixing)
    tensors: list[_Tensor] = []
    if sizes[0] > 1:
        tensors.append((RationalMatrix.of([[int(i == y) for i in range(sizes[0])]]), (0,)))
    for block in blocks.blocks:
        if len(block.branches) == 1:
            tensors += [(_exact(array), indices) for array, indices in block.branches[0]]
        elif entries <= MAX_CORE_ENTRIES:
            tensors.append(_core(block))
        else:
            tensors += _switched(block, len(sizes))
            sizes.append(len(block.branches))
    named = [(None, indices) for _, indices in tensors]
    network = TensorNetwork.named(named, dict(enumerate(sizes)), blocks.variables)
    require_few_weights(network)
    weights = tuple(matrix for matrix, _ in tensors)
    return replace(network, weights=weights, index_names=(), array_names=())


def _exact(array: Array) -> RationalMatrix:
    return RationalMatrix.from_floats(array.reshape(matrix_shape(array.shape)))


def _core(block: SumBlock) -> _Tensor:
    """The block as one tensor, contracted over the integers. Rounding it would raise its ranks."""
    indices, terms = (block.output, *block.inputs), []
    for branch in block.branches:
        matrices = [_exact(array) for array, _ in branch]
        operands = (
            (matrix.integer_array().reshape(array.shape), axes)
            for matrix, (array, axes) in zip(matrices, branch, strict=True)
        )
        terms.append((einsum(*operands, keep=indices), prod(m.denominator for m in matrices)))
    common = lcm(*(denominator for _, denominator in terms))
    total = np.sum([term * (common // denominator) for term, denominator in terms], axis=0)
    rows = total.reshape(matrix_shape(total.shape)).tolist()
    return RationalMatrix(tuple(map(tuple, rows)), common), indices


def _switched(block: SumBlock, switch: int) -> Iterator[_Tensor]:
    """The block's pieces, each with one more index, which says whose turn it is in the sum.

    Out of its turn, a piece is 1 where its indices inside the block are 0, and otherwise 0. The
    whole branch is then 1, whatever the block's output and inputs are.
    """
    outer = {block.output, *block.inputs}
    for turn, branch in enumerate(block.branches):
        for array, indices in branch:
            turns = np.zeros((len(block.branches), *array.shape), array.dtype)
            turns[(slice(None), *(slice(None) if i in outer else 0 for i in indices))] = 1
            turns[turn] = array
            yield _exact(turns), (switch, *indices)


def _with_gaussians(
    network: Network | TensorNetwork, variables: Sequence[Variable]
) -> Network | TensorNetwork:
    """The network with its Gaussians as features, if all its inputs have them."""
    if any(variable.means is None for variable in variables):
        return network

    def exact(rows: Iterable[Array | None]) -> Table:
        return tuple(tuple(map(Fraction, np.asarray(row).tolist())) for row in rows)

    means, deviations = exact(v.means for v in variables), exact(v.deviations for v in variables)
    return replace(network, features=Gaussians(means, deviations))
