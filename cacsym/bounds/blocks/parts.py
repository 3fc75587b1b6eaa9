"""Parts of a network modulo a prime, and the three things to do with one: restrict, close, flip."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cacsym.bounds.blocks.recipes import Recipe
from cacsym.bounds.blocks.sizing import PartSize
from cacsym.engine.exact_prices import Price, price_of_closing, price_of_probes
from cacsym.engine.floats import unfolded
from cacsym.engine.linear import PRIMES, array_rank, echelon, multiply_modulo, pivots
from cacsym.meter import TooCostly
from cacsym.network.matrices import SeededMatrix, Shape
from cacsym.network.partition import COLUMN, ROW

PRIME = PRIMES[0]
Residues: TypeAlias = NDArray[np.int64]
multiply = multiply_modulo(PRIME)


@dataclass(frozen=True, eq=False)
class BlockPart:
    """T[x, y, a]: rows, columns, and the joint values of the indices shared with the rest."""

    array: Residues
    holders: Mapping[int, int]  #: for each of those indices in order, how many are in the part
    size: PartSize
    recipe: Recipe
    closings: dict[int, BlockPart] = field(default_factory=dict, init=False)  #: by side, once tried

    def flipped(self) -> BlockPart:
        recipe = Recipe([self.recipe], self.array.size, flip=True)
        return BlockPart(self.array.transpose(1, 0, 2), self.holders, self.size.flipped(), recipe)

    def restricted(self, lines: Sequence[int], seed: int) -> BlockPart:
        """With seeded combinations of its lines, on each side that has more than this many."""
        array, price, kept = self.array, Price(), list[int | None]()
        for side, count in enumerate(lines):
            kept.append(count if count < (own := array.shape[side]) else None)
            if count < own:
                price = price.then(price_of_probes(count, own, array.size // own))
                array = _combined(array, side, count, seed)
        if array is self.array:
            return self
        recipe = self.recipe.keeping((kept[ROW], kept[COLUMN]), seed, array.size, price)
        return BlockPart(array, self.holders, self.size.within(*array.shape[:2]), recipe)

    def independent(self, seed: int) -> BlockPart:
        """With only as many lines as are independent, and with its true number of channels."""
        rows, columns, channels = (_rank(unfolded(self.array, [axis])) for axis in range(3))
        if not channels:
            raise TooCostly  # the tensor is zero, or has become so
        depth = rows if channels == 1 else min(self.size.depth, rows, columns)
        size = PartSize((rows, columns), channels, depth)
        return replace(self.restricted(size.lines, seed), size=size)

    def closed(self, side: int, longest: int, seed: int) -> BlockPart:
        """What is left after closing it by this side, with the largest factor that it allows."""
        factor = self.size.closable(side, longest)
        while side not in self.closings:
            spare = factor * self.size.channels * 5 // 4 + 8  # fewer would cost more than they save
            long = (
                self.array.shape[side]
                if self.array.shape[side] <= spare
                else factor * self.size.channels
            )
            block = self.restricted((long, factor) if side == ROW else (factor, long), seed)
            array = np.moveaxis(block.array, side, 0)
            basis, factor = _closing(array)
            if factor == array.shape[1]:
                left = np.expand_dims(basis, 1 - side)
                size = PartSize((left.shape[ROW], left.shape[COLUMN]), len(basis), 1)
                price = price_of_closing(len(array), factor, array.shape[2], len(basis))
                recipe = block.recipe.closing(side, factor, left.size, price)
                self.closings[side] = BlockPart(left, self.holders, size, recipe)
        return self.closings[side]


def _combined(array: Residues, side: int, count: int, seed: int) -> Residues:
    lines = np.moveaxis(array, side, 0)
    probes = SeededMatrix(Shape(count, len(lines)), seed).array()
    combined: Residues = multiply(probes[None], lines.reshape(1, len(lines), -1))
    return np.moveaxis(combined.reshape(count, *lines.shape[1:]), 0, side)


def _closing(array: Residues) -> tuple[Residues, int]:
    """The reduced basis of the span U of the vectors T[x, j, ·], and the factor of a closing.

    That is the largest k such that the rows x, on the first k columns j, span all of U^k. It is at
    least 1, since one column spans its own U.
    """
    rows, columns, _ = array.shape
    basis = echelon(_few(array.reshape(rows * columns, -1)), PRIME)
    if not len(basis):
        raise TooCostly
    if columns == 1:
        return basis, 1
    coordinates = array[:, :, (basis != 0).argmax(1)].reshape(rows, -1)
    found = pivots(coordinates, PRIME)
    leading = sum(column == number for number, column in enumerate(found))
    return basis, max(1, leading // len(basis))


def _rank(matrix: Residues) -> int:
    if min(matrix.shape) == 1:
        return int(matrix.any())
    tall = matrix if len(matrix) > matrix.shape[1] else matrix.T
    return array_rank(_few(tall), PRIME)


def _few(vectors: Residues) -> Residues:
    """Vectors with the same span, but for one chance in 2^48: a few combinations, if these are
    many.
    """
    count = vectors.shape[1] + 1
    if len(vectors) <= 2 * count + 16:
        return vectors
    return _combined(vectors[:, None, :], ROW, count, 0)[:, 0, :]
