"""A dense minor modulo a prime, at the given weights or at seeded ones.

The tree is evaluated towards a centre, from the inputs upwards and from the output downwards, so
that no matrix but the last is much larger than the square root of the minor. Rows and columns
are chosen by pivoting, at every step where some are redundant.
"""

from __future__ import annotations

from dataclasses import replace
from itertools import accumulate, count

import numpy as np
from numpy.typing import NDArray

from cacsym.bounds.linear import pivots
from cacsym.bounds.steps import ROW, Bound, Step, given, places, postorder, upwards
from cacsym.meter import Meter, TooCostly
from cacsym.network import Network
from cacsym.network.matrices import SeededMatrix, Shape
from cacsym.powers import Powers
from cacsym.recursion import Recursive, recurse

Residues = NDArray[np.int64]

_MAX_ARRAY = 3_500_000
_MAX_LAST = 2**23
_UNAFFORDABLE = 2**62
_FIRST_SEED = 2**40  # well clear of the probes' seeds

_Size = tuple[int, int]


def dense_minor(trimmed: Step, network: Network, largest: int, prime: int, meter: Meter) -> Bound:
    """The largest nonzero minor, up to this size. Raises `TooCostly` before any heavy work."""
    root = _own_copy(trimmed, network)
    path = _path_to_centre(root, meter)
    centre = path.pop()
    engine = _Engine(network, prime)
    inside: dict[Step, Residues] = {}
    above = set(path)
    for step in postorder(root):
        if step not in above:
            inside[step] = engine.upwards(step, [inside[child] for child in step.of])

    outside = np.zeros((root.width, 1, 1), np.int64)
    outside[network.y] = 1
    for step, child in zip(path, [*path[1:], centre], strict=False):
        if len(step.of) == 1:
            outside = engine.convolve(engine.matrix(step).T, outside)
        else:
            sibling = step.of[1] if step.of[0] is child else step.of[0]
            outside = engine.pool(outside, inside[sibling])
        outside = engine.compress(outside, step)

    (k, m, n), (_, m2, n2) = outside.shape, inside[centre].shape
    blocks = engine.convolve(outside.reshape(k, -1).T, inside[centre]).reshape(m, n, m2, n2)
    last = blocks.transpose(2, 0, 3, 1).reshape(m * m2, n * n2)
    columns = engine.pivots(last)[:largest]
    rows = engine.pivots(last[:, columns].T) if 0 < len(columns) < len(last) else []
    return Bound(
        Powers.of(len(columns)),
        root,
        modulus=prime,
        centre=centre,
        rows=rows or None,
        columns=columns if 0 < len(columns) < last.shape[1] else None,
    )


def _own_copy(trimmed: Step, network: Network) -> Step:
    """Steps to write notes on. Without given weights, each convolution gets a seeded matrix."""
    seeds = count(_FIRST_SEED)
    Task = tuple[Step, int]

    def copy(task: Task) -> Recursive[Task, Step]:
        step, depth = task
        new, below = replace(step), []
        if len(step.of) == 1 and network.weights is None:
            seed = _FIRST_SEED + depth if network.shared else next(seeds)
            new.matrix = SeededMatrix(Shape(step.width, step.of[0].width), seed)
            depth += network.shared
        for child in step.of:
            below.append((yield child, depth))
        new.of = tuple(below)
        return new

    return recurse(copy, (trimmed, 0))


