"""Gram matrices between two bounds in the positive semidefinite order, in either kind of balls.

A ball's radius grows at each product of signed matrices by more than its value does, so along a
chain it soon says nothing. But a step from Gram matrices to a Gram matrix keeps the semidefinite
order. So the radii can be traded, at each step, for a little more on the diagonal.
docs/theory.md proves this, as `semidefinite_bounds`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, cast

from cacsym.check.engine.balls import Balls, Block, Enclosures
from cacsym.check.engine.tensors import Tensor, contract

if TYPE_CHECKING:
    from flint import arb

#: Each block has the axes 0 and 1, in that order.
BlockMatrix: TypeAlias = Mapping[Block, Balls]


class Between(NamedTuple):
    """Balls around symmetric U and V, where the Gram matrix G has 2U - V <= G <= U."""

    upper: BlockMatrix
    beyond: BlockMatrix

    @property
    def room(self) -> int:
        return sum(block.room for blocks in self for block in blocks.values())

    def form(self, *signs: int) -> arb:
        """A ball around x^T G x, where the blocks are single numbers and x is `signs`."""
        from flint import arb

        near, far = (
            sum((x.total * (signs[a] * signs[b] * (1 + (a < b))) for (a, b), x in parts), arb(0))
            for parts in (self.upper.items(), self.beyond.items())
        )
        return near.union(2 * near - far)


def carried(
    step: Callable[[Sequence[BlockMatrix]], BlockMatrix], given: Sequence[Between]
) -> Between:
    """Bounds on the result of a step, from bounds on its arguments.

    The step must be linear in each, and give a positive semidefinite matrix whenever they all are.
    """
    near = step([each.upper for each in given])
    upper = dominating(near)
    far = step([each.beyond for each in given]) if given else near
    moved = {at: _combined((1, far[at]), (2, upper[at]), (-2, near[at])) for at in near}
    return Between(upper, dominating(moved))


def dominating(gram: BlockMatrix) -> BlockMatrix:
    """From balls around a symmetric matrix A, narrow balls around a symmetric B with A <= B."""
    above = _arithmetic(gram[0, 0]).dominating(gram)
    return {at: _with(gram[at], entries) for at, entries in above.items()}


def root_above(gram: Balls) -> Balls | None:
    """Balls around a square F with A <= F F^T, from narrow balls around a semidefinite A.

    Cholesky's method only proposes F, for A with a slightly larger diagonal. None if that fails.
    """
    from cacsym.check.engine.floats import is_dominant

    numbers, size, diagonal = _arithmetic(gram), gram.sizes[0], gram.renamed(0, 0)
    trace = contract(diagonal.renamed(1), _with(diagonal, numbers.ones(size)), [0])
    diagonal = _combined((1, diagonal), (1, _halved(trace, 6 * numbers.bits)))  # none may be 0
    room = _halved(diagonal, numbers.bits - 2 * (size + 4).bit_length() - 1)
    raised = numbers.combination((1, gram.entries), (1, numbers.diagonal(room.entries)))
    root = _with(gram, numbers.cholesky(raised, size))
    square = contract(root.renamed(0, 2), root.renamed(1, 2), (0, 1)).arranged(0, 1)
    inverses = _with(diagonal, numbers.inverse_scales(diagonal.entries))
    scales = contract(inverses, inverses.renamed(1), (0, 1))
    excess = contract(_combined((1, square), (-1, gram)), scales, (0, 1))
    return root if is_dominant(excess) else None


def _arithmetic(tensor: Balls) -> Enclosures:
    return cast(Enclosures, tensor.scalars)


def _with(like: Balls, entries: Sequence[arb]) -> Balls:
    return Tensor(like.sizes, entries, like.scalars)


def _combined(*terms: tuple[float, Balls]) -> Balls:
    """The sum of the tensors, each times its factor. They must have their axes in one order."""
    first = terms[0][1]
    return _with(first, _arithmetic(first).combination(*((c, x.entries) for c, x in terms)))


def _halved(tensor: Balls, times: int) -> Balls:
    for done in range(0, times, 512):  # a factor is a float
        tensor = _combined((2.0 ** -min(512, times - done), tensor))
    return tensor
