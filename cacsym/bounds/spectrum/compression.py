"""The search for a compression that decides the rank within an error, at a price that is known."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import prod
from typing import NamedTuple

import numpy as np

from cacsym.bounds.spectrum.basis import SingularBasis, choose_basis
from cacsym.bounds.spectrum.frames import LeafFrame, Weighing, spanning_frame, weigh_leaves
from cacsym.bounds.spectrum.leaves import Reduction, SpectrumLeaf
from cacsym.bounds.spectrum.lines import all_lines, heaviest_lines
from cacsym.check import limits
from cacsym.engine.ball_prices import BallPrices, spectrum_allowance
from cacsym.engine.elimination import plan_narrow
from cacsym.engine.floats import Array
from cacsym.engine.lines import LineContraction, Lines
from cacsym.engine.plan import Order, Planner, plan_contraction
from cacsym.errors import LimitError
from cacsym.network.partition import COLUMN, ROW

#: The first try keeps this many rows and columns, and each later one twice as many.
_FIRST_LINES = 256
#: The work that is worth asking of the checker for the entries of all lines, of the lines that the
#: leaves' weights suggest, and of lines that were chosen by their own weight.
_WORK_FOR_ALL, _WORK_FOR_GUESS, _WORK_FOR_CHOICE = limits.MAX_BALL_WORK, 80_000_000, 120_000_000
_MOST_FLOATS = 2**24
#: The rounding error of floats in the share of the squared norm that a compression loses.
_ROUNDING = 2.0**-46
#: opt_einsum is asked for further orders if there are at most this many leaves.
_FEW_LEAVES = 64


class Compression(NamedTuple):
    """The evidence, in floats, and the checker's price for it."""

    leaves: Sequence[SpectrumLeaf]
    frames: Sequence[Array | None]  #: each leaf's `LeafFrame.combinations`
    kept: Lines | None  #: None if all lines are kept
    order: Order
    basis: SingularBasis
    price: float
    lines: int  #: how many rows and columns are kept


class _Candidate(NamedTuple):
    contraction: LineContraction
    frames: Sequence[LeafFrame]
    matrix: Array  #: over the tensor's norm
    lost: float  #: 1 less the square of its norm; 0 only if all lines are kept


def least_price(reduction: Reduction, prices: BallPrices, norm: float, budget: int) -> float:
    """What any compression costs the checker, from shapes alone. `norm` is the norm's price.

    The checker needs the norm unless it has all the lines.
    """
    ranks = reduction.full_ranks()
    longest = max(prod(ranks[leaf] for leaf in reduction.on_side(side)) for side in (ROW, COLUMN))
    return _price_of_leaves(reduction, prices) + (norm if longest > budget else 0)


def _price_of_leaves(reduction: Reduction, prices: BallPrices) -> float:
    """The price of the leaves' Gram matrices, and of loading the core's tensors."""
    network = reduction.network
    total = prices.loading(network.shapes[network.tensors[n].array] for n in reduction.core)
    for leaf, boundary in zip(reduction.leaves, reduction.boundaries, strict=True):
        tensors = [network.tensors[number].indices for number in sorted(leaf.tensors)]
        total += prices.gram(network.sizes, tensors, leaf.indices, boundary)
    return total


