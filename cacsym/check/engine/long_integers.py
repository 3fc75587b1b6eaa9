"""Tensors of integers with thousands of digits, multiplied by FLINT, which loads on first use."""

from __future__ import annotations

from collections.abc import Sequence
from operator import mul
from typing import Any

from cacsym.check import prices
from cacsym.check.core import meter
from cacsym.check.engine.integers import Integers
from cacsym.check.engine.matrices import StoredMatrix
from cacsym.check.engine.tensors import Axis, ProductAxes, Tensor


def longest(entries: Sequence[int]) -> int:
    """The number of bits in the longest entry."""
    return max(max(entries), -min(entries)).bit_length()


class _LongIntegers:
    """The `Scalars` that are Python's integers or FLINT's."""

    def load(
        self, array: StoredMatrix, axes: Sequence[Axis], shape: Sequence[int], denominator: int
    ) -> Tensor[int]:
        meter.require_room(array.entries)
        return Tensor.of(axes, shape, [x for row in array.dense() for x in row], self)

    def identity(self, first: Axis, second: Axis, size: int) -> Tensor[int]:
        unit = Integers().identity(first, second, size)
        return Tensor(unit.sizes, unit.entries, self)

    def room(self, entries: Sequence[int]) -> int:
        return len(entries) * prices.words(longest(entries))

    def require_room(self, count: int) -> None:
        meter.require_room(count)

    def pay_to_move(self, count: int) -> None:
        meter.spend(prices.copying(count))

    def sums(self, entries: Sequence[int], terms: int) -> list[int]:
        meter.spend(prices.scanning(self.room(entries)))
        return [sum(entries[at : at + terms]) for at in range(0, len(entries), terms)]

    def multiply(self, left: Tensor[int], right: Tensor[int], axes: ProductAxes) -> Tensor[int]:
        from flint import fmpz_mat

        bits = longest(left.entries), longest(right.entries)
        ours, theirs, (count, height, inner, width) = axes.as_matrices(left, right)
        meter.require_room(count * height * width * prices.words(sum(bits)))
        meter.spend(prices.long_contraction(count, height, inner, width, *bits))
        if height == inner == width == 1:
            return Tensor(axes.kept, list(map(mul, ours, theirs)), self)
        entries: list[Any] = []
        for number in range(count):
            first = ours[number * height * inner : (number + 1) * height * inner]
            second = theirs[number * inner * width : (number + 1) * inner * width]
            entries += (fmpz_mat(height, inner, first) * fmpz_mat(inner, width, second)).entries()
        return Tensor(axes.kept, entries, self)


LONG_INTEGERS = _LongIntegers()
