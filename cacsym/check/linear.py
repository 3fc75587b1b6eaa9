"""Linear algebra over the integers, or modulo a small prime, within a budget of work."""

import struct
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from math import isqrt

from cacsym.check.matrices import Matrix, Row
from cacsym.check.reading import Field

#: Below this, 2^16 products of residues add up to less than 2^64: one slot of a packed row.
MODULUS_BELOW = 2**24
MAX_MINOR = 1536
MAX_LINES = 2**20
MAX_WORK = 80_000_000
WORK_FOR_EACH_WEIGHT = 24
WORK_FOR_EACH_STEP = 60
_A_PRIME = 2**24 - 3

#: A matrix: its nonzero entries by (row, column).
Sparse = dict[tuple[int, int], int]


class Budget:
    """Work is paid for before it is done. One unit is about one product of small integers."""

    def __init__(self, where: Field, weights: int, steps: int) -> None:
        self.where, self.spent = where, 0
        self.most = MAX_WORK + WORK_FOR_EACH_WEIGHT * weights + WORK_FOR_EACH_STEP * steps

    def spend(self, units: int) -> None:
        self.spent += units
        self.where.limit(self.spent, self.most, "units of work")

    def read(self, matrix: Matrix) -> Iterable[Row]:
        """A matrix's distinct rows, which are parsed or generated anew each time."""
        self.spend(matrix.cost)
        return matrix.distinct()


def read_modulus(field: Field) -> int:
    modulus = field.integer(2, MODULUS_BELOW - 1)
    if any(modulus % divisor == 0 for divisor in range(2, isqrt(modulus) + 1)):
        field.expected("a prime")
    return modulus


def length(numbers: Iterable[int]) -> int:
    """What a product with the longest of these numbers costs, in units."""
    return 1 + max(map(int.bit_length, numbers), default=0) // 256


def reduced(matrix: Sparse, modulus: int | None) -> Sparse:
    if modulus is None:
        return {at: x for at, x in matrix.items() if x}
    return {at: residue for at, x in matrix.items() if (residue := x % modulus)}


def _pack(numbers: Sequence[int]) -> int:
    """One big integer with a 64-bit slot for each number, so that one operation serves a row."""
    return int.from_bytes(struct.pack(f"<{len(numbers)}Q", *numbers), "little")


def _unpack(packed: int, slots: int) -> tuple[int, ...]:
    return struct.unpack(f"<{slots}Q", packed.to_bytes(8 * slots, "little"))


def combine(
    rows: Iterable[Row], matrices: Sequence[Sparse], modulus: int | None, budget: Budget
) -> Iterator[Sparse]:
    """For each row of coefficients, that linear combination of the matrices."""
    sizes = [len(matrix) for matrix in matrices]
    budget.spend(sum(sizes) + len(sizes))
    support = list(set[tuple[int, int]]().union(*matrices))
    if modulus is not None and len(sizes) * len(support) <= 4 * sum(sizes):
        packed = [_pack([matrix.get(at, 0) for at in support]) for matrix in matrices]
        for row in rows:
            budget.spend(16 + len(row) * (1 + len(support) // 40) + len(support))
            sums = _unpack(sum(x % modulus * packed[c] for c, x in row), len(support))
            yield {at: r for at, x in zip(support, sums, strict=True) if (r := x % modulus)}
        return
    longest = length(x for matrix in matrices for x in matrix.values())
    for row in rows:
        products = sum(1 + sizes[c] for c, _ in row)
        budget.spend(16 + products * longest * length(x for _, x in row))
        total: Sparse = defaultdict(int)
        for c, x in row:
            for at, entry in matrices[c].items():
                total[at] += x * entry
        yield reduced(total, modulus)


def rank(matrix: Sparse, modulus: int | None, budget: Budget) -> int:
    """The rank modulo the prime, or over the rationals if there is none."""
    lines = len({i for i, _ in matrix}) + len({j for _, j in matrix})
    budget.where.limit(lines, MAX_LINES, "nonzero rows and columns")
    budget.spend(2 * len(matrix) + 8 * lines)
    total = 0
    for rows, columns in _blocks(matrix):
        full = min(len(rows), len(columns))
        budget.where.limit(full, MAX_MINOR, "rows in a dense minor")
        if full == 1:
            total += 1
            continue
        budget.spend(len(rows) * len(columns))
        block = [[matrix.get((i, j), 0) for j in columns] for i in rows]
        found = _rank_modulo(block, modulus or _A_PRIME, budget)
        total += found if modulus or found == full else _rank_of_integers(block, budget)
    return total


def independent(vectors: list[list[int]], budget: Budget) -> bool:
    """True only if these integer vectors are linearly independent over the rationals."""
    entries = {(i, j): x for i, row in enumerate(vectors) for j, x in enumerate(row) if x}
    return rank(entries, None, budget) == len(vectors)


def _blocks(matrix: Sparse) -> Iterator[tuple[Collection[int], Collection[int]]]:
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


def _rank_modulo(block: list[list[int]], prime: int, budget: Budget) -> int:
    """Gaussian elimination. The lowest slot of each packed row is the current column."""
    width = len(block[0])
    budget.spend(len(block) * width // 2 * (3 + width // 30))
    rows = [_pack([x % prime for x in row]) for row in block]
    for remaining in reversed(range(width)):
        leading = [(row & (2**64 - 1)) % prime for row in rows]
        rows = [row >> 64 for row in rows]
        chosen = next((i for i, x in enumerate(leading) if x), None)
        if chosen is not None:
            scale = pow(-leading.pop(chosen), -1, prime)
            pivot = _pack([x * scale % prime for x in _unpack(rows.pop(chosen), remaining)])
            rows = [row + x * pivot for row, x in zip(rows, leading, strict=True)]
    return len(block) - len(rows)


def _rank_of_integers(block: list[list[int]], budget: Budget) -> int:
    """Bareiss's elimination, in which every division is exact."""
    found, divisor = 0, 1
    while block := [row for row in block if any(row)]:
        longest = length(x for row in block for x in row)
        budget.spend(3 * len(block) * len(block[0]) * longest**2)
        top = block.pop()
        j, pivot = next((j, x) for j, x in enumerate(top) if x)
        block = [
            [(pivot * x - row[j] * t) // divisor for x, t in zip(row, top, strict=True)]
            for row in block
        ]
        found, divisor = found + 1, pivot
    return found
