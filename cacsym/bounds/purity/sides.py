"""Where the two sides of a partition lie in a tree."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from cacsym.engine.trees import Branch, Tree
from cacsym.network.partition import COLUMN, ROW
from cacsym.network.tensor_network import TensorNetwork


class PurityLeaf(NamedTuple):
    """All that is on one side at a joint: its variables there, and its one-sided branches."""

    at: int
    side: int


class SidedTree:
    """A tree with a partition.

    A branch is *mixed* if variables of both sides lie below it, and otherwise one-sided. One with
    no variables counts as a row. A *joint* is a root, or a child of a mixed branch.
    """

    def __init__(self, network: TensorNetwork, tree: Tree, rows: Iterable[int]) -> None:
        self.network, self.tree, chosen = network, tree, set(rows)
        #: The index and the side of each variable.
        self.variables = {
            PurityLeaf(index, ROW if variable in chosen else COLUMN)
            for variable, index in enumerate(network.variables)
        }
        #: The sides of the variables at and below each index.
        self.sides: dict[int, set[int]] = defaultdict(set)
        for index, side in self.variables:
            self.sides[index].add(side)
        self.mixed: list[Branch] = []
        self.one_sided: dict[Branch, int] = {}
        for branch in tree.branches:
            found = {side for child in branch.children for side in self.sides[child]}
            self.sides[branch.parent] |= found
            if len(found) == 2:
                self.mixed.append(branch)
            else:
                self.one_sided[branch] = max(found, default=ROW)
        self.joints = {*tree.roots, *(child for branch in self.mixed for child in branch.children)}
        present = self.variables | {PurityLeaf(b.parent, s) for b, s in self.one_sided.items()}
        #: Each leaf, with its index.
        self.leaves = {leaf: leaf.at for leaf in sorted(present) if leaf.at in self.joints}
        #: The indices inside a leaf that a variable reads.
        self.read = set(network.variables) - self.joints
