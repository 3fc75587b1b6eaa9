"""Given weights as a certificate holds them, and their digest."""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from cacsym.certificate.parts import Natural, Part
from cacsym.check import limits
from cacsym.errors import LimitError
from cacsym.files.numbers import MAX_DIGITS, TOO_LARGE
from cacsym.network.matrices import RationalMatrix, Shape

MAX_WEIGHT_BITS = 2**30
_BINARY_OVERHEAD = len('"shape": [10, 10], "float32": ""') - len('"rows": ')


#: The binary types, and what NumPy reads their bytes as.
_FLOAT_TYPES = {"float16": "<f2", "bfloat16": "<u2", "float32": "<f4", "float64": "<f8"}


class GivenMatrix(Part, frozen=True):
    """The numerators in decimal, as `rows`; or the entries themselves, in one binary type."""

    denominator: Natural
    rows: Sequence[str] | None = None
    shape: Shape | None = None
    float16: bytes | None = None
    bfloat16: bytes | None = None
    float32: bytes | None = None
    float64: bytes | None = None

    def matrix(self) -> RationalMatrix:
        for name, kind in _FLOAT_TYPES.items():
            if self.shape and (data := getattr(self, name)):
                import numpy

                entries = numpy.frombuffer(data, kind).reshape(self.shape)
                if name == "bfloat16":
                    entries = (entries.astype(numpy.uint32) << 16).view(numpy.float32)
                return RationalMatrix.from_floats(entries)
        rows = (tuple(map(int, row.split())) for row in self.rows or ())
        return RationalMatrix(tuple(rows), int(self.denominator))


class GivenWeights(NamedTuple):
    """Both are None for a claim about almost all weights."""

    digest: str | None = None
    matrices: Sequence[GivenMatrix] | None = None


def store(weights: Sequence[RationalMatrix] | None) -> GivenWeights:
    """The digest and the evidence, from one conversion of the numbers to text."""
    if weights is None:
        return GivenWeights()
    _require_few_bits(weights)
    digest, stored, characters = hashlib.sha256(), [], 0
    for i, matrix in enumerate(weights):
        if matrix.largest >= TOO_LARGE:
            raise LimitError(
                f"matrix {i}, over one denominator, passes the limit of {MAX_DIGITS:,} digits; "
                "round its entries"
            )
        # JSON's encoder writes integers three times as fast as Python's formatting does.
        rows = matrix.integer_rows()
        lines = [msgspec.json.encode(row)[1:-1].replace(b",", b" ") for row in rows]
        if (characters := characters + sum(map(len, lines))) > limits.MAX_WEIGHT_CHARACTERS:
            raise _too_long(f"more than the limit of {limits.MAX_WEIGHT_CHARACTERS:,} digits")
        digest.update(b"\n".join([b"/%d" % matrix.denominator, *lines, b""]))
        stored.append(_shorter(matrix, lines))
    return GivenWeights(digest.hexdigest(), stored)


def _require_few_bits(weights: Sequence[RationalMatrix]) -> None:
    """Of the matrices that must be written in decimal, since no float type holds them."""
    if sum(matrix.stored * matrix.largest.bit_length() for matrix in weights) <= MAX_WEIGHT_BITS:
        return
    values = (matrix.nonzeros().values for matrix in weights)
    rows = (each.integer_rows()[0] for each in values if _binary(each) is None)
    if (bits := sum(sum(map(int.bit_length, row)) for row in rows)) > MAX_WEIGHT_BITS:
        raise _too_long(f"{bits:,} bits, and a certificate holds at most {MAX_WEIGHT_BITS:,}")


def _binary(matrix: RationalMatrix) -> Any:
    """The entries as floats, or None. The format asks that the numerators be floats too."""
    return matrix.narrowest_floats() if matrix.largest <= sys.float_info.max else None


def _too_long(size: str) -> LimitError:
    return LimitError(f"the weights, over one denominator for each matrix, have {size}; round them")


def _shorter(matrix: RationalMatrix, lines: list[bytes]) -> GivenMatrix:
    """In the narrowest binary type that holds the matrix exactly, unless text is as short."""
    denominator, (rows, columns) = Natural(matrix.denominator), matrix.shape
    characters = sum(map(len, lines)) + 4 * rows - _BINARY_OVERHEAD

    def is_shorter(size: int) -> bool:
        return 4 * -(-size // 3) < characters

    if is_shorter(2 * rows * columns) and (floats := _binary(matrix)) is not None:
        name = floats.dtype.name
        if name == "float32" and not (halves := floats.view("<u2"))[:, 0::2].any():
            name, floats = "bfloat16", halves[:, 1::2]  # a bfloat16 is a float32's upper half
        if is_shorter(floats.nbytes):
            return GivenMatrix(denominator, None, matrix.shape, **{name: floats.tobytes()})
    return GivenMatrix(denominator, [line.decode() for line in lines])
