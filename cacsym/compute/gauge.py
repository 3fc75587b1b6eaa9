"""A tree in canonical form, found with as many digits as its weights need. This proves nothing.

A matrix and its inverse at a bond change no entry of the tensor, but may cancel more digits than
floats have. Scaling undoes that only for a diagonal matrix.
"""

from __future__ import annotations

from dataclasses import replace
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from fractions import Fraction
from math import inf, log10

import numpy as np

from cacsym.engine.floats import Array, unfolded
from cacsym.engine.scaling import Balanced, balanced
from cacsym.engine.trees import Tree
from cacsym.errors import LimitError
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import TensorNetwork, matrix_shape

#: Products of decimals, each counted again for every 100 digits. This many take some seconds.
_MOST_WORK = 2**25
_KEPT_DIGITS = 20
#: Floats have read a network if they find log2 of its norm twice to within this.
_AGREEMENT = 1e-7


def in_floats(network: TensorNetwork) -> Balanced:
    """As `balanced`, but by way of the canonical form if floats cannot read the given gauge.

    That shows in two norms, summed from different roots, that disagree.
    """
    floats = balanced(network)
    if any(matrix.has_negative for matrix in network.weights or ()):
        again = balanced(network, floats.tree.indices)
        is_read = abs(floats.log2_norm - again.log2_norm) <= _AGREEMENT
        if not is_read and (better := canonical(network, floats.tree)):
            floats = balanced(better)
    if floats.log2_norm == -inf:
        raise LimitError(
            "this network's weights cancel so far that floats do not tell its tensor from zero; "
            "bring it to a canonical form"
        )
    return floats


def canonical(network: TensorNetwork, tree: Tree) -> TensorNetwork | None:
    """Nearly the same tensor, with orthonormal channels below each index that joins two tensors.

    None if the tensors share arrays, or if that is too much work.
    """
    weights = network.tensor_weights
    digits = 2 * _KEPT_DIGITS + 4 * int(max(log10(matrix.largest) for matrix in weights))
    products = sum(matrix.shape.entries for matrix in weights) * 3 * max(network.sizes)
    if network.shared or products * (1 + digits // 100) > _MOST_WORK:
        return None
    read = set(network.variables)
    with localcontext(Context(digits, Emin=MIN_EMIN, Emax=MAX_EMAX)):
        arrays = [
            matrix.integer_array().reshape(shape) / np.array(Decimal(matrix.denominator))
            for matrix, shape in zip(weights, network.shapes, strict=True)
        ]
        for below, bond, _ in tree.branches:
            holders = [t for t in network.holders[bond] if t != below]
            axes = [network.tensors[t].indices for t in (below, *holders)]
            if bond in read or [each.count(bond) for each in axes] != [1, 1]:
                continue
            [above], (ours, theirs) = holders, (each.index(bond) for each in axes)
            triangle, channels = _orthonormalized(unfolded(arrays[below], [ours]), digits)
            turned = np.moveaxis(arrays[below], ours, 0).shape
            arrays[below] = np.moveaxis(channels.reshape(turned), 0, ours)
            product = np.tensordot(arrays[above], triangle, (theirs, 0))
            arrays[above] = np.moveaxis(product, -1, theirs)
        return replace(network, weights=tuple(map(_rounded, map(np.asarray, arrays))))


def _orthonormalized(rows: Array, digits: int) -> tuple[Array, Array]:
    """L and Q with L Q = `rows`, by Gram and Schmidt. Q has a zero for each dependent row."""
    rows, triangle = rows.copy(), np.full((len(rows), len(rows)), Decimal(0))
    for j, row in enumerate(rows):
        noise = (row @ row).scaleb(-3 * digits // 2)
        for i, earlier in enumerate(rows[:j]):
            triangle[j, i] = earlier @ row
            row -= triangle[j, i] * earlier
        triangle[j, j] = square.sqrt() if (square := row @ row) > noise else Decimal(0)
        row *= 1 / triangle[j, j] if triangle[j, j] else 0
    return triangle, rows


def _rounded(array: Array) -> RationalMatrix:
    short = Context(_KEPT_DIGITS, Emin=MIN_EMIN, Emax=MAX_EMAX)
    rows = array.reshape(matrix_shape(array.shape))
    return RationalMatrix.of([[Fraction(short.plus(x)) for x in row] for row in rows])
