"""The three ways to spell a matrix of rationals: in decimal, in binary, or by its nonzeros."""

import re
import struct
from array import array
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from cacsym.check import limits, prices
from cacsym.check.core.fields import INTEGER, Field
from cacsym.check.engine.matrices import DenseRows, Row, StoredMatrix

_BYTES = {"float16": 2, "bfloat16": 2, "float32": 4, "float64": 8}
_STRUCT_CODES = {"float16": "e", "bfloat16": "f", "float32": "f", "float64": "d"}
_PAIR = "(?:0|[1-9][0-9]{0,15}):-?[1-9][0-9]*"


class Spelled(NamedTuple):
    """A matrix of numerators, and their denominator.

    A binary matrix's entries are checked as its `lines` are made, so a reader must take them all.
    """

    matrix: StoredMatrix
    lines: Iterable[str]  #: its rows as the sparse form has them if it is sparse, else in decimal
    denominator: int

    def lines_in_full(self) -> Iterable[str]:
        """Its rows as the decimal form has them."""
        if self.matrix.nonzeros is None:
            return self.lines
        return (_line_in_full(line, self.matrix.shape[1]) for line in self.lines)

    def lines_of_nonzeros(self) -> Iterable[str]:
        """Its rows as the sparse form has them."""
        return map(_line_of_nonzeros, self.lines) if self.matrix.nonzeros is None else self.lines


def read_matrix(entry: Field) -> tuple[StoredMatrix, int]:
    """Numerators and their denominator, in decimal or in binary, where no digest is needed."""
    matrix, lines, denominator = _dense(entry)
    entry.limit(matrix.entries, limits.MAX_BALLS, "entries")
    entry.limit(sum(map(len, lines)), limits.MAX_WEIGHT_CHARACTERS, "characters in a matrix")
    return matrix, denominator


def read_spelled(field: Field) -> list[Spelled]:
    """A list of matrices, each in any of the three forms."""
    return [_sparse(entry) if "nonzeros" in entry else _dense(entry) for entry in field.items()]


def _dense(entry: Field) -> Spelled:
    denominator = entry["denominator"].natural(1)
    if "shape" in entry:
        return Spelled(*_binary(entry, denominator), denominator)
    return Spelled(*read_integer_rows(entry.only("denominator", "rows")["rows"]), denominator)


def _sparse(entry: Field) -> Spelled:
    denominator = entry.only("denominator", "shape", "nonzeros")["denominator"].natural(1)
    rows, columns = _shape(entry["shape"])
    lines = [_sparse_row(row, columns) for row in entry["nonzeros"].items(rows)]
    matrix = StoredMatrix(
        (rows, columns),
        lambda: map(_pairs, lines),
        range(rows),
        prices.parsing(sum(map(len, lines))),
        nonzeros=sum(line.count(":") for line in lines),
    )
    return Spelled(matrix, lines, denominator)


def _sparse_row(row: Field, columns: int) -> str:
    text = row.text(f"(?:{_PAIR}(?: {_PAIR})*+)?", "pairs such as 0:-3, with no numerator 0")
    _require_short_numbers(row, text)
    found = [int(pair.partition(":")[0]) for pair in text.split()]
    if any(a >= b for a, b in pairwise([*found, columns])):
        row.expected(f"increasing columns below {columns}")
    return text


def _pairs(line: str) -> Row:
    numbers = map(int, line.replace(":", " ").split())
    return list(zip(numbers, numbers, strict=True))


def _line_in_full(nonzeros: str, columns: int) -> str:
    parts, done = [], 0
    for pair in nonzeros.split():
        column, _, numerator = pair.partition(":")
        parts.append(" 0" * (int(column) - done) + " " + numerator)
        done = int(column) + 1
    return ("".join(parts) + " 0" * (columns - done))[1:]


def _line_of_nonzeros(in_full: str) -> str:
    return " ".join(f"{j}:{x}" for j, x in enumerate(in_full.split()) if x != "0")


