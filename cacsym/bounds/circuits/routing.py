"""A witness for unshared weights on any tree: 0/1 matrices that route indices to where they meet.

Each channel of a subnetwork carries an index on the row side or on the column side. A pool merges
its children's into a row indices and b column indices. The convolution above it pairs min(a, b) of
them, which closes a factor of that rank, and hands the quotient upwards.
"""

from functools import cache
from typing import NamedTuple

from cacsym.engine.steps import Step, upwards
from cacsym.network import Conv, Input, Pool
from cacsym.network.matrices import RepeatedRows, Shape, ones
from cacsym.network.partition import COLUMN, ROW
from cacsym.recursion import Recursive, recurse


class _Offer(NamedTuple):
    """The most row and column indices that a vector can carry."""

    indices: tuple[int, int]
    #: For each side: an input is pooled in directly, so channel c has index c on that side.
    bare: tuple[bool, bool]


class _Digit(NamedTuple):
    """Channel c is to carry the index `c // unit % base`."""

    unit: int
    base: int


_NONE = _Digit(1, 1)


class _Request(NamedTuple):
    """What a parent needs of a step: so many channels, with these indices on the two sides."""

    step: Step
    channels: int
    digits: tuple[_Digit, _Digit]


#: The step with the matrices that meet a request, and the shape of its channels.
_Answer = tuple[Step, tuple[int, int]]


def route(placed: Step, y: int) -> Step:
    """Steps with the routing's matrices. It is their evaluation that proves a bound."""
    offers = upwards(placed, _offer)
    matrix = cache(_matrix)

    def meet(request: _Request) -> Recursive[_Request, _Answer]:
        step, used, digits = request
        if isinstance(step.node, Input):
            return step, step.input_shape
        if isinstance(step.node, Conv):
            a, b = offers[step.of[0]].indices
            closed, handed = min(a, b), digits[ROW if a >= b else COLUMN]
            more, fewer = _digit(1, closed * handed.base), _digit(handed.base, closed)
            wanted = (more, fewer) if a >= b else (fewer, more)
            child, _ = yield _Request(step.of[0], closed * handed.base, wanted)
            shape = digits[ROW].base, digits[COLUMN].base
            sums = matrix(step.node.shape, used, handed, closed)
            return Step(step.node, (child,), matrix=sums, close=shape), shape
        first, second = (offers[child] for child in step.of)
        rows, columns = (_split(digits[side], side, first, second) for side in (ROW, COLUMN))
        left, (m1, n1) = yield _Request(step.of[0], used, (rows[0], columns[0]))
        right, (m2, n2) = yield _Request(step.of[1], used, (rows[1], columns[1]))
        pool, m, n = Step(step.node, (left, right)), m1 * m2, n1 * n2
        if first.bare[ROW] and second.bare[ROW]:
            pool.rows, m = diagonal(m1, used), used
        if first.bare[COLUMN] and second.bare[COLUMN]:
            pool.columns, n = diagonal(n1, used), used
        return pool, (m, n)

    return recurse(meet, _Request(placed, y + 1, (_NONE, _NONE)))[0]


def diagonal(left_size: int, count: int) -> range:
    """The indices of the pairs (c, c) in a Kronecker product."""
    return range(0, count * (left_size + 1), left_size + 1)


def _offer(step: Step, below: list[_Offer]) -> _Offer:
    width = step.width
    match step.node:
        case Input():
            return _Offer(step.input_shape, (step.side == ROW, step.side == COLUMN))
        case Conv():
            a, b = below[0].indices
            quotient = (min(width, a // b), 1) if a >= b else (1, min(width, b // a))
            return _Offer(quotient, (False, False))
        case Pool():
            left, right = below
            a, b = (min(width, left.indices[side] * right.indices[side]) for side in (ROW, COLUMN))
            bare = left.bare[ROW] or right.bare[ROW], left.bare[COLUMN] or right.bare[COLUMN]
            return _Offer((a, b), bare)


def _digit(unit: int, base: int) -> _Digit:
    return _Digit(unit, base) if base > 1 else _NONE


def _split(digit: _Digit, side: int, left: _Offer, right: _Offer) -> tuple[_Digit, _Digit]:
    """Share an index between a pool's children: the left one carries the low digit."""
    if left.bare[side] or right.bare[side]:
        return digit if left.bare[side] else _NONE, digit if right.bare[side] else _NONE
    low = min(digit.base, left.indices[side])
    return _digit(digit.unit, low), _digit(digit.unit * low, -(-digit.base // low))


def _matrix(shape: Shape, used: int, handed: _Digit, closed: int) -> RepeatedRows:
    """Row c sums the `closed` channels below that agree with channel c's digit."""
    sums = tuple(ones(range(t, closed * handed.base, handed.base)) for t in range(handed.base))
    return RepeatedRows(shape, sums, tuple(c // handed.unit % handed.base for c in range(used)))
