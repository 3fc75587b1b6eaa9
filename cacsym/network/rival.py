"""`Rival`: another architecture on a network's variables, as a tree without sizes or weights."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from cacsym.network.partition import Partition


class Rival(NamedTuple):
    """Edge k joins node k to its parent, and has variables on both sides. The root is last.

    >>> [str(Rival((2, 2), (0, 1, 0, 1, 2)).rows(edge)) for edge in (0, 1)]
    ['0,2', '1,3']
    >>> Rival.chain(4).counts()
    [1, 2, 3]
    """

    parents: Sequence[int]  #: each is a later node
    variables: Sequence[int]  #: the node that reads each
    is_chain: bool = False

    @classmethod
    def chain(cls, inputs: int) -> Rival:
        """Node v reads variable v."""
        return cls(range(1, inputs), range(inputs), is_chain=True)

    @property
    def edges(self) -> range:
        return range(len(self.parents))

    def rows(self, edge: int) -> Partition:
        """The variables that node `edge` and those below it read."""
        below = [False] * (len(self.parents) + 1)
        below[edge] = True
        for node in range(edge - 1, -1, -1):
            below[node] = below[self.parents[node]]
        return Partition.listing(v for v, node in enumerate(self.variables) if below[node])

    def counts(self) -> list[int]:
        """How many rows each edge has."""
        counts = [0] * (len(self.parents) + 1)
        for node in self.variables:
            counts[node] += 1
        for node, parent in enumerate(self.parents):
            counts[parent] += counts[node]
        return counts[:-1]
