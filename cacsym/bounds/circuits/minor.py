"""A dense minor modulo a prime, at the given weights or at seeded ones.

The tree is evaluated towards a centre, from the inputs upwards and from the output downwards, so
that no matrix but the last is much larger than the square root of the minor. Rows and columns
are chosen by pivoting, at every step where some are redundant.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count, pairwise
from math import inf, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cacsym.bounds.bound import Bound
from cacsym.bounds.circuits.placed import evaluation, weighted_steps
from cacsym.bounds.circuits.trimming import trim
from cacsym.bounds.matricization import Matricization
from cacsym.certificate.evidence import Lower
from cacsym.check import limits
from cacsym.engine import step_prices
from cacsym.engine.linear import PRIMES, multiply_modulo, pay_for_block, pivots, sparse_product
from cacsym.engine.step_prices import Cost, Ledger, Size
from cacsym.engine.steps import Step, given, places, postorder, upwards
from cacsym.meter import Meter, TooCostly
from cacsym.network import Conv, Input, Network, Pool
from cacsym.network.matrices import RationalMatrix, SeededMatrix
from cacsym.network.partition import ROW
from cacsym.powers import Powers
from cacsym.recursion import Recursive, recurse

#: Indexed by channel, row and column.
Residues = NDArray[np.int64]

_MAX_UNTRIMMED = 2**12  # inputs
_FIRST_SEED = 2**40  # well clear of the probes' seeds


def minor_bounds(
    matricization: Matricization[Network], to_beat: Powers | int
) -> Iterator[Bound[Lower]]:
    """Try minors until one is as large as the cut, the budget and the checker allow."""
    target, affordable = matricization.cut.value.at_most(matricization.budget), False
    while target > max(0, to_beat) and not affordable:
        for attempt, trimmed in enumerate(_trimmings(matricization, target)):
            with suppress(TooCostly):
                bound = dense_minor(trimmed, matricization.network, target, PRIMES[attempt % 2])
                affordable = True
                if bound.value == target:
                    yield replace(
                        bound, capped="budget" if target == matricization.budget else "work"
                    )
                    return
                yield bound
        target //= 2


def _trimmings(matricization: Matricization[Network], target: int) -> Iterator[Step]:
    """Steps with ever fewer inputs fixed, since a tight trimming's rank may be below its cut."""
    placed = matricization.derived(weighted_steps)
    yield trim(placed, target, whole_inputs=False)
    yield trim(placed, target, whole_inputs=True)
    for goal in (2 * target, 4 * target):
        if matricization.cut.value.at_most(goal) < goal:
            if matricization.network.inputs <= _MAX_UNTRIMMED:
                yield trim(placed, goal, whole_inputs=True)
            return
        yield trim(placed, goal, whole_inputs=False)


def dense_minor(trimmed: Step, network: Network, largest: int, prime: int) -> Bound[Lower]:
    """The largest nonzero minor, up to this size.

    Raises `TooCostly` before any heavy work if dense channels would be past the checker's limits.
    """
    root = _own_copy(trimmed, network)
    ledger = Ledger(network, root)
    path = _path_to_centre(root, network, largest, ledger)
    evaluator, centre, above = _DenseEvaluator(network, prime, ledger), path[-1], set(path[:-1])
    inside: dict[Step, _DenseValue] = {}
    for step in postorder(root):
        if step not in above:
            inside[step] = evaluator.upwards(step, [inside[child] for child in step.of])
            ledger.keep(step, inside[step].size)

    outside = _DenseValue.of(np.eye(1, root.width, network.y, np.int64).reshape(-1, 1, 1))
    for step, child in pairwise(path):
        if isinstance(step.node, Conv):
            outside = evaluator.convolve(step, outside, downwards=True)
        else:
            outside = evaluator.pool(outside, inside[_sibling(step, child)])
        outside = evaluator.compress(outside, step)

    last = evaluator.contract(outside, inside[centre])
    columns = pivots(last, prime)[:largest]
    rows = pivots(last[:, columns].T, prime) if 0 < len(columns) < len(last) else []
    pay_for_block(len(columns), len(columns), ledger)
    kept = columns if 0 < len(columns) < last.shape[1] else None
    evidence = partial(evaluation, root, network, prime, centre, rows or None, kept)
    return Bound(Powers.of(len(columns)), evidence, ledger.spent)


