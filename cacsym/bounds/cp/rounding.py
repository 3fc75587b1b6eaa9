"""From a fit in floats to a decomposition in rationals. Floats only suggest it; nothing is trusted.

Solutions mostly come in families. So pin one entry at a time at a round value, and solve for the
others, until the solution cannot move. Then read its entries as fractions, and solve for the last
variable's vectors exactly.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from cacsym.bounds.cp.core import pivots_of, row_basis
from cacsym.bounds.cp.fit import Fitter
from cacsym.bounds.cp.terms import Product
from cacsym.engine.floats import Array
from cacsym.engine.scaling import balanced
from cacsym.meter import Meter
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import one_tensor

_SOLVED = 1e-11  #: the residual's norm, where the tensor's largest entry is 1
_LARGEST = 1e3  #: past this, terms grow only to cancel
_STARTS = 6
_DENOMINATORS = 10**4


class _System:
    """The equations "these terms add up to the tensor", in one flat vector of all their entries."""

    def __init__(self, tensor: Array, width: int, meter: Meter) -> None:
        self.tensor, self.width, self.meter = tensor, width, meter
        self._ends = np.cumsum(tensor.shape) * width

    def matrices(self, x: Array) -> list[Array]:
        """Views of `x`: for each variable, a row for each term."""
        return [part.reshape(self.width, -1) for part in np.split(x, self._ends[:-1])]

    def residual(self, x: Array) -> Array:
        result: Array = _products(self.matrices(x)).sum(0) - self.tensor.ravel()
        return result

    def jacobian(self, x: Array) -> Array:
        """A row for each unknown."""
        self.meter.pay(100 + len(x) ** 2 * (len(x) + self.tensor.size) // 20_000)
        matrices, ones, rows = self.matrices(x), np.ones((self.width, 1)), []
        for v, size in enumerate(self.tensor.shape):
            before, after = _products([ones, *matrices[:v]]), _products([ones, *matrices[v + 1 :]])
            block = np.einsum("za,ij,zb->ziajb", before, np.identity(size), after)
            rows.append(block.reshape(self.width * size, -1))
        return np.vstack(rows)

    def solved(self, x: Array, free: Any, steps: int, damping: float = 1e-3) -> Array | None:
        """Levenberg and Marquardt's method on the free entries. None unless it converges."""
        residual = self.residual(x)
        errors = [float(np.linalg.norm(residual))]
        while errors[-1] > _SOLVED:
            is_stuck = len(errors) > 10 and errors[-1] > 0.97 * errors[-11]
            if is_stuck or len(errors) > steps or abs(x).max() > _LARGEST:
                return None
            rows, moved = self.jacobian(x)[free], x.copy()
            normal = rows @ rows.T + damping * np.identity(len(rows))
            moved[free] -= np.linalg.solve(normal, rows @ residual)
            if np.linalg.norm(new := self.residual(moved)) < errors[-1]:
                x, residual, damping = moved, new, max(damping / 4, 1e-11)
            else:
                damping *= 5
            errors.append(float(np.linalg.norm(residual)))
        return x

    def movable(self, x: Array, free: Any) -> Any:
        """Which entries can change, to first order, while the equations hold."""
        rows, found = self.jacobian(x)[free], np.zeros(len(x), bool)
        values, vectors = np.linalg.eigh(rows @ rows.T)
        found[free] = (vectors[:, values < 1e-13 * values[-1]] ** 2).sum(1) > 1e-6
        return found


def _products(matrices: Sequence[Any]) -> Any:
    """For each term, the entries of its product of vectors."""
    return reduce(lambda a, b: (a[:, :, None] * b[:, None, :]).reshape(len(a), -1), matrices)


def by_rounding(entries: Any, width: int, meter: Meter) -> Iterator[list[Product]]:
    """Decompositions of an array of small integers. `meter` raises `TooCostly` when it runs out.

    This gives up after a few starts in a row that reach no solution in floats.
    """
    matrix = RationalMatrix(entries.reshape(-1, entries.shape[-1]).tolist())
    fitter = Fitter(balanced(one_tensor(entries.shape, matrix)), 1e-3, meter)
    system = _System(entries.astype(float) / float(abs(entries).max()), width, meter)
    failures = 0
    while failures < _STARTS:
        terms, coefficients, _ = fitter.from_random_start(width)
        norms = np.linalg.norm(system.tensor) * abs(coefficients[:, None]).clip(0.1, 1)
        terms[-1] = terms[-1] * np.sign(coefficients[:, None])
        x = np.concatenate([(each * norms ** (1 / len(terms))).ravel() for each in terms])
        solution = system.solved(x, np.ones(len(x), bool), 100, damping=1)
        failures = failures + 1 if solution is None else 0
        if solution is not None:
            yield from _exact(entries, system.matrices(_pinned(system, solution))[:-1])


def _pinned(system: _System, x: Array) -> Array:
    """A solution that is rigid, or else nearly. Each term's scale goes into its last vector."""
    free = np.ones(len(x), bool)
    *matrices, last = system.matrices(x)
    for matrix, is_free in zip(matrices, system.matrices(free), strict=False):
        at = np.arange(system.width), abs(matrix).argmax(1)
        last *= matrix[at][:, None]
        matrix /= matrix[at][:, None].copy()
        is_free[at] = False
    while (candidates := np.flatnonzero(system.movable(x, free))).size:
        moves = [(abs(x[k]), k, 0.0) for k in candidates]
        moves += [(0.5 + abs(x[k] - np.sign(x[k])), k, np.sign(x[k])) for k in candidates]
        for _, k, value in sorted(moves)[:8]:
            moved, left = x.copy(), free.copy()
            moved[k], left[k] = value, False
            if (solution := system.solved(moved, left, 25)) is not None:
                x, free = solution, left
                break
        else:
            break
    return x


def _exact(entries: Any, matrices: Sequence[Array]) -> Iterator[list[Product]]:
    """Read all the vectors but the last as fractions. The last solve a linear system, if any do."""
    read = [
        RationalMatrix.of(
            [[Fraction(x).limit_denominator(_DENOMINATORS) for x in row] for row in matrix]
        )
        for matrix in matrices
    ]
    if any(matrix.denominator > _DENOMINATORS**4 for matrix in read):
        return
    whole, width = [matrix.integer_array() for matrix in read], len(read[0])
    basis = row_basis(np.hstack([_products(whole).T, entries.reshape(-1, entries.shape[-1])]))
    if max(pivots := pivots_of(basis)) < width:
        yield [
            (1, [*(m[z] for m in whole), row[width:]]) for z, row in zip(pivots, basis, strict=True)
        ]
