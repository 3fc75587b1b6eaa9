"""The lowest pools, each of which joins a row of the matricization to a column.

A *pair* is a binary pool of the variables 2j and 2j+1, and its *arms* are the convolutions
between those inputs and it. All of this module costs as much as the network has distinct nodes.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, TypeGuard

from cacsym.network import Conv, Convnet, Network, Pool
from cacsym.network.convnet import distinct_nodes, fold, is_pair
from cacsym.powers import Powers


class Pair(NamedTuple):
    pool: Pool
    r: int
    places: int  #: how many times this pool occurs in the tree


def reads_pair(node: Convnet) -> TypeGuard[Conv]:
    return isinstance(node, Conv) and is_pair(node.of)


def arm(top: Convnet) -> Iterator[Conv]:
    """The convolutions in a row from here downwards."""
    while isinstance(top, Conv):
        yield top
        top = top.of


def narrowest(pair: Pool) -> int:
    """The pair's r: min(r_0, M) in the paper's models."""
    widths = (conv.shape.columns for top in pair.children for conv in arm(top))
    return min([pair.output_size, *widths])


def occurrences(net: Convnet) -> list[tuple[Convnet, int]]:
    """Each node object, children first, with the number of its places in the tree."""
    nodes = distinct_nodes(net)
    places = Counter({id(net): 1})
    for node in reversed(nodes):
        for child in node.children:
            places[id(child)] += places[id(node)]
    return [(node, places[id(node)]) for node in nodes]


def pairs(net: Convnet) -> list[Pair]:
    return [Pair(node, narrowest(node), n) for node, n in occurrences(net) if is_pair(node)]


def size(net: Convnet) -> Powers:
    """R, the number of rows of the minor."""
    return Powers((pair.r, pair.places) for pair in pairs(net))


def height(net: Convnet) -> int:
    return fold(net, lambda _, below: max(below, default=-1) + 1)


def is_product(net: Convnet) -> bool:
    """Whether r_0 <= M in every pair."""
    return all(pair.r == pair.pool.output_size for pair in pairs(net))


def is_swapped(network: Network, j: int) -> bool:
    """Whether the j-th pair from the left has its odd variable first."""
    return network.variables is not None and network.variables[2 * j] % 2 == 1


def obstacle(network: Network) -> str | None:
    """What keeps the inputs from meeting two by two, each pair under a convolution."""
    if network.inputs % 2:
        return f"an odd number of inputs, {network.inputs}"
    if is_pair(network.shape):
        return "such a pool at the root"
    for node in distinct_nodes(network.shape):
        wide = isinstance(node, Pool) and not is_pair(node)
        if wide and any(child.inputs == 1 or is_pair(child) for child in node.children):
            return "an input in a pool over more than two inputs, as at depth 1 or in a chain"
    order = network.variables or ()
    for left, right in zip(order[::2], order[1::2], strict=True):
        if left // 2 != right // 2:
            return f"variable {left} pooled with variable {right}"
    return None
