"""Tensor networks without cycles, as an order in which to walk them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from cacsym.network.tensor_network import TensorNetwork

if TYPE_CHECKING:
    import networkx as nx


class Branch(NamedTuple):
    """A tensor's number, its index towards the root, and its other indices."""

    tensor: int
    parent: int
    children: tuple[int, ...]


class Tree(NamedTuple):
    """Each index is a root, or a child of exactly one branch."""

    branches: tuple[Branch, ...]  #: depth first, each after all those below it
    roots: tuple[int, ...]  #: one index of each connected part
    scalars: tuple[int, ...]  #: the tensors without indices


def incidence(network: TensorNetwork) -> nx.Graph[int]:
    """The graph that joins index i, as node i, to each tensor t that has it, as node ~t."""
    import networkx as nx

    return nx.from_edgelist((~t, i) for t, (_, axes) in enumerate(network.tensors) for i in axes)


def as_tree(network: TensorNetwork, roots: Iterable[int] = ()) -> Tree | None:
    """None if tensors and indices form a cycle.

    A part's root is the first of `roots` that lies in it, or else its lowest index.

    >>> as_tree(TensorNetwork.named([("A", "ai"), ("A", "bi")], dict(a=2, b=2, i=3), "ab")).branches
    (Branch(tensor=1, parent=2, children=(1,)), Branch(tensor=0, parent=0, children=(2,)))
    """
    import networkx as nx

    indices, graph = range(len(network.sizes)), incidence(network)
    if not nx.is_forest(graph):
        return None
    reached: set[int] = set()
    branches, tops = [], []
    for root in (*roots, *indices):
        if root not in reached:
            tops.append(root)
            for above, node in nx.dfs_edges(graph, root):
                reached.update((above, node))
                if node < 0:
                    children = tuple(index for index in graph[node] if index != above)
                    branches.append(Branch(~node, above, children))
    scalars = tuple(number for number, tensor in enumerate(network.tensors) if not tensor.indices)
    return Tree(tuple(reversed(branches)), tuple(tops), scalars)
