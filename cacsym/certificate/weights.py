"""Given weights as a certificate holds them, and their digest."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from cacsym.certificate.parts import Natural, Part
from cacsym.errors import LimitError
from cacsym.files.numbers import MAX_DIGITS, TOO_LARGE
from cacsym.network.matrices import RationalMatrix

MAX_WEIGHT_BITS = 2**30


class GivenMatrix(Part, frozen=True):
    """Rows of numerators in decimal."""

    denominator: Natural
    rows: Sequence[str] | None = None

    def matrix(self) -> RationalMatrix:
        numerators = tuple(tuple(map(int, row.split())) for row in self.rows or ())
        return RationalMatrix(numerators, int(self.denominator))


class GivenWeights(NamedTuple):
    """Both are None for a claim about almost all weights."""

    digest: str | None = None
    matrices: Sequence[GivenMatrix] | None = None


def store(weights: Sequence[RationalMatrix] | None) -> GivenWeights:
    """The digest and the evidence, from one conversion of the numbers to text."""
    if weights is None:
        return GivenWeights()
    bits = sum(sum(map(int.bit_length, row)) for m in weights for row in m.numerators)
    if bits > MAX_WEIGHT_BITS:
        raise LimitError(
            f"the weights, over one denominator for each matrix, have {bits:,} bits, and a "
            f"certificate holds at most {MAX_WEIGHT_BITS:,}; round them"
        )
    digest, stored = hashlib.sha256(), []
    for i, matrix in enumerate(weights):
        rows = matrix.numerators
        if max(matrix.denominator, *map(max, rows), -min(map(min, rows))) >= TOO_LARGE:
            raise LimitError(
                f"matrix {i}, over one denominator, passes the limit of {MAX_DIGITS:,} digits; "
                "round its entries"
            )
        lines = [" ".join(map(str, row)) for row in rows]
        digest.update("\n".join([f"/{matrix.denominator}", *lines, ""]).encode())
        stored.append(GivenMatrix(Natural(matrix.denominator), lines))
    return GivenWeights(digest.hexdigest(), stored)
