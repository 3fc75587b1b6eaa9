"""Finding leaves: groups of one side's variables that reach the rest through few channels."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from math import prod
from typing import NamedTuple

from cacsym.bounds.tensors.flow import Cut
from cacsym.network.partition import COLUMN, ROW
from cacsym.network.tensor_network import TensorNetwork

#: The checker's time for a leaf grows with the cube of its channels.
MAX_CHANNELS = 512


class Leaf(NamedTuple):
    """The indices that some variables of one side read, with tensors that no other leaf has."""

    side: int
    indices: frozenset[int]
    tensors: frozenset[int]
    dimension: int  #: a bound on the rank of its channels

    def touched(self, network: TensorNetwork) -> frozenset[int]:
        return self.indices.union(*(network.tensors[number].indices for number in self.tensors))


class _Hanging(NamedTuple):
    """A part of the network that hangs on one index, and the best leaves within it."""

    tensors: list[int]
    leaves: list[Leaf]


def find_leaves(network: TensorNetwork, is_row: Sequence[bool], cut: Cut) -> list[Leaf]:
    """Leaves for all variables, those of the rows first. Their dimensions have a small product."""
    read = {(ROW if is_row[v] else COLUMN, index) for v, index in enumerate(network.variables)}
    bare = [Leaf(side, frozenset([i]), frozenset(), network.sizes[i]) for side, i in sorted(read)]
    leaves = _hanging_leaves(network, bare)
    leaves = _merged(network, leaves, ROW, row_tensors := set(cut.row_tensors))
    leaves = _merged(network, leaves, COLUMN, set(range(len(network.tensors))) - row_tensors)
    return sorted(leaves, key=lambda leaf: (leaf.side != ROW, min(leaf.indices)))


def boundaries(network: TensorNetwork, leaves: Sequence[Leaf]) -> list[tuple[int, ...]]:
    """For each leaf, the indices that the rest of the network has too, in increasing order."""
    touched = [leaf.touched(network) for leaf in leaves]
    core = (set(network.tensors[number].indices) for number in core_of(network, leaves))
    holders = Counter(index for indices in (*touched, *core) for index in indices)
    return [tuple(sorted(i for i in indices if holders[i] > 1)) for indices in touched]


def core_of(network: TensorNetwork, leaves: Iterable[Leaf]) -> list[int]:
    """The tensors in no leaf."""
    return sorted(set(range(len(network.tensors))).difference(*(x.tensors for x in leaves)))


def _hanging_leaves(network: TensorNetwork, bare: Sequence[Leaf]) -> list[Leaf]:
    """Peel off tensors that have only one side's variables beyond them, from the outside in."""
    hanging: list[dict[int | None, _Hanging]] = [{} for _ in network.sizes]  # by index and side
    for leaf in bare:
        hanging[min(leaf.indices)][leaf.side] = _Hanging([], [leaf])
    holders = [set(numbers) for numbers in network.holders]
    pending, peeled, finished = list(range(len(network.tensors))), set(), list[Leaf]()
    while pending:
        if (number := pending.pop()) in peeled:
            continue
        indices = set(network.tensors[number].indices)
        ends = [i for i in indices if len(holders[i]) == 1 and len(hanging[i].keys() - {None}) < 2]
        sides = {side for index in ends for side in hanging[index]} - {None}
        if len(sides) == 2 or len(indices) - len(ends) > 1:
            continue
        peeled.add(number)
        parts = [_Hanging([number], [])]
        for index in ends:
            parts += hanging[index].values()
            hanging[index] = {}
        for index in indices.difference(ends):
            side = min(sides, default=None, key=str)
            parts += [hanging[index][side]] if side in hanging[index] else []
            hanging[index][side] = _joined(parts, network.sizes[index])
            holders[index].remove(number)
            pending += holders[index] if len(holders[index]) == 1 else ()
        if len(indices) == len(ends):
            finished += _joined(parts, 1).leaves
    return finished + [x for parts in hanging for part in parts.values() for x in part.leaves]


def _joined(parts: Sequence[_Hanging], channels: int) -> _Hanging:
    """Parts that hang on this many channels together. They become one leaf if that is smaller."""
    tensors, *others = sorted((part.tensors for part in parts), key=len, reverse=True)
    tensors += (number for listed in others for number in listed)
    leaves = [leaf for part in parts for leaf in part.leaves]
    return _Hanging(tensors, _as_one(leaves, tensors, channels))


def _as_one(leaves: list[Leaf], tensors: Collection[int], channels: int) -> list[Leaf]:
    if channels > MAX_CHANNELS or channels >= prod(leaf.dimension for leaf in leaves):
        return leaves
    indices = frozenset[int]().union(*(leaf.indices for leaf in leaves))
    return [Leaf(leaves[0].side, indices, frozenset(tensors), channels)]


def _merged(network: TensorNetwork, leaves: list[Leaf], side: int, tensors: set[int]) -> list[Leaf]:
    """Try each connected part of one side of a cut as a leaf, such as a stretch of a train."""
    from networkx.utils import UnionFind

    ours = [leaf for leaf in leaves if leaf.side == side]
    result = [leaf for leaf in leaves if leaf.side != side]
    outside = {index for leaf in result for index in leaf.touched(network)}
    loose: list[int] = []
    connected: UnionFind[int] = UnionFind()
    for number in core_of(network, leaves):
        indices = network.tensors[number].indices
        if number in tensors and indices:
            loose.append(number)
            connected.union(*indices)
        else:
            outside.update(indices)
    for leaf in ours:
        connected.union(*leaf.touched(network))
    parts: dict[int, _Hanging] = defaultdict(lambda: _Hanging([], []))
    for number in loose:
        parts[connected[network.tensors[number].indices[0]]].tensors.append(number)
    for leaf in ours:
        part = parts[connected[min(leaf.indices)]]
        part.tensors.extend(leaf.tensors)
        part.leaves.append(leaf)
    for joined in connected.to_sets():
        part = parts[connected[min(joined)]]
        channels = prod(network.sizes[index] for index in joined & outside)
        result += _as_one(part.leaves, part.tensors, channels)
    return result
