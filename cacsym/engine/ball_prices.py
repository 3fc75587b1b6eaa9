"""What the checker will spend on tensors of balls, in its own units of work.

Each price follows the operations that the checker will perform. It is infinite where a tensor would
not fit the checker's memory. A price that is wrong costs time or a weaker bound, never a false one.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache
from math import inf, log2, prod
from typing import NamedTuple, TypeAlias

import numpy as np

from cacsym.check import limits, prices
from cacsym.engine.elimination import plan_elimination
from cacsym.engine.floats import Array, Labels, plan_einsum, rescaled
from cacsym.engine.inner_products import plan_inner_product, three_pairs
from cacsym.engine.lines import LineContraction
from cacsym.engine.plan import ContractionPlan, Indices, Join
from cacsym.network.tensor_network import TensorNetwork

#: The precision at which the checker first tries. It doubles until the balls are small enough.
FIRST_BITS = 128
#: The shape and the labels of each of some tensors.
Shapes: TypeAlias = Iterable[tuple[Sequence[int], Labels]]


def ball_allowance(*networks: TensorNetwork) -> int:
    """What the checker may spend on the purity of a network, or on the distance between two."""
    return prices.ball_allowance(sum(network.stored_weights for network in networks))


def spectrum_allowance(network: TensorNetwork) -> int:
    """What the checker may spend on a rank within an error."""
    return prices.spectrum_allowance(network.stored_weights)


class BallPrices(NamedTuple):
    """The prices of work that the checker does once at each of these precisions."""

    precisions: tuple[int, ...] = (FIRST_BITS,)

    @classmethod
    def foreseen(
        cls,
        network: TensorNetwork,
        arrays: Callable[[], Sequence[Array]],
        accuracy: int,
        plan: ContractionPlan | None = None,
    ) -> BallPrices:
        """For the precisions that the checker will try, until its norm has this many right bits.

        `arrays` gives the network's tensors in floats. They are contracted as for the norm, so
        first see that the norm is affordable at all. Without negative weights nothing cancels.
        """
        needed, precisions = accuracy, [FIRST_BITS]
        if any(matrix.has_negative for matrix in network.weights or ()):
            needed += int(_bits_lost(plan or plan_inner_product(network, network), [*arrays()] * 2))
        while precisions[-1] < min(needed, limits.MAX_BALL_BITS):
            precisions.append(2 * precisions[-1])
        return cls(tuple(precisions))

    def loading(self, shapes: Iterable[Sequence[int]]) -> float:
        """Decoding given arrays of these shapes, and making their balls."""
        return sum(
            times
            * (self.passing(n) + len(self.precisions) * (prices.copying(n) + prices.scanning(n)))
            for n, times in Counter(map(prod, shapes)).items()
        )

    def contraction(self, tensors: Shapes, keep: Labels = ()) -> float:
        """Contracting tensors that are loaded, in the checker's own order."""
        return self._planned(plan_einsum(tensors, keep, plan_elimination))

    def inner_product(
        self, first: TensorNetwork, second: TensorNetwork, plan: ContractionPlan | None = None
    ) -> float:
        """By this plan, or else in the checker's own order."""
        if len(first.tensors) + len(second.tensors) > limits.MAX_PAIRED_TENSORS:
            return inf
        shapes = [each.shapes[tensor.array] for each in (first, second) for tensor in each.tensors]
        return self.loading(shapes) + self._planned(plan or plan_inner_product(first, second))

    def distance(
        self, first: TensorNetwork, second: TensorNetwork, plans: Sequence[ContractionPlan] = ()
    ) -> float:
        pairs = three_pairs(first, second)
        if not plans:
            return sum(self.inner_product(*pair) for pair in pairs)
        each = zip(pairs, plans, strict=True)
        return sum(self.inner_product(*pair, plan) for pair, plan in each)

    def gram(
        self, sizes: Sequence[int], tensors: Sequence[Indices], read: Collection[int], at: Indices
    ) -> float:
        """The Gram matrix at some indices of a subnetwork, in which variables read `read`."""
        twins = [[i if i in read else ~i for i in indices] for indices in tensors]
        ties = [(index, ~index) for index in at if index in read]
        shapes = [([sizes[max(i, ~i)] for i in each], each) for each in (*tensors, *twins, *ties)]
        loading = self.loading(shape for shape, _ in shapes[: 2 * len(tensors)])
        return loading + self.contraction(shapes, [*at, *(~index for index in at)])

    def orthonormalising(self, vectors: int, channels: int) -> int:
        return sum(prices.gram_schmidt(vectors, channels, bits) for bits in self.precisions)

    def lines(self, contraction: LineContraction) -> float:
        """The entries in which the kept rows and columns meet."""
        if not self._fits(contraction.largest):
            return inf
        plan, (height, width) = contraction.plan, map(len, contraction.lines)
        shapes = Counter(map(contraction.product_shape, plan.steps))
        fixed = prices.scanning(height + width) * (len(plan.inputs) + len(plan.steps))
        for (count, rows, terms, columns), times in shapes.items():
            # Each operand and each result is arranged, and its parts are selected.
            moved = count * (rows * terms + terms * columns + rows * columns)
            fixed += times * (prices.copying(moved) + prices.selection(count, moved // count))
        return self._products(fixed, shapes) + 3 * self.passing(height * width)

    def singular_values(self, height: int, width: int) -> float:
        """Enclosing all those of a matrix. The checker does it once, at a precision of its own."""
        rounding = 3 * BallPrices().passing(height * width)
        return rounding + prices.diagonalising(height, width, min(height, width))

    def describe(self, price: float, allowance: int) -> str:
        """Why a price is too high, as the words that follow the name of the work."""
        bits = f" at the {self.precisions[-1]:,} bits that it needs" * (len(self.precisions) > 1)
        if price == inf:
            return f"is past the checker's memory{bits}, of {self._room():,} balls in a tensor"
        return f"takes {price:,.0f} units of work{bits}, past the checker's limit of {allowance:,}"

    def _planned(self, plan: ContractionPlan) -> float:
        if not self._fits(plan.largest):
            return inf
        fixed, passes, shapes = _operations(plan)
        return self._products(fixed, shapes) + sum(n * self.passing(x) for x, n in passes.items())

    def passing(self, entries: int) -> float:
        """Making, adding up or rounding the balls of one tensor."""
        if not self._fits(entries):
            return inf
        return sum(prices.ball_conversion(entries, bits) for bits in self.precisions)

    def _products(self, fixed: int, shapes: Counter[tuple[int, int, int, int]]) -> int:
        return sum(
            fixed + sum(n * prices.ball_contraction(*shape, bits) for shape, n in shapes.items())
            for bits in self.precisions
        )

    def _room(self) -> int:
        return limits.MAX_BALLS

    def _fits(self, entries: int) -> bool:
        return prices.ball_room(entries, self.precisions[-1]) <= self._room()


@lru_cache(64)
def _operations(
    plan: ContractionPlan,
) -> tuple[int, Counter[int], Counter[tuple[int, int, int, int]]]:
    """What the checker does for a plan, at any precision.

    That is the work which no precision changes, the lengths of its passes over balls, and the
    shapes of its products of matrices.
    """
    fixed, passes = prices.planning(map(len, plan.inputs)), Counter[int]()
    shapes: Counter[tuple[int, int, int, int]] = Counter()

    def arrange(axes: Indices, wanted: Indices) -> None:
        nonlocal fixed
        if axes[: len(wanted)] != wanted:
            fixed += prices.copying(plan.entries(axes))
        if len(wanted) < len(axes):
            passes[plan.entries(axes)] += 1

    # The value of a tensor is the order of its axes, and the number of given tensors in it.
    def join(step: Join, *operands: tuple[Indices, int]) -> tuple[Indices, int]:
        nonlocal fixed
        (ours, many), (theirs, few) = sorted(operands, key=lambda operand: -operand[1])
        alone = step.rows + step.columns
        batch, rows, summed, columns = (
            tuple([index for index in axes if index in group])
            for axes, group in (
                (ours, step.batch),
                (ours, alone),
                (ours, step.summed),
                (theirs, alone),
            )
        )
        arrange(ours, batch + rows + summed)
        arrange(theirs, batch + summed + columns)
        count, height, terms, width = map(plan.entries, (batch, rows, summed, columns))
        shapes[count, height, terms, width] += 1
        fixed += prices.planning([len({*ours, *theirs}), *[len(step.result)] * len(summed)])
        return batch + rows + columns, many + few

    last, _ = plan.fold(lambda number: (tuple(dict.fromkeys(plan.inputs[number])), 1), join)
    arrange(last, plan.output)
    return fixed, passes, shapes


def _bits_lost(plan: ContractionPlan, arrays: Sequence[Array]) -> float:
    """log2 of how much the relative radius of balls grows in a contraction to a number.

    Along a chain with signed weights it grows by a few bits at each link. This follows the radii
    in floats, to first order. It is 0 where floats find the number to be zero.
    """

    # The value of a tensor is its midpoints, its radii over 2^e, and e.
    def join(step: Join, *operands: tuple[Array, Array, float]) -> tuple[Array, Array, float]:
        midpoints, radii, exponents = zip(*operands, strict=True)
        (a, b), (r, s), top = (
            plan.stacks(step, *midpoints),
            plan.stacks(step, *radii),
            max(exponents),
        )
        ours, theirs = (2.0 ** (exponent - top) for exponent in exponents)
        product, scale = rescaled(a @ b)
        radius, growth = rescaled(ours * r @ abs(b) + abs(a) @ (theirs * s))
        return product, radius, top + growth - scale

    value, radius, exponent = plan.fold(lambda n: (arrays[n], abs(arrays[n]), 0.0), join)
    value, radius = abs(np.sum(value)), np.sum(radius)
    return exponent + log2(radius) - log2(value) if value and radius else 0.0
