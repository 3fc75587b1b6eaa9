"""Narrowing a tree's edges to their leading singular vectors, in floats. This proves nothing.

An index that joins just two tensors shrinks. Anywhere else a tensor is split in two, if that saves
weights: so a circuit's matrix becomes two thin ones.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from math import floor
from typing import NamedTuple

import numpy as np

from cacsym.compute.allocation import Cut, Layout, allocate
from cacsym.engine.edges import EdgedTree, Joint
from cacsym.engine.elimination import plan_elimination
from cacsym.engine.floats import Array, einsum, plan_einsum, rescaled
from cacsym.engine.scaling import Balanced, balanced
from cacsym.engine.sweep import Sweep
from cacsym.engine.trees import Branch
from cacsym.network import Conv, Convnet, Input, Network, Pool
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import Factor, TensorNetwork, matrix_shape
from cacsym.recursion import Recursive, recurse

#: Singular values below this share of the largest are rounding errors.
_NOISE = 2.0**-48
#: Past this many products, two parts are joined by their Gram matrices, which halves the digits.
_MOST_PRODUCTS = 2**22
#: Weights are rounded to multiples of 2 to minus this, of the largest in their tensor.
_KEPT_BITS = 80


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
    rank, squares = max(1, int((s > _NOISE * s[0]).sum())), (s / (s[0] or 1)) ** 2
    tails = np.append(np.cumsum(squares[:0:-1])[::-1], 0)[:rank] / max(1, squares.sum())
    near, far = inwards.T @ v[:rank].T, outwards.T @ u[:, :rank]
    roots = np.sqrt(s[:rank]) if s[0] else 1
    return _Projection(near / roots, far / roots, np.append(tails[:-1], 0))


def truncate(edged: EdgedTree, budget: float) -> tuple[list[Thinned], float]:
    """The tensors of a network whose edges' squared errors add up to at most the budget, and log2
    of the factor that they lack."""
    network = edged.network
    scaled = balanced(network, edged.tree.roots, signed=False)
    roots, read = _Roots(edged, scaled), set(network.variables)
    cuts: dict[int, list[Cut]] = defaultdict(list)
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
                cuts[holder].append(Cut(number, joint.at, is_bond))
                matrices[holder, joint.at] = (near, far) if holder == tensor else (far, near)
        tails.append(min(found, key=len))
    shapes = [{index: network.sizes[index] for index in t.indices} for t in network.tensors]
    layout = Layout(shapes, cuts)
    ranks = allocate(layout, tails, budget)

    def thinned(number: int) -> Thinned:
        indices, outer = tuple(shapes[number]), {}
        core = einsum((scaled.arrays[number], network.tensors[number].indices), keep=indices)
        for cut in layout.worthwhile(number, ranks):
            near, far = (each[:, : ranks[cut.edge]] for each in matrices[number, cut.at])
            axis = indices.index(cut.at)
            core = np.moveaxis(np.tensordot(core, near, (axis, 0)), -1, axis)
            if not cut.is_bond:
                outer[cut.at] = far
        return Thinned(core, indices, outer)

    return list(map(thinned, range(len(shapes)))), scaled.log2_norm


def rebuilt(
    network: Network | TensorNetwork, tensors: Sequence[Thinned], log2_factor: float, kind: type
) -> Network | TensorNetwork:
    """A network of the same form, with these tensors times the factor, in floats of this kind."""
    parts = [[rescaled(x) for x in (each.core, *each.outer.values())] for each in tensors]
    arrays = sum(map(len, parts))
    share = (log2_factor + sum(scale for each in parts for _, scale in each)) / arrays

    def stored(array: Array) -> RationalMatrix:
        array = rescaled(array)[0].reshape(matrix_shape(array.shape)) * 2 ** (share % 1)
        array = np.ldexp(np.round(np.ldexp(array, _KEPT_BITS)), -_KEPT_BITS).astype(kind)
        if abs(power := floor(share)) < 900:
            return RationalMatrix.from_floats(np.ldexp(array.astype(float), power))
        exact = RationalMatrix.from_floats(array)
        rows = ([x << max(0, power) for x in row] for row in exact.integer_rows())
        return RationalMatrix(rows, exact.denominator << max(0, -power))

    if isinstance(network, Network):
        return _circuit(network, [list(map(stored, _chain(each))) for each in tensors])
    sizes, factors, weights = list(network.sizes), [], list[RationalMatrix]()
    for core, indices, outer in tensors:
        inner = {index: len(sizes) + number for number, index in enumerate(outer)}
        sizes += (matrix.shape[1] for matrix in outer.values())
        factors.append(tuple(inner.get(index, index) for index in indices))
        for index, size in zip(factors[-1], core.shape, strict=True):
            sizes[index] = size
        factors += inner.items()
        weights += map(stored, (core, *outer.values()))
    is_plain = len(factors) == len(tensors) and not network.shared
    return replace(
        network,
        sizes=tuple(sizes),
        tensors=tuple(map(Factor, range(arrays), factors)),
        weights=tuple(weights),
        index_names=_more_names(network.index_names, len(sizes)),
        array_names=network.array_names if is_plain else (),
    )


def _more_names(names: Sequence[str], total: int) -> tuple[str, ...]:
    taken = set(names)
    fresh = (name for number in count() if (name := f"thin{number}") not in taken)
    return (*names, *(next(fresh) for _ in range(total - len(names)))) if names else ()


def _chain(convolution: Thinned) -> list[Array]:
    """The matrices that replace it, from the output down. A topmost one has no index above."""
    core, indices, outer = convolution
    above = [outer[index] for index in indices[:-1] if index in outer]
    return [*above, core, *(outer[index].T for index in indices[-1:] if index in outer)]


def _circuit(circuit: Network, chains: Sequence[Sequence[RationalMatrix]]) -> Network:
    """`chains` has the matrices for each convolution, in pre-order."""
    remaining, calls = iter(chains), count()  # equal nodes get other matrices, so each call counts

    def build(call: tuple[Convnet, int]) -> Recursive[tuple[Convnet, int], Convnet]:
        if isinstance(node := call[0], Input):
            return node
        if isinstance(node, Pool):
            return Pool((yield node.left, next(calls)), (yield node.right, next(calls)))
        chain = next(remaining)
        result = yield node.of, next(calls)
        for matrix in reversed(chain):
            result = Conv(matrix.shape, result)
        return result

    weights = tuple(matrix for chain in chains for matrix in chain)
    return Network(recurse(build, (circuit.shape, -1)), False, 0, circuit.variables, weights)


def squared_error(first: Balanced, second: Balanced) -> float:
    """Of the second network, relative to the first. The two must read their variables alike."""
    read = dict(zip(second.network.variables, first.network.variables, strict=True))
    labels = ([read.get(i, ~i) for i in tensor.indices] for tensor in second.network.tensors)
    theirs = zip(second.arrays, labels, strict=True)
    operands = [*first.operands(), *theirs]
    plan = plan_einsum([(array.shape, labels) for array, labels in operands], (), plan_elimination)
    cosine = float(np.sum(plan.run([array for array, _ in operands])))
    ratio = 2 ** min(9, second.log2_norm - first.log2_norm)
    return float(1 - 2 * ratio * cosine + ratio**2)
