"""Blocks as an argument: for a given partition, or for one that it chooses itself."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import log2
from statistics import median
from typing import Literal, NamedTuple

from cacsym.bounds.blocks.fixing import Fixing, stages
from cacsym.bounds.blocks.parts import PRIME
from cacsym.bounds.blocks.recipes import PartTable, write
from cacsym.bounds.blocks.sweep import BlockSweep
from cacsym.bounds.bound import Bound
from cacsym.bounds.contest import Contest
from cacsym.bounds.matricization import AnyMatricization
from cacsym.certificate.evidence import Blocks, Lower
from cacsym.check import limits
from cacsym.engine.exact_prices import block_allowance, price_of_closing
from cacsym.engine.live import Support
from cacsym.engine.trees import ClusterTree, as_cluster_tree
from cacsym.errors import CacsymError
from cacsym.meter import TooCostly
from cacsym.network import Network, TensorNetwork, as_tensor_network
from cacsym.network.partition import Partition
from cacsym.powers import Powers

MAX_INPUTS = 2**14  # past this, the sweep and its check take minutes
#: Blocks are made as large as keeps the checker's work near this, but no smaller than `_SHORT`.
_WORK = 200_000_000
_SHORT = 128
#: Where more blocks than this come near that work, each gets a quarter fewer lines. On a tree for
#: MNIST that saves 45% of the time, for 1% of the rank's logarithm. With few blocks it loses more.
_MANY = 100
#: The search through a sparse network's stages ends after this many in a row that gain nothing.
_PATIENCE = 2


class _Found(NamedTuple):
    stage: Fixing
    written: PartTable
    capped: Literal["budget", "work"]  #: what set the size of the blocks

    def bound(self) -> Bound[Lower]:
        fixed = sorted(self.stage.fixed.items()) or None
        evidence = Blocks(modulus=PRIME, fixed=fixed, parts=self.written.parts)
        work = self.written.price.work
        return Bound(self.written.rank, lambda: evidence, work, capped=self.capped)


def block_bounds(matricization: AnyMatricization, _: Powers | int) -> Iterator[Bound[Lower]]:
    """A lower bound by blocks for this partition. None is sought where one minor would do."""
    network, budget = matricization.network, matricization.budget
    if matricization.cut.value > budget and network.inputs <= MAX_INPUTS:
        is_row = matricization.rows.sides(network.inputs)
        if found := _best(network, is_row, budget, matricization.cut.value):
            yield found.bound()


def enter_partitions(contest: Contest[Network | TensorNetwork]) -> None:
    """Enter the partition that the sweep chooses for itself, if its rank is the highest so far.

    A block needs many more lines on one side than on the other, which no cut would suggest.
    """
    network, budget = contest.network, contest.budget
    if contest.is_won() or contest.best.cut.value <= budget or network.inputs > MAX_INPUTS:
        return
    if (found := _best(network, None, budget, contest.width)) and found.written.rank > contest.rank:
        rows = set(range(network.inputs)) - found.written.flipped
        contest.award(Partition.listing(rows), found.bound())


def _best(
    subject: Network | TensorNetwork, is_row: Sequence[bool] | None, budget: int, goal: Powers
) -> _Found | None:
    """The highest rank over the stages of fixing variables. The search stops at `goal`.

    None if the tensor is zero, or if even the smallest parts are too costly.
    """
    try:
        network = as_tensor_network(subject)
    except CacsymError:  # not every circuit has one
        return None
    support, clusters = Support(network), as_cluster_tree(network)
    best, misses = None, 0
    for stage in stages(support):
        found = _swept(support, stage, clusters, is_row, budget)
        if found and (best is None or found.written.rank > best.written.rank):
            best, misses = found, 0
        elif best:
            misses += 1
        if misses == _PATIENCE or (best and best.written.rank >= goal):
            break
    return best


def _swept(
    support: Support,
    stage: Fixing,
    clusters: ClusterTree,
    is_row: Sequence[bool] | None,
    budget: int,
) -> _Found | None:
    """One sweep of this stage, with the largest blocks that the checker can afford, if any."""
    network, wanted = support.network, _longest(support, stage)
    longest = min(wanted, budget, limits.MAX_MINOR)
    with suppress(TooCostly):
        while longest > 1:
            written = write(
                BlockSweep(support, stage.live, clusters, is_row, longest).whole(), network
            )
            work, room = written.price
            if work <= block_allowance(network) and room <= limits.MAX_ENTRIES:
                return _Found(stage, written, "budget" if longest == budget < wanted else "work")
            longest //= 2
    return None


def _longest(support: Support, stage: Fixing) -> int:
    """How many lines a block's long side should have, from the number of blocks to expect."""
    network = support.network
    sizes = [int(values.sum()) for values in stage.live.values()]
    bits = sum(log2(sizes[index]) for index in network.variables)
    inner = [size for index, size in enumerate(sizes) if len(network.holders[index]) > 1]
    width = int(median(inner or [1]))
    work = _WORK // 4 if support.is_sparse else _WORK  # each of its stages takes a sweep

    def blocks(longest: int) -> float:
        return bits / log2(4 * (longest // width) ** 2)

    def expected_work(longest: int) -> float:
        factor = longest // width
        return 2 * blocks(longest) * price_of_closing(factor * width, factor, width, width).work

    least = longest = max(_SHORT, min(4 * width, 1024))
    while longest < min(64 * width, 1024) and expected_work(2 * longest) <= work:
        longest *= 2
    if longest > least and blocks(longest) > _MANY and expected_work(longest) > _WORK * 3 // 4:
        return longest * 3 // 4
    return longest
