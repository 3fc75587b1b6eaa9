"""The shallow width from below, by Koszul flattenings, which can nearly double a rank."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations
from math import comb
from typing import Any

from cacsym.bounds.bound import Bound
from cacsym.bounds.cp.gap import Gap
from cacsym.bounds.cp.probes import Probed, dimensions, groupings
from cacsym.certificate.evidence import Koszul, Stronger
from cacsym.check import limits
from cacsym.engine.linear import PRIMES, array_rank
from cacsym.engine.probing import SEED
from cacsym.meter import TooCostly
from cacsym.powers import Powers

#: How many groupings in a row may fail to raise the bound, for one number of slices.
_PATIENCE = 3


def koszul_bounds(gap: Gap) -> Iterator[Bound[Stronger]]:
    """Ever higher widths, from flattenings with 3 slices, then 5 and so on.

    It stops at the first number of slices that is tried and does not pass the matricization's rank.
    """
    for slices in range(3, limits.MAX_SLICES + 1, 2):
        blocks, divisor, failures = comb(slices, slices // 2), comb(slices - 1, slices // 2), 0
        for groups in groupings(gap.spans, slices):
            most = min(gap.rank, gap.budget // blocks)
            rows, columns = (min(size, most) for size in dimensions(gap.spans, groups)[1:])
            if blocks * min(rows, columns) <= divisor * gap.least or failures == _PATIENCE:
                continue
            probed = Probed(gap.network, groups, (slices, rows, columns))
            if (width := -(-_rank(probed, blocks) // divisor)) > gap.least:
                evidence = partial(
                    Koszul, PRIMES[0], SEED, groups, (slices, rows, columns), probed.plan.order
                )
                yield Bound(Powers.of(width), evidence)
            else:
                failures += 1
        if failures and gap.least == gap.rank:
            return


def _rank(probed: Probed, blocks: int) -> int:
    """That of the flattening, or 0 if it costs too much."""
    with suppress(TooCostly):
        meter, sides = probed.paid(), [blocks * size for size in probed.shape[1:]]
        meter.pay_for_blocks(1, *sides)
        meter.pay_for_ranks_modulo(1, *sides)
        if probed.is_small:
            return array_rank(flattening(probed.tensor(PRIMES[0])), PRIMES[0])
    return 0


def flattening(slices: Any) -> Any:
    """The block matrix of an array of 2q + 1 matrices: the wedge product with q-vectors.

    >>> import numpy
    >>> flattening(numpy.array([[[1]], [[2]], [[3]]])).tolist()
    [[-2, -3, 0], [1, 0, -3], [0, 1, 2]]
    """
    import numpy as np

    count, rows, columns = slices.shape
    smaller = {members: k for k, members in enumerate(combinations(range(count), count // 2))}
    blocks = np.zeros((len(smaller), rows, len(smaller), columns), slices.dtype)
    for k, members in enumerate(combinations(range(count), count // 2 + 1)):
        for place, i in enumerate(members):
            others = members[:place] + members[place + 1 :]
            blocks[smaller[others], :, k] = (-1) ** place * slices[i]
    return blocks.reshape(len(smaller) * rows, -1)
