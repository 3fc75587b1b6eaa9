"""Contracting tensors of balls for only some rows and some columns of the result.

Lines that agree on the leaves in a partial product share its entries, so the work follows the
number of distinct parts of lines, not the number of lines.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from math import prod
from typing import TYPE_CHECKING, NamedTuple

from cacsym.check import prices
from cacsym.check.arithmetic import meter
from cacsym.check.arithmetic.balls import Balls, Label, contract, require_room
from cacsym.check.precision import precision

if TYPE_CHECKING:
    from flint import arb

SIDES = ("row", "column")


class Partial(NamedTuple):
    """A tensor with the axes "row" and "column" beside its indices."""

    balls: Balls
    places: dict[str, Sequence[int]]  #: for each side, where each kept line is on its axis


def partial(balls: Balls, lines: Sequence[Sequence[int]]) -> Partial:
    """`lines` has each row's and each column's place on the tensor's axis: 0 if it has no such."""
    places: dict[str, Sequence[int]] = {}
    for side, wanted in zip(SIDES, lines, strict=True):
        meter.spend(prices.scanning(len(wanted)))
        distinct = {place: number for number, place in enumerate(dict.fromkeys(wanted))}
        places[side] = [distinct[place] for place in wanted]
        balls = _select(balls, [side] * (side in balls.sizes), list(distinct), side)
    return Partial(balls, places)


def join(first: Partial, second: Partial, keep: Collection[Label]) -> Partial:
    """Their product, summed over the indices that are not in `keep`."""
    left, right = first.balls, second.balls
    places: dict[str, Sequence[int]] = {}
    after: dict[str, list[int]] = {}  # for a side whose pairs are all multiplied, those wanted
    for side in SIDES:
        wanted = list(zip(first.places[side], second.places[side], strict=True))
        meter.spend(prices.scanning(len(wanted)))
        pairs = {pair: number for number, pair in enumerate(sorted(set(wanted)))}
        places[side] = [pairs[pair] for pair in wanted]
        if prices.takes_all_pairs(left.sizes[side], count := right.sizes[side], len(pairs)):
            right = right.renamed(*(("second", x) if x == side else x for x in right.sizes))
            after[side] = [ours * count + theirs for ours, theirs in pairs]
        else:
            left = _select(left, [side], [ours for ours, _ in pairs], side)
            right = _select(right, [side], [theirs for _, theirs in pairs], side)
    balls = contract(left, right, {*keep, *SIDES, *(("second", side) for side in after)})
    for side, selection in after.items():
        balls = _select(balls, [side, ("second", side)], selection, side)
    return Partial(balls, places)


def matrix(whole: Partial) -> list[arb]:
    """The entries, row by row, summed over any index that is left. This also pays to scale them."""
    balls = whole.balls
    for side in reversed(SIDES):
        balls = _select(balls, [side], whole.places[side], side)
    entries = list(balls.arranged(*SIDES).entries)
    meter.spend(3 * prices.ball_conversion(len(entries), precision()))
    return entries


def _select(balls: Balls, axes: Sequence[Label], places: Sequence[int], name: Label) -> Balls:
    """Some places along `axes`, taken as one axis with the last fastest. It gets the name."""
    others = {label: size for label, size in balls.sizes.items() if label not in axes}
    long = [label for label in axes if balls.sizes[label] > 1]
    length = prod(others.values())
    if len(long) == 1 and list(places) == list(range(balls.sizes[long[0]])):
        kept = (pair for pair in balls.sizes.items() if pair[0] in others or pair[0] in long)
        return Balls({name if x in long else x: size for x, size in kept}, balls.entries)
    entries = (balls.arranged(*axes, *others) if long else balls).entries
    require_room(len(places) * length)
    meter.spend(prices.selection(len(places), length))
    selected: list[arb] = []
    for place in places:
        selected += entries[place * length : (place + 1) * length]
    return Balls({name: len(places), **others}, selected)
