"""Right singular vectors of a compression: as few, and with as few bits, as the bounds need."""

from __future__ import annotations

from math import inf
from typing import NamedTuple

import numpy as np

from cacsym.engine.floats import Array, on_grid, reciprocals, squared_tails

#: Singular values below this, in a matrix of norm 1, are rounding errors.
_ROUNDING = 2.0**-49
#: A basis may have this many entries beyond need, to show more of the spectrum.
_SPARE_ENTRIES = 4096
#: A large basis is rounded to the coarser of these, unless that weakens a bound.
_COARSE_BITS, _FINE_BITS = 24, 60


class SingularBasis(NamedTuple):
    """Vectors, one in each row, and the bounds on the rank that the checker should find by them."""

    vectors: Array
    least: int
    most: int | None  #: None if the compression loses too much to show any rank to suffice
    errors: Array  #: at each rank, from above

    @property
    def merit(self) -> tuple[int, float]:
        return self.least, -(self.most or inf)


def choose_basis(matrix: Array, lost: float, epsilon: float) -> SingularBasis:
    """`matrix` is a compression of a tensor of norm 1, and `lost` is 1 less its squared norm."""
    _, values, vectors = np.linalg.svd(matrix, full_matrices=False)
    vectors = vectors[: max(1, int((values > _ROUNDING).sum()))]

    def rounded(bits: int) -> SingularBasis:
        grid = on_grid(vectors, bits)
        lows = (_lower_bounds(matrix, grid) - _ROUNDING).clip(0)
        least = max(1, int((np.sqrt(squared_tails(lows)) > epsilon).sum()))
        errors = np.sqrt(lost + squared_tails(values) + grid.shape[1] * 4.0**-bits) + _ROUNDING
        most = next((rank for rank in range(1, len(grid) + 1) if errors[rank] <= epsilon), None)
        # To rule out rank `least - 1`, the values after it must be shown to pass epsilon together.
        needed = least + int((np.sqrt(np.cumsum(lows[least - 1 :] ** 2)) <= epsilon).sum())
        spare = max(least + 8, _SPARE_ENTRIES // grid.shape[1])
        return SingularBasis(grid[: max(needed + 1, most or 0, spare)], least, most, errors)

    fine = rounded(_FINE_BITS)
    if fine.vectors.size <= _SPARE_ENTRIES:
        return fine
    return max(rounded(_COARSE_BITS), fine, key=lambda basis: basis.merit)


def _lower_bounds(matrix: Array, vectors: Array) -> Array:
    """The checker's lower bound on each singular value, from vectors that are nearly singular."""
    images = vectors @ matrix.T
    lengths = np.linalg.norm(images, axis=1)

    def defects(rows: Array) -> Array:
        """Entry i is how far the Gram matrix of rows 0 to i is from the identity."""
        squares = (rows @ rows.T - np.eye(len(rows))) ** 2
        return np.asarray(np.cumsum((np.tril(squares) + np.tril(squares, -1)).sum(1)) ** 0.5)

    directions = images * reciprocals(lengths)[:, None]
    factors = (1 - defects(directions)).clip(0) / (1 + defects(vectors))
    bounds: Array = np.minimum.accumulate(lengths) * np.sqrt(factors)
    return bounds
