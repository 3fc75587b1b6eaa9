"""Exact products and ranks of explicit matrices. A meter pays what a rank will cost the checker."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from cacsym.check import limits, prices
from cacsym.engine.plan import Multiply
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
#: Sums of more products are taken in floats, which multiply fastest.
_FEW_TERMS = 8
#: Floats hold the sum of this many products of a residue below 2^24 and half of one exactly.
_TERMS_AT_ONCE = 2**15
#: With fewer rows, terms or columns, converting a matrix costs more than FLINT saves.
_FEWEST_FOR_FLINT = 24

#: A sparse matrix: its nonzero entries by (row, column).
Entries = dict[tuple[int, int], int]
Dense = Sequence[Sequence[int]]


def multiply_modulo(prime: int) -> Multiply:
    """For `ContractionPlan.run` on 64-bit residues. The prime must be below 2^24."""

    def multiply(left: Any, right: Any) -> Any:
        left, right = left % prime, right % prime
        if right.shape[1] <= _FEW_TERMS:
            return left @ right % prime
        total = 0
        for start in range(0, right.shape[1], _TERMS_AT_ONCE):
            span = slice(start, start + _TERMS_AT_ONCE)
            floats = right[:, span].astype(float)
            high, low = ((half @ floats).astype("int64") for half in divmod(left[..., span], 2**12))
            total = (total + high % prime * 2**12 + low) % prime
        return total

    return multiply


def multiply_exactly(left: Any, right: Any) -> Any:
    """For `ContractionPlan.run` on Python's integers. FLINT takes the large products."""
    import numpy
    from flint import fmpz_mat

    if min(*left.shape[1:], right.shape[2]) < _FEWEST_FOR_FLINT:
        return left @ right
    products = (
        fmpz_mat(a.tolist()) * fmpz_mat(b.tolist()) for a, b in zip(left, right, strict=True)
    )
    entries = [int(x) for product in products for x in product.entries()]
    return numpy.array(entries, object).reshape(len(left), left.shape[1], -1)


def rank_modulo(rows: Dense | RationalMatrix, prime: int = PRIMES[0]) -> int:
    """The rank modulo the prime, which is at most that over the rationals.

    A wide matrix mostly has a full rank in its first columns, so those are tried first.
    """
    if isinstance(rows, RationalMatrix) and rows.is_mostly_zero:
        return _rank_by_blocks(rows, prime)
    given, dense = (rows.residues(prime), ()) if isinstance(rows, RationalMatrix) else (None, rows)

    def of_first(columns: int) -> int:
        if given is not None:
            return array_rank(given[:, :columns], prime)
        return modular([[x % prime for x in row[:columns]] for row in dense], prime).rank()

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


def array_rank(matrix: NDArray[Any], prime: int) -> int:
    """The rank of an array of integers, modulo the prime."""
    return modular(matrix, prime).rank()


def echelon(matrix: NDArray[Any], prime: int) -> NDArray[np.int64]:
    """The nonzero rows of the reduced echelon form, modulo the prime."""
    import numpy as np

    (reduced, rank), columns = modular(matrix, prime).rref(), matrix.shape[1]
    entries = [int(x) for x in reduced.entries()[: rank * columns]]
    return np.array(entries, np.int64).reshape(rank, columns)


def pivots(matrix: NDArray[Any], prime: int) -> list[int]:
    """The first columns that span the others, modulo the prime."""
    reduced, rank = modular(matrix, prime).rref()
    found: list[int] = []
    for column in range(matrix.shape[1]):
        if len(found) < rank and int(reduced[len(found), column]):
            found.append(column)
    return found


def modular(rows: Dense | NDArray[Any], prime: int) -> nmod_mat:
    """As FLINT's matrix of residues. It converts several times as fast by way of `fmpz_mat`."""
    from flint import fmpz_mat, nmod_mat

    return nmod_mat(fmpz_mat(rows if isinstance(rows, Sequence) else rows.tolist()), prime)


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
    """Pay for splitting a sparse matrix into `_blocks`, and for their ranks. Returns the blocks."""
    in_row, in_column = Counter(i for i, _ in entries), Counter(j for _, j in entries)
    if len(in_row) + len(in_column) > limits.MAX_LINES:
        raise TooCostly(meter.refusal)
    meter.pay(prices.splitting(len(entries), len(in_row) + len(in_column)))
    alone, blocks = _blocks(entries)
    for rows, columns in blocks:
        _pay_for_elimination(len(rows), len(columns), meter)
    return alone, blocks


def _blocks(entries: Entries) -> tuple[int, list[tuple[list[int], list[int]]]]:
    """How many nonzeros are alone in their row and column, and the lines of each other block."""
    in_row, in_column = Counter(i for i, _ in entries), Counter(j for _, j in entries)
    tangled = [(i, ~j) for i, j in entries if in_row[i] > 1 or in_column[j] > 1]
    blocks = []
    if tangled:
        import networkx as nx

        for lines in nx.connected_components(nx.Graph(tangled)):  # row i is i, column j is ~j
            rows, columns = sorted(i for i in lines if i >= 0), sorted(~j for j in lines if j < 0)
            blocks.append((rows, columns))
    return len(entries) - len(tangled), blocks
