"""Lower bounds on the terms of an expansion without negative weights, without making any term.

No term cancels there. Two channels have no term in common if all the terms of one have a symbol
that no term of the other has, as the primes of a PSDD mostly do. Their counts then add up.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import reduce
from operator import and_, or_
from typing import NamedTuple

from cacsym.network.convnet import Conv, Convnet, Pool
from cacsym.network.matrices import RationalMatrix
from cacsym.network.weights import matrix_of

#: A sum counts at most this many of its channels, since each is compared with all the others.
_MOST_SUMMANDS = 16


class _Channel(NamedTuple):
    """A set of symbols is an integer, with one bit for each symbol of each leaf."""

    terms: int  #: at least this many; 0 only if the channel is zero
    always: int  #: the symbols that all its terms have
    sometimes: int  #: those that some term has

    def is_apart_from(self, other: _Channel) -> bool:
        return bool(self.always & ~other.sometimes or other.always & ~self.sometimes)


def terms_at_pools(
    nodes: Iterable[Convnet], leaves: Iterable[Sequence[Collection[int]]]
) -> Iterator[int]:
    """For each pool, a number of terms that one of its channels reaches.

    `nodes` has the leaves from left to right, and each node above them after its children.
    `leaves` has the numbers of the symbols in each channel of each leaf.
    """
    stack: list[list[_Channel]] = []
    unread, first_bit = iter(leaves), 0
    for node in nodes:
        if node.inputs == 1:
            channels = [[1 << (first_bit + symbol) for symbol in each] for each in next(unread)]
            stack.append([_Channel(len(x), x[0] if len(x) == 1 else 0, sum(x)) for x in channels])
            first_bit = max(first_bit, *(each.sometimes.bit_length() for each in stack[-1]))
        elif isinstance(node, Pool):
            pairs = zip(stack.pop(), stack.pop(), strict=True)
            stack.append([_product(one, other) for one, other in pairs])
            yield max(each.terms for each in stack[-1])
        elif isinstance(node, Conv):
            below, rows = stack.pop(), RationalMatrix.of(matrix_of(node)).sparse_rows()
            stack.append([_sum([below[c] for c, _ in row if below[c].terms]) for row in rows])


def _product(one: _Channel, other: _Channel) -> _Channel:
    terms = one.terms * other.terms
    return _Channel(terms, one.always | other.always, one.sometimes | other.sometimes)


def _sum(channels: Sequence[_Channel]) -> _Channel:
    if not channels:
        return _Channel(0, 0, 0)
    apart: list[_Channel] = []
    for channel in sorted(channels, reverse=True)[:_MOST_SUMMANDS]:
        if all(map(channel.is_apart_from, apart)):
            apart.append(channel)
    _, always, sometimes = zip(*channels, strict=True)
    return _Channel(sum(each.terms for each in apart), reduce(and_, always), reduce(or_, sometimes))
