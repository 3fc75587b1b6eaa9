"""A network's weights as floats, scaled so that a contraction neither overflows nor underflows."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from math import inf, log2, prod
from typing import NamedTuple

import numpy as np

from cacsym.engine.floats import Array, Labelled, einsum, reciprocals
from cacsym.engine.sweep import Sweep, gram_at
from cacsym.engine.trees import Branch, Tree, as_tree
from cacsym.errors import InputError
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import TensorNetwork

#: The exponent of zero: below all others, with room to add many up in 64 bits.
ZERO_EXPONENT = -(2**40)
_LEVELLING_ROUNDS = 8


class Wide(NamedTuple):
    """Floats of any size: `mantissas` times 2 to the `exponents`, entry by entry."""

    mantissas: Array
    exponents: Array

    @classmethod
    def of(cls, values: Array, exponents: Array | int = 0) -> Wide:
        mantissas, more = np.frexp(values)
        return cls(
            mantissas, np.where(mantissas == 0, ZERO_EXPONENT, more.astype(np.int64) + exponents)
        )

    @classmethod
    def given(cls, matrix: RationalMatrix, shape: Sequence[int]) -> Wide:
        wide = cls.of(*matrix.floats())
        return cls(wide.mantissas.reshape(shape), wide.exponents.reshape(shape))

    def times(self, other: Wide, axis: int = 0) -> Wide:
        """Multiplied by a vector along one axis."""
        shape = [-1 if each == axis else 1 for each in range(self.mantissas.ndim)]
        exponents = self.exponents + other.exponents.reshape(shape)
        return Wide.of(self.mantissas * other.mantissas.reshape(shape), exponents)

    def over(self, exponents: Array | int) -> Array:
        """Plain floats, after division by these powers of two."""
        result: Array = np.ldexp(self.mantissas, (self.exponents - exponents).clip(-2000, 2000))
        return result


class Balanced(NamedTuple):
    """A tree divided by its norm, with each channel of each subnetwork of norm 1 or 0.

    The subnetwork of an index is all that lies below it in `tree`, with any variable that reads
    the index. Only the channels of a root have other norms: one tensor there carries their weights.
    """

    network: TensorNetwork
    tree: Tree
    arrays: list[Array]  #: for each tensor, with its shape
    log2_norm: float  #: of the given network; -inf if floats find it zero

    def operands(self) -> list[Labelled]:
        """For `einsum`, labelled by the indices."""
        indices = (tensor.indices for tensor in self.network.tensors)
        return list(zip(self.arrays, indices, strict=True))

    def branch_array(self, branch: Branch) -> Array:
        """A branch's array with the axes (parent, *children)."""
        operand = self.arrays[branch.tensor], self.network.tensors[branch.tensor].indices
        return einsum(operand, keep=(branch.parent, *branch.children))


def balanced(network: TensorNetwork, roots: Iterable[int] = (), signed: bool = True) -> Balanced:
    """The network in floats. It must be a tree with given weights. `roots` is as for `as_tree`.

    Unless `signed`, all norms are those of the weights' absolute values, where nothing cancels.
    """
    if network.weights is None:
        raise InputError("this network has shapes but no weights")
    if (tree := as_tree(network, roots)) is None:
        raise InputError("this network is no tree: its tensors and indices form a cycle")
    sweep = _Balancing(network, tree, signed)
    sweep.up({}, forget=True)
    arrays, log2_norm = sweep.arrays, 0.0
    carriers = {branch.parent: branch.tensor for branch in tree.branches}
    for root in tree.roots:
        gram, norms = sweep.at(root)
        weights = norms.over(top := norms.exponents.max())
        square = weights @ gram @ weights if gram.ndim else weights @ weights
        log2_norm += int(top) + log2(square) / 2 if square > 0 else -inf
        weights = weights / np.sqrt(square) if square > 0 else 0 * weights
        indices = network.tensors[carriers[root]].indices
        shape = [-1 if axis == indices.index(root) else 1 for axis in range(len(indices))]
        arrays[carriers[root]] = arrays[carriers[root]] * weights.reshape(shape)
    for number in tree.scalars:
        mantissa, exponent = sweep.given[number]
        arrays[number] = np.asarray(np.sign(mantissa))
        log2_norm += int(exponent) + log2(abs(mantissa)) if mantissa else -inf
    return Balanced(network, tree, [arrays[number] for number in sorted(arrays)], log2_norm)


