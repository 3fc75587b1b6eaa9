"""A witness for unshared weights on any tree: 0/1 matrices that route indices to where they meet.

A subnetwork hands up row channels or column channels. A pool merges them into a of one side and
b of the other, the convolution above it closes min(a, b), and the quotient goes on upwards.
"""

from functools import cache
from typing import NamedTuple

from cacsym.bounds.steps import COLUMN, ROW, Step, upwards
from cacsym.network.matrices import Shape, SparseMatrix, ones
from cacsym.recursion import Recursive, recurse


class _Offer(NamedTuple):
    """The most row and column indices that a vector can carry."""

    indices: tuple[int, int]
    bare: tuple[bool, bool]  #: an input writes it directly, so channel c has index c on that side


class _Digit(NamedTuple):
    """Channel c is to carry the index `c // unit % base`."""

    unit: int
    base: int


_NONE = _Digit(1, 1)

#: A step, how many of its channels are read, and what they carry on each side.
_Order = tuple[Step, int, tuple[_Digit, _Digit]]
#: The step that fills an order, and the shape of its channels.
_Filled = tuple[Step, tuple[int, int]]


def route(placed: Step, y: int) -> Step:
    """Steps with the routing's matrices. It is their evaluation that proves a bound."""
    offers = upwards(placed, _offer)
    matrix = cache(_matrix)

    def fill(order: _Order) -> Recursive[_Order, _Filled]:
        step, used, digits = order
        if not step.of:
            return step, (step.width, 1) if step.side == ROW else (1, step.width)
        if len(step.of) == 1:
            a, b = offers[step.of[0]].indices
            closed, handed = min(a, b), digits[ROW if a >= b else COLUMN]
            more, fewer = _digit(1, closed * handed.base), _digit(handed.base, closed)
            wanted = (more, fewer) if a >= b else (fewer, more)
            child, _ = yield step.of[0], closed * handed.base, wanted
            shape = digits[ROW].base, digits[COLUMN].base
            sums = matrix(Shape(step.width, child.width), used, handed, closed)
            return Step(step.node, (child,), matrix=sums, close=shape), shape
        first, second = (offers[child] for child in step.of)
        (r1, r2), (c1, c2) = (_split(digits[s], s, first, second) for s in (ROW, COLUMN))
        left, (m1, n1) = yield step.of[0], used, (r1, c1)
        right, (m2, n2) = yield step.of[1], used, (r2, c2)
        pool, m, n = Step(step.node, (left, right)), m1 * m2, n1 * n2
        if first.bare[ROW] and second.bare[ROW]:
            pool.rows, m = diagonal(m1, used), used
        if first.bare[COLUMN] and second.bare[COLUMN]:
            pool.columns, n = diagonal(n1, used), used
        return pool, (m, n)

    return recurse(fill, (placed, y + 1, (_NONE, _NONE)))[0]


def diagonal(left_size: int, count: int) -> range:
    """The indices of the pairs (c, c) in a Kronecker product."""
    return range(0, count * (left_size + 1), left_size + 1)


def _offer(step: Step, below: list[_Offer]) -> _Offer:
    k = step.width
    if not below:
        return _Offer((k, 1), (True, False)) if step.side == ROW else _Offer((1, k), (False, True))
    a, b = below[0].indices
    if len(below) == 1:
        return _Offer((min(k, a // b), 1) if a >= b else (1, min(k, b // a)), (False, False))
    (c, d), (p, q), (s, t) = below[1].indices, below[0].bare, below[1].bare
    return _Offer((min(k, a * c), min(k, b * d)), (p or s, q or t))


def _digit(unit: int, base: int) -> _Digit:
    return _Digit(unit, base) if base > 1 else _NONE


def _split(digit: _Digit, side: int, left: _Offer, right: _Offer) -> tuple[_Digit, _Digit]:
    """Share an index between a pool's children: the left one carries the low digit."""
    if left.bare[side] or right.bare[side]:
        return digit if left.bare[side] else _NONE, digit if right.bare[side] else _NONE
    low = min(digit.base, left.indices[side])
    return _digit(digit.unit, low), _digit(digit.unit * low, -(-digit.base // low))


def _matrix(shape: Shape, used: int, handed: _Digit, closed: int) -> SparseMatrix:
    sums = tuple(ones(range(t, closed * handed.base, handed.base)) for t in range(handed.base))
    return SparseMatrix(shape, sums, tuple(c // handed.unit % handed.base for c in range(used)))
