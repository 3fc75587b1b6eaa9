"""Choosing the symbols in which a network is multiplied out, so that it has few terms.

A *leaf* is an input with the convolutions directly above it, so each of its channels is a linear
form in that input. Take some forms of each leaf as symbols: its channels, or its input's
coordinates. Multiplied out, every output is a sum of *terms*, each a product of one symbol from
each leaf, and a term is exactly one channel of a shallow network.

With channels for symbols, leaves under one pool of width k give k terms together; in the deep
model the coefficients are then the tensor B, with r_0^N_half entries. With coordinates a leaf
gives M terms. One such leaf may be *free*: terms that differ only there add up to one for each
output, which gives min(Y, M) M^(N-1).
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import prod
from typing import NamedTuple

from cacsym.network.convnet import Conv, Convnet, factors, input_sizes


class Symbols(NamedTuple):
    """Which linear forms are the symbols. Leaves go by their position from the left.

    The leaves in `coordinates` have their input's coordinates, and the others their own nonzero
    channels. Each row of the shallow network is one symbol, except at the `free` leaf, which has
    coordinates.
    """

    coordinates: frozenset[int]
    free: int | None


def fewest_terms(net: Convnet) -> Symbols:
    """The choice that gives fewest terms if none vanishes. Each pool's leaves choose together."""
    sizes = input_sizes(net)
    coordinates: set[int] = set()
    saving, free, parted = Fraction(1), None, []
    for width, leaves in _pooled_leaves(net):
        small = [p for p in leaves if sizes[p] < width]
        choices = [min(sizes[p], width) for p in leaves if sizes[p] > 1]
        apart = prod(choices[: 2 * width.bit_length() + 1])  # so many factors already lose
        if apart < width:
            coordinates.update(small)
        largest = max(leaves, key=sizes.__getitem__)
        freed = Fraction(apart * net.output_size, min(sizes[largest], width) * min(apart, width))
        if freed < saving:
            saving, free, parted = freed, largest, [largest, *small]
    return Symbols(frozenset(coordinates.union(parted)), free)


def _pooled_leaves(net: Convnet) -> Iterator[tuple[int, list[int]]]:
    """The width of each pool that has leaves for children, and those leaves' positions."""
    stack = [(net, 0)]
    while stack:
        node, position = stack.pop()
        if node.inputs > 1 and isinstance(node, Conv):
            stack.append((node.of, position))
            continue
        leaves = []
        for child in factors(node):
            if child.inputs == 1:
                leaves.append(position)
            else:
                stack.append((child, position))
            position += child.inputs
        if leaves:
            yield node.output_size, leaves