class _Subnetwork(NamedTuple):
    gram: Array  #: of its channels at norm 1; the number 1 if a variable reads its index
    norms: Wide  #: that the channels had


class _Balancing(Sweep[int, _Subnetwork]):
    """On the way up, fills `arrays` with tensors whose channels have norm 1."""

    def __init__(self, network: TensorNetwork, tree: Tree, signed: bool) -> None:
        super().__init__(tree.branches, {})
        self._signed = signed
        self.given, self.arrays = _wide_tensors(network), dict[int, Array]()
        self._tensors, self._read = network.tensors, set(network.variables)
        self._one = _Subnetwork(np.ones(()), Wide.of(np.ones(1)))

    def through(
        self, branch: Branch, target: int, others: Mapping[int, _Subnetwork]
    ) -> _Subnetwork:
        wide, indices = self.given[branch.tensor], self._tensors[branch.tensor].indices
        if len(indices) > 1 + len(others):
            wide = _on_the_diagonals(wide, indices)
        for child, below in others.items():
            if below is not self._one:
                wide = wide.times(below.norms, indices.index(child))
        top = _largest_exponents(wide, indices.index(target))
        values, grams = wide.over(top), {child: below.gram for child, below in others.items()}
        gram = gram_at(target, values if self._signed else abs(values), indices, grams, self._read)
        lengths = np.sqrt((gram if target in self._read else gram.diagonal()).clip(0))
        inverse = reciprocals(lengths)
        self.arrays[branch.tensor] = values * inverse.reshape(top.shape)
        gram = self._one.gram if target in self._read else gram * np.outer(inverse, inverse)
        return _Subnetwork(gram, Wide.of(lengths, top.ravel()))

    def times(self, first: _Subnetwork, second: _Subnetwork) -> _Subnetwork:
        return _Subnetwork(first.gram * second.gram, first.norms.times(second.norms))

    def one(self, index: int) -> _Subnetwork:
        return self._one


def levelled(network: TensorNetwork) -> list[Array]:
    """The tensors of a positive multiple of any network, each with a largest entry near 1.

    Powers of two move between the tensors at each index, until all of them agree on which of its
    values are large. Otherwise 1e-30 in one and 1e30 in the next could underflow together.
    """
    tensors = _wide_tensors(network)
    for _ in range(_LEVELLING_ROUNDS):
        for index, holders in enumerate(network.holders):
            axes = {number: network.tensors[number].indices.index(index) for number in holders}
            tops = np.array([_largest_exponents(tensors[n], a).ravel() for n, a in axes.items()])
            is_used = (tops > ZERO_EXPONENT // 2).all(0)
            shifts = np.where(is_used, tops.sum(0) // len(tops) - tops, 0)
            shifts[0] -= shifts.sum(0)
            for (number, axis), shift in zip(axes.items(), shifts, strict=True):
                tensors[number] = tensors[number].times(Wide.of(is_used.astype(float), shift), axis)
    return [np.asarray(tensor.over(tensor.exponents.max())) for tensor in tensors]


def _wide_tensors(network: TensorNetwork) -> list[Wide]:
    given = list(map(Wide.given, network.weights or (), network.shapes))
    return [given[tensor.array] for tensor in network.tensors]


def _largest_exponents(wide: Wide, axis: int) -> Array:
    """For each place along the axis. The other axes remain, with size 1."""
    others = tuple(each for each in range(wide.exponents.ndim) if each != axis)
    largest: Array = wide.exponents.max(others, keepdims=True)
    return largest


def _on_the_diagonals(wide: Wide, indices: Sequence[int]) -> Wide:
    """Zero wherever two axes with one index differ, since those entries count for nothing."""
    grid = np.indices(wide.mantissas.shape, sparse=True)
    agree = prod(grid[axis] == grid[indices.index(index)] for axis, index in enumerate(indices))
    return Wide.of(wide.mantissas * agree, wide.exponents)
