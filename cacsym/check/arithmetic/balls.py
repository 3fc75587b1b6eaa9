"""Tensors of Arb's balls. Every ball contains the exact value that it stands for.

Call these under `working_precision`. Arb is loaded when it is first used.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from math import prod
from operator import mul
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

from cacsym.check import limits, prices
from cacsym.check.arithmetic import meter
from cacsym.check.arithmetic.matrices import Matrix
from cacsym.check.arithmetic.products import Product
from cacsym.check.precision import precision, working_precision

if TYPE_CHECKING:
    from flint import arb, arb_mat

Label: TypeAlias = Hashable
_Result = TypeVar("_Result")


class Balls(NamedTuple):
    """A tensor. `sizes` has each axis's label and size, in order, and the last axis is fastest."""

    sizes: Mapping[Label, int]
    entries: Sequence[arb]

    @classmethod
    def of(cls, labels: Sequence[Label], shape: Sequence[int], entries: Sequence[arb]) -> Balls:
        """Axes that have one label give their diagonal."""
        sizes = dict(zip(labels, shape, strict=True))
        if len(sizes) < len(labels):
            entries = _gather(entries, _strides(labels, shape), sizes)
        return cls(sizes, entries)

    def renamed(self, *labels: Label) -> Balls:
        return Balls.of(labels, list(self.sizes.values()), self.entries)

    def arranged(self, *labels: Label) -> Balls:
        """With these axes in this order, and summed over the others."""
        sizes = {label: self.sizes[label] for label in labels}
        order, entries = sizes | dict(self.sizes), self.entries
        if list(order) != list(self.sizes):
            entries = _gather(entries, _strides(self.sizes, self.sizes.values()), order)
        if (terms := len(entries) // prod(sizes.values())) > 1:
            meter.spend(prices.ball_conversion(len(entries), precision()))
            starts = range(0, len(entries), terms)
            entries = [sum(entries[at + 1 : at + terms], entries[at]) for at in starts]
        return Balls(sizes, entries)

    def matrix(self, rows: Sequence[Label], columns: Sequence[Label]) -> arb_mat:
        from flint import arb_mat

        entries = self.arranged(*rows, *columns).entries
        meter.spend(prices.ball_conversion(len(entries), precision()))
        return arb_mat(_count(self.sizes, rows), _count(self.sizes, columns), entries)

    @property
    def scalar(self) -> arb:
        """The sum of the entries."""
        return self.arranged().entries[0]


def require_room(entries: int) -> None:
    """A tensor of this many balls must be within the limit."""
    meter.limit(prices.ball_room(entries, precision()), limits.MAX_BALLS, "balls in one tensor")


def hold(*tensors: Balls) -> None:
    """Count these among the entries that are kept for later. Long balls count more."""
    meter.hold(_room(tensors))


def release(*tensors: Balls) -> None:
    """Undo `hold`, at the same precision."""
    meter.release(_room(tensors))


def _room(tensors: Iterable[Balls]) -> int:
    return prices.ball_room(sum(len(tensor.entries) for tensor in tensors), precision())


def true_values(numerators: Matrix, denominator: int) -> list[arb]:
    """The entries of a given matrix, row by row."""
    from flint import arb

    require_room(numerators.entries)
    meter.spend(prices.ball_conversion(numerators.entries, precision()))
    over = arb(denominator)
    return [entry / over for row in numerators.dense() for entry in row]


def power_of(number: Product, exponent: int = 1) -> arb:
    """A ball around a power of the number."""
    from flint import arb

    factors = (arb(base) ** (exponent * power) for base, power in number.powers.items())
    return prod(factors, start=arb(1))


def identity(first: Label, second: Label, size: int) -> Balls:
    from flint import arb

    require_room(size * size)
    meter.spend(prices.copying(size * size))
    entries = [arb(0)] * (size * size)
    entries[:: size + 1] = [arb(1)] * size
    return Balls({first: size, second: size}, entries)


def contract(left: Balls, right: Balls, keep: Collection[Label]) -> Balls:
    """The product, summed over the labels that are not in `keep`. It orders the others as it likes.

    That is one product of matrices for each value of the labels that are on both and are kept.
    """
    sizes = {**left.sizes, **right.sizes}
    both = [label for label in left.sizes if label in right.sizes]
    if any(left.sizes[label] != right.sizes[label] for label in both):
        raise ValueError("a label has two sizes")
    batch = [label for label in both if label in keep]
    summed = [label for label in both if label not in keep]
    rows = [label for label in left.sizes if label in keep and label not in both]
    columns = [label for label in right.sizes if label in keep and label not in both]
    count, height, inner, width = (_count(sizes, each) for each in (batch, rows, summed, columns))
    require_room(count * height * width)
    meter.spend(prices.ball_contraction(count, height, inner, width, precision()))
    ours = left.arranged(*batch, *rows, *summed).entries
    theirs = right.arranged(*batch, *summed, *columns).entries
    result = {label: sizes[label] for label in (*batch, *rows, *columns)}
    return Balls(result, _products(ours, theirs, height, inner, width))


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


def _count(sizes: Mapping[Label, int], labels: Iterable[Label]) -> int:
    return prod(sizes[label] for label in labels)


def _strides(labels: Iterable[Label], shape: Iterable[int]) -> dict[Label, int]:
    """How far a step in each label moves through the entries."""
    strides: dict[Label, int] = {}
    stride = 1
    for label, size in reversed(list(zip(labels, shape, strict=True))):
        strides[label] = strides.get(label, 0) + stride
        stride *= size
    return strides


def _gather(
    entries: Sequence[arb], strides: Mapping[Label, int], order: Mapping[Label, int]
) -> list[arb]:
    meter.spend(prices.copying(len(entries)))
    *outer, (last, length) = [axis for axis in order.items() if axis[1] > 1] or order.items()
    starts = [0]
    for label, size in outer:
        steps = range(0, size * strides[label], strides[label])
        starts = [start + step for start in starts for step in steps]
    gathered: list[arb] = []
    stride = strides[last]
    for start in starts:
        gathered += entries[start : start + length * stride : stride]
    return gathered
