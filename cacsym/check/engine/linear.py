"""Linear algebra on sparse matrices: over the integers, or modulo a small prime."""

import struct
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from math import isqrt
from operator import mul

from cacsym.check import limits, prices
from cacsym.check.core import meter
from cacsym.check.engine.matrices import DenseRows, Listing, Row, SparseRows

#: Below this, 2^16 products of residues add up to less than 2^64: one slot of a packed row.
MODULUS_BELOW = 2**24
_A_PRIME = 2**24 - 3
_A_SMALL_PRIME = 1439  # 2,048 products of its residues fit 32 bits
_SLOT_CODES = {32: "I", 64: "Q"}

#: A matrix: its nonzero entries by (row, column).
SparseMatrix = dict[tuple[int, int], int]


def words_of(numbers: Iterable[int]) -> int:
    """How many small integers the longest of these counts for."""
    return prices.words(max(map(int.bit_length, numbers), default=0))


def reduced(matrix: SparseMatrix, modulus: int | None) -> SparseMatrix:
    if modulus is None:
        return {at: x for at, x in matrix.items() if x}
    return {at: residue for at, x in matrix.items() if (residue := x % modulus)}


def combine(
    rows: Iterable[Row], matrices: Sequence[SparseMatrix], modulus: int | None
) -> Iterator[SparseMatrix]:
    """For each row of coefficients, that linear combination of the matrices."""
    sizes = [len(matrix) for matrix in matrices]
    meter.spend(prices.gathering(len(sizes), sum(sizes)))
    positions = list(set[tuple[int, int]]().union(*matrices))
    if modulus is not None and prices.packs(len(sizes), sum(sizes), len(positions)):
        packed = [pack([matrix.get(at, 0) for at in positions]) for matrix in matrices]
        for row in rows:
            meter.spend(prices.packed_combination(len(row), len(positions)))
            sums = unpack(sum(x % modulus * packed[c] for c, x in row), len(positions))
            yield {at: r for at, x in zip(positions, sums, strict=True) if (r := x % modulus)}
        return
    longest = words_of(x for matrix in matrices for x in matrix.values())
    for row in rows:
        entries = sum(sizes[c] for c, _ in row)
        length = longest * words_of(x for _, x in row)
        meter.spend(prices.sparse_combination(len(row), entries, length))
        total: SparseMatrix = defaultdict(int)
        for c, x in row:
            for at, entry in matrices[c].items():
                total[at] += x * entry
        yield reduced(total, modulus)


def rank(matrix: SparseMatrix, modulus: int | None) -> int:
    """The rank modulo the prime, or over the rationals if there is none."""
    lines = len({i for i, _ in matrix}) + len({j for _, j in matrix})
    meter.limit(lines, limits.MAX_LINES, "nonzero rows and columns")
    meter.spend(prices.splitting(len(matrix), lines))
    total = 0
    for rows, columns in _blocks(matrix):
        full = min(len(rows), len(columns))
        meter.limit(full, limits.MAX_MINOR, "rows in a dense minor")
        if full == 1:
            total += 1
            continue
        meter.spend(prices.elimination(len(rows), len(columns)))
        block = [[matrix.get((i, j), 0) for j in columns] for i in rows]
        found = _rank_modulo(block, modulus or _A_PRIME)
        total += found if modulus or found == full else _rank_of_integers(block)
    return total