def _shape(field: Field) -> tuple[int, int]:
    rows, columns = (size.integer(1) for size in field.items(2))
    field.limit(columns, limits.MAX_WIDTH, "channels")
    return rows, columns


def read_integer_rows(rows: Field) -> tuple[StoredMatrix, Iterable[str]]:
    """The matrix, and its rows as the digest takes them."""
    lines = [read_decimal_row(row) for row in rows.items()]
    if len({line.count(" ") for line in lines}) != 1:
        rows.expected("rows of one length")
    matrix = StoredMatrix(
        (len(lines), lines[0].count(" ") + 1),
        lambda: (list(enumerate(map(int, line.split()))) for line in lines),
        range(len(lines)),
        prices.parsing(sum(map(len, lines))),
        make_dense=lambda: DenseRows([list(map(int, line.split())) for line in lines]),
    )
    return matrix, lines


def read_decimal_row(row: Field) -> str:
    text = row.text(f"{INTEGER}(?: {INTEGER})*+", "integers with one space between them")
    _require_short_numbers(row, text)
    return text


def _require_short_numbers(row: Field, text: str) -> None:
    most = limits.MAX_DIGITS
    if len(text) > most and (digits := re.search(rf"\b[0-9]{{{most + 1},}}", text)):
        row.limit(len(digits[0]), most, "digits")


def _binary(entry: Field, denominator: int) -> tuple[StoredMatrix, Iterable[str]]:
    """The matrix, and its rows in decimal.

    A float times a power of two is exact, or else infinite and so refused.
    """
    kind = next((kind for kind in _BYTES if kind in entry), "float32")
    entry.only("denominator", "shape", kind)
    if denominator.bit_count() != 1 or denominator > 2**1023:
        entry["denominator"].expected("a power of two up to 2^1023")
    rows, columns = _shape(entry["shape"])
    data = entry[kind].base64(rows * columns * _BYTES[kind])
    scale = float(denominator)

    def wide(part: bytes = data) -> bytes | bytearray:
        return _bfloat16_as_float32(part) if kind == "bfloat16" else part

    def floats() -> Iterator[tuple[float, ...]]:
        return struct.iter_unpack(f"<{columns}{_STRUCT_CODES[kind]}", wide())

    def numerators() -> Iterator[list[float]]:
        return ([x * scale for x in row] for row in floats())

    def integers(row: list[float]) -> tuple[int, ...]:
        if not all(map(float.is_integer, row)):
            entry[kind].reject("an entry times the denominator is not an integer below 2^1024")
        return tuple(map(float.__trunc__, row))

    def lines() -> Iterator[str]:
        if _BYTES[kind] == 2:  # there are few values, so each is spelled once
            codes = list(set(memoryview(data).cast("H")))
            values = struct.iter_unpack(
                f"<{_STRUCT_CODES[kind]}", wide(array("H", codes).tobytes())
            )
            words = map(str, integers([x * scale for (x,) in values]))
            spelled = dict(zip(codes, words, strict=True)).__getitem__
            yield from (" ".join(map(spelled, x)) for x in struct.iter_unpack(f"={columns}H", data))
        else:
            in_decimal = " ".join(["%d"] * columns)
            yield from (in_decimal % integers(row) for row in numerators())

    matrix = StoredMatrix(
        (rows, columns),
        lambda: (list(enumerate(map(float.__trunc__, row))) for row in numerators()),
        range(rows),
        prices.copying(rows * columns),
        make_dense=lambda: DenseRows(list(floats()), scale),
        binary=lambda: (f"<{_STRUCT_CODES[kind]}", wide(), denominator),
    )
    return matrix, lines()


def _bfloat16_as_float32(data: bytes) -> bytearray:
    """A bfloat16 is the upper half of a float32."""
    wide = bytearray(2 * len(data))
    wide[2::4], wide[3::4] = data[0::2], data[1::2]
    return wide
