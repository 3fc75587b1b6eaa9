"""Messages for a sweep: the inner products of a part's channels, and how many can be independent.

A *channel* of a part is its tensor at one value of the index where it meets the rest. A Gram matrix
has the axes 0 and 1.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cacsym.check.engine.balls import Enclosures
from cacsym.check.engine.plans import contract_all
from cacsym.check.engine.semidefinite import Between, BlockMatrix, carried
from cacsym.check.engine.tensors import Scalar, Tensor, contract
from cacsym.check.network.edges import EdgedTree, sweep
from cacsym.check.network.norms import load
from cacsym.check.network.tensors import PlacedArray


def gram_through(
    edged: EdgedTree,
    tensor: Tensor[Scalar],
    target: int | None,
    others: Mapping[int, Tensor[Scalar]],
) -> Tensor[Scalar]:
    """The Gram matrix at one index of a tensor. Without a target it is 1 x 1: the squared norm."""
    twin = tensor.renamed(*(x if x in edged.legs else ("twin", x) for x in tensor.sizes))
    grams = [gram.renamed(index, ("twin", index)) for index, gram in others.items()]
    keep = () if target is None else (target, ("twin", target))
    result = contract_all([tensor, *grams, twin], tensor.scalars, keep)
    size = result.sizes.get(target, 1)
    return Tensor({0: size, 1: size}, result.entries, result.scalars)


def gram_times(first: Tensor[Scalar], second: Tensor[Scalar]) -> Tensor[Scalar]:
    """The Gram matrix of two parts at one index is the product of theirs, entry by entry."""
    return contract(first, second, (0, 1)).arranged(0, 1)


class BoundedGrams(NamedTuple):
    """Gram matrices at the given weights, each between two semidefinite bounds."""

    edged: EdgedTree
    numbers: Enclosures

    def variable(self, index: int) -> Between:
        unit = {(0, 0): self.numbers.identity(0, 1, self.edged.network.sizes[index])}
        return Between(unit, unit)

    def times(self, first: Between, second: Between, index: int) -> Between:
        return carried(lambda xs: {(0, 0): gram_times(xs[0][0, 0], xs[1][0, 0])}, [first, second])

    def through(
        self, tensor: PlacedArray, target: int | None, others: Mapping[int, Between]
    ) -> Between:
        balls = load(self.edged.network, tensor, self.numbers)

        def step(given: Sequence[BlockMatrix]) -> BlockMatrix:
            grams = {index: blocks[0, 0] for index, blocks in zip(others, given, strict=True)}
            return {(0, 0): gram_through(self.edged, balls, target, grams)}

        return carried(step, list(others.values()))

    def room(self, message: Between) -> int:
        return message.room


class _Dimensions(NamedTuple):
    """The cost of the cheapest cut between a part's variables and its index, at all weights."""

    edged: EdgedTree

    def variable(self, index: int) -> int:
        return self.edged.network.sizes[index]

    def times(self, first: int, second: int, index: int) -> int:
        return min(first * second, self.variable(index))

    def through(self, tensor: PlacedArray, target: int | None, others: Mapping[int, int]) -> int:
        if target is None:
            return 1
        legs, dimension = self.edged.legs.intersection(tensor.indices), 1
        for factor in (*others.values(), *map(self.variable, legs)):
            dimension = self.times(dimension, factor, target)
        return dimension

    def room(self, message: int) -> int:
        return 0


def cheapest_cuts(edged: EdgedTree) -> list[int]:
    """For each edge, a bound on the rank of its matricization at all weights."""
    return sweep(edged, _Dimensions(edged), min)[0]
