"""Reading given weights: each matrix as integers over one denominator, in decimal or in binary."""

import binascii
import hashlib
import re
import struct
from collections.abc import Iterable, Iterator

from cacsym.check import limits, prices
from cacsym.check.arithmetic.matrices import Listing, Matrix
from cacsym.check.read.fields import INTEGER, Field
from cacsym.check.values.circuits import Weights

_BYTES = {"float16": 2, "bfloat16": 2, "float32": 4, "float64": 8}
_STRUCT_CODES = {"float16": "e", "bfloat16": "f", "float32": "f", "float64": "d"}


def read_weights(field: Field) -> Weights:
    """The digest is that of the numerators in decimal, however the file holds them."""
    matrices, denominators, digest, characters = [], [], hashlib.sha256(), 0
    for entry in field.items():
        matrix, lines, denominator = _either_form(entry)
        matrices.append(matrix)
        denominators.append(denominator)
        digest.update(f"/{denominator}\n".encode())
        for line in lines:
            characters += len(line)
            entry.limit(characters, limits.MAX_WEIGHT_CHARACTERS, "characters of weights")
            digest.update(f"{line}\n".encode())
    return Weights(tuple(matrices), digest.hexdigest(), tuple(denominators))


def read_matrix(entry: Field) -> tuple[Matrix, int]:
    """Numerators and their denominator, as for weights, where no digest is needed."""
    matrix, lines, denominator = _either_form(entry)
    entry.limit(matrix.entries, limits.MAX_BALLS, "entries")
    entry.limit(sum(map(len, lines)), limits.MAX_WEIGHT_CHARACTERS, "characters in a matrix")
    return matrix, denominator


def _either_form(entry: Field) -> tuple[Matrix, Iterable[str], int]:
    denominator = entry["denominator"].natural(1)
    if "shape" in entry:
        return *_binary(entry, denominator), denominator
    return *read_integer_rows(entry.only("denominator", "rows")["rows"]), denominator


def read_integer_rows(rows: Field) -> tuple[Matrix, Iterable[str]]:
    """The matrix, and its rows as the digest takes them."""
    lines = [_decimal_row(row) for row in rows.items()]
    if len({line.count(" ") for line in lines}) != 1:
        rows.expected("rows of one length")
    matrix = Matrix(
        (len(lines), lines[0].count(" ") + 1),
        lambda: (list(enumerate(map(int, line.split()))) for line in lines),
        range(len(lines)),
        prices.parsing(sum(map(len, lines))),
        make_listing=lambda: Listing([list(map(int, line.split())) for line in lines]),
    )
    return matrix, lines


def _decimal_row(row: Field) -> str:
    text = row.text(f"{INTEGER}(?: {INTEGER})*+", "integers with one space between them")
    most = limits.MAX_DIGITS
    if len(text) > most and (digits := re.search(rf"\b[0-9]{{{most + 1},}}", text)):
        row.limit(len(digits[0]), most, "digits")
    return text


def _binary(entry: Field, denominator: int) -> tuple[Matrix, Iterable[str]]:
    """A float times a power of two is exact, or else infinite and so refused."""
    kind = next((kind for kind in _BYTES if kind in entry), "float32")
    entry.only("denominator", "shape", kind)
    if denominator.bit_count() != 1 or denominator > 2**1023:
        entry["denominator"].expected("a power of two up to 2^1023")
    rows, columns = (size.integer(1) for size in entry["shape"].items(2))
    entry["shape"].limit(columns, limits.MAX_WIDTH, "channels")
    data = _bytes(entry[kind], rows * columns * _BYTES[kind])
    scale = float(denominator)

    def floats() -> Iterator[tuple[float, ...]]:
        wide = _bfloat16_as_float32(data) if kind == "bfloat16" else data
        return struct.iter_unpack(f"<{columns}{_STRUCT_CODES[kind]}", wide)

    def numerators() -> Iterator[list[float]]:
        return ([x * scale for x in row] for row in floats())

    def lines() -> Iterator[str]:
        in_decimal = " ".join(["%d"] * columns)
        for row in numerators():
            if not all(map(float.is_integer, row)):
                entry[kind].reject("an entry times the denominator is not an integer below 2^1024")
            yield in_decimal % tuple(map(float.__trunc__, row))

    matrix = Matrix(
        (rows, columns),
        lambda: (list(enumerate(map(float.__trunc__, row))) for row in numerators()),
        range(rows),
        prices.copying(rows * columns),
        make_listing=lambda: Listing(list(floats()), scale),
    )
    return matrix, lines()


def _bytes(field: Field, length: int) -> bytes:
    try:
        data = binascii.a2b_base64(field.text(), strict_mode=True)
    except ValueError:
        field.expected("base64")
    if len(data) != length:
        field.reject(f"expected {length} bytes, found {len(data)}")
    return data


def _bfloat16_as_float32(data: bytes) -> bytearray:
    """A bfloat16 is the upper half of a float32."""
    wide = bytearray(2 * len(data))
    wide[2::4], wide[3::4] = data[0::2], data[1::2]
    return wide
