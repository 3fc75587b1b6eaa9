"""Tensors of integers, or of residues modulo a small prime, and their ranks."""

from collections.abc import Iterable, Iterator, Sequence
from operator import mul
from types import MappingProxyType
from typing import NamedTuple

from cacsym.check import prices
from cacsym.check.core import meter
from cacsym.check.engine.linear import dense_rank, pack, unpack, words_of
from cacsym.check.engine.matrices import StoredMatrix, with_zeros
from cacsym.check.engine.tensors import Axis, ProductAxes, Sizes, Tensor, volume


class Integers(NamedTuple):
    """The `Scalars` that are integers, or residues if there is a modulus."""

    modulus: int | None = None

    def load(
        self,
        array: StoredMatrix,
        axes: Sequence[Axis],
        shape: Sequence[int],
        denominator: int = 1,
        fixed: Sizes = MappingProxyType({}),
    ) -> Tensor[int]:
        """The numerators of a given or a seeded array, without `fixed` axes and those of size 1."""
        meter.require_room(array.entries)
        meter.spend(prices.loading(*array.shape, len(axes)))
        entries = (x for row in array.distinct_rows() for x in with_zeros(row, array.shape[1]))
        pairs = zip(axes, shape, strict=True)
        gone: Sizes = {axis: fixed.get(axis, 0) for axis, n in pairs if n == 1 or axis in fixed}
        tensor = Tensor.of(axes, shape, self._reduced(entries), self, gone)
        meter.require_room(tensor.room)
        return tensor

    def identity(self, first: Axis, second: Axis, size: int) -> Tensor[int]:
        meter.require_room(size * size)
        meter.spend(prices.copying(size * size))
        entries = [0] * (size * size)
        entries[:: size + 1] = [1] * size
        return Tensor({first: size, second: size}, entries, self)

    def rank(self, tensor: Tensor[int], batch: Sizes, rows: Sizes, columns: Sizes) -> int:
        """The sum of the ranks of the tensor's matrices, one for each value of the batch."""
        meter.spend(prices.matricizing(volume(batch), volume(rows), volume(columns)))
        return sum(dense_rank(m, self.modulus) for m in _matrices(tensor, batch, rows, columns))

    def room(self, entries: Sequence[int]) -> int:
        if self.modulus:
            return len(entries)
        return sum(map(prices.words, map(int.bit_length, entries)))

    def require_room(self, count: int) -> None:
        meter.require_room(count)

    def pay_to_move(self, count: int) -> None:
        """The price of making the entries covers that."""

    def sums(self, entries: Sequence[int], terms: int) -> list[int]:
        """The sum of each run of `terms` entries, at the price of a product with a row of ones."""
        self._pay(1, 1, terms, len(entries) // terms, self._words(entries))
        return self._reduced(sum(entries[at : at + terms]) for at in range(0, len(entries), terms))

    def multiply(self, left: Tensor[int], right: Tensor[int], axes: ProductAxes) -> Tensor[int]:
        if len(right.entries) < len(left.entries):  # so that the rows to pack are the longer ones
            left, right = right, left
            axes = axes._replace(rows=axes.columns, columns=axes.rows)
        length = self._words(left.entries) * self._words(right.entries)
        batch, rows, terms, columns = map(volume, axes)
        meter.require_room(left.room + right.room + batch * rows * columns * length)
        packs = self._pay(batch, rows, terms, columns, length)
        # An axis that is summed on one tensor alone can make this more than both tensors hold.
        meter.require_room(terms * (rows + columns) if packs else terms)
        sums = _by_packed_rows(left, right, axes) if packs else _by_terms(left, right, axes)
        return Tensor(axes.kept, self._reduced(sums), self)

    def _pay(self, batch: int, rows: int, terms: int, columns: int, length: int) -> bool:
        """Pay for a batch of matrix products in the cheaper way, and say if that is by packing."""
        if self.modulus and prices.packs_tensors(batch, rows, terms, columns):
            meter.spend(prices.packed_contraction(batch, rows, terms, columns))
            return True
        meter.spend(prices.entrywise_contraction(batch * rows * columns, terms, length))
        return False

    def _words(self, entries: Sequence[int]) -> int:
        return 1 if self.modulus else words_of(entries)

    def _reduced(self, entries: Iterable[int]) -> list[int]:
        modulus = self.modulus
        return list(entries) if modulus is None else [x % modulus for x in entries]


def _matrices(
    tensor: Tensor[int], batch: Sizes, rows: Sizes, columns: Sizes
) -> Iterator[list[list[int]]]:
    """One matrix for each value of the batch."""
    entries, (corners, down, across) = tensor.entries, tensor.offsets(batch, rows, columns)
    for corner in corners:
        yield [[entries[corner + i + j] for j in across] for i in down]


def _by_terms(left: Tensor[int], right: Tensor[int], axes: ProductAxes) -> Iterable[int]:
    """Each term of the sum is added to all the entries at once."""
    ours, our_terms = left.offsets(axes.kept, axes.summed)
    theirs, their_terms = right.offsets(axes.kept, axes.summed)
    xs, ys, sums = left.entries, right.entries, [0] * len(ours)
    for a, b in zip(our_terms, their_terms, strict=True):
        sums = [s + xs[a + i] * ys[b + j] for s, i, j in zip(sums, ours, theirs, strict=True)]
    return sums


def _by_packed_rows(left: Tensor[int], right: Tensor[int], axes: ProductAxes) -> Iterable[int]:
    """A product of matrices for each value of the batch, with one long integer for each row."""
    batch, rows, summed, columns = axes
    lefts, slots = _matrices(left, batch, rows, summed), volume(columns)
    for ours, theirs in zip(lefts, _matrices(right, batch, summed, columns), strict=True):
        packed = list(map(pack, theirs))
        for row in ours:
            yield from unpack(sum(map(mul, row, packed)), slots)
