"""Tensors of Arb's balls. Every ball contains the exact value that it stands for.

Call these under `working_precision`. Arb is loaded when it is first used.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod
from operator import mul
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from cacsym.check import limits, prices
from cacsym.check.core import meter
from cacsym.check.core.products import Product
from cacsym.check.engine.matrices import StoredMatrix
from cacsym.check.engine.tensors import Axis, ProductAxes, Tensor, volume
from cacsym.check.precision import precision, working_precision

if TYPE_CHECKING:
    from flint import arb


Balls: TypeAlias = "Tensor[arb]"
_Result = TypeVar("_Result")


class _BallArithmetic:
    """The `Scalars` that are balls. Long ones take more room, and cost more."""

    def room(self, entries: Sequence[arb]) -> int:
        return prices.ball_room(len(entries), precision())

    def require_room(self, count: int) -> None:
        meter.limit(prices.ball_room(count, precision()), limits.MAX_BALLS, "balls in one tensor")

    def pay_to_move(self, count: int) -> None:
        meter.spend(prices.copying(count))

    def sums(self, entries: Sequence[arb], terms: int) -> list[arb]:
        meter.spend(prices.ball_conversion(len(entries), precision()))
        starts = range(0, len(entries), terms)
        return [sum(entries[at + 1 : at + terms], entries[at]) for at in starts]

    def multiply(self, left: Balls, right: Balls, axes: ProductAxes) -> Balls:
        """An axis that is on one tensor alone is summed before the product is taken."""
        batch, rows, summed, columns = axes
        shared = {x: size for x, size in summed.items() if x in left.sizes and x in right.sizes}
        count, height, inner, width = map(volume, (batch, rows, shared, columns))
        self.require_room(count * height * width)
        meter.spend(prices.ball_contraction(count, height, inner, width, precision()))
        ours = left.arranged(*batch, *rows, *shared).entries
        theirs = right.arranged(*batch, *shared, *columns).entries
        return Tensor(axes.kept, _products(ours, theirs, height, inner, width), self)


BALLS = _BallArithmetic()


def true_values(numerators: StoredMatrix, denominator: int) -> list[arb]:
    """The entries of a given matrix, row by row."""
    from flint import arb

    BALLS.require_room(numerators.entries)
    meter.spend(prices.ball_conversion(numerators.entries, precision()))
    over = arb(denominator)
    return [entry / over for row in numerators.dense() for entry in row]


def power_of(number: Product, exponent: int = 1) -> arb:
    """A ball around a power of the number."""
    from flint import arb

    factors = (arb(base) ** (exponent * power) for base, power in number.powers.items())
    return prod(factors, start=arb(1))


def identity(first: Axis, second: Axis, size: int) -> Balls:
    from flint import arb

    BALLS.require_room(size * size)
    meter.spend(prices.copying(size * size))
    entries = [arb(0)] * (size * size)
    entries[:: size + 1] = [arb(1)] * size
    return Tensor({first: size, second: size}, entries, BALLS)


def enclosed(
    compute: Callable[[], _Result], is_enough: Callable[[_Result], Any], bits: int = 128
) -> _Result:
    """The first result that is enough as the precision doubles, or else the last one."""
    while True:
        with working_precision(bits):
            result = compute()
            if is_enough(result) or 2 * bits > limits.MAX_BALL_BITS:
                return result
        bits *= 2


def _products(
    left: Sequence[arb], right: Sequence[arb], height: int, inner: int, width: int
) -> list[arb]:
    """A stack of height x inner matrices times a stack of inner x width matrices."""
    from flint import arb_mat

    if height == inner == width == 1:
        return list(map(mul, left, right))
    entries: list[arb] = []
    for number in range(len(left) // (height * inner)):
        ours = left[number * height * inner : (number + 1) * height * inner]
        theirs = right[number * inner * width : (number + 1) * inner * width]
        if inner == 1:
            entries += [x * y for x in ours for y in theirs]
        else:
            entries += (arb_mat(height, inner, ours) * arb_mat(inner, width, theirs)).entries()
    return entries