def dense_rank(block: Iterable[Iterable[int]], modulus: int | None) -> int:
    """As `rank`, for a matrix that lists every entry. It suits long entries and deficient ranks.

    Over the rationals, let r be the highest rank modulo several primes. Each of them divides every
    minor of size r + 1. So those minors are 0 once the primes' product passes Hadamard's bound.
    """
    rows = _distinct_nonzero(zip(*_distinct_nonzero(block), strict=True))
    if len(rows) < 2:
        return len(rows)
    if len(rows) < len(rows[0]):
        rows = list(zip(*rows, strict=True))
    height, width = len(rows), len(rows[0])
    meter.limit(width, limits.MAX_MINOR, "rows in a dense minor")
    if modulus is not None:
        meter.spend(prices.elimination(height, width))
        return _rank_modulo(rows, modulus)
    longest = max(x.bit_length() for row in rows for x in row)
    row_bits = longest + width.bit_length()  # the norm of a minor's row is below 2^row_bits
    found = proved_bits = 0
    primes = _large_primes()
    while found < width and proved_bits < (found + 1) * row_bits:
        meter.limit((found + 1) * row_bits, limits.MAX_MINOR_BITS, "bits in a minor")
        meter.spend(prices.elimination_of_long_entries(height, width, longest))
        found = max(found, _rank_modulo(rows, next(primes)))
        proved_bits += prices.BITS_OF_A_PRIME
    return found


def reduced_basis(vectors: Iterable[Sequence[int]], prime: int) -> dict[int, list[int]]:
    """The reduced echelon basis of the span of some vectors of residues, by increasing pivot."""
    basis: dict[int, list[int]] = {}
    packed: list[int] = []
    for vector in vectors:
        if len(basis) == (length := len(vector)):
            break
        meter.limit(len(basis), limits.MAX_MINOR, "rows in a dense minor")
        meter.spend(prices.reducing(len(basis), length))
        known = sum(map(mul, (vector[pivot] for pivot in basis), packed))
        rest = [(x - y) % prime for x, y in zip(vector, unpack(known, length), strict=True)]
        if any(rest):
            meter.spend(prices.extending_basis(len(basis), length))
            pivot = next(column for column, x in enumerate(rest) if x)
            scale = pow(rest[pivot], -1, prime)
            new = [x * scale % prime for x in rest]
            for old in basis.values():
                if factor := old[pivot]:
                    old[:] = [(x - factor * y) % prime for x, y in zip(old, new, strict=True)]
            basis[pivot] = new
            packed = list(map(pack, basis.values()))
    return dict(sorted(basis.items()))


def is_prime(number: int) -> bool:
    """By trial division, for a number from 2 on."""
    return all(number % divisor for divisor in range(2, isqrt(number) + 1))


def _large_primes() -> Iterator[int]:
    """Primes above 2^BITS_OF_A_PRIME, whose product has more than MAX_MINOR_BITS bits."""
    return filter(is_prime, range(MODULUS_BELOW - 1, 2**prices.BITS_OF_A_PRIME, -2))


def _distinct_nonzero(rows: Iterable[Iterable[int]]) -> list[tuple[int, ...]]:
    """The distinct nonzero rows, by sorting: long integers could be made to collide in a set."""
    return [row for row, _ in groupby(sorted(map(tuple, rows))) if any(row)]


def independent(matrix: Listing) -> bool:
    """Whether the rows are linearly independent over the rationals."""
    if isinstance(matrix, DenseRows):
        height, width = len(matrix.values), len(matrix.values[0])
        if 1 < height <= min(width, limits.MAX_MINOR) and any(map(all, matrix.values)):
            return _block_is_independent(matrix, height, width)
    rows = matrix.nonzeros()
    return rank({(i, j): x for i, row in enumerate(rows) for j, x in row}, None) == len(rows)


def _block_is_independent(matrix: DenseRows, height: int, width: int) -> bool:
    """`independent` for a matrix that has a row without a zero, and so is one block.

    Its first columns mostly decide, so they are tried first.
    """
    nonzero = sum(width if all(row) else width - row.count(0) for row in matrix.values)
    meter.spend(prices.splitting(nonzero, height + width) + prices.elimination(height, width))
    return (
        _rank_modulo(matrix.integers(height), _A_SMALL_PRIME) == height
        or _rank_modulo(matrix.integers(), _A_PRIME) == height
        or _rank_of_integers(matrix.integers()) == height
    )


