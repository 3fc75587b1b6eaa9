"""The matrices of a certificate: the given weights, or those of a witness."""

import hashlib
import re
import struct
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from cacsym.check.reading import INTEGER, MAX_DIGITS, Field

MAX_WITNESS_ENTRIES = 2**23

#: Pairs of a column and its entry.
Row = list[tuple[int, int]]


class Matrix(NamedTuple):
    """Row i of the matrix is row `pick[i]` of `distinct()`, and zero past the end of `pick`."""

    shape: tuple[int, int]
    distinct: Callable[[], Iterable[Row]]
    pick: Sequence[int]
    name: str | None = None
    cost: int = 0  #: the work of calling `distinct`, beyond that of using its entries


def seeded(seed: int, rows: int, columns: int) -> list[Row]:
    """Pseudo-random entries below 2^24. Any others would do as well: they are only weights."""
    stream = hashlib.shake_256(str(seed).encode()).digest(4 * rows * columns)
    return [
        list(enumerate(word >> 8 for word in words))
        for words in struct.iter_unpack(f"<{columns}I", stream)
    ]


def read_weights(field: Field) -> tuple[list[Matrix], str]:
    """The numerators of the given matrices, and the digest of the matrices themselves.

    A positive denominator scales the whole tensor, so it changes no rank and no sign.
    """
    matrices, digest = [], hashlib.sha256()
    for entry in field.items():
        denominator = entry.only("denominator", "rows")["denominator"].natural(1)
        rows = list(map(_row_text, entry["rows"].items()))
        if len({row.count(" ") for row in rows}) != 1:
            entry["rows"].expected("rows of one length")
        digest.update("\n".join([f"/{denominator}", *rows, ""]).encode())
        matrices.append(_given(rows))
    return matrices, digest.hexdigest()


def _row_text(row: Field) -> str:
    text = row.text(f"{INTEGER}(?: {INTEGER})*+", "integers with one space between them")
    if len(text) > MAX_DIGITS:
        row.limit(
            max(len(digits[0]) for digits in re.finditer("[0-9]+", text)), MAX_DIGITS, "digits"
        )
    return text


def _given(rows: list[str]) -> Matrix:
    return Matrix(
        (len(rows), rows[0].count(" ") + 1),
        lambda: (list(enumerate(map(int, row.split()))) for row in rows),
        range(len(rows)),
        cost=sum(map(len, rows)) // 8,
    )


def read_witness(field: Field) -> list[Matrix]:
    """The matrices of a witness. Seeded and named ones are short to write, so they are capped."""
    matrices, entries = [], 0
    for entry in field.items():
        rows, columns = (size.integer(1) for size in entry["shape"].items(2))
        entries += rows * columns if "seed" in entry else rows + columns if "name" in entry else 0
        entry.limit(entries, MAX_WITNESS_ENTRIES, "entries in seeded and named matrices")
        read = _seeded if "seed" in entry else _named if "name" in entry else _sparse
        matrices.append(read(entry, rows, columns))
    return matrices


def _seeded(entry: Field, rows: int, columns: int) -> Matrix:
    seed = entry.only("shape", "seed")["seed"].integer(0)
    return Matrix(
        (rows, columns), lambda: seeded(seed, rows, columns), range(rows), cost=rows * columns
    )


def _named(entry: Field, rows: int, columns: int) -> Matrix:
    name = entry.only("shape", "name")["name"].choice(
        "id_matrix", "all1_matrix", "copy_first_matrix"
    )
    if name == "id_matrix":
        diagonal = range(min(rows, columns))
        return Matrix((rows, columns), lambda: ([(i, 1)] for i in diagonal), diagonal, name)
    ones = range(columns if name == "all1_matrix" else 1)
    return Matrix((rows, columns), lambda: [[(j, 1) for j in ones]], [0] * rows, name)


def _sparse(entry: Field, rows: int, columns: int) -> Matrix:
    distinct: list[Row] = []
    for row in entry.only("shape", "distinct", "pick")["distinct"].items():
        pairs = (pair.items(2) for pair in row.items())
        distinct.append([(j.integer(0, columns - 1), x.integer(-(2**53))) for j, x in pairs])
        if len(dict(distinct[-1])) < len(distinct[-1]):
            row.reject("a column occurs twice")
    pick = [index.integer(0, len(distinct) - 1) for index in entry["pick"].items()]
    if len(pick) > rows or len(set(pick)) < len(distinct):
        entry["pick"].expected(f"at most {rows} entries, which name every distinct row")
    return Matrix((rows, columns), lambda: distinct, pick)
