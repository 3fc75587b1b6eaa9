"""Contracting balls in a given order, where a matrix may be held by its nonzeros.

Call these under `working_precision`.
"""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from cacsym.check import prices
from cacsym.check.core import meter
from cacsym.check.engine.balls import BALLS, Balls
from cacsym.check.engine.plans import Deferred, Order, run
from cacsym.check.engine.tensors import Axis, Sizes, Tensor, contract, volume

if TYPE_CHECKING:
    from flint import arb


class SparseBalls(NamedTuple):
    """A matrix of balls. `nonzeros` has the row, the column and the ball of each nonzero."""

    sizes: Sizes
    nonzeros: Sequence[tuple[int, int, arb]]

    @property
    def room(self) -> int:
        return len(self.nonzeros)


Operand: TypeAlias = "Balls | SparseBalls"


def contract_in_order(
    operands: Sequence[Deferred[Operand]], order: Order, keep: Sequence[Axis] = ()
) -> Balls:
    """The product of the operands, with the axes `keep`, and summed over all others."""
    axes = [operand.sizes for operand in operands]
    product = run(order, axes, lambda number: operands[number].make(), _multiply, keep)
    return in_full(product).arranged(*keep)


def _multiply(left: Operand, right: Operand, keep: Container[Axis]) -> Operand:
    """A sparse matrix stays so if it meets the other operand in one axis, which is summed."""
    meter.spend(prices.many_axes(len(left.sizes) + len(right.sizes)))
    for matrix, other in (left, right), (right, left):
        if isinstance(matrix, SparseBalls):
            shared = [axis for axis in matrix.sizes if axis in other.sizes]
            if len(shared) == 1 and shared[0] not in keep:
                return _apply(matrix, in_full(other), shared[0], keep)
    return contract(in_full(left), in_full(right), keep)


def _apply(matrix: SparseBalls, tensor: Balls, summed: Axis, keep: Container[Axis]) -> Balls:
    """Each nonzero adds a multiple of one line of the tensor to one line of the result."""
    from flint import arb, arb_mat

    [(new, height)] = (each for each in matrix.sizes.items() if each[0] != summed)
    rest = {axis: size for axis, size in tensor.sizes.items() if axis in keep}
    width = volume(rest)
    BALLS.require_room(height * width)
    meter.spend(prices.sparse_product(len(matrix.nonzeros), height + tensor.sizes[summed], width))
    entries = tensor.arranged(summed, *rest).entries
    lines: Sequence[Any] = entries
    sums: list[Any] = [arb(0)] * height
    if width > 1:
        lines = [
            arb_mat(1, width, entries[at : at + width]) for at in range(0, len(entries), width)
        ]
        sums = [arb_mat(1, width)] * height
    is_transposed = next(iter(matrix.sizes)) == summed
    for i, j, weight in matrix.nonzeros:
        target, source = (j, i) if is_transposed else (i, j)
        sums[target] = sums[target] + lines[source] * weight
    if width > 1:
        sums = [entry for line in sums for entry in line.entries()]
    return Tensor({new: height, **rest}, sums, BALLS)


def in_full(made: Operand) -> Balls:
    """The operand as a tensor that lists every entry."""
    from flint import arb

    if not isinstance(made, SparseBalls):
        return made
    height, width = made.sizes.values()
    BALLS.require_room(height * width)
    meter.spend(prices.copying(height * width))
    entries = [arb(0)] * (height * width)
    for i, j, weight in made.nonzeros:
        entries[i * width + j] = weight
    return Tensor(made.sizes, entries, BALLS)