def _own_copy(trimmed: Step, network: Network) -> Step:
    """Steps to write notes on. Without given weights, each convolution gets a seeded matrix."""
    seeds, seeded = count(_FIRST_SEED), set()
    StepAtDepth = tuple[Step, int]  # only shared weights count the depth, in convolutions

    def copy(place: StepAtDepth) -> Recursive[StepAtDepth, Step]:
        step, depth = place
        new, below = replace(step), []
        if isinstance(step.node, Conv) and network.weights is None:
            seed = _FIRST_SEED + depth if network.shared else next(seeds)
            new.matrix = matrix = SeededMatrix(step.node.shape, seed)
            seeded.add(matrix)
            depth += network.shared
        for child in step.of:
            below.append((yield child, depth))
        new.of = tuple(below)
        return new

    root = recurse(copy, (trimmed, 0))
    if sum(prod(matrix.shape) for matrix in seeded) > limits.MAX_WITNESS_ENTRIES:
        raise TooCostly
    return root


def _matrix(step: Step, network: Network) -> RationalMatrix | SeededMatrix:
    return step.matrix if isinstance(step.matrix, SeededMatrix) else given(step, network)


def _sibling(pool: Step, child: Step) -> Step:
    return pool.of[1] if pool.of[0] is child else pool.of[0]


def _path_to_centre(root: Step, network: Network, largest: int, ledger: Ledger) -> list[Step]:
    """Follow the larger child down from the root, and stop where the whole plan costs least."""

    def planned(cost: Cost) -> tuple[float, Size]:
        """The work, which is infinite if there is no room, and the size after `compress`."""
        (m, n), channels = cost.result.shape, len(cost.result.entries)
        work = cost.work if ledger.has_room_for(cost.result) else inf
        if max(m, n) <= min(channels * min(m, n), limits.MAX_ENTRIES):
            return work, cost.result
        m, n = min(m, channels * n, limits.MAX_ENTRIES), min(n, channels * m, limits.MAX_ENTRIES)
        entries = [min(m * n, filled) for filled in cost.result.entries]
        size = Size((m, n), entries, min(m * n, cost.result.positions))
        return work + step_prices.of_selection(cost.result), size

    def plan(step: Step, below: list[tuple[float, Size]]) -> tuple[float, Size]:
        match step.node:
            case Input():
                return planned(step_prices.of_input(step))
            case Conv():
                return planned(
                    step_prices.of_convolution(_matrix(step, network), below[0][1], True)
                )
            case Pool():
                return planned(step_prices.of_pool(below[0][1], below[1][1]))

    inside, counts = upwards(root, plan), places(root)
    path, outside = [root], Size((1, 1), [1] * root.width, 1)
    contractions, descents = [], [0.0]
    while True:
        step = path[-1]
        contraction = step_prices.of_contraction(outside, inside[step][1], True)
        contractions.append(contraction.work if ledger.has_room_for(contraction.result) else inf)
        child = max(reversed(step.of), key=lambda s: inside[s][1].positions, default=None)
        if child is None or counts[child] > 1:
            break
        if isinstance(step.node, Conv):
            cost = step_prices.of_convolution(_matrix(step, network), outside, True, downwards=True)
        else:
            cost = step_prices.of_pool(outside, inside[_sibling(step, child)][1])
        work, outside = planned(cost)
        path.append(child)
        descents.append(descents[-1] + work)

    on_path = set(path)
    upward = sum(work for step, (work, _) in inside.items() if step not in on_path)
    totals = []
    for i in reversed(range(len(path))):
        upward += inside[path[i]][0]
        totals.append((upward + descents[i] + contractions[i], i))
    least, centre = min(totals)
    last_rank = Meter(ledger.allowance)
    pay_for_block(largest, largest, last_rank)
    if least > last_rank.left:
        raise TooCostly
    return path[: centre + 1]


