"""Tensor networks without cycles, as an order in which to walk them."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from cacsym.check.core.refusals import Place
from cacsym.check.network.tensors import PlacedArray, TensorNetwork


class Branch(NamedTuple):
    """A tensor, with its index towards the root, and its other indices."""

    tensor: PlacedArray
    parent: int
    children: tuple[int, ...]


class Tree(NamedTuple):
    """Each index is a root, or a child of exactly one branch."""

    branches: tuple[Branch, ...]  #: depth first, each after all those below it
    roots: tuple[int, ...]  #: one index of each connected part
    scalars: tuple[PlacedArray, ...]  #: the tensors without indices


def as_tree(network: TensorNetwork, place: Place, roots: Iterable[int] = ()) -> Tree:
    """The network's branches. A network with a cycle is refused at `place`.

    A connected part's root is the first of `roots` that lies in it, or else its lowest index.
    """
    holders = network.holders()
    reached: set[int] = set()
    branches, tops = [], []
    for root in chain(roots, range(len(network.sizes))):
        if root in reached:
            continue
        reached.add(root)
        tops.append(root)
        pending = [(number, root) for number in holders[root]]
        while pending:
            number, parent = pending.pop()
            tensor = network.tensors[number]
            children = tuple(index for index in dict.fromkeys(tensor.indices) if index != parent)
            branches.append(Branch(tensor, parent, children))
            for child in children:
                if child in reached:
                    place.reject(f"the network must be a tree, and index {child} lies on a cycle")
                reached.add(child)
                pending += [(below, child) for below in holders[child] if below != number]
    scalars = tuple(tensor for tensor in network.tensors if not tensor.indices)
    return Tree(tuple(reversed(branches)), tuple(tops), scalars)
