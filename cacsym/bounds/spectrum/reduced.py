"""A matricization in floats, with each leaf replaced by coordinates in an orthonormal frame.

Square roots of Gram matrices are carried by QR, since the Gram matrices would lose half the digits.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from math import log2, prod
from typing import NamedTuple

import numpy as np

from cacsym.bounds.spectrum.leaves import MAX_CHANNELS, Leaf, boundaries, core_of
from cacsym.engine.floats import Array, Labelled, einsum
from cacsym.engine.plan import Indices, plan_contraction
from cacsym.engine.trees import as_tree
from cacsym.errors import LimitError
from cacsym.network.tensor_network import TensorNetwork

#: A leaf's directions below this, relative to its largest, are rounding errors.
_NEGLIGIBLE = 2.0**-47
_MOST_ENTRIES = 2**25


class Product(NamedTuple):
    """Two operands, numbered as in a `Contraction`, and the indices that their product keeps."""

    left: int
    right: int
    indices: Indices


class Frame(NamedTuple):
    """A leaf's orthonormal vectors. Both matrices have a row for each, and a column per channel."""

    coordinates: Array
    combinations: Array | None  #: of the channels at norm 1; None for a variable's unit vectors

    def turned(self, rotation: Array) -> Frame:
        given = self.coordinates if self.combinations is None else self.combinations
        return Frame(rotation @ self.coordinates, rotation @ given)


class Reduced:
    """`arrays` are the network's tensors in floats. Operands are the core, then the leaves."""

    def __init__(self, network: TensorNetwork, arrays: Sequence[Array], leaves: list[Leaf]) -> None:
        self.network, self.leaves, self.boundaries = network, leaves, boundaries(network, leaves)
        tensors = [(array, t.indices) for array, t in zip(arrays, network.tensors, strict=True)]
        self.core = [_plain(*tensors[number]) for number in core_of(network, leaves)]
        self.indices = [*(indices for _, indices in self.core), *self.boundaries]
        self.frames = [
            _frame(network.sizes, leaf, [_plain(*tensors[n]) for n in sorted(leaf.tensors)], edge)
            for leaf, edge in zip(leaves, self.boundaries, strict=True)
        ]

    @cached_property
    def order(self) -> list[Product]:
        """One that keeps few indices open, whatever the leaves' own axes cost."""
        return narrow_order(self.indices, self.network.sizes)

    def leaf_array(self, number: int, frame: Frame) -> Array:
        shape = (self.network.sizes[index] for index in self.boundaries[number])
        return frame.coordinates.reshape(-1, *shape)

    @cached_property
    def weighed(self) -> tuple[float, list[Frame], list[Array]]:
        """log2 of the norm; frames along each leaf's singular vectors; their shares of the square.

        A pass along `order` finds the Gram matrix of each product, and a pass back the rest's.
        """
        first, indices = len(self.core), [*self.indices, *(step.indices for step in self.order)]
        both = [(*each, *(~index for index in each)) for each in indices]
        inside: list[list[Labelled]] = [
            [(array, each), (array, [~index for index in each])] for array, each in self.core
        ]
        for number, (frame, edge) in enumerate(zip(self.frames, self.boundaries, strict=True)):
            array = self.leaf_array(number, frame)
            own = "own", number
            inside.append([(array, (own, *edge)), (array, (own, *(~index for index in edge)))])
        exponent = 0.0
        for number, (left, right, kept) in enumerate(self.order, len(self.indices)):
            _require_room(prod(self.network.sizes[index] for index in kept) ** 2)
            gram, more = rescaled(einsum(*inside[left], *inside[right], keep=both[number]))
            inside.append([(gram, both[number])])
            exponent += more
        exponent += rescaled(einsum(*inside[-1]))[1]

        outside: dict[int, list[Labelled]] = {len(inside) - 1: []}
        for number in reversed(range(len(self.indices), len(inside))):
            (left, right, _), above = self.order[number - len(self.indices)], outside.pop(number)
            for ours, other in (left, right), (right, left):
                if ours >= first:
                    gram = einsum(*above, *inside[other], keep=both[ours])
                    outside[ours] = [(rescaled(gram)[0], both[ours])]
        frames, shares = [], []
        for number, frame in enumerate(self.frames, first):
            leaf, (array, labels) = inside[number]
            twin = array, ("twin", *labels[1:])
            density = einsum(leaf, *outside[number], twin, keep=(labels[0], "twin"))
            if len(density) > MAX_CHANNELS:
                values = density.diagonal()
            else:
                values, vectors = np.linalg.eigh(density)
                values, frame = values[::-1], frame.turned(vectors.T[::-1])
            frames.append(frame)
            shares.append(rescaled(abs(values))[0])
        return exponent / 2, frames, shares


