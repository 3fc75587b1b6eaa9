"""Ranks of explicit matrices, by FLINT. A meter pays for each what it will cost the checker."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from cacsym.check import limits, prices
from cacsym.meter import Meter, TooCostly
from cacsym.network.circuit import MAX_WEIGHTS
from cacsym.network.matrices import RationalMatrix

if TYPE_CHECKING:
    import numpy as np
    from flint import nmod_mat
    from numpy.typing import NDArray

#: The two largest primes that the checker takes. The second is for weights that the first divides.
PRIMES = (2**24 - 3, 2**24 - 17)
_PRODUCTS_AT_A_TIME = 2**20

#: A sparse matrix: its nonzero entries by (row, column).
Entries = dict[tuple[int, int], int]
Dense = Sequence[Sequence[int]]


def rank_modulo(rows: Dense | RationalMatrix, prime: int = PRIMES[0]) -> int:
    """At most the rank over the rationals. A wide matrix mostly has it in its first columns."""

    if isinstance(rows, RationalMatrix) and rows.is_mostly_zero:
        return _rank_by_blocks(rows, prime)
    given = rows.residues(prime) if isinstance(rows, RationalMatrix) else None

    def of_first(columns: int) -> int:
        if given is not None:
            residues = given[:, :columns].tolist()
        else:
            residues = [[x % prime for x in row[:columns]] for row in rows]
        return modular(residues, prime).rank()

    height, width = (len(rows), len(rows[0])) if given is None else given.shape
    return height if height < width and of_first(height) == height else of_first(width)


def _rank_by_blocks(matrix: RationalMatrix, prime: int) -> int:
    """Modulo the prime. Only each connected block of nonzeros is written out in full."""
    nonzeros = matrix.nonzeros()
    places = zip(nonzeros.rows.tolist(), nonzeros.columns.tolist(), strict=True)
    residues = zip(places, nonzeros.residues(prime).tolist(), strict=True)
    entries = {place: x for place, x in residues if x}
    rank, blocks = _blocks(entries)
    for rows, columns in blocks:
        if len(rows) * len(columns) > MAX_WEIGHTS:
            raise TooCostly(f"a rank needs a dense block past the limit of {MAX_WEIGHTS:,} entries")
        rank += rank_modulo([[entries.get((i, j), 0) for j in columns] for i in rows], prime)
    return rank


def sparse_product(
    matrix: RationalMatrix, array: NDArray[np.int64], prime: int
) -> NDArray[np.int64]:
    """The numerators times an array of residues, along its first axis, modulo one of `PRIMES`.

    An int64 holds a sum of 2^15 products, which is more than the checker's limit on a width.
    """
    import numpy as np

    nonzeros, flat = matrix.nonzeros(), array.reshape(len(array), -1)
    residues = nonzeros.residues(prime)[:, None]
    rows, starts = np.unique(nonzeros.rows, return_index=True)
    product = np.zeros((len(matrix), flat.shape[1]), np.int64)
    step = 1 + _PRODUCTS_AT_A_TIME // (1 + len(residues))
    for first in range(0, flat.shape[1], step):
        terms = residues * flat[nonzeros.columns, first : first + step]
        product[rows, first : first + step] = np.add.reduceat(terms, starts) % prime
    return product.reshape(len(matrix), *array.shape[1:])


def pivots(rows: Dense, prime: int) -> list[int]:
    """The first columns that span the others, modulo the prime."""
    reduced, rank = modular(rows, prime).rref()
    found: list[int] = []
    for column in range(len(rows[0])):
        if len(found) < rank and int(reduced[len(found), column]):
            found.append(column)
    return found


def modular(rows: Dense, prime: int) -> nmod_mat:
    """By way of integers, which python-flint converts several times as fast."""
    from flint import fmpz_mat, nmod_mat

    return nmod_mat(fmpz_mat(rows), prime)


def sparse_rank(entries: Entries, modulus: int | None, meter: Meter) -> int:
    """The rank of a sparse matrix, one connected block at a time."""
    rank, blocks = _pay_for_blocks(entries, meter)
    for rows, columns in blocks:
        block = [[entries.get((i, j), 0) for j in columns] for i in rows]
        rank += dense_rank(block, modulus, meter)
    return rank


def dense_rank(matrix: Dense | RationalMatrix, modulus: int | None, meter: Meter) -> int:
    """The rank modulo the prime, or over the rationals if there is none.

    The meter pays for an elimination over the integers, which only a deficient rank needs.
    """
    rows = matrix.integer_rows() if isinstance(matrix, RationalMatrix) else matrix
    height, width = len(rows), len(rows[0])
    if min(height, width) == 1:
        return int(any(map(any, rows)))
    rank = rank_modulo(matrix, modulus or PRIMES[0])
    if modulus or rank == min(height, width):
        return rank
    from flint import fmpz_mat

    # After i pivots the entries are minors of size i + 1, which Hadamard's inequality bounds.
    bits = max(x.bit_length() for row in rows for x in row) + height.bit_length() // 2 + 1

    def price(pivots: range) -> int:
        lengths = ((i, prices.words((i + 1) * bits)) for i in pivots)
        return sum(prices.integer_pivot(height - i, width, words) for i, words in lengths)

    meter.pay(price(range(rank)))
    exact: int = fmpz_mat([list(row) for row in rows]).rank()
    meter.pay(price(range(rank, exact)))
    return exact


def pay_for_block(rows: int, columns: int, meter: Meter) -> None:
    """For the rank of a full matrix modulo a prime."""
    meter.pay(prices.splitting(rows * columns, rows + columns))
    _pay_for_elimination(rows, columns, meter)


def pay_for_independence(matrix: RationalMatrix, meter: Meter) -> None:
    """For showing that rows are independent, if they are so modulo the first prime."""
    rows, columns = matrix.shape
    full = matrix.nonzero_count == rows * columns
    if full or columns in map(len, matrix.sparse_rows()):  # a full row connects the whole matrix
        pay_for_block(rows, columns, meter)
    else:
        numbered = enumerate(matrix.sparse_rows())
        _pay_for_blocks({(i, j): x for i, row in numbered for j, x in row}, meter)


def nonzero_entries(rows: Dense) -> Entries:
    return {(i, j): x for i, row in enumerate(rows) for j, x in enumerate(row) if x}


def _pay_for_elimination(rows: int, columns: int, meter: Meter) -> None:
    if min(rows, columns) > limits.MAX_MINOR:
        raise TooCostly(meter.refusal)
    meter.pay(prices.elimination(rows, columns) if min(rows, columns) > 1 else 0)


def _pay_for_blocks(
    entries: Entries, meter: Meter
) -> tuple[int, list[tuple[list[int], list[int]]]]:
    """How many entries are alone in their row and column; the other blocks' lines."""
    in_row, in_column = Counter(i for i, _ in entries), Counter(j for _, j in entries)
    if len(in_row) + len(in_column) > limits.MAX_LINES:
        raise TooCostly(meter.refusal)
    meter.pay(prices.splitting(len(entries), len(in_row) + len(in_column)))
    alone, blocks = _blocks(entries)
    for rows, columns in blocks:
        _pay_for_elimination(len(rows), len(columns), meter)
    return alone, blocks


def _blocks(entries: Entries) -> tuple[int, list[tuple[list[int], list[int]]]]:
    in_row, in_column = Counter(i for i, _ in entries), Counter(j for _, j in entries)
    tangled = [(i, ~j) for i, j in entries if in_row[i] > 1 or in_column[j] > 1]
    blocks = []
    if tangled:
        import networkx as nx

        for lines in nx.connected_components(nx.Graph(tangled)):  # row i is i, column j is ~j
            rows, columns = sorted(i for i in lines if i >= 0), sorted(~j for j in lines if j < 0)
            blocks.append((rows, columns))
    return len(entries) - len(tangled), blocks
