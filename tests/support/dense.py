"""Singular values by NumPy's SVD of the literal matricization, to hold enclosures against."""

from fractions import Fraction

import numpy as np

from cacsym.network import matricize
from cacsym.network.tensor_network import as_tensor_network, dense_tensor

#: What NumPy may be wrong by, in a small matrix of norm 1.
ROUNDING = 1e-14


class Dense:
    """`values` are over the norm, and `errors[z]` is the least relative error at rank z."""

    def __init__(self, network, rows):
        matrix = matricize(set(rows), dense_tensor(as_tensor_network(network)))
        self.square = sum(entry * entry for row in matrix for entry in row)
        largest = max(abs(entry) for row in matrix for entry in row) or 1
        floats = np.array([[float(Fraction(entry, largest)) for entry in row] for row in matrix])
        self.values = np.linalg.svd(floats / (np.linalg.norm(floats) or 1), compute_uv=False)
        self.errors = np.append(np.sqrt(np.cumsum(self.values[::-1] ** 2))[::-1], 0)

    def ranks(self, epsilon):
        """Bounds on the least rank within epsilon. They differ only if rounding decides it."""
        least, most = ((self.errors > float(epsilon) + d).sum() for d in (ROUNDING, -ROUNDING))
        return int(least), int(most)

    def lies_in(self, spectrum):
        pairs = [
            *zip(spectrum.relative, [*self.values, *[0] * len(spectrum.relative)], strict=False),
            *zip(spectrum.errors, [*self.errors, *[0] * len(spectrum.errors)], strict=False),
        ]
        inside = all(low - ROUNDING <= value <= high + ROUNDING for (low, high), value in pairs)
        return inside and spectrum.norm.low**2 <= self.square <= spectrum.norm.high**2
