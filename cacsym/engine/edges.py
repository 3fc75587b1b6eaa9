"""The edges of a tree: the places where cutting it splits the variables in two."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from cacsym.check import limits
from cacsym.engine.trees import Branch, Tree, as_tree
from cacsym.errors import LimitError
from cacsym.network.tensor_network import TensorNetwork


class Joint(NamedTuple):
    """Where a branch meets one of its indices."""

    branch: Branch
    at: int


class Edge(NamedTuple):
    """The variables on the side away from the root, and each place that splits them off."""

    rows: Sequence[int]
    joints: list[Joint]


class EdgedTree(NamedTuple):
    """Each connected part has its root at its last variable."""

    network: TensorNetwork
    tree: Tree
    legs: frozenset[int]  #: the indices that a variable reads and only one tensor has
    edges: Sequence[Edge]  #: in a certificate's order

    def width(self, edge: Edge) -> int:
        """That of its narrowest index."""
        return min(self.network.sizes[joint.at] for joint in edge.joints)


def with_edges(network: TensorNetwork) -> EdgedTree | None:
    """The network as a tree with its edges, or None if it has a cycle.

    >>> from cacsym import load_network
    >>> [edge.rows for edge in with_edges(load_network("ai,ibj,jc->abc", width=2)).edges]
    [[0], [0, 1]]
    """
    if (tree := as_tree(network, reversed(network.variables))) is None:
        return None
    below: dict[int, list[int]] = defaultdict(list)
    for variable, index in enumerate(network.variables):
        below[index].append(variable)
    edges: dict[tuple[int, int], Edge] = {}
    listed = 0

    def note(joint: Joint, rows: list[int]) -> None:
        if rows and len(network.holders[joint.at]) > 1:
            edges.setdefault((max(rows), len(rows)), Edge(sorted(rows), [])).joints.append(joint)

    for branch in tree.branches:
        rows: list[int] = []
        for child in branch.children:
            note(Joint(branch, child), below[child])
            rows += below.pop(child)
        note(Joint(branch, branch.parent), rows)
        below[branch.parent] += rows
        if (listed := listed + len(rows)) > limits.MAX_EDGE_ROWS:
            raise LimitError(
                f"the rows of all edges pass the limit of {limits.MAX_EDGE_ROWS:,} variables; "
                "ask about single edges with rank"
            )
    legs = frozenset(index for index in network.variables if len(network.holders[index]) == 1)
    return EdgedTree(network, tree, legs, [edges[key] for key in sorted(edges)])