def multiplied(left: Listing, right: Listing, width: int) -> Listing:
    """The product of two integer matrices, which has `width` columns. It is sparse if either is."""
    if isinstance(left, DenseRows) and isinstance(right, DenseRows):
        return DenseRows(_dense_product(left.integers(), right.integers()))
    vectors = [{(0, j): x for j, x in row} for row in right.nonzeros()]
    rows, room = [], 0
    for vector in combine(left.nonzeros(), vectors, None):
        room += len(vector) * words_of(vector.values())
        meter.require_room(room)
        rows.append([(j, x) for (_, j), x in vector.items()])
    return SparseRows(rows, width)


def _dense_product(left: list[list[int]], right: list[list[int]]) -> list[list[int]]:
    first, second = (words_of(x for row in matrix for x in row) for matrix in (left, right))
    meter.require_room(len(left) * len(right[0]) * (first + second))
    meter.spend(prices.matrix_product(len(left), len(right), len(right[0]), first * second))
    columns = list(zip(*right, strict=True))
    return [[sum(map(mul, row, column)) for column in columns] for row in left]


def pack(numbers: Sequence[int], bits: int = 64) -> int:
    """One big integer with a slot for each number, so that one operation serves a row."""
    return int.from_bytes(struct.pack(f"<{len(numbers)}{_SLOT_CODES[bits]}", *numbers), "little")


def unpack(packed: int, slots: int, bits: int = 64) -> tuple[int, ...]:
    return struct.unpack(
        f"<{slots}{_SLOT_CODES[bits]}", packed.to_bytes(bits // 8 * slots, "little")
    )


def _blocks(matrix: SparseMatrix) -> Iterator[tuple[Collection[int], Collection[int]]]:
    """The rows and columns of each connected block. The ranks of the blocks add up."""
    in_row: dict[int, list[int]] = defaultdict(list)
    in_column: dict[int, list[int]] = defaultdict(list)
    for i, j in matrix:
        in_row[i].append(j)
        in_column[j].append(i)
    while in_row:
        first, reached = in_row.popitem()
        rows, columns = [first], []
        while reached:
            column = reached.pop()
            if column in in_column:
                columns.append(column)
                for row in in_column.pop(column):
                    if row in in_row:
                        rows.append(row)
                        reached += in_row.pop(row)
        yield rows, columns


def _rank_modulo(block: Sequence[Sequence[int]], prime: int) -> int:
    """Gaussian elimination. The lowest slot of each packed row is the current column.

    A slot holds a residue and gains one product of residues for each pivot, so fewer than there
    are rows. Where 32 bits are enough for that, they take half the time.
    """
    bits = 32 if len(block) * prime**2 < 2**32 else 64
    lowest = 2**bits - 1
    rows = [pack([x % prime for x in row], bits) for row in block]
    for remaining in reversed(range(len(block[0]))):
        chosen = next((i for i, row in enumerate(rows) if (row & lowest) % prime), None)
        pivot = 0
        if chosen is not None:
            leading, *rest = unpack(rows.pop(chosen), 1 + remaining, bits)
            scale = pow(-leading, -1, prime)
            pivot = pack([x * scale % prime for x in rest], bits)
        rows = [(row >> bits) + (row & lowest) % prime * pivot for row in rows]
    return len(block) - len(rows)


def _rank_of_integers(block: list[list[int]]) -> int:
    """Bareiss's elimination, in which every division is exact."""
    found, divisor = 0, 1
    while block := [row for row in block if any(row)]:
        longest = words_of(x for row in block for x in row)
        meter.spend(prices.integer_pivot(len(block), len(block[0]), longest))
        top = block.pop()
        j, pivot = next((j, x) for j, x in enumerate(top) if x)
        block = [
            [(pivot * x - row[j] * t) // divisor for x, t in zip(row, top, strict=True)]
            for row in block
        ]
        found, divisor = found + 1, pivot
    return found
