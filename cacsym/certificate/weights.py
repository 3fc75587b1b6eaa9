"""Given weights as a certificate holds them, and their digest."""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Iterator, Sequence
from math import lcm
from typing import Any, NamedTuple

import msgspec

from cacsym.certificate.parts import Natural, Part
from cacsym.check import limits
from cacsym.errors import LimitError
from cacsym.files.numbers import MAX_DIGITS, TOO_LARGE
from cacsym.network.exponentials import FORMS, ExponentialMatrix, exponentials
from cacsym.network.matrices import RationalMatrix, Shape

MAX_WEIGHT_BITS = 2**30
#: Past this many entries in all, the digest takes only the nonzeros.
DIGEST_IN_FULL = 2**26
_BINARY_OVERHEAD = len('"shape": [10, 10], "float32": ""') - len('"rows": ')


#: The binary types, and what NumPy reads their bytes as.
_FLOAT_TYPES = {"float16": "<f2", "bfloat16": "<u2", "float32": "<f4", "float64": "<f8"}


class GivenMatrix(Part, frozen=True):
    """The numerators in decimal, as `rows` or `nonzeros`; or the entries, in one binary type; or
    the numerators of the parameters of a `bias`, a `coupling` or a `logistic` table."""

    denominator: Natural
    rows: Sequence[str] | None = None
    shape: Shape | None = None
    nonzeros: Sequence[str] | None = None
    float16: bytes | None = None
    bfloat16: bytes | None = None
    float32: bytes | None = None
    float64: bytes | None = None
    bias: str | None = None
    coupling: str | None = None
    logistic: str | None = None

    @property
    def is_exponential(self) -> bool:
        return any(getattr(self, form) for form in FORMS)

    def matrix(self) -> RationalMatrix:
        for form in FORMS:
            if line := getattr(self, form):
                return ExponentialMatrix(form, tuple(map(int, line.split())), int(self.denominator))
        if self.shape and self.nonzeros:
            in_row = [i for i, line in enumerate(self.nonzeros) for _ in range(line.count(":"))]
            numbers = list(map(int, " ".join(self.nonzeros).replace(":", " ").split()))
            values = RationalMatrix([numbers[1::2]], int(self.denominator))
            return RationalMatrix.from_nonzeros(self.shape, in_row, numbers[0::2], values)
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
    """The digest and the evidence. A matrix is written by its nonzeros if it is mostly zero."""
    if weights is None:
        return GivenWeights()
    if found := exponentials(weights):
        return _store_parameters(found)
    _require_few_bits(weights)
    with_zeros = sum(matrix.shape.entries for matrix in weights) <= DIGEST_IN_FULL
    digest, stored, characters = hashlib.sha256(), [], 0
    for i, matrix in enumerate(weights):
        if matrix.largest >= TOO_LARGE:
            raise LimitError(
                f"matrix {i}, over one denominator, passes the limit of {MAX_DIGITS:,} digits; "
                "round its entries"
            )
        digest.update(b"/%d\n" % matrix.denominator)
        before = characters
        for line in _lines_in_full(matrix) if with_zeros else _lines_of_nonzeros(matrix):
            if (characters := characters + len(line)) > limits.MAX_WEIGHT_CHARACTERS:
                raise _too_long(f"more than the limit of {limits.MAX_WEIGHT_CHARACTERS:,} digits")
            digest.update(line + b"\n")
        if matrix.is_mostly_zero:
            lines = [line.decode() for line in _lines_of_nonzeros(matrix)]
            stored.append(GivenMatrix(Natural(matrix.denominator), None, matrix.shape, lines))
        else:
            stored.append(in_full(matrix, characters - before))
    return GivenWeights(digest.hexdigest(), stored)


def _store_parameters(matrices: Sequence[ExponentialMatrix]) -> GivenWeights:
    digest, stored, common = hashlib.sha256(), [], 1
    for matrix in matrices:
        common = lcm(common, matrix.over)
        if max(common, *map(abs, matrix.numerators)) >= TOO_LARGE:
            raise LimitError(
                f"the parameters, over one denominator, pass the limit of {MAX_DIGITS:,} digits; "
                "round them"
            )
        line = " ".join(map(str, matrix.numerators))
        digest.update(f"/{matrix.over}\n{matrix.form} {line}\n".encode())
        fields: dict[str, Any] = {matrix.form: line}
        stored.append(GivenMatrix(Natural(matrix.over), **fields))
    return GivenWeights(digest.hexdigest(), stored)


def _lines_in_full(matrix: RationalMatrix) -> Iterator[bytes]:
    if not matrix.is_mostly_zero:
        # JSON's encoder writes integers three times as fast as Python's formatting does.
        for numerators in matrix.integer_rows():
            yield msgspec.json.encode(numerators)[1:-1].replace(b",", b" ")
        return
    for row in matrix.sparse_rows():
        parts, done = [], 0
        for column, numerator in row:
            parts += [b" 0" * (column - done), b" %d" % numerator]
            done = column + 1
        yield b"".join([*parts, b" 0" * (matrix.shape.columns - done)])[1:]


def _lines_of_nonzeros(matrix: RationalMatrix) -> Iterator[bytes]:
    return (b" ".join([b"%d:%d" % pair for pair in row]) for row in matrix.sparse_rows())


def _require_few_bits(weights: Sequence[RationalMatrix]) -> None:
    """Of the matrices that must be written in decimal."""
    if sum(matrix.stored * matrix.largest.bit_length() for matrix in weights) <= MAX_WEIGHT_BITS:
        return
    decimal = (each for each in weights if each.is_mostly_zero or _binary(each) is None)
    bits = sum(x.bit_length() for each in decimal for row in each.sparse_rows() for _, x in row)
    if bits > MAX_WEIGHT_BITS:
        raise _too_long(f"{bits:,} bits, and a certificate holds at most {MAX_WEIGHT_BITS:,}")


def _binary(matrix: RationalMatrix) -> Any:
    """The entries as floats, or None. The format asks that the numerators be floats too."""
    return matrix.narrowest_floats() if matrix.largest <= sys.float_info.max else None


def _too_long(size: str) -> LimitError:
    return LimitError(f"the weights, over one denominator for each matrix, have {size}; round them")


def in_full(matrix: RationalMatrix, digits: int | None = None) -> GivenMatrix:
    """In the narrowest binary type that holds the matrix exactly, unless text is as short.

    `digits` is the length of that text, if it is known.
    """
    digits = sum(map(len, _lines_in_full(matrix))) if digits is None else digits
    denominator, (rows, columns) = Natural(matrix.denominator), matrix.shape
    characters = digits + 4 * rows - _BINARY_OVERHEAD

    def is_shorter(size: int) -> bool:
        return 4 * -(-size // 3) < characters

    if is_shorter(2 * rows * columns) and (floats := _binary(matrix)) is not None:
        name = floats.dtype.name
        if name == "float32" and not (halves := floats.view("<u2"))[:, 0::2].any():
            name, floats = "bfloat16", halves[:, 1::2]  # a bfloat16 is a float32's upper half
        if is_shorter(floats.nbytes):
            return GivenMatrix(denominator, None, matrix.shape, **{name: floats.tobytes()})
    return GivenMatrix(denominator, [line.decode() for line in _lines_in_full(matrix)])