class _DenseValue(NamedTuple):
    channels: Residues
    size: Size

    @classmethod
    def of(cls, channels: Residues) -> _DenseValue:
        k, m, n = channels.shape
        if np.count_nonzero(channels) == channels.size:
            return cls(channels, Size((m, n), [m * n] * k, m * n))
        filled = channels != 0
        return cls(channels, Size((m, n), filled.sum((1, 2)).tolist(), int(filled.any(0).sum())))


class _DenseEvaluator:
    """The operations of the rule `evaluation` on dense arrays. The ledger pays for each."""

    def __init__(self, network: Network, prime: int, ledger: Ledger) -> None:
        self.network, self.prime, self.ledger = network, prime, ledger

    def upwards(self, step: Step, below: list[_DenseValue]) -> _DenseValue:
        match step.node:
            case Input():
                self.ledger.admit(step_prices.of_input(step))
                if step.probes is None:
                    vectors = np.identity(step.width, np.int64)
                else:
                    vectors = step.probe_vectors().array() % self.prime
                return _DenseValue.of(
                    vectors[:, :, None] if step.side == ROW else vectors[:, None, :]
                )
            case Conv():
                return self.compress(self.convolve(step, below[0]), step)
            case Pool():
                return self.compress(self.pool(*below), step)

    def convolve(self, step: Step, value: _DenseValue, downwards: bool = False) -> _DenseValue:
        matrix = _matrix(step, self.network)
        self.ledger.admit(step_prices.of_convolution(matrix, value.size, True, downwards))
        if isinstance(matrix, SeededMatrix):
            residues = matrix.array() % self.prime
        elif matrix.is_mostly_zero:
            sparse = matrix.transposed() if downwards else matrix
            return _DenseValue.of(sparse_product(sparse, value.channels, self.prime))
        else:
            residues = matrix.residues(self.prime)
        return _DenseValue.of(self._combine(residues.T if downwards else residues, value.channels))

    def pool(self, left: _DenseValue, right: _DenseValue) -> _DenseValue:
        cost = step_prices.of_pool(left.size, right.size)
        self.ledger.admit(cost)
        product = right.channels[:, :, None, :, None] * left.channels[:, None, :, None, :]
        return _DenseValue.of(product.reshape(-1, *cost.result.shape) % self.prime)

    def contract(self, outside: _DenseValue, inside: _DenseValue) -> Residues:
        cost = step_prices.of_contraction(outside.size, inside.size, True)
        self.ledger.admit(cost)
        fibres = outside.channels.reshape(len(outside.channels), -1).T
        blocks = self._combine(fibres, inside.channels).reshape(
            outside.size.shape + inside.size.shape
        )
        return blocks.transpose(2, 0, 3, 1).reshape(cost.result.shape)

    def compress(self, value: _DenseValue, step: Step) -> _DenseValue:
        """Drop rows, or columns, where there are too many to be independent, and note the rest."""
        channels = value.channels
        k, m, n = channels.shape
        if m > k * n:
            step.rows = pivots(channels.transpose(0, 2, 1).reshape(k * n, m), self.prime) or [0]
            channels = channels[:, step.rows, :]
        elif n > k * m:
            step.columns = pivots(channels.reshape(k * m, n), self.prime) or [0]
            channels = channels[:, :, step.columns]
        else:
            return value
        self.ledger.pay(step_prices.of_selection(value.size))
        return _DenseValue.of(channels)

    def _combine(self, matrix: Residues, channels: Residues) -> Residues:
        flat = channels.reshape(1, len(channels), -1)
        product: Residues = multiply_modulo(self.prime)(matrix[None], flat)
        return product.reshape(len(matrix), *channels.shape[1:])
