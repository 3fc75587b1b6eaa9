"""The numbering of weights: pre-order from the root, each matrix row by row.

When weights are shared, both children of a pool read from the same offset.
"""

from collections.abc import Callable, Sequence

from cacsym.errors import InputError
from cacsym.network.convnet import Conv, Convnet, Input, Pool, distinct_nodes
from cacsym.network.matrices import Matrix, Scalar, Shape, extract_matrix, flatten_matrix
from cacsym.recursion import Recursive, recurse


def _entries(shape: Shape) -> int:
    return shape.entries


def counts(shared: bool, net: Convnet, size: Callable[[Shape], int] = _entries) -> dict[int, int]:
    """The number of weights in each subnetwork, by `id`; `size` is what one matrix counts for."""
    total: dict[int, int] = {}
    for node in distinct_nodes(net):
        below = [total[id(child)] for child in node.children]
        own = size(node.shape) if isinstance(node, Conv) else 0
        total[id(node)] = own + (max(below, default=0) if shared else sum(below))
    return total


def matrix_counts(shared: bool, net: Convnet) -> dict[int, int]:
    """The number of matrices in each subnetwork, by `id`."""
    return counts(shared, net, lambda _: 1)


def count_matrices(shared: bool, net: Convnet) -> int:
    """Without sharing, that is the number of convolutions."""
    return matrix_counts(shared, net)[id(net)]


def count_weights(shared: bool, net: Convnet) -> int:
    """The dimension of the weight space.

    >>> from cacsym.network import deep_model
    >>> [count_weights(shared, deep_model([2, 3, 2, 2])) for shared in (False, True)]
    [34, 16]
    """
    return counts(shared, net)[id(net)]


def _insert(
    shared: bool,
    net: Convnet,
    items: int,
    size: Callable[[Shape], int],
    read: Callable[[Shape, int], Matrix],
) -> Convnet:
    nodes = {id(node): node for node in distinct_nodes(net)}
    count = counts(shared, net, size)
    if items != count[id(net)]:
        raise InputError(f"expected {count[id(net)]} weights, found {items}")

    def fill(place: tuple[int, int]) -> Recursive[tuple[int, int], Convnet]:
        node, offset = nodes[place[0]], place[1]
        if isinstance(node, Input):
            return node
        if isinstance(node, Conv):
            return Conv(read(node.shape, offset), (yield id(node.of), offset + size(node.shape)))
        skipped = 0 if shared else count[id(node.left)]
        return Pool((yield id(node.left), offset), (yield id(node.right), offset + skipped))

    return recurse(fill, (id(net), 0))


def insert_weights(shared: bool, net: Convnet, weights: Sequence[Scalar]) -> Convnet:
    """The network with these weights, from any ring, in its matrices."""
    return _insert(
        shared, net, len(weights), _entries, lambda shape, at: extract_matrix(weights, *shape, at)
    )


def insert_matrices(shared: bool, net: Convnet, matrices: Sequence[Matrix]) -> Convnet:
    """As `insert_weights`, for weights already cut into matrices."""
    return _insert(shared, net, len(matrices), lambda _: 1, lambda _, at: matrices[at])


def extract_weights(shared: bool, net: Convnet) -> list[Scalar]:
    """The weights as a list. As in the AFP, a shared pool's left child is read first."""
    count = counts(shared, net)
    weights: list[Scalar] = []
    stack: list[tuple[Convnet, int]] = [(net, count[id(net)])]
    while stack:
        node, wanted = stack.pop()
        if wanted <= 0:
            continue
        if isinstance(node, Conv):
            weights += flatten_matrix(matrix_of(node))[:wanted]
            stack.append((node.of, wanted - _entries(node.shape)))
        elif isinstance(node, Pool):
            left = count[id(node.left)]
            stack += [(node.right, wanted - left), (node.left, min(wanted, left))]
    return weights


def matrix_of(conv: Conv) -> Matrix:
    if conv.matrix is None:
        raise InputError("this network has shapes but no weights; insert_weights adds them")
    return conv.matrix
