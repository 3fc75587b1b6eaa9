"""Two trees side by side: ‖A‖², <A, B> and ‖B‖², as one Gram matrix between semidefinite bounds.

Wherever a branch of each has the same variables below it, the Gram matrix of the channels of both
is rounded. Between those places the trees may differ.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from cacsym.check.core import meter
from cacsym.check.core.refusals import Place, Rejected
from cacsym.check.engine.balls import Balls, Enclosures
from cacsym.check.engine.plans import contract_all
from cacsym.check.engine.semidefinite import Between, BlockMatrix, carried
from cacsym.check.engine.tensors import Tensor
from cacsym.check.network.norms import joined_variables, operands, tie
from cacsym.check.network.tensors import PlacedArray, TensorNetwork
from cacsym.check.network.trees import Tree, as_tree

#: Some variables, by the first and the last of their positions and by their number.
_Extent = tuple[int, int, int]


@dataclass
class _Region:
    """What lies below a place in one tree, and above the places that are rounded before it."""

    tensors: list[PlacedArray] = field(default_factory=list)
    variables: dict[int, int] = field(default_factory=dict)  #: with the index that each reads
    below: dict[_Extent, int] = field(default_factory=dict)  #: with the index that each meets
    top: int | None = None

    def merged(self, other: _Region) -> _Region:
        small, large = sorted((self, other), key=lambda x: len(x.tensors) + len(x.below))
        large.tensors += small.tensors
        large.variables |= small.variables
        large.below |= small.below
        return large


class _SideBySide(NamedTuple):
    networks: Sequence[TensorNetwork]
    regions: Sequence[_Region]
    numbers: Enclosures


def joint_gram(first: TensorNetwork, second: TensorNetwork, numbers: Enclosures) -> Between | None:
    """The Gram matrix of the two networks' tensors, or None if either has a cycle.

    Their variables must have the same sizes.
    """
    networks = first, second
    try:
        trees = [as_tree(network, Place(), reversed(network.variables)) for network in networks]
    except Rejected:
        return None
    positions = _positions(first, trees[0])
    spans = [_spans(*each, positions) for each in zip(networks, trees, strict=True)]
    common = {x for x in spans[0] if x and x[1] - x[0] + 1 == x[2]}.intersection(spans[1])
    ours, theirs = map(partial(_regions, common), networks, trees, spans)
    done: dict[_Extent | None, Between] = {}
    for span, region in ours.items():
        other = theirs[span]
        if (region.variables.keys(), region.below.keys()) != (
            other.variables.keys(),
            other.below.keys(),
        ):
            raise ValueError("two regions with the same variables differ")
        given = [done.pop(each) for each in region.below]
        done[span] = carried(partial(_step, _SideBySide(networks, (region, other), numbers)), given)
        meter.release(sum(each.room for each in given))
        meter.hold(done[span].room)
    meter.release(done[None].room)
    return done[None]


def _positions(network: TensorNetwork, tree: Tree) -> dict[int, int]:
    """An order of the variables in which those below each branch are consecutive."""
    readers = defaultdict(list)
    for variable, index in enumerate(network.variables):
        readers[index].append(variable)
    indices = [*(child for branch in tree.branches for child in branch.children), *tree.roots]
    return {v: n for n, v in enumerate(v for index in indices for v in readers[index])}


def _spans(network: TensorNetwork, tree: Tree, positions: dict[int, int]) -> list[_Extent | None]:
    """The variables below each branch, if there are any."""
    at: dict[int, list[_Extent]] = defaultdict(list)
    for variable, index in enumerate(network.variables):
        at[index].append((positions[variable], positions[variable], 1))
    spans: list[_Extent | None] = []
    for branch in tree.branches:
        spans.append(None)
        if parts := [span for child in branch.children for span in at.pop(child, [])]:
            firsts, lasts, counts = zip(*parts, strict=True)
            spans[-1] = span = min(firsts), max(lasts), sum(counts)
            at[branch.parent].append(span)
    return spans


def _regions(
    common: set[_Extent], network: TensorNetwork, tree: Tree, spans: Sequence[_Extent | None]
) -> dict[_Extent | None, _Region]:
    """The region under the lowest branch with each common span, and last the rest, under None."""
    at: dict[int, _Region] = defaultdict(_Region)
    for variable, index in enumerate(network.variables):
        at[index].variables[variable] = index
    regions: dict[_Extent | None, _Region] = {}
    for branch, span in zip(tree.branches, spans, strict=True):
        region = _Region([branch.tensor])
        for child in branch.children:
            region = region.merged(at.pop(child, _Region()))
        if span in common and span not in regions:
            regions[span], region.top = region, branch.parent
            region = _Region(below={span: branch.parent})
        at[branch.parent] = at[branch.parent].merged(region)
    regions[None] = _Region(list(tree.scalars))
    for root in tree.roots:
        regions[None] = regions[None].merged(at[root])
    return regions


def _step(pair: _SideBySide, given: Sequence[BlockMatrix]) -> BlockMatrix:
    return {at: _block(pair, *at, given) for at in ((0, 0), (0, 1), (1, 1))}


def _block(pair: _SideBySide, a: int, b: int, given: Sequence[BlockMatrix]) -> Balls:
    """The inner products of the channels of network a with those of network b."""
    ours, theirs = pair.regions[a], pair.regions[b]
    read = [(index, theirs.variables[variable]) for variable, index in ours.variables.items()]
    twin, tied = joined_variables(read)
    factors = [
        *operands(pair.networks[a], pair.numbers, int, ours.tensors),
        *operands(pair.networks[b], pair.numbers, twin, theirs.tensors),
        *(tie(i, j, pair.networks[a].sizes[i], pair.numbers) for i, j in tied),
    ]
    grams = [
        blocks[a, b].renamed(ours.below[span], twin(theirs.below[span]))
        for span, blocks in zip(pair.regions[0].below, given, strict=True)
    ]
    keep = () if ours.top is None or theirs.top is None else (ours.top, twin(theirs.top))
    result = contract_all([*factors, *grams], pair.numbers, keep)
    rows, columns = result.sizes.values() if keep else (1, 1)
    return Tensor({0: rows, 1: columns}, result.entries, pair.numbers)
