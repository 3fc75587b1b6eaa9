"""Contracting tensors of balls for only some rows and some columns of the result.

Lines that agree on the leaves in a partial product share its entries, so the work follows the
number of distinct parts of lines, not the number of lines.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from math import prod
from typing import TYPE_CHECKING, NamedTuple

from cacsym.check import prices
from cacsym.check.core import meter
from cacsym.check.engine.balls import BALLS, Balls
from cacsym.check.engine.tensors import Axis, Sizes, Tensor, contract
from cacsym.check.network.partitions import SIDES
from cacsym.check.precision import precision

if TYPE_CHECKING:
    from flint import arb


class LineTensor(NamedTuple):
    """A tensor with the axes "row" and "column" beside its indices."""

    balls: Balls
    positions: dict[str, Sequence[int]]  #: for each side, where each kept line is on its axis

    @property
    def sizes(self) -> Sizes:
        return self.balls.sizes

    @property
    def room(self) -> int:
        return self.balls.room


def for_lines(balls: Balls, lines: Sequence[Sequence[int]]) -> LineTensor:
    """`lines` has each kept row's and column's position on its axis, or 0 if there is no axis."""
    positions: dict[str, Sequence[int]] = {}
    for side, wanted in zip(SIDES, lines, strict=True):
        meter.spend(prices.scanning(len(wanted)))
        distinct = {position: number for number, position in enumerate(dict.fromkeys(wanted))}
        positions[side] = [distinct[position] for position in wanted]
        balls = _select(balls, [side] * (side in balls.sizes), list(distinct), side)
    return LineTensor(balls, positions)


def join(first: LineTensor, second: LineTensor, keep: Collection[Axis]) -> LineTensor:
    """Their product, summed over the indices that are not in `keep`."""
    left, right = first.balls, second.balls
    positions: dict[str, Sequence[int]] = {}
    after: dict[str, list[int]] = {}  # for a side whose pairs are all multiplied, those wanted
    for side in SIDES:
        wanted = list(zip(first.positions[side], second.positions[side], strict=True))
        meter.spend(prices.scanning(len(wanted)))
        pairs = {pair: number for number, pair in enumerate(sorted(set(wanted)))}
        positions[side] = [pairs[pair] for pair in wanted]
        if prices.takes_all_pairs(left.sizes[side], count := right.sizes[side], len(pairs)):
            right = right.renamed(*(("second", x) if x == side else x for x in right.sizes))
            after[side] = [ours * count + theirs for ours, theirs in pairs]
        else:
            left = _select(left, [side], [ours for ours, _ in pairs], side)
            right = _select(right, [side], [theirs for _, theirs in pairs], side)
    balls = contract(left, right, {*keep, *SIDES, *(("second", side) for side in after)})
    for name, selection in after.items():
        balls = _select(balls, [name, ("second", name)], selection, name)
    return LineTensor(balls, positions)


def entries_of(whole: LineTensor) -> list[arb]:
    """The entries, row by row, summed over any index that is left. This also pays to scale them."""
    balls = whole.balls
    for side in reversed(SIDES):
        balls = _select(balls, [side], whole.positions[side], side)
    entries = list(balls.arranged(*SIDES).entries)
    meter.spend(3 * prices.ball_conversion(len(entries), precision()))
    return entries


def _select(balls: Balls, axes: Sequence[Axis], positions: Sequence[int], name: Axis) -> Balls:
    """Some positions along `axes`, last axis fastest, as one new axis with this name."""
    others = {axis: size for axis, size in balls.sizes.items() if axis not in axes}
    long = [axis for axis in axes if balls.sizes[axis] > 1]
    length = prod(others.values())
    if len(long) == 1 and list(positions) == list(range(balls.sizes[long[0]])):
        kept = (pair for pair in balls.sizes.items() if pair[0] in others or pair[0] in long)
        return Tensor({name if x in long else x: size for x, size in kept}, balls.entries, BALLS)
    entries = (balls.arranged(*axes, *others) if long else balls).entries
    BALLS.require_room(len(positions) * length)
    meter.spend(prices.selection(len(positions), length))
    selected: list[arb] = []
    for position in positions:
        selected += entries[position * length : (position + 1) * length]
    return Tensor({name: len(positions), **others}, selected, BALLS)
