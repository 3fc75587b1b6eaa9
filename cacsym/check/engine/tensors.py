"""The one tensor type, and its contraction. Its `Scalars` are integers, residues or balls."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Container, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from types import MappingProxyType
from typing import Generic, NamedTuple, Protocol, TypeAlias, TypeVar

from cacsym.check.core import meter
from cacsym.check.engine.matrices import StoredMatrix

#: The name of a tensor's axis. Axes with one name take one value together.
Axis: TypeAlias = Hashable
Sizes: TypeAlias = Mapping[Axis, int]
Scalar = TypeVar("Scalar")


class Scalars(Protocol[Scalar]):
    """The arithmetic on one type of entry, with its prices and limits."""

    def load(
        self, array: StoredMatrix, axes: Sequence[Axis], shape: Sequence[int], denominator: int
    ) -> Tensor[Scalar]:
        """The array as a tensor. Balls hold its true values, and integers only its numerators."""

    def identity(self, first: Axis, second: Axis, size: int) -> Tensor[Scalar]:
        """The unit matrix on these two axes."""

    def room(self, entries: Sequence[Scalar]) -> int:
        """The memory that these take, counted in short entries."""

    def require_room(self, count: int) -> None:
        """A tensor with this many entries must be within the limits."""

    def pay_to_move(self, count: int) -> None:
        """Pay for putting this many entries in another order."""

    def sums(self, entries: Sequence[Scalar], terms: int) -> Sequence[Scalar]:
        """The sum of each run of this many entries."""

    def multiply(
        self, left: Tensor[Scalar], right: Tensor[Scalar], axes: ProductAxes
    ) -> Tensor[Scalar]:
        """The product, summed over `axes.summed`. The other axes may come in any order."""


class Strided(Sequence[Scalar]):
    """Entries that are held in arrays, and so can be picked all at once."""

    @abstractmethod
    def gathered(self, shape: Sequence[int], strides: Sequence[int], start: int) -> Strided[Scalar]:
        """The entry at `start + sum(i * stride)` for each place i in an array of this shape."""


class ProductAxes(NamedTuple):
    """A product of two tensors is a product of matrices for each value of the batch."""

    batch: dict[Axis, int]  #: kept, and on both tensors
    rows: dict[Axis, int]  #: kept, and on the left one alone
    summed: dict[Axis, int]  #: on either or both
    columns: dict[Axis, int]  #: kept, and on the right one alone

    @property
    def kept(self) -> Sizes:
        return {**self.batch, **self.rows, **self.columns}

    def as_matrices(
        self, left: Tensor[Scalar], right: Tensor[Scalar]
    ) -> tuple[Sequence[Scalar], Sequence[Scalar], list[int]]:
        """Each tensor as a stack of matrices, and the products' count, height, depth and width.

        An axis that is summed on one tensor alone is summed here, before any product is taken.
        """
        batch, rows, summed, columns = self
        inner = {x: size for x, size in summed.items() if x in left.sizes and x in right.sizes}
        ours = left.arranged(*batch, *rows, *inner).entries
        theirs = right.arranged(*batch, *inner, *columns).entries
        return ours, theirs, list(map(volume, (batch, rows, inner, columns)))


@dataclass(eq=False, slots=True)
class Tensor(Generic[Scalar]):
    """`sizes` has each axis and its size, in order. The last axis is fastest in `entries`."""

    sizes: Sizes
    entries: Sequence[Scalar]
    scalars: Scalars[Scalar]
    _room: int | None = None

    @classmethod
    def of(
        cls,
        axes: Sequence[Axis],
        shape: Sequence[int],
        entries: Sequence[Scalar],
        scalars: Scalars[Scalar],
        fixed: Sizes = MappingProxyType({}),
    ) -> Tensor[Scalar]:
        """An axis that occurs twice takes a diagonal, and a `fixed` one only that value."""
        sizes = {axis: size for axis, size in zip(axes, shape, strict=True) if axis not in fixed}
        if len(sizes) < len(axes):
            scalars.pay_to_move(len(entries))
            strides = strides_of(axes, shape)
            start = sum(stride * fixed.get(axis, 0) for axis, stride in strides.items())
            entries = _gather(entries, strides, sizes, start)
        return cls(sizes, entries, scalars)

    @property
    def room(self) -> int:
        """The memory that it takes, counted in short entries."""
        if self._room is None:
            self._room = self.scalars.room(self.entries)
        return self._room

    @property
    def total(self) -> Scalar:
        """The sum of the entries."""
        return self.arranged().entries[0]

    def renamed(self, *axes: Axis) -> Tensor[Scalar]:
        return Tensor.of(axes, list(self.sizes.values()), self.entries, self.scalars)

    def squeezed(self) -> Tensor[Scalar]:
        """Without its axes of size 1. Those add nothing to a product's price, but take time."""
        sizes = {axis: size for axis, size in self.sizes.items() if size > 1}
        return Tensor(sizes, self.entries, self.scalars, self._room)

    def arranged(self, *axes: Axis) -> Tensor[Scalar]:
        """With these axes in this order, and summed over the others."""
        sizes = {axis: self.sizes[axis] for axis in axes}
        order, entries = {**sizes, **self.sizes}, self.entries
        if list(order) != list(self.sizes):
            self.scalars.pay_to_move(len(entries))
            entries = _gather(entries, strides_of(self.sizes, self.sizes.values()), order)
        if (terms := len(entries) // volume(sizes)) > 1:
            entries = self.scalars.sums(entries, terms)
        return Tensor(sizes, entries, self.scalars)

    def offsets(self, *groups: Sizes) -> list[list[int]]:
        """For each group of axes, how far into `entries` each of its values leads.

        An axis that the tensor lacks leads nowhere.
        """
        strides = strides_of(self.sizes, self.sizes.values())
        return [_offsets(strides, group.items()) for group in groups]


def contract(left: Tensor[Scalar], right: Tensor[Scalar], keep: Container[Axis]) -> Tensor[Scalar]:
    """The product, summed over the axes that are not in `keep`. The others come in any order."""
    batch, rows, summed, columns = axes = ProductAxes({}, {}, {}, {})
    for axis, size in {**left.sizes, **right.sizes}.items():
        if left.sizes.get(axis, size) != size:
            raise ValueError("an axis has two sizes")
        if axis not in keep:
            summed[axis] = size
        elif axis not in left.sizes:
            columns[axis] = size
        else:
            (batch if axis in right.sizes else rows)[axis] = size
    return left.scalars.multiply(left, right, axes)


def volume(sizes: Sizes) -> int:
    """The number of entries of a tensor with these axes."""
    return prod(sizes.values())


def hold_tensors(*tensors: Tensor[Scalar]) -> None:
    """Count these among the entries that are kept for later."""
    meter.hold(sum(tensor.room for tensor in tensors))


def release_tensors(*tensors: Tensor[Scalar]) -> None:
    meter.release(sum(tensor.room for tensor in tensors))


def strides_of(axes: Iterable[Axis], shape: Iterable[int]) -> dict[Axis, int]:
    """How far a step along each axis moves through the entries."""
    strides: dict[Axis, int] = {}
    stride = 1
    for axis, size in reversed(list(zip(axes, shape, strict=True))):
        strides[axis] = strides.get(axis, 0) + stride
        stride *= size
    return strides


def _offsets(strides: Sizes, sizes: Iterable[tuple[Axis, int]], start: int = 0) -> list[int]:
    offsets = [start]
    for axis, size in sizes:
        stride = strides.get(axis, 0)
        moves = range(0, size * stride, stride) if stride else [0] * size
        offsets = [offset + move for offset in offsets for move in moves]
    return offsets


def _gather(
    entries: Sequence[Scalar], strides: Sizes, sizes: Sizes, start: int = 0
) -> Sequence[Scalar]:
    """The entries for each value of these axes, with one slice for each run along the last."""
    if isinstance(entries, Strided):
        return entries.gathered(list(sizes.values()), [strides[axis] for axis in sizes], start)
    if not (long := [(axis, size) for axis, size in sizes.items() if size > 1]):
        return [entries[start]]
    last, length = long.pop()
    gathered: list[Scalar] = []
    stride = strides[last]
    for offset in _offsets(strides, long, start):
        gathered += entries[offset : offset + length * stride : stride]
    return gathered
