"""Right singular vectors of a compression: as few, and with as few bits, as the bounds need."""

from __future__ import annotations

from math import inf
from typing import NamedTuple

import numpy as np

from cacsym.engine.floats import Array

#: Singular values below this, in a matrix of norm 1, are rounding errors.
_ROUNDING = 2.0**-49
#: A basis may have this many entries beyond need, to show more of the spectrum.
_SPARE_ENTRIES = 4096


class Basis(NamedTuple):
    """Vectors, one in each row, and the bounds on the rank that the checker should find by them."""

    vectors: Array
    least: int
    most: int | None

    @property
    def merit(self) -> tuple[int, float]:
        return self.least, -(self.most or inf)


def choose_basis(matrix: Array, lost: float, epsilon: float) -> Basis:
    """The matrix is over the network's norm, and lacks the share `lost` of its square."""
    _, values, vectors = np.linalg.svd(matrix, full_matrices=False)
    vectors = vectors[: max(1, int((values > _ROUNDING).sum()))]

    def rounded(bits: int) -> Basis:
        grid = np.round(vectors * 2.0**bits) / 2.0**bits
        lows = (_lower_bounds(matrix, grid) - _ROUNDING).clip(0)
        least = max(1, int((_tails(lows) > epsilon).sum()))
        highs = np.sqrt(lost + _tails(values) ** 2 + grid.shape[1] * 4.0**-bits) + _ROUNDING
        most = next((z for z in range(1, len(grid) + 1) if highs[z] <= epsilon), None)
        # The lower bound needs the vectors up to where they alone leave more than epsilon.
        needed = least + int((np.sqrt(np.cumsum(lows[least - 1 :] ** 2)) <= epsilon).sum())
        spare = max(least + 8, _SPARE_ENTRIES // grid.shape[1])
        return Basis(grid[: max(needed + 1, most or 0, spare)], least, most)

    fine = rounded(60)
    if fine.vectors.size <= _SPARE_ENTRIES:
        return fine
    return max(rounded(24), fine, key=lambda basis: basis.merit)


def _tails(values: Array) -> Array:
    """The norm of all the values from each on, and then 0."""
    return np.append(np.sqrt(np.cumsum(values[::-1] ** 2))[::-1], 0)


def _lower_bounds(matrix: Array, vectors: Array) -> Array:
    """What vectors that are only nearly singular show of each singular value."""
    images = vectors @ matrix.T
    lengths = np.linalg.norm(images, axis=1)

    def defects(rows: Array) -> Array:
        """How far the first rows are from orthonormal, for each number of them."""
        squares = (rows @ rows.T - np.eye(len(rows))) ** 2
        return np.asarray(np.cumsum((np.tril(squares) + np.tril(squares, -1)).sum(1)) ** 0.5)

    directions = images / np.where(lengths > 0, lengths, 1)[:, None]
    factors = (1 - defects(directions)).clip(0) / (1 + defects(vectors))
    bounds: Array = np.minimum.accumulate(lengths) * np.sqrt(factors)
    return bounds
