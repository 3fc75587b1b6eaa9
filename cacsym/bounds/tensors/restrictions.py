"""Restrictions that make a tensor network small enough to contract. None raises a rank."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import networkx as nx
from networkx.utils import UnionFind

from cacsym.bounds.tensors.flow import Path
from cacsym.engine.trees import incidence
from cacsym.network.tensor_network import TensorNetwork


class Restriction(NamedTuple):
    """The fields of a certificate's `contraction` that say how the network is restricted."""

    sizes: tuple[int, ...]  #: a witness's may be smaller than the network's
    fixed: tuple[tuple[int, int], ...] = ()  #: a variable, and its one value
    probes: tuple[tuple[int, int], ...] = ()  #: a variable, and how many seeded vectors it keeps


class Restrictions:
    """Chooses what to keep: first the ends of the shortest paths, then what is near the cut."""

    def __init__(
        self,
        network: TensorNetwork,
        is_row: Sequence[bool],
        paths: Sequence[Path],
        cut: Sequence[int],
        budget: int,
    ) -> None:
        self._network, self._is_row, self._paths, self._budget = network, is_row, paths, budget
        near = chain.from_iterable(nx.bfs_layers(incidence(network), list(cut)))
        position = {node: k for k, node in enumerate(near)}
        reached = (v for v, index in enumerate(network.variables) if index in position)
        self._nearest = sorted(reached, key=lambda v: position[network.variables[v]])

    def with_side(self, side: int, narrow: bool = False) -> Restriction:
        """The restriction to about this many rows and columns, and at most the budget of each.

        If it is `narrow`, each index that its paths can do without has size 1.
        """
        network, kept, lines = self._network, [1] * self._network.inputs, 1
        taken, paths = [], self._paths
        if narrow:  # first those that fit where the shortest alone is given room
            room = _narrow_sizes(network, paths[:1])
            paths = sorted(paths, key=lambda path: any(room[i] == 1 for i in path.indices))
        for path in paths:
            if (dimension := min(path.dimension, side // lines)) > 1:
                taken.append(path)
                kept[path.first] *= dimension
                kept[path.last] *= dimension
                lines *= dimension
        sizes = _narrow_sizes(network, taken) if narrow else network.sizes
        ends = [end for path in taken for end in (path.first, path.last)]
        on_side = [lines, lines]
        for variable in ends + self._nearest:
            others = on_side[self._is_row[variable]] // kept[variable]
            most = min(sizes[network.variables[variable]], self._budget // others)
            kept[variable] = max(kept[variable], min(most, -(-side // others)))
            on_side[self._is_row[variable]] = others * kept[variable]
        return _confined(network, sizes, kept)


def _confined(network: TensorNetwork, sizes: tuple[int, ...], kept: Sequence[int]) -> Restriction:
    """Confine each variable to this many dimensions.

    Probes miss no entry, whereas a fixed value may meet only zeros. But they leave the index to be
    summed, so one that joins several tensors is fixed where it can be.
    """
    wanted = {index for index, count in zip(network.variables, kept, strict=True) if count > 1}
    fixed: dict[int, tuple[int, int]] = {}
    probes = []
    for variable, (index, count) in enumerate(zip(network.variables, kept, strict=True)):
        if count >= sizes[index]:
            continue
        if index in wanted or len(network.holders[index]) == 1:
            probes.append((variable, count))
        else:
            scattered = int.from_bytes(hashlib.sha256(b"%d" % index).digest()[:4])
            fixed.setdefault(index, (variable, scattered % sizes[index]))
    return Restriction(sizes, tuple(fixed.values()), tuple(probes))


def _narrow_sizes(network: TensorNetwork, paths: Sequence[Path]) -> tuple[int, ...]:
    """Indices on one axis of a shared array must keep one size."""
    alike: UnionFind[object] = UnionFind()
    for array, indices in network.tensors:
        for axis, index in enumerate(indices):
            alike.union(index, (array, axis))
    used = {alike[index] for path in paths for index in path.indices}
    return tuple(size if alike[index] in used else 1 for index, size in enumerate(network.sizes))
