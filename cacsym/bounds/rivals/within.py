"""The edges of a rival's tree within an error: the highest least rank, and tails that add up."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from math import sqrt

from cacsym.bounds.rivals.edges import RivalEdges
from cacsym.bounds.search import Search
from cacsym.bounds.spectrum.choice import TRIAL_LINES
from cacsym.bounds.spectrum.compression import Compression
from cacsym.bounds.spectrum.within import BoundWithin, Within
from cacsym.check import limits
from cacsym.errors import LimitError
from cacsym.meter import Meter
from cacsym.network.partition import Partition
from cacsym.powers import Powers

#: The two rounds of the search end after about this many multiplications of floats.
_TRIAL_WORK, _FINAL_WORK = 2**33, 2**31
#: What an edge counts for: for each tensor, and for each unit of the checker's work.
_FOR_EACH_TENSOR, _FOR_EACH_UNIT = 2**18, 20
#: What is worth asking for the tails of all edges: the checker's work, and numbers in the file.
_MOST_WORK, _MOST_ENTRIES = 120_000_000, 2**18
#: If the checker could afford none of this many edges, the job is refused.
_FIRST_EDGES = 4
#: Floats' estimate of the squared error is raised by this factor.
_MARGIN = 1 + 2.0**-20


def highest_within(edges: RivalEdges, within: Within, budget: int) -> tuple[int, BoundWithin]:
    """The edge with the highest bound. All are tried with few lines, and then the best with all."""
    numbers = {each.rows: edge for edge, each in edges.tried.items()}
    ceilings = {each.rows: each.cut.value for each in edges.tried.values()}
    within.admitted(list(numbers)[:_FIRST_EDGES], budget)
    network, order, found = within.network, list(numbers), list[BoundWithin]()
    price = sum(_FOR_EACH_TENSOR + max(shape, default=1) ** 3 for shape in network.shapes)

    def score(lines: int, meter: Meter, rows: Partition) -> Powers:
        meter.charge(price)
        found.append(bound := within.bound(rows, lines))
        if bound.compression:
            meter.charge(int(_FOR_EACH_UNIT * bound.compression.price))
            if most := bound.compression.basis.most:
                ceilings[rows] = Powers.of(most)
        return bound.value

    for lines, work in sorted({budget: _FINAL_WORK, min(budget, TRIAL_LINES): _TRIAL_WORK}.items()):
        meter = Meter(work)
        search = Search(network.inputs, partial(score, lines, meter))
        for rows in order:
            if meter.left > 0 and all(bound.value < ceilings[rows] for bound in found):
                with suppress(LimitError):
                    search.enter(rows)
        order = sorted(search.scores, key=search.scores.__getitem__, reverse=True) or order
    found = found or [within.bound(order[0], budget)]  # which names the limit
    best = max(found, key=lambda bound: bound.value)
    return numbers[best.rows], best


def truncation(
    edges: RivalEdges, within: Within, least: Powers, budget: int
) -> tuple[Powers, dict[int, Compression]] | None:
    """The least width that suffices by the edges' singular values, and the edges' compressions.

    At that width the squared errors of the edges add up to at most epsilon^2. Only edges that it
    narrows have a compression. None if that is past a limit, or beats no cut.
    """
    if not edges.is_complete or least > budget:
        return None
    cuts = {edge: each.cut.value for edge, each in edges.tried.items()}
    wide = [edge for edge, cut in cuts.items() if cut > least]
    found: dict[int, Compression] = {}
    work = entries = lines = 0.0
    with suppress(LimitError):
        for edge in wide:
            share = float(within.epsilon) / sqrt(len(wide) * _MARGIN)
            each = within.compression(edges.tried[edge].rows, budget, share)
            work += each.price
            entries += each.basis.vectors.size + sum(x.size for x in each.frames if x is not None)
            lines += each.lines
            foreseen = max(
                work / _MOST_WORK, entries / _MOST_ENTRIES, lines / limits.MAX_EDGE_LINES
            )
            if each.basis.most is None or foreseen * len(wide) > len(found) + 1:
                break
            found[edge] = each
    for width in range(int(least), max(cuts.values()).at_most(budget + 1)):
        narrowed = [edge for edge in wide if cuts[edge] > width]
        if found.keys() >= set(narrowed):
            kept = {edge: found[edge] for edge in narrowed}
            if _squared_error(kept, width) * _MARGIN <= within.epsilon**2:
                return Powers.of(width), kept
    return None


def narrowed_to(compression: Compression, width: int) -> int:
    """The width, or the highest rank whose error the compression shows."""
    return min(width, len(compression.basis.vectors))


def _squared_error(compressions: Mapping[int, Compression], width: int) -> float:
    return sum(float(x.basis.errors[narrowed_to(x, width)]) ** 2 for x in compressions.values())