class Compressor:
    """`arrays` are the network's tensors in floats. `norm` is the checker's price for its norm."""

    def __init__(
        self, reduction: Reduction, arrays: Sequence[Array], prices: BallPrices, norm: float
    ) -> None:
        self._reduction, self._prices, self._norm = reduction, prices, norm
        self._leaves_price = _price_of_leaves(reduction, prices)
        self._core = [arrays[number] for number in reduction.core]
        self._frames = [spanning_frame(reduction, arrays, n) for n in range(len(reduction.leaves))]
        self._counts = [len(frame.coordinates) for frame in self._frames]
        self._sides = reduction.on_side(ROW), reduction.on_side(COLUMN)

        sizes, operands = reduction.network.sizes, reduction.operands
        self._plans = [plan_narrow(operands, (), sizes)]
        if len(reduction.leaves) <= _FEW_LEAVES:  # without the leaves' own axes, and with them
            self._plans.append(plan_contraction(operands, (), sizes))
            own = range(len(sizes), len(sizes) + len(self._counts))
            leaves = [(*edge, axis) for edge, axis in zip(reduction.boundaries, own, strict=True)]
            inputs = operands[: len(self._core)] + leaves
            order = plan_contraction(inputs, own, [*sizes, *self._counts]).order
            self._plans.append(Planner(operands, (), sizes).finish(order))

    def best(self, epsilon: float, budget: int) -> Compression:
        """Keep more and more lines, until the bounds meet or the budget or the work runs out."""
        best = None
        for candidate in self._candidates(budget):
            basis = choose_basis(candidate.matrix, candidate.lost, epsilon)
            if best is None or basis.merit > best.basis.merit:
                best = self._evidence(candidate, basis)
            if basis.least == basis.most:
                break
        if best is None:
            raise LimitError(
                "contracting this network for even one row and one column is past the checker's "
                "limits; a claim within an error needs a narrower network, or one with fewer cycles"
            )
        return best

    def _candidates(self, budget: int) -> Iterator[_Candidate]:
        """All lines if the checker can afford them, and otherwise growing numbers of heavy ones."""
        counts = [[self._counts[leaf] for leaf in side] for side in self._sides]
        if (longest := max(map(prod, counts))) <= budget:
            whole = self._contraction((all_lines(counts[ROW]), all_lines(counts[COLUMN])))
            if self._is_affordable(whole, self._frames, _WORK_FOR_ALL):
                matrix, _ = self._run(whole, self._frames)
                yield _Candidate(whole, self._frames, matrix / (np.linalg.norm(matrix) or 1), 0.0)
                return
        if self._leaves_price + self._norm > spectrum_allowance(self._reduction.network):
            return
        count = min(budget, _FIRST_LINES)
        while (candidate := self._heaviest(count)) is None and count > 1:
            count //= 2
        while candidate is not None:
            yield candidate
            if not _FIRST_LINES <= count < min(budget, longest):
                return
            count = min(2 * count, budget)
            candidate = self._heaviest(count)

    def _heaviest(self, count: int) -> _Candidate | None:
        """This many rows and columns, or None if the checker cannot afford them.

        The product of its vectors' weights only guesses a line's weight. So twice as many lines
        are contracted in floats, and the heavier half of them is kept.
        """
        log2_norm, frames, weights = self._weighing

        def guess(count: int) -> LineContraction:
            rows, columns = (heaviest_lines([weights[n] for n in x], count) for x in self._sides)
            return self._contraction((rows, columns))

        if not self._is_affordable(contraction := guess(count), frames, _WORK_FOR_GUESS):
            return None
        if (twice := guess(2 * count)).largest <= _MOST_FLOATS:
            squares = self._run(twice, frames)[0] ** 2
            heavier = (np.argsort(-squares.sum(axis), kind="stable")[:count] for axis in (1, 0))
            rows, columns = (lines[x] for lines, x in zip(twice.lines, heavier, strict=True))
            choice = self._contraction((rows, columns))
            if self._is_affordable(choice, frames, _WORK_FOR_CHOICE):
                contraction = choice
        matrix, log2_scale = self._run(contraction, frames)
        matrix = matrix * 2.0 ** min(log2_scale - log2_norm, 64)
        lost = max(0.0, 1 - float((matrix**2).sum())) + _ROUNDING
        return _Candidate(contraction, frames, matrix, lost)

    @cached_property
    def _weighing(self) -> Weighing:
        return weigh_leaves(self._plans[0], self._core, self._frames)

    def _contraction(self, lines: Lines) -> LineContraction:
        return min((LineContraction(plan, lines) for plan in self._plans), key=BallPrices().lines)

    def _run(
        self, contraction: LineContraction, frames: Sequence[LeafFrame]
    ) -> tuple[Array, float]:
        return contraction.run(self._core + [frame.coordinates for frame in frames])

    def _is_affordable(
        self, contraction: LineContraction, frames: Sequence[LeafFrame], work: int
    ) -> bool:
        fits = self._price(contraction, frames) <= spectrum_allowance(self._reduction.network)
        return fits and BallPrices().lines(contraction) <= work

    def _price(self, contraction: LineContraction, frames: Sequence[LeafFrame]) -> float:
        """Of all that the checker does for these lines."""
        prices, vectors = self._prices, _vectors_used(contraction.lines)
        leaves = self._leaves_price + sum(
            prices.orthonormalising(count, frame.combinations.shape[1])
            for count, frame in zip(vectors, frames, strict=True)
            if frame.combinations is not None
        )
        height, width = map(len, contraction.lines)
        has_all = vectors == self._reduction.full_ranks() and height * width == prod(vectors)
        matrix = prices.lines(contraction) + prices.singular_values(height, width)
        return leaves + matrix + (0 if has_all else self._norm)

    def _evidence(self, candidate: _Candidate, basis: SingularBasis) -> Compression:
        contraction, frames, _, lost = candidate
        combinations = [
            None if frame.combinations is None else frame.combinations[:count]
            for frame, count in zip(frames, _vectors_used(contraction.lines), strict=True)
        ]
        kept, order = contraction.lines if lost else None, contraction.plan.order
        price, lines = self._price(contraction, frames), sum(map(len, contraction.lines))
        return Compression(self._reduction.leaves, combinations, kept, order, basis, price, lines)


def _vectors_used(lines: Lines) -> list[int]:
    """For each leaf, how many of its vectors there are up to the last that some line picks."""
    return [int(last) + 1 for side in lines for last in side.max(0)]
