"""Tensors of integers with thousands of digits, multiplied by FLINT, which loads on first use."""

from __future__ import annotations

from collections.abc import Sequence
from operator import mul
from typing import Any

from cacsym.check import prices
from cacsym.check.core import meter
from cacsym.check.engine.matrices import StoredMatrix
from cacsym.check.engine.tensors import Axis, ProductAxes, Scalars, Tensor, volume


def longest(entries: Sequence[int]) -> int:
    """The bits of the longest."""
    return max(max(entries), -min(entries)).bit_length()


def integer_identity(first: Axis, second: Axis, size: int, numbers: Scalars[int]) -> Tensor[int]:
    meter.require_room(size * size)
    meter.spend(prices.copying(size * size))
    entries = [0] * (size * size)
    entries[:: size + 1] = [1] * size
    return Tensor({first: size, second: size}, entries, numbers)


class _LongIntegers:
    """The `Scalars` that are Python's integers or FLINT's."""

    def load(self, array: StoredMatrix) -> list[int]:
        meter.require_room(array.entries)
        return [x for row in array.dense() for x in row]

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

        batch, rows, summed, columns = axes
        shared = {x: size for x, size in summed.items() if x in left.sizes and x in right.sizes}
        count, height, inner, width = map(volume, (batch, rows, shared, columns))
        bits = longest(left.entries), longest(right.entries)
        meter.require_room(count * height * width * prices.words(sum(bits)))
        meter.spend(prices.long_contraction(count, height, inner, width, *bits))
        ours = list(left.arranged(*batch, *rows, *shared).entries)
        theirs = list(right.arranged(*batch, *shared, *columns).entries)
        if height == inner == width == 1:
            return Tensor(axes.kept, list(map(mul, ours, theirs)), self)
        entries: list[Any] = []
        for number in range(count):
            first = ours[number * height * inner : (number + 1) * height * inner]
            second = theirs[number * inner * width : (number + 1) * inner * width]
            entries += (fmpz_mat(height, inner, first) * fmpz_mat(inner, width, second)).entries()
        return Tensor(axes.kept, entries, self)


LONG_INTEGERS = _LongIntegers()
