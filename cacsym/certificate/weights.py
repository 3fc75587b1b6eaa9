"""Given weights as a certificate holds them, and their digest."""

from __future__ import annotations

import hashlib
import struct
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from cacsym.certificate.parts import Natural, Part
from cacsym.errors import LimitError
from cacsym.files.numbers import MAX_DIGITS, TOO_LARGE
from cacsym.network.matrices import RationalMatrix, Shape

MAX_WEIGHT_BITS = 2**30
_BINARY_OVERHEAD = len('"shape": [10, 10], "float32": ""') - len('"rows": ')


#: The binary types, narrowest first, with their codes in `struct`.
_FLOAT_CODES = {"float16": "e", "bfloat16": "f", "float32": "f", "float64": "d"}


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
        rows: Iterable[Iterable[str | float]] = map(str.split, self.rows or ())
        for name, code in _FLOAT_CODES.items():
            if self.shape and (data := getattr(self, name)):
                if name == "bfloat16":
                    halves, data = data, bytearray(2 * len(data))
                    data[2::4], data[3::4] = halves[0::2], halves[1::2]
                entries = struct.iter_unpack(f"<{self.shape.columns}{code}", data)
                rows = (map(float(self.denominator).__mul__, row) for row in entries)
        return RationalMatrix(tuple(tuple(map(int, row)) for row in rows), int(self.denominator))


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
        if matrix.largest >= TOO_LARGE:
            raise LimitError(
                f"matrix {i}, over one denominator, passes the limit of {MAX_DIGITS:,} digits; "
                "round its entries"
            )
        in_decimal = " ".join(["%d"] * matrix.shape.columns)
        lines = [in_decimal % row for row in matrix.numerators]
        digest.update("\n".join([f"/{matrix.denominator}", *lines, ""]).encode())
        stored.append(_shorter(matrix, lines))
    return GivenWeights(digest.hexdigest(), stored)


def _shorter(matrix: RationalMatrix, lines: list[str]) -> GivenMatrix:
    """In the narrowest binary type that holds the matrix exactly, unless text is as short."""
    denominator, (rows, columns) = Natural(matrix.denominator), matrix.shape
    characters = sum(map(len, lines)) + 4 * rows - _BINARY_OVERHEAD

    def is_shorter(size: int) -> bool:
        return 4 * -(-size // 3) < characters

    if is_shorter(2 * rows * columns) and (entries := _as_floats(matrix)):
        for name in _FLOAT_CODES:
            if (data := _packed(entries, name)) and is_shorter(len(data)):
                return GivenMatrix(denominator, None, matrix.shape, **{name: data})
    return GivenMatrix(denominator, lines)


def _as_floats(matrix: RationalMatrix) -> tuple[float, ...] | None:
    """The entries, if each is a float64 and the format allows their denominator."""
    if matrix.denominator.bit_count() != 1 or matrix.denominator > 2**1023:
        return None
    numerators = list(chain.from_iterable(matrix.numerators))
    try:
        floats = list(map(float, numerators))
    except OverflowError:
        return None
    exact = matrix.largest <= 2**53 or floats == numerators
    return tuple(map((1 / matrix.denominator).__mul__, floats)) if exact else None


def _packed(entries: tuple[float, ...], name: str) -> bytes | None:
    """The entries in this type, if it holds them all exactly."""
    if len(entries) > 8 and not _packed(entries[:8], name):  # most types fail at once
        return None
    layout = f"<{len(entries)}{_FLOAT_CODES[name]}"
    try:
        data = struct.pack(layout, *entries)
    except OverflowError:
        return None
    if struct.unpack(layout, data) != entries:
        return None
    if name != "bfloat16":
        return data
    # A bfloat16 is the upper half of a float32.
    return (
        None if any(data[0::4]) or any(data[1::4]) else memoryview(data).cast("H")[1::2].tobytes()
    )
