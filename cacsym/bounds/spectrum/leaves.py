"""Finding leaves: groups of one side's variables that reach the rest through few channels."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from math import prod
from typing import NamedTuple

from cacsym.engine.plan import Indices
from cacsym.network.partition import COLUMN, ROW
from cacsym.network.tensor_network import TensorNetwork

#: The checker's time for a leaf grows with the cube of its channels.
MAX_CHANNELS = 512


class SpectrumLeaf(NamedTuple):
    """The indices that some variables of one side read, with tensors that no other leaf has."""

    side: int
    indices: frozenset[int]
    tensors: frozenset[int]
    dimension: int  #: a bound on the rank of its channels

    @property
    def is_bare(self) -> bool:
        """Whether it is one index and nothing else."""
        return not self.tensors and len(self.indices) == 1

    def touched(self, network: TensorNetwork) -> frozenset[int]:
        """Its own indices, and all those of its tensors."""
        return self.indices.union(*(network.tensors[number].indices for number in self.tensors))


class Reduction(NamedTuple):
    """A network as its leaves, those of the rows first, and its *core*: the tensors in no leaf."""

    network: TensorNetwork
    leaves: list[SpectrumLeaf]
    #: For each leaf, the indices that the rest has too. Its *channels* are their joint values.
    boundaries: list[Indices]
    core: list[int]

    @property
    def operands(self) -> list[Indices]:
        """The indices of the core's tensors, and then of the leaves."""
        return [self.network.tensors[number].indices for number in self.core] + self.boundaries

    def entries(self, indices: Iterable[int]) -> int:
        return prod(self.network.sizes[index] for index in indices)

    def full_ranks(self) -> list[int]:
        """For each leaf, the rank that its channels have unless the weights are special."""
        pairs = zip(self.leaves, self.boundaries, strict=True)
        return [min(self.entries(leaf.indices), self.entries(edge)) for leaf, edge in pairs]

    def on_side(self, side: int) -> list[int]:
        return [number for number, leaf in enumerate(self.leaves) if leaf.side == side]


def find_leaves(
    network: TensorNetwork, is_row: Sequence[bool], row_tensors: Iterable[int], lines: int = 0
) -> Reduction:
    """Leaves for all variables, whose dimensions have a small product.

    `row_tensors` are those on the rows' side of a cheap cut. If neither side has more than `lines`
    lines, each variable stays a leaf of its own.
    """
    read = {(ROW if is_row[v] else COLUMN, index) for v, index in enumerate(network.variables)}
    leaves = [
        SpectrumLeaf(s, frozenset([i]), frozenset(), network.sizes[i]) for s, i in sorted(read)
    ]
    sides = ([leaf.dimension for leaf in leaves if leaf.side == side] for side in (ROW, COLUMN))
    if not lines or max(map(prod, sides)) > lines:
        leaves = _merged_in_subtrees(network, leaves)
        leaves = _merged_in_cut(network, leaves, ROW, rows := set(row_tensors))
        leaves = _merged_in_cut(network, leaves, COLUMN, set(range(len(network.tensors))) - rows)
    leaves.sort(key=lambda leaf: (leaf.side != ROW, min(leaf.indices)))
    core, touched = _core(network, leaves), [leaf.touched(network) for leaf in leaves]
    holders = Counter(index for indices in touched for index in indices)
    holders.update(index for number in core for index in set(network.tensors[number].indices))
    boundaries = [tuple(sorted(i for i in indices if holders[i] > 1)) for indices in touched]
    return Reduction(network, leaves, boundaries, core)


class _Region(NamedTuple):
    """A part of the network that has variables of at most one side, and its best leaves so far."""

    tensors: list[int]
    leaves: list[SpectrumLeaf]


