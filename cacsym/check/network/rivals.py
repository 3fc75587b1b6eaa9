"""Another architecture on a network's variables: a tree with any tensor at each node."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from cacsym.check import limits
from cacsym.check.core.fields import Field
from cacsym.check.network.circuits import counted
from cacsym.check.network.matricizations import Matricization
from cacsym.check.network.tensors import Subject


class Rival(NamedTuple):
    """Edge k joins node k to its parent, and has variables on both sides. The root is last."""

    parents: Sequence[int]  #: each is a later node
    variables: Sequence[int]  #: the node that reads each
    is_chain: bool = False

    def rows(self, edge: int) -> str:
        """The variables that node `edge` and those below it read, as a partition is spelled."""
        below = {edge}
        for node in reversed(range(edge)):
            if self.parents[node] in below:
                below.add(node)
        return ",".join(str(v) for v, node in enumerate(self.variables) if node in below)

    def __str__(self) -> str:
        if self.is_chain:
            return "a chain on the variables in their order"
        edges = counted(len(self.parents), "edge")
        return f"a network on the tree in parameters.against ({edges})"


@dataclass(frozen=True)
class Against(Matricization[Subject]):
    """A network and its rival. The partition is that of the edge which the claim names."""

    rival: Rival
    epsilon: Fraction | None


def read_rival(field: Field, inputs: int) -> Rival:
    field.limit(inputs, limits.MAX_RIVAL_VARIABLES, "variables in a rival")
    if inputs < 2:
        field.reject("a tree on one variable has no edge")
    if not isinstance(field.data, dict):
        field.choice("chain")
        return Rival(range(1, inputs), range(inputs), is_chain=True)
    listed = list(field.only("parents", "variables")["parents"].items())
    if not 0 < len(listed) < 2 * inputs:
        field["parents"].expected(f"from 1 to {2 * inputs - 1} nodes")
    parents = [parent.integer(node + 1, len(listed)) for node, parent in enumerate(listed)]
    variables = [node.integer(0, len(parents)) for node in field["variables"].items(inputs)]
    counts = [0] * (len(parents) + 1)
    for node in variables:
        counts[node] += 1
    for node, parent in enumerate(parents):
        if not 0 < counts[node] < inputs:
            field.reject(f"edge {node} does not have variables on both sides")
        counts[parent] += counts[node]
    return Rival(parents, variables)
