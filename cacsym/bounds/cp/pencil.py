"""A decomposition with as many terms as a matricization's rank r, by exact linear algebra.

Gather the variables in three groups. If the tensor is a sum of r products whose parts are
independent in two of the groups, then its r x r slices along the third are diagonalized together.
An eigenvector of two slices is a combination of probes that sees one term alone.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, islice, permutations
from math import gcd, prod
from typing import Any

from flint import fmpq_mat, fmpq_poly, fmpz_mat

from cacsym.bounds.cp.probes import Probed, dimensions, groupings
from cacsym.bounds.cp.terms import as_factors
from cacsym.engine.linear import PRIMES, modular
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import TensorNetwork

MOST_TERMS = 128
_MOST_GROUPINGS = 16
_MOST_MULTIPLICATIONS = 2**25


def by_pencils(
    network: TensorNetwork, spans: Sequence[int], rank: int
) -> Iterator[tuple[RationalMatrix, ...]]:
    """Candidates with `rank` terms. Each grouping is first tested modulo a prime."""
    suitable = (g for g in _groupings(spans, rank) if min(dimensions(spans, g)[1:]) >= rank)
    for groups in islice(suitable, _MOST_GROUPINGS if 0 < rank <= MOST_TERMS else 0):
        probed = Probed(network, groups, (3, rank, rank))
        if not probed.is_small or probed.plan.multiplications > _MOST_MULTIPLICATIONS:
            return
        first, *others = (modular(each, PRIMES[0]) for each in probed.tensor(PRIMES[0]))
        if first.rank() == rank:
            a, b = (first.inv() * each for each in others)
            if a * b != b * a:  # then no r terms will do, however the variables are grouped
                return
            if sum(count for _, count in a.charpoly().roots()) == rank:
                yield from _diagonalized(network, groups, rank)


def _groupings(spans: Sequence[int], rank: int) -> Iterator[list[int]]:
    """Ways to put the variables in three groups.

    The first group should tell all the terms apart, so those that make it large come first.
    """
    count = len(spans)
    if count < 3:
        return
    wide = [v for v in range(count) if spans[v] >= rank][:5]
    pairs = (
        [(v == a) + 2 * (v == b) for v in range(count)] for a, b in permutations(wide, 2) if a < b
    )
    thirds = [[(1 + 2 * (3 * v // count)) % 3 for v in range(count)], [v % 3 for v in range(count)]]
    seen = set()
    for groups in chain(pairs, thirds, groupings(spans, max(rank, 2)), groupings(spans, 2)):
        if tuple(groups) not in seen:
            seen.add(tuple(groups))
            yield groups


def _diagonalized(
    network: TensorNetwork, groups: Sequence[int], rank: int
) -> Iterator[tuple[RationalMatrix, ...]]:
    """The candidate, if the eigenvalues are rational and the eigenvectors span."""
    first, second = (
        fmpz_mat(s.tolist()) for s in Probed(network, groups, (2, rank, rank)).tensor(None)
    )
    rows = []
    for root, _ in _determinant(first, second).roots():
        vectors, count = (second * root.q - first * root.p).transpose().nullspace()
        rows += vectors.transpose().tolist()[:count]
    if len(rows) != rank:
        return
    # `left` combines group 1's probes to see one term each, and `right` group 2's to see the same.
    left = fmpz_mat([[x // _content(row) for x in row] for row in rows])
    right = fmpq_mat(left * first).inv().transpose().numer_denom()[0]
    by_rows, by_columns = (Probed(network, groups, shape) for shape in ((1, rank, 1), (1, 1, rank)))
    pairs = zip(groups, by_rows.slices(None), by_columns.slices(None), strict=True)
    matrices = [
        right * fmpz_mat(b.tolist()) if g == 1 else left * fmpz_mat(a.tolist()) for g, a, b in pairs
    ]
    terms = zip(*(matrix.tolist() for matrix in matrices), strict=True)
    factors = as_factors((1, vectors) for vectors in terms)
    if factors and len(factors[1]) == rank:
        yield from _with_coefficients(by_rows, factors[1:])


def _content(row: Sequence[Any]) -> int:
    return gcd(*map(int, row))


def _determinant(first: fmpz_mat, second: fmpz_mat) -> fmpq_poly:
    """det(second - t first), by interpolation, which keeps the numbers short."""
    points = range(first.nrows() + 1)
    powers = fmpz_mat([[t**k for k in points] for t in points])
    values = fmpz_mat([[(second - first * t).det()] for t in points])
    return fmpq_poly(powers.solve(values).entries())


def _with_coefficients(
    probed: Probed, matrices: Sequence[RationalMatrix]
) -> Iterator[tuple[RationalMatrix, ...]]:
    """The factors: these matrices, after the coefficients that match the network on the probes.

    It yields nothing if the probes do not determine the coefficients.
    """
    pairs = zip(probed.probes, matrices, strict=True)
    seen: Any = prod(probe.astype(object) @ matrix.integer_array().T for probe, matrix in pairs)
    system = fmpz_mat(seen.tolist())
    if system.rank() == system.nrows():
        solved = fmpq_mat(system).solve(fmpq_mat(probed.tensor(None).reshape(-1, 1).tolist()))
        over = probed.network.denominator
        yield RationalMatrix.of([[x / over for x in solved.entries()]]), *matrices
