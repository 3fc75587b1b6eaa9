"""What a careful person writes with python-flint in an afternoon. It shares nothing with cacsym.

The network is unrolled into its tensor, one output only. Polynomial determinants go by minors
that are each computed once, which beats fraction-free elimination on these matrices.
"""

from collections.abc import Sequence
from itertools import combinations, product
from typing import Any

from flint import fmpz_mat, fmpz_mpoly, fmpz_mpoly_ctx

from benchmarks.cases import count_weights

Rows = list[list[Any]]


def minor(rs: Sequence[int], weights: Sequence[Any], shared: bool = False) -> Rows:
    """The matrix whose determinant is p for output 0, in the ring of the weights."""
    r = min(rs[-2:])

    def tensors(level: int, offset: int) -> Rows:
        rows, columns = rs[level], rs[level + 1]
        wanted = range(1 if level == 0 else rows)
        W = [weights[offset + i * columns : offset + (i + 1) * columns] for i in wanted]
        if level == len(rs) - 2:
            return [list(row[:r]) for row in W]
        offset += rows * columns
        left = tensors(level + 1, offset)
        skip = count_weights(rs[level + 1 :], shared)
        right = left if shared else tensors(level + 1, offset + skip)
        pooled = [[a * b for a in x for b in y] for x, y in zip(left, right, strict=True)]
        fibres = list(zip(*pooled, strict=True))
        return [[sum(w * x for w, x in zip(row, f, strict=True)) for f in fibres] for row in W]

    (tensor,) = tensors(0, 0)
    half = 2 ** (len(rs) - 3)
    odd = [
        sum(digit * r ** (2 * k) for k, digit in enumerate(digits))
        for digits in product(range(r), repeat=half)
    ]
    return [[tensor[r * i + j] for j in odd] for i in odd]


def expand(rs: Sequence[int], shared: bool = False) -> fmpz_mpoly:
    context = fmpz_mpoly_ctx.get(tuple(f"w{i}" for i in range(count_weights(rs, shared))), "lex")
    matrix = minor(rs, context.gens(), shared)
    minors: dict[tuple[int, ...], fmpz_mpoly] = {(): context.constant(1)}
    for j in range(len(matrix)):
        larger = {}
        for rows in combinations(range(len(matrix)), j + 1):
            total = context.constant(0)
            for k, i in enumerate(rows):
                term = matrix[i][j] * minors[rows[:k] + rows[k + 1 :]]
                total = total - term if (k + j) % 2 else total + term
            larger[rows] = total
        minors = larger
    return minors[tuple(range(len(matrix)))]


def dense_determinant(rs: Sequence[int], weights: Sequence[int]) -> int:
    return int(fmpz_mat(minor(rs, weights)).det())