def _merged_in_subtrees(network: TensorNetwork, bare: Sequence[SpectrumLeaf]) -> list[SpectrumLeaf]:
    """Try each subtree that has only one side's variables as a leaf, from the outside in.

    A tensor is peeled off once all its indices but one are *ends*: no other remaining tensor has
    them. It then hangs on that one index, together with all that hung on its ends.
    """
    # For each index, the region that hangs on it for each side. None is for no variables at all.
    hanging: list[dict[int | None, _Region]] = [{} for _ in network.sizes]
    for leaf in bare:
        hanging[min(leaf.indices)][leaf.side] = _Region([], [leaf])
    holders = [set(numbers) for numbers in network.holders]
    pending, peeled, finished = list(range(len(network.tensors))), set(), list[SpectrumLeaf]()
    while pending:
        if (number := pending.pop()) in peeled:
            continue
        indices = set(network.tensors[number].indices)
        ends = [i for i in indices if len(holders[i]) == 1 and len(hanging[i].keys() - {None}) < 2]
        sides = {side for index in ends for side in hanging[index]} - {None}
        if len(sides) == 2 or len(indices) - len(ends) > 1:
            continue
        peeled.add(number)
        regions = [_Region([number], [])]
        for index in ends:
            regions += hanging[index].values()
            hanging[index] = {}
        if len(indices) == len(ends):  # a connected part of the network, all on one side
            finished += _joined(regions, channels=1).leaves
            continue
        [index], side = indices.difference(ends), next(iter(sides), None)
        if side in hanging[index]:
            regions.append(hanging[index][side])
        hanging[index][side] = _joined(regions, network.sizes[index])
        holders[index].remove(number)
        if len(holders[index]) == 1:
            pending += holders[index]
    return finished + [x for by_side in hanging for each in by_side.values() for x in each.leaves]


def _merged_in_cut(
    network: TensorNetwork, leaves: list[SpectrumLeaf], side: int, tensors: set[int]
) -> list[SpectrumLeaf]:
    """Try each connected part of one side of a cut as a leaf, such as a stretch of a train."""
    from networkx.utils import UnionFind

    ours = [leaf for leaf in leaves if leaf.side == side]
    result = [leaf for leaf in leaves if leaf.side != side]
    outside = {index for leaf in result for index in leaf.touched(network)}
    inside: list[int] = []  # the core's tensors on this side
    connected: UnionFind[int] = UnionFind()
    for number in _core(network, leaves):
        indices = network.tensors[number].indices
        if number in tensors and indices:
            inside.append(number)
            connected.union(*indices)
        else:
            outside.update(indices)
    for leaf in ours:
        connected.union(*leaf.touched(network))
    regions: dict[int, _Region] = defaultdict(lambda: _Region([], []))
    for number in inside:
        regions[connected[network.tensors[number].indices[0]]].tensors.append(number)
    for leaf in ours:
        region = regions[connected[min(leaf.indices)]]
        region.tensors.extend(leaf.tensors)
        region.leaves.append(leaf)
    for indices_of_part in connected.to_sets():
        region = regions[connected[min(indices_of_part)]]
        channels = prod(network.sizes[index] for index in indices_of_part & outside)
        result += _as_one_if_smaller(region.leaves, region.tensors, channels)
    return result


def _joined(regions: Sequence[_Region], channels: int) -> _Region:
    """Regions that reach the rest through this many channels together."""
    # The longest list grows in place, which keeps a long chain's time linear.
    tensors, *others = sorted((region.tensors for region in regions), key=len, reverse=True)
    tensors += (number for listed in others for number in listed)
    leaves = [leaf for region in regions for leaf in region.leaves]
    return _Region(tensors, _as_one_if_smaller(leaves, tensors, channels))


def _as_one_if_smaller(
    leaves: list[SpectrumLeaf], tensors: Collection[int], channels: int
) -> list[SpectrumLeaf]:
    if channels > MAX_CHANNELS or channels >= prod(leaf.dimension for leaf in leaves):
        return leaves
    indices = frozenset[int]().union(*(leaf.indices for leaf in leaves))
    return [SpectrumLeaf(leaves[0].side, indices, frozenset(tensors), channels)]


def _core(network: TensorNetwork, leaves: Iterable[SpectrumLeaf]) -> list[int]:
    return sorted(set(range(len(network.tensors))).difference(*(x.tensors for x in leaves)))
