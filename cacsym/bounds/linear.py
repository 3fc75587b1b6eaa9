"""Ranks of explicit matrices, by FLINT."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from cacsym.meter import Meter, TooCostly

#: The two largest primes that the checker takes. The second is for weights that the first divides.
PRIMES = (2**24 - 3, 2**24 - 17)
MAX_MINOR = 1280

#: A sparse matrix: its nonzero entries by (row, column).
Entries = dict[tuple[int, int], int]


def rank_modulo(rows: Sequence[Sequence[int]], prime: int = PRIMES[0]) -> int:
    """At most the rank over the rationals."""
    from flint import nmod_mat

    return nmod_mat([[x % prime for x in row] for row in rows], prime).rank()


def pivots(rows: Sequence[Sequence[int]], prime: int) -> list[int]:
    """The first columns that span the others, modulo the prime."""
    from flint import nmod_mat

    reduced, rank = nmod_mat(rows, prime).rref()
    found: list[int] = []
    for column in range(len(rows[0])):
        if len(found) < rank and int(reduced[len(found), column]):
            found.append(column)
    return found


def block_rank(entries: Entries, modulus: int | None, meter: Meter) -> int:
    """The rank of a sparse matrix, one connected block at a time."""
    in_row, in_column = Counter(i for i, _ in entries), Counter(j for _, j in entries)
    tangled = [at for at in entries if in_row[at[0]] > 1 or in_column[at[1]] > 1]
    rank = len(entries) - len(tangled)
    for block in _connected(tangled):
        rows, columns = sorted({i for i, _ in block}), sorted({j for _, j in block})
        if min(len(rows), len(columns)) > MAX_MINOR:
            raise TooCostly
        meter.pay(len(rows) * len(columns) * (2 + len(columns) // 100))
        rank += dense_rank(
            [[entries.get((i, j), 0) for j in columns] for i in rows], modulus, meter
        )
    return rank


def _connected(positions: list[tuple[int, int]]) -> list[list[tuple[int, int]]]:
    leader: dict[int, int] = {}  # rows are i, columns are ~j

    def find(x: int) -> int:
        while leader.setdefault(x, x) != x:
            leader[x] = x = leader[leader[x]]
        return x

    for i, j in positions:
        leader[find(i)] = find(~j)
    blocks = defaultdict(list)
    for at in positions:
        blocks[find(at[0])].append(at)
    return list(blocks.values())


def dense_rank(rows: Sequence[Sequence[int]], modulus: int | None, meter: Meter) -> int:
    """The rank modulo the prime, or over the rationals if there is none."""
    full = min(len(rows), len(rows[0]))
    if full == 1:
        return int(any(map(any, rows)))
    rank = rank_modulo(rows, modulus or PRIMES[0])
    if modulus or rank == full:
        return rank
    from flint import fmpz_mat

    bits = max(x.bit_length() for row in rows for x in row)
    meter.pay(
        sum(len(rows) * len(rows[0]) * (1 + i * bits // 256) ** 2 for i in range(1, rank + 2))
    )
    return fmpz_mat([list(row) for row in rows]).rank()
