"""What a network computes, literally as the AFP defines it, over any commutative ring.

These functions cost as much as the tensor has entries. The provers are tested against them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from operator import mul

from cacsym.errors import InputError, LimitError
from cacsym.network.convnet import Conv, Convnet, Input, distinct_nodes, fold, preorder
from cacsym.network.matrices import Scalar
from cacsym.network.weights import matrix_of

MAX_TENSOR_ENTRIES = 2**24


@dataclass(frozen=True)
class Tensor:
    """Dimensions and entries, with the last mode fastest."""

    dims: tuple[int, ...]
    vec: tuple[Scalar, ...]

    def lookup(self, indices: Sequence[int]) -> Scalar:
        position = 0
        for dim, index in zip(self.dims, indices, strict=True):
            position = position * dim + range(dim)[index]
        return self.vec[position]


def _plain(vector: Sequence[Scalar]) -> list[Scalar]:
    """NumPy's integers wrap round in silence, so they become Python's."""
    return [x.item() if hasattr(x, "dtype") else x for x in vector]


def evaluate_net(net: Convnet, inputs: Sequence[Sequence[Scalar]]) -> list[Scalar]:
    """The output vector, for input vectors listed left to right.

    >>> from cacsym.network import Conv, Input, Pool
    >>> evaluate_net(Conv([[1, 1]], Pool(Input(2), Input(2))), [[1, 2], [3, 4]])
    [11]
    """
    if len(inputs) != net.inputs:
        raise InputError(f"expected {net.inputs} input vectors, found {len(inputs)}")
    unread = list(inputs)
    stack: list[list[Scalar]] = []
    for node in reversed(list(preorder(net))):
        if isinstance(node, Input):
            stack.append(_plain(unread.pop()))
            if len(stack[-1]) != node.size:
                raise InputError(
                    f"input {len(unread)}: expected {node.size} entries, found {len(stack[-1])}"
                )
        elif isinstance(node, Conv):
            stack[-1] = [sum(map(mul, row, stack[-1])) for row in map(_plain, matrix_of(node))]
        else:
            stack.append(list(map(mul, stack.pop(), stack.pop())))
    return stack[0]


def tensors_from_net(net: Convnet) -> list[Tensor]:
    """One tensor for each output: the coefficients of the multilinear map that it computes."""
    too_many = MAX_TENSOR_ENTRIES + 1
    entries = fold(net, lambda n, below: min(too_many, prod(below) if below else n.output_size))
    if entries * max(node.output_size for node in distinct_nodes(net)) > MAX_TENSOR_ENTRIES:
        raise LimitError(
            f"the tensors would pass the limit of {MAX_TENSOR_ENTRIES:,} entries; "
            "certify, rank and polynomial work without them"
        )
    return fold(net, _tensors)


def _tensors(node: Convnet, below: Sequence[list[Tensor]]) -> list[Tensor]:
    if isinstance(node, Input):
        channels = range(node.size)
        return [Tensor((node.size,), tuple(int(i == c) for i in channels)) for c in channels]
    if isinstance(node, Conv):
        fibres = list(zip(*(tensor.vec for tensor in below[0]), strict=True))
        return [
            Tensor(below[0][0].dims, tuple(sum(map(mul, row, fibre)) for fibre in fibres))
            for row in map(_plain, matrix_of(node))
        ]
    return [
        Tensor(left.dims + right.dims, tuple(a * b for a in left.vec for b in right.vec))
        for left, right in zip(*below, strict=True)
    ]
