"""Filters that flatten a matricization's spectrum, and the purity bound that they give.

A filter is a linear map of a leaf's inputs, so it cannot raise the rank. A sweep visits the leaves
in turn, and *whitens* each: it makes the leaf's singular values, against all the rest, equal.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from math import ceil, floor, inf, isfinite
from typing import NamedTuple

import numpy as np

from cacsym.bounds.purity.estimate import leaf_grams, log2_inverse_purity_from
from cacsym.bounds.purity.price import purity_price
from cacsym.bounds.purity.sides import PurityLeaf, SidedTree
from cacsym.check import limits
from cacsym.engine.ball_prices import BallPrices
from cacsym.engine.floats import Array, reciprocals, rescaled
from cacsym.engine.scaling import Balanced, balanced
from cacsym.engine.sweep import GramSweep
from cacsym.engine.trees import as_tree
from cacsym.network.tensor_network import TensorNetwork
from cacsym.powers import Powers

MAX_SWEEPS = 10
#: Directions with less than this share of the largest are amplified only as much as one with that
#: share. A low floor flattens more but costs the floats their accuracy, so higher ones follow.
_FLOORS = 1e-8, 1e-5, 1e-2
#: Directions of a leaf's G with less than this share are taken for rounding errors.
_NOISE = 1e-11
#: The sweeps end when every leaf is still this close to white on its next visit.
_SETTLED = 0.05
_FILTER_BITS = 44


class PurityBound(NamedTuple):
    """What floats expect the checker to prove. Each filter is a matrix of integers."""

    rank: Powers
    roots: tuple[int, ...]
    filters: Mapping[PurityLeaf, list[list[int]]]


def filtered_bound(network: TensorNetwork, rows: Collection[int]) -> PurityBound | None:
    """The bound for these row variables. None on a cycle, or if it is too costly to check."""
    if (tree := as_tree(network)) is None:
        return None
    # With a root just above where the sides first meet, no one-sided subnetwork is split by it.
    sides = SidedTree(network, tree, rows).sides
    meeting = [index for index in tree.indices if len(sides[index]) == 2]
    if not meeting or purity_price(network, rows, meeting, BallPrices()) > limits.MAX_BALL_WORK:
        return None
    floats = balanced(network, meeting)
    sided = SidedTree(network, floats.tree, rows)
    # A copy with other last bits shows how much of an estimate is rounding.
    generator = np.random.default_rng(0)
    shaken = floats._replace(
        arrays=[array * generator.normal(1, 4e-16, array.shape) for array in floats.arrays]
    )
    grams, shaken_grams = leaf_grams(floats, sided), leaf_grams(shaken, sided)
    if not isfinite(floats.log2_norm) or not all(gram.any() for gram in grams.values()):
        return None
    for lowest in _FLOORS:
        filters = _whitening_filters(floats, sided, grams, lowest)
        bits = log2_inverse_purity_from(floats, sided, _filtered(grams, filters))
        doubt = abs(
            bits - log2_inverse_purity_from(shaken, sided, _filtered(shaken_grams, filters))
        )
        if doubt < 0.01 + 1e-4 * bits < inf:
            integers = {leaf: matrix.astype(np.int64).tolist() for leaf, matrix in filters.items()}
            return PurityBound(whole_rank(bits - 0.001 - 20 * doubt), floats.tree.roots, integers)
    return None


def whole_rank(bits: float) -> Powers:
    """A round whole number that a rank of at least 2^bits must reach.

    >>> print(*map(whole_rank, [3.95, 30.5, 94.4]))
    16 1510000000 2^94
    """
    if bits >= 40:
        return Powers.of(2, floor(bits))
    least = ceil(2**bits)
    return Powers.of(least - least % 10 ** max(0, len(str(least)) - 3))


def _whitening_filters(
    floats: Balanced, sided: SidedTree, grams: Mapping[PurityLeaf, Array], lowest: float
) -> dict[PurityLeaf, Array]:
    """Sweep until the leaves settle. The entries are whole numbers."""
    leaves = {leaf: _Whitener(gram, lowest) for leaf, gram in grams.items()}
    arrays = {branch: floats.branch_array(branch) for branch in sided.mixed}
    sweep = GramSweep(sided.mixed, sided.leaves, arrays.__getitem__)
    sweep.up(grams)
    for _ in range(MAX_SWEEPS):
        for root in sided.tree.roots:
            sweep.down(root, lambda leaf, environment: leaves[leaf].whiten(environment))
        if max(whitener.drift for whitener in leaves.values()) < _SETTLED:
            break
    return {leaf: whitener.filter() for leaf, whitener in leaves.items()}


class _Whitener:
    """The filter of one leaf with this G, in an orthonormal basis of the leaf's inputs."""

    def __init__(self, gram: Array, lowest: float) -> None:
        inverse = _inverse_norms(gram)
        values, vectors = np.linalg.eigh(gram * inverse * inverse[:, None])
        kept = values > _NOISE * values[-1]
        self._basis = vectors[:, kept] / np.sqrt(values[kept])  # combines the channels at norm 1
        self._channels = (gram * inverse) @ self._basis  # their coordinates in the basis
        self._lowest, self._map = lowest, np.empty(0)
        self.drift = inf  #: how far from white the leaf had become by its last visit

    def whiten(self, environment: Array) -> Array:
        """Choose the filter against the Gram matrix of all the rest. Returns G after the filter."""
        channels = self._channels
        density = _scaled(channels.T @ np.broadcast_to(environment, [len(channels)] * 2) @ channels)
        if self._map.size:
            self.drift = abs(
                _scaled(self._map.T @ density @ self._map) - np.eye(len(density))
            ).max()
        values, vectors = np.linalg.eigh(density)
        self._map = vectors / np.sqrt(values.clip(self._lowest))
        filtered = channels @ self._map
        return _scaled(filtered @ filtered.T)

    def filter(self) -> Array:
        return np.asarray(np.round(_scaled(self._basis @ self._map).T * 2**_FILTER_BITS))


def _filtered(
    grams: Mapping[PurityLeaf, Array], filters: Mapping[PurityLeaf, Array]
) -> dict[PurityLeaf, Array]:
    """Each leaf's G after its filter, up to scale. A filter combines channels of norm 1."""
    channels = {leaf: (g * _inverse_norms(g)) @ filters[leaf].T for leaf, g in grams.items()}
    return {leaf: _scaled(each @ each.T) for leaf, each in channels.items()}


def _inverse_norms(gram: Array) -> Array:
    return reciprocals(np.sqrt(gram.diagonal().clip(0)))


def _scaled(array: Array) -> Array:
    return rescaled(array)[0]
