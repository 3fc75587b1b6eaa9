"""Reading given weights: each matrix as integers over one denominator, or as exponentials."""

import binascii
import hashlib
import re
import struct
from array import array
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple, Self

from cacsym.check import limits, prices
from cacsym.check.core.fields import INTEGER, Field
from cacsym.check.core.refusals import Place
from cacsym.check.engine.matrices import DenseRows, Row, StoredMatrix
from cacsym.check.network.exponentials import FORMS, Exponential, common_denominator

#: Past this many entries in all, the digest takes only the nonzeros.
DIGEST_IN_FULL = 2**26
_BYTES = {"float16": 2, "bfloat16": 2, "float32": 4, "float64": 8}
_STRUCT_CODES = {"float16": "e", "bfloat16": "f", "float32": "f", "float64": "d"}
_PAIR = "(?:0|[1-9][0-9]{0,15}):-?[1-9][0-9]*"


class Weights(NamedTuple):
    """Given matrices, each scaled to integers. That changes no rank and no sign."""

    matrices: tuple[StoredMatrix, ...]
    digest: str
    denominators: tuple[int, ...]  #: a true weight is its matrix's entry over this
    place: Place
    exponentials: tuple[Exponential, ...] = ()  #: if there are any, `matrices` refuse to be read
    is_rounded: bool = False  #: the file has exponentials, and `matrices` are near them

    def modulo(self, prime: int | None) -> Self:
        """Matrices for a rule that computes only modulo this prime, if it has one."""
        if prime is None or not self.exponentials:
            return self
        if prime == 2:
            self.place.reject("exponentials need an odd modulus")
        common = common_denominator(self.exponentials)
        return self._replace(matrices=tuple(x.modulo(prime, common) for x in self.exponentials))

    def rounded(self) -> Self:
        """Rational matrices, for a kind whose sentence says that exponentials were rounded."""
        if not self.exponentials:
            return self
        matrices, denominators = zip(*(each.rounded() for each in self.exponentials), strict=True)
        return self._replace(
            matrices=matrices, denominators=denominators, exponentials=(), is_rounded=True
        )


def count_given(weights: Weights | None) -> int:
    """How many numbers the file holds for any given weights. Its allowance depends on that."""
    return sum(matrix.stored for matrix in weights.matrices) if weights else 0


class _Given(NamedTuple):
    matrix: StoredMatrix
    lines: Iterable[
        str
    ]  #: its rows as the sparse form spells them if it is sparse, else in decimal
    denominator: int


class Draft(Field):
    """A prover's document that is only to be measured. Hashing its weights would waste time."""


def read_given(certificate: Field, exponentials: bool = False) -> Weights | None:
    """The given weights, if the parameters have their digest. Are `exponentials` allowed?"""
    parameters, evidence = certificate["parameters"], certificate["evidence"]
    if "weights_sha256" not in parameters:
        if "weights" in evidence:
            parameters.reject('the evidence has weights, but the field "weights_sha256" is missing')
        return None
    field = evidence["weights"]
    if exponentials and any(form in entry for entry in islice(field.items(), 1) for form in FORMS):
        weights = _read_exponentials(field)
    elif isinstance(certificate, Draft):
        matrices, _, denominators = zip(*_all_given(field), strict=True)
        return Weights(matrices, "", denominators, field)
    else:
        weights = read_weights(field, always_in_full=certificate["version"].data in (1, 2))
    parameters["weights_sha256"].equals(weights.digest)
    return weights


def read_weights(field: Field, always_in_full: bool = False) -> Weights:
    """The digest depends on the weights alone, not on the form in which the file holds them.

    Before version 3, it takes the rows `always_in_full`.
    """
    given = _all_given(field)
    in_full = always_in_full or sum(each.matrix.entries for each in given) <= DIGEST_IN_FULL
    digest, characters = hashlib.sha256(), 0
    for entry, (matrix, lines, denominator) in zip(field.items(), given, strict=True):
        if in_full and matrix.nonzeros is not None:
            lines = (_line_in_full(line, matrix.shape[1]) for line in lines)
        elif not in_full and matrix.nonzeros is None:
            lines = map(_line_of_nonzeros, lines)
        digest.update(f"/{denominator}\n".encode())
        for line in lines:
            characters += len(line)
            entry.limit(characters, limits.MAX_WEIGHT_CHARACTERS, "characters of weights")
            digest.update(f"{line}\n".encode())
    denominators = tuple(each.denominator for each in given)
    return Weights(tuple(each.matrix for each in given), digest.hexdigest(), denominators, field)


def _read_exponentials(field: Field) -> Weights:
    """Each array's line in the digest opens with its form, so no rational matrix has that line."""
    digest, found, rows = hashlib.sha256(), [], 0
    for entry in field.items():
        if (form := next((form for form in FORMS if form in entry), None)) is None:
            entry.reject("the first array is an exponential, so all must be")
        denominator = entry.only("denominator", form)["denominator"].natural(1)
        text = _decimal_row(entry[form])
        if form == "logistic":
            entry.limit(text.count(" "), limits.MAX_PARENTS, "parents")
        elif " " in text:
            entry[form].expected("one integer")
        digest.update(f"/{denominator}\n{form} {text}\n".encode())
        found.append(Exponential(form, tuple(map(int, text.split())), denominator, entry))
        entry.limit(rows := rows + found[-1].table_rows, limits.MAX_LOGISTIC_ROWS, "rows of tables")
    matrices = tuple(each.unreadable() for each in found)
    return Weights(matrices, digest.hexdigest(), (1,) * len(found), field, tuple(found))


def read_matrix(entry: Field) -> tuple[StoredMatrix, int]:
    """Numerators and their denominator, in decimal or in binary, where no digest is needed."""
    matrix, lines, denominator = _dense(entry)
    entry.limit(matrix.entries, limits.MAX_BALLS, "entries")
    entry.limit(sum(map(len, lines)), limits.MAX_WEIGHT_CHARACTERS, "characters in a matrix")
    return matrix, denominator


def _all_given(field: Field) -> list[_Given]:
    return [_sparse(entry) if "nonzeros" in entry else _dense(entry) for entry in field.items()]


def _dense(entry: Field) -> _Given:
    denominator = entry["denominator"].natural(1)
    if "shape" in entry:
        return _Given(*_binary(entry, denominator), denominator)
    return _Given(*read_integer_rows(entry.only("denominator", "rows")["rows"]), denominator)


def _sparse(entry: Field) -> _Given:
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
    return _Given(matrix, lines, denominator)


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
    lines = [_decimal_row(row) for row in rows.items()]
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


def _decimal_row(row: Field) -> str:
    text = row.text(f"{INTEGER}(?: {INTEGER})*+", "integers with one space between them")
    _require_short_numbers(row, text)
    return text


def _require_short_numbers(row: Field, text: str) -> None:
    most = limits.MAX_DIGITS
    if len(text) > most and (digits := re.search(rf"\b[0-9]{{{most + 1},}}", text)):
        row.limit(len(digits[0]), most, "digits")


def _binary(entry: Field, denominator: int) -> tuple[StoredMatrix, Iterable[str]]:
    """A float times a power of two is exact, or else infinite and so refused."""
    kind = next((kind for kind in _BYTES if kind in entry), "float32")
    entry.only("denominator", "shape", kind)
    if denominator.bit_count() != 1 or denominator > 2**1023:
        entry["denominator"].expected("a power of two up to 2^1023")
    rows, columns = _shape(entry["shape"])
    data = _bytes(entry[kind], rows * columns * _BYTES[kind])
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
