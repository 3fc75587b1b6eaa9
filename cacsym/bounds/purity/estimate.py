"""The purity P = tr((M M^T)^2) / tr(M M^T)^2 in floats.

A subnetwork has a matricization T_a for each value a of its index. One sweep up the tree carries
G[a,b] = <T_a, T_b>, and another Q[a,b,c,d] = <T_a T_b^T, T_c T_d^T>.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from math import inf, log2
from typing import TypeAlias

import numpy as np

from cacsym.bounds.purity.sides import PurityLeaf, SidedTree
from cacsym.engine.floats import Array, Labelled, einsum
from cacsym.engine.scaling import Balanced
from cacsym.engine.sweep import GramSweep, ScaledSweep
from cacsym.engine.trees import Branch
from cacsym.network.partition import COLUMN, ROW

#: Q as a product of factors, each under the numbers of the axes of Q that it has.
_Factors: TypeAlias = "dict[tuple[int, ...], Array]"
ALL_AXES = 0, 1, 2, 3
#: A leaf's Q is the product of two copies of its G, on these axes.
LEAF_AXES = {ROW: [(0, 2), (1, 3)], COLUMN: [(0, 1), (2, 3)]}


def log2_inverse_purity(floats: Balanced, rows: Iterable[int]) -> float:
    """An estimate of log2(1 / P), with no filters, for these row variables.

    >>> from cacsym import load_network
    >>> from cacsym.engine.scaling import balanced
    >>> round(log2_inverse_purity(balanced(load_network("ab->ab", weights=[np.eye(2)])), [0]), 9)
    1.0
    """
    sided = SidedTree(floats.network, floats.tree, rows)
    return log2_inverse_purity_from(floats, sided, leaf_grams(floats, sided))


def leaf_grams(floats: Balanced, sided: SidedTree) -> dict[PurityLeaf, Array]:
    """G of each leaf, up to scale, before any filter."""
    sweep = GramSweep[int](list(sided.one_sided), {}, floats.branch_array, diagonal=sided.read)
    sweep.up({}, forget=True)
    grams = {
        leaf: np.eye(floats.network.sizes[leaf.at])
        if leaf in sided.variables
        else sweep.one(leaf.at)
        for leaf in sided.leaves
    }
    for branch, side in sided.one_sided.items():
        if (leaf := PurityLeaf(branch.parent, side)) in grams:
            grams[leaf] = sweep.times(grams[leaf], sweep.sent[branch])
    return grams


def log2_inverse_purity_from(
    floats: Balanced, sided: SidedTree, grams: Mapping[PurityLeaf, Array]
) -> float:
    """log2(1 / P) where the leaves have these G. It is -inf if the floats make no sense of it."""
    g, q = GramSweep(sided.mixed, sided.leaves, floats.branch_array), _QSweep(floats, sided)
    g.up(grams, forget=True)
    q.up({leaf: dict.fromkeys(LEAF_AXES[leaf.side], grams[leaf]) for leaf in grams}, forget=True)
    bits = 0.0
    for root in sided.tree.roots:
        square, fourth = float(g.at(root).sum()), float(einsum(*_labelled(root, q.at(root))))
        if not (0 < square < inf and 0 < fourth < inf):
            return -inf
        bits += 2 * log2(square) - log2(fourth)
    return bits + 2 * g.log2_scale - q.log2_scale


class _QSweep(ScaledSweep[PurityLeaf, _Factors]):
    """Q stays a product of factors until the branch above it is contracted along with them."""

    def __init__(self, floats: Balanced, sided: SidedTree) -> None:
        super().__init__(sided.mixed, sided.leaves)
        self._floats = floats

    def through(self, branch: Branch, target: int, others: Mapping[int, _Factors]) -> _Factors:
        array, indices = self._floats.branch_array(branch), (branch.parent, *branch.children)
        copies = [(array, [(index, k) for index in indices]) for k in ALL_AXES]
        factors = [factor for index in others for factor in _labelled(index, others[index])]
        q = einsum(*factors, *copies, keep=[(target, k) for k in ALL_AXES])
        return {ALL_AXES: self.scaled(q)}

    def times(self, first: _Factors, second: _Factors) -> _Factors:
        shared = {
            axes: self.scaled(q * second[axes]) for axes, q in first.items() if axes in second
        }
        return second | first | shared

    def one(self, index: int) -> _Factors:
        return {}


def _labelled(index: int, factors: _Factors) -> list[Labelled]:
    """The label (index, k) is axis k of Q at that index."""
    return [(array, [(index, k) for k in axes]) for axes, array in factors.items()]
