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

    @property
    def indices(self) -> list[int]:
        """Each after all those below it."""
        return [*(child for branch in self.branches for child in branch.children), *self.roots]


def incidence(network: TensorNetwork) -> nx.Graph[int]:
    """The graph that joins index i, as node i, to each tensor t that has it, as node ~t."""
    import networkx as nx

    edges = ((~t, i) for t, (_, axes) in enumerate(network.tensors) for i in axes)
    graph: nx.Graph[int] = nx.from_edgelist(edges)
    graph.add_nodes_from(~number for number in range(len(network.tensors)))
    return graph


def as_tree(network: TensorNetwork, roots: Iterable[int] = ()) -> Tree | None:
    """The network as a rooted tree, or None if its tensors and indices form a cycle.

    A connected part's root is the first of `roots` that lies in it, or else its lowest index.

    >>> as_tree(TensorNetwork.named([("A", "ai"), ("A", "bi")], dict(a=2, b=2, i=3), "ab")).branches
    (Branch(tensor=1, parent=2, children=(1,)), Branch(tensor=0, parent=0, children=(2,)))
    """
    import networkx as nx

    graph = incidence(network)
    return _rooted(graph, (*roots, *range(len(network.sizes)))) if nx.is_forest(graph) else None


def _rooted(forest: nx.Graph[int], roots: Iterable[int]) -> Tree:
    """`forest` has index i as node i and tensor t as node ~t. Each part takes the first root."""
    import networkx as nx

    reached: set[int] = set()
    branches, tops = [], []
    for root in roots:
        if root not in reached:
            tops.append(root)
            for above, node in nx.dfs_edges(forest, root):
                reached.update((above, node))
                if node < 0:
                    children = tuple(index for index in forest[node] if index != above)
                    branches.append(Branch(~node, above, children))
    scalars = sorted(~node for node in forest if node not in reached)
    return Tree(tuple(reversed(branches)), tuple(tops), tuple(scalars))


class ClusterTree(NamedTuple):
    """Any network as a tree. Its branches are *clusters*: the tensors that cycles tie together."""

    tree: Tree  #: with the numbers of clusters in place of tensors
    members: tuple[tuple[int, ...], ...]  #: the tensors of each cluster


def as_cluster_tree(network: TensorNetwork) -> ClusterTree:
    """The network as a tree of clusters.

    An index that lies within one cluster, and that no variable reads, is not in the tree.
    """
    import networkx as nx

    tied = nx.utils.UnionFind(range(len(network.tensors)))
    for edges in nx.biconnected_component_edges(incidence(network)):
        tied.union(*(~min(edge) for edge in edges))
    members = sorted(tuple(sorted(cluster)) for cluster in tied.to_sets())
    read = set(network.variables)
    clusters: nx.Graph[int] = nx.Graph()
    for number, cluster in enumerate(members):
        clusters.add_node(~number)
        for index in sorted({index for t in cluster for index in network.tensors[t].indices}):
            if index in read or len({tied[t] for t in network.holders[index]}) > 1:
                clusters.add_edge(~number, index)
    return ClusterTree(_rooted(clusters, sorted(i for i in clusters if i >= 0)), tuple(members))