def _path_to_centre(root: Step, meter: Meter) -> list[Step]:
    """Follow the larger child down from the root, and stop where the estimated cost is least."""

    def estimate(step: Step, below: list[tuple[_Size, int]]) -> tuple[_Size, int]:
        if not below:
            size = step.probes or step.width
            return (size, 1) if step.side == ROW else (1, size), size * step.width * bool(
                step.probes
            )
        if len(below) == 2:
            return _pool_cost(step.width, below[0][0], below[1][0])
        identity = not step.of[0].of and step.of[0].probes is None
        return _conv_cost(step.of[0].width, step.width, below[0][0], identity)

    inside, counts = upwards(root, estimate), places(root)
    path, outside, changes, contractions = [root], (1, 1), [0], []
    while True:
        step = path[-1]
        (m, n), cost = inside[step]
        entries = m * n * outside[0] * outside[1]
        fits = entries <= _MAX_LAST and step.width * outside[0] * outside[1] <= _MAX_ARRAY
        contractions.append(entries * (3 + step.width // 40) if fits else _UNAFFORDABLE)
        children = sorted(step.of, key=lambda child: inside[child][0][0] * inside[child][0][1])
        if not children or counts[children[-1]] > 1:
            break
        if len(children) == 1:
            outside, downwards = _conv_cost(step.width, children[0].width, outside, False)
        else:
            outside, downwards = _pool_cost(step.width, outside, inside[children[0]][0])
        path.append(children[-1])
        changes.append(downwards - cost)
    totals = [a + b for a, b in zip(accumulate(changes), contractions, strict=True)]
    meter.pay(sum(cost for _, cost in inside.values()) + min(totals))
    return path[: totals.index(min(totals)) + 1]


def _compressed(channels: int, m: int, n: int) -> _Size:
    return min(m, channels * n, _MAX_LAST), min(n, channels * m, _MAX_LAST)


def _pool_cost(channels: int, left: _Size, right: _Size) -> tuple[_Size, int]:
    m, n = left[0] * right[0], left[1] * right[1]
    entries = channels * m * n
    return _compressed(channels, m, n), 4 * entries if entries <= _MAX_ARRAY else _UNAFFORDABLE


def _conv_cost(before: int, after: int, size: _Size, identity: bool) -> tuple[_Size, int]:
    entries = size[0] * size[1]
    cost = before * after * (2 if identity else 2 + entries // 40) + 2 * after * entries
    return _compressed(after, *size), cost if after * entries <= _MAX_ARRAY else _UNAFFORDABLE


class _Engine:
    """Arrays are indexed by channel, row and column. 2^14 products of residues fit an int64."""

    def __init__(self, network: Network, prime: int) -> None:
        self.network, self.prime = network, prime

    def matrix(self, step: Step) -> Residues:
        if isinstance(step.matrix, SeededMatrix):
            if step.width * step.of[0].width > _MAX_ARRAY:
                raise TooCostly
            return step.matrix.array() % self.prime
        rows = given(step, self.network).numerators
        return np.array([[x % self.prime for x in row] for row in rows], np.int64)

    def upwards(self, step: Step, below: list[Residues]) -> Residues:
        if len(below) == 2:
            channels = self.pool(*below)
            return channels if min(b[0].size for b in below) == 1 else self.compress(channels, step)
        if below:
            channels = self.convolve(self.matrix(step), below[0])
            return channels if len(channels) >= len(below[0]) else self.compress(channels, step)
        if step.probes is None or step.seed is None:
            vectors = np.identity(step.width, np.int64)
        else:
            vectors = SeededMatrix(Shape(step.width, step.probes), step.seed).array() % self.prime
        return vectors[:, :, None] if step.side == ROW else vectors[:, None, :]

    def convolve(self, matrix: Residues, channels: Residues) -> Residues:
        fibres = np.ascontiguousarray(channels.reshape(len(channels), -1).T)
        product: Residues = np.einsum("ic,jc->ij", np.ascontiguousarray(matrix), fibres)
        return (product % self.prime).reshape(len(matrix), *channels.shape[1:])

    def pool(self, left: Residues, right: Residues) -> Residues:
        product = right[:, :, None, :, None] * left[:, None, :, None, :] % self.prime
        return product.reshape(len(left), left.shape[1] * right.shape[1], -1)

    def compress(self, channels: Residues, step: Step) -> Residues:
        """Drop rows, or columns, where there are too many to be independent, and note the rest."""
        k, m, n = channels.shape
        if m > k * n:
            step.rows = self.pivots(channels.transpose(0, 2, 1).reshape(k * n, m)) or [0]
            return channels[:, step.rows, :]
        if n > k * m:
            step.columns = self.pivots(channels.reshape(k * m, n)) or [0]
            return channels[:, :, step.columns]
        return channels

    def pivots(self, matrix: Residues) -> list[int]:
        return pivots(matrix.tolist(), self.prime)
