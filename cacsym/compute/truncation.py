"""Narrowing a tree's edges to their leading singular vectors, in floats. This proves nothing.

An index that joins just two tensors shrinks. Anywhere else a tensor is split in two, if that saves
weights: so a circuit's matrix becomes two thin ones.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from cacsym.compute.allocation import Narrowing, WeightCounts, allocate
from cacsym.engine.edges import EdgedTree, Joint
from cacsym.engine.floats import Array, einsum, rescaled, squared_tails
from cacsym.engine.inner_products import plan_inner_product
from cacsym.engine.scaling import Balanced, balanced
from cacsym.engine.sweep import Sweep
from cacsym.engine.trees import Branch

#: Singular values below this share of the largest are rounding errors.
_NOISE = 2.0**-48
#: Past this many products, two parts are joined by their Gram matrices, which halves the digits.
_MOST_PRODUCTS = 2**22


class Thinned(NamedTuple):
    """A tensor with its distinct indices, and the matrix that is split off at some of them."""

    core: Array
    indices: tuple[int, ...]
    outer: Mapping[int, Array]  #: its rows are the index, and its columns the core's axis


class _Roots(Sweep[int, Array]):
    """A message is a matrix R, with R^T R for the Gram matrix. A leg needs none, and sends 1."""

    def __init__(self, edged: EdgedTree, scaled: Balanced) -> None:
        read = set(edged.network.variables) - edged.legs
        super().__init__(edged.tree.branches, {index: index for index in sorted(read)})
        self._edged, self._scaled = edged, scaled
        #: At each joint: what the branch sends, and what it gets.
        self.outwards: dict[Joint, Array] = {}
        self.inwards: dict[Joint, Array] = {}
        self.up({index: np.eye(edged.network.sizes[index]) for index in read})
        for root in edged.tree.roots:
            self.down(root, lambda index, _: self.sent[index])

    def through(self, branch: Branch, target: int, others: Mapping[int, Array]) -> Array:
        self.inwards.update((Joint(branch, index), root) for index, root in others.items())
        if target in self._edged.legs:
            return np.ones(())
        if (joint := Joint(branch, target)) not in self.outwards:
            tensor = self._scaled.branch_array(branch), (branch.parent, *branch.children)
            roots = [(root, (~index, index)) for index, root in others.items() if root.ndim]
            rows = [~index if root.ndim else index for index, root in others.items()]
            channels = einsum(tensor, *roots, keep=(*rows, target))
            self.outwards[joint] = _root(channels.reshape(-1, channels.shape[-1]))
        return self.outwards[joint]

    def times(self, first: Array, second: Array) -> Array:
        if first.size * second.size <= _MOST_PRODUCTS or min(len(first), len(second)) == 1:
            return _root((first[:, None] * second).reshape(-1, first.shape[1]))
        values, vectors = np.linalg.eigh((first.T @ first) * (second.T @ second))
        return _root(np.sqrt(values.clip(0))[:, None] * vectors.T)

    def one(self, index: int) -> Array:
        return np.ones(() if index in self._edged.legs else (1, self._edged.network.sizes[index]))


def _root(channels: Array) -> Array:
    return rescaled(np.asarray(np.linalg.qr(channels, mode="r")))[0]


class _Projection(NamedTuple):
    """The first r columns of `near` times the transpose of those of `far` project a joint."""

    near: Array  #: for the branch's own tensor
    far: Array
    tails: Array  #: the squared relative error at each rank from 1 on


def _projection(outwards: Array, inwards: Array) -> _Projection:
    u, s, v = np.linalg.svd(outwards @ inwards.T, full_matrices=False)
    rank, tails = max(1, int((s > _NOISE * s[0]).sum())), squared_tails(s / (s[0] or 1))
    near, far = inwards.T @ v[:rank].T, outwards.T @ u[:, :rank]
    roots = np.sqrt(s[:rank]) if s[0] else 1
    return _Projection(near / roots, far / roots, np.append(tails[1:rank] / max(1, tails[0]), 0))


def truncate(edged: EdgedTree, budget: float) -> tuple[list[Thinned], float]:
    """The tensors of a network whose edges' squared errors add up to at most the budget, and log2
    of the factor that they lack."""
    network = edged.network
    scaled = balanced(network, edged.tree.roots, signed=False)
    roots, read = _Roots(edged, scaled), set(network.variables)
    narrowings: dict[int, list[Narrowing]] = defaultdict(list)
    matrices: dict[tuple[int, int], tuple[Array, Array]] = {}
    tails = []
    for number, edge in enumerate(edged.edges):
        found: list[Array] = []
        for joint in edge.joints:
            tensor, holders = joint.branch.tensor, network.holders[joint.at]
            if (tensor, joint.at) in matrices:
                continue
            near, far, tail = _projection(roots.outwards[joint], roots.inwards[joint])
            found.append(tail)
            is_bond = len(holders) == 2 and joint.at not in read
            for holder in holders if is_bond else [tensor]:
                narrowings[holder].append(Narrowing(number, joint.at, is_bond))
                matrices[holder, joint.at] = (near, far) if holder == tensor else (far, near)
        tails.append(min(found, key=len))
    shapes = [{index: network.sizes[index] for index in t.indices} for t in network.tensors]
    counts = WeightCounts(shapes, narrowings)
    ranks = allocate(counts, tails, budget)

    def thinned(number: int) -> Thinned:
        indices, outer = tuple(shapes[number]), {}
        core = einsum((scaled.arrays[number], network.tensors[number].indices), keep=indices)
        for narrowing in counts.worthwhile(number, ranks):
            near, far = (
                each[:, : ranks[narrowing.edge]] for each in matrices[number, narrowing.at]
            )
            axis = indices.index(narrowing.at)
            core = np.moveaxis(np.tensordot(core, near, (axis, 0)), -1, axis)
            if not narrowing.is_bond:
                outer[narrowing.at] = far
        return Thinned(core, indices, outer)

    return list(map(thinned, range(len(shapes)))), scaled.log2_norm


def squared_error(first: Balanced, second: Balanced) -> float:
    """Of the second network, relative to the first. The two must read their variables alike."""
    plan = plan_inner_product(first.network, second.network)
    cosine = float(np.sum(plan.run([*first.arrays, *second.arrays])))
    ratio = 2 ** min(9, second.log2_norm - first.log2_norm)
    return float(1 - 2 * ratio * cosine + ratio**2)
