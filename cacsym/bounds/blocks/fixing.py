"""Choosing variables to fix, so that few channels of a sparse network stay live.

A part closes only if it has more lines than channels. In a sparse circuit a few variables decide
which channels matter, and fixing those leaves narrow parts with nearly all the others free.
"""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heappop, heappush
from math import inf, log2
from typing import NamedTuple

import numpy as np

from cacsym.engine.live import Live, Support

#: Each stage fixes variables until no index has more live values than this, or none helps.
_WIDTHS = 256, 96, 48, 32, 24, 16, 12, 8, 4
_VALUES_TO_TRY = 4


class Fixing(NamedTuple):
    fixed: dict[int, int]  #: the value of each fixed variable
    live: Live


def stages(support: Support) -> Iterator[Fixing]:
    """Ever more variables fixed. A network without sparse tensors has one stage, with none."""
    stage, last = Fixing({}, support.live()), None
    if not all(values.any() for values in stage.live.values()):
        return
    if not support.is_sparse:
        yield stage
        return
    for width in _WIDTHS:
        stage = _narrowed(support, stage, width)
        if len(stage.fixed) != last:
            last = len(stage.fixed)
            yield stage


def _narrowed(support: Support, stage: Fixing, width: int) -> Fixing:
    """Fix more variables, until no index has more than `width` live values or none helps.

    The variable that helps most comes first. Its help can only shrink as others are fixed, so only
    the one that looks best is tried anew.
    """
    fixed, live = dict(stage.fixed), dict(stage.live)
    variables = support.network.variables

    def excess(values: Live) -> float:
        return sum(log2(max(1, np.count_nonzero(each) / width)) for each in values.values())

    def options(index: int) -> Iterator[tuple[float, int, Live]]:
        for value in np.flatnonzero(live[index]).tolist()[:_VALUES_TO_TRY]:
            changed = support.given(live, index, value)
            if all(values.any() for values in changed.values()):
                yield (
                    round(excess({i: live[i] for i in changed}) - excess(changed), 9),
                    value,
                    changed,
                )

    queue = [(-inf, v) for v in range(len(variables)) if v not in fixed] if excess(live) else []
    while queue:
        variable = heappop(queue)[1]
        best = max(options(variables[variable]), key=lambda option: option[0], default=None)
        if best is None or best[0] <= 0:
            continue
        if queue and best[0] < -queue[0][0]:
            heappush(queue, (-best[0], variable))
        else:
            fixed[variable] = best[1]
            live |= best[2]
    return Fixing(fixed, live)