def rescaled(array: Array) -> tuple[Array, float]:
    """The array over its largest entry, and log2 of that. Zero stays as it is."""
    largest = float(abs(array).max())
    return (array / largest, log2(largest)) if largest else (array, 0.0)


def products(
    pairs: Iterable[tuple[int, int]], operands: Sequence[Indices], keep: Indices = ()
) -> list[Product]:
    """Each pair, with the indices that later operands or `keep` still need."""
    indices, found = list(operands), []
    holders = Counter(index for each in (*operands, keep) for index in each)
    for left, right in pairs:
        both = indices[left] + indices[right]
        holders.subtract(both)
        indices.append(tuple(index for index in dict.fromkeys(both) if holders[index]))
        holders.update(indices[-1])
        found.append(Product(left, right, indices[-1]))
    return found


def narrow_order(
    operands: Sequence[Indices], sizes: Sequence[int], keep: Indices = ()
) -> list[Product]:
    """From the ends inwards on a tree, and otherwise a greedy plan."""
    if len(keep) < 2 and any(operands) and (pairs := list(_inwards(operands, keep))):
        return products(pairs, operands, keep)
    steps = plan_contraction(operands, keep, sizes).steps
    return products(((step.left, step.right) for step in steps), operands, keep)


def _inwards(operands: Sequence[Indices], keep: Indices) -> Iterator[tuple[int, int]]:
    """Nothing, if the operands form a cycle. The root is the kept index, or else the lowest."""
    used: dict[Hashable, int] = {index: 1 for each in operands for index in each}
    root = keep or [min(index for each in operands for index in each)]
    tree = as_tree(TensorNetwork.named(((None, each) for each in operands), used, root))
    if tree is None:
        return
    waiting: dict[int, int] = {}  # for an index, the product of the branches below it so far
    count = len(operands)
    for number, parent, children in tree.branches:
        for other in [waiting.pop(index) for index in (*children, parent) if index in waiting]:
            yield number, other
            number, count = count, count + 1
        waiting[parent] = number
    number, *others = *waiting.values(), *tree.scalars
    yield from zip([number, *range(count, count + len(others))], others, strict=False)


def _plain(array: Array, indices: Indices) -> tuple[Array, Indices]:
    """With one axis for each index."""
    distinct = tuple(dict.fromkeys(indices))
    return (array if distinct == indices else einsum((array, indices), keep=distinct)), distinct


def _frame(
    sizes: Sequence[int], leaf: Leaf, tensors: Sequence[tuple[Array, Indices]], boundary: Indices
) -> Frame:
    """Each operand has a first axis for its variables, which QR keeps no longer than it need be."""
    if not tensors and len(leaf.indices) == 1:
        return Frame(np.eye(sizes[boundary[0]]), None)
    operands = [(array[None], indices) for array, indices in tensors]
    operands += ((np.eye(sizes[index]), (index,)) for index in sorted(leaf.indices))
    for left, right, kept in narrow_order([each for _, each in operands], sizes, boundary):
        (ours, these), (theirs, those) = operands[left], operands[right]
        shape = [sizes[index] for index in kept]
        _require_room(len(ours) * len(theirs) * prod(shape))
        both = (ours, ("left", *these)), (theirs, ("right", *those))
        matrix: Array = einsum(*both, keep=("left", "right", *kept)).reshape(-1, prod(shape))
        if len(matrix) > prod(shape):
            matrix = np.asarray(np.linalg.qr(matrix, "r"))
        operands.append((rescaled(matrix)[0].reshape(-1, *shape), kept))
    array, indices = operands[-1]
    factor = einsum((array, ("own", *indices)), keep=("own", *boundary)).reshape(len(array), -1)
    largest = abs(factor).max(0)
    unit = factor / np.where(largest > 0, largest, 1)
    lengths = np.linalg.norm(unit, axis=0)
    vectors, values, weights = np.linalg.svd(unit / np.where(lengths > 0, lengths, 1), False)
    count = max(1, int((values > _NEGLIGIBLE * values[0]).sum()))
    inverse = weights[:count] / np.where(values > 0, values, 1)[:count, None]
    return Frame(vectors.T[:count] @ factor, inverse)


def _require_room(entries: int) -> None:
    if entries > _MOST_ENTRIES:
        raise LimitError(
            f"contracting this network with itself takes a tensor of {entries:,} entries, past the "
            f"limit of {_MOST_ENTRIES:,}; a claim within an error needs a network with fewer or "
            "narrower cycles"
        )
