"""A tensor with each variable reduced to the span of its slices, and terms from its matrices."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, islice
from math import gcd, prod
from typing import Any, NamedTuple

import numpy as np
from flint import fmpz_mat

from cacsym.bounds.cp.probes import MOST_MULTIPLICATIONS, Probed
from cacsym.bounds.cp.terms import Product, as_factors
from cacsym.engine.linear import PRIMES, array_rank, multiply_exactly, rank_modulo
from cacsym.engine.plan import plan_contraction
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import TensorNetwork
from cacsym.powers import Powers

MOST_ENTRIES = 2**16
_MOST_PAIRS, _FEW_MATRICES = 6, 256


class Core(NamedTuple):
    """The tensor is `scale` times `entries`, with each variable's basis applied to its axis.

    The two have one CP-rank, since `entries` are some of the tensor's own.
    """

    entries: Any  #: an array of integers
    bases: list[Any]  #: of Fractions, with a row for each value of the axis
    scale: Fraction

    def factors(self, products: Iterable[Product]) -> tuple[RationalMatrix, ...]:
        """From a decomposition of `entries`, that of the tensor."""
        if not (own := as_factors(products)):
            return ()
        bases = list(map(RationalMatrix.of, self.bases))
        scale = self.scale / prod(basis.denominator for basis in bases)
        pairs = zip(own[1:], bases, strict=True)
        matrices = ((matrix.to_flint() * basis.to_flint()).tolist() for matrix, basis in pairs)
        terms = zip(own[0][0], *matrices, strict=True)
        return as_factors((scale * coefficient, vectors) for coefficient, *vectors in terms)


def core_of(network: TensorNetwork, span: int, most: Powers) -> Core | None:
    """The network's core, or None if that is large or the tensor seems to be zero.

    No variable is taken to span more than `span`. Probes find how much each does, so a
    decomposition from the core must be checked. A core with many matrices is taken only if the
    spans alone leave fewer terms than `most`.
    """
    probed = Probed(network, [0] * network.inputs, [max(2, span)])
    if network.inputs > 32 or not probed.is_small:
        return None
    ranks = [rank_modulo(each.tolist()) for each in probed.slices(PRIMES[0])]
    if not 0 < prod(ranks) <= MOST_ENTRIES:
        return None
    *others, second, _ = sorted([1, *ranks])
    if prod(others) > _FEW_MATRICES and prod(others) * second >= most:
        return None
    bases = [np.identity(size, int).astype(object) for size in network.input_sizes]
    if tuple(ranks) != network.input_sizes:
        slices = Probed(network, [0] * network.inputs, [max(2, *ranks)]).slices(None)
        bases = [row_basis(each) for each in slices]
    if (entries := _selected(network, [pivots_of(basis) for basis in bases])) is None:
        return None
    common = gcd(*entries.flat) or 1
    return Core(entries // common, bases, Fraction(common, network.denominator))


def row_basis(matrix: Any) -> Any:
    """The nonzero rows of an integer matrix's reduced echelon form, as an array of Fractions."""
    reduced, over, rank = fmpz_mat(matrix.tolist()).rref()
    rows = [[Fraction(int(x), int(over)) for x in row] for row in reduced.tolist()[:rank]]
    return np.array(rows, object).reshape(rank, matrix.shape[1])


def pivots_of(basis: Any) -> list[int]:
    return [next(j for j, x in enumerate(row) if x) for row in basis]


def _selected(network: TensorNetwork, values: Sequence[Sequence[int]]) -> Any:
    """The numerators of the entries where each variable has one of these values."""
    first, shape = len(network.sizes), [len(each) for each in values]
    indices = [tensor.indices for tensor in network.tensors]
    indices += enumerate(network.variables, first)
    plan = plan_contraction(indices, range(first, first + len(shape)), [*network.sizes, *shape])
    if plan.multiplications > MOST_MULTIPLICATIONS or plan.largest > 16 * MOST_ENTRIES:
        return None
    arrays = [matrix.integer_array() for matrix in network.tensor_weights]
    for size, chosen in zip(network.input_sizes, values, strict=True):
        arrays.append(np.equal.outer(chosen, range(size)).astype(int).astype(object))
    return plan.run(arrays, multiply_exactly).reshape(shape)


def by_slices(entries: Any) -> tuple[int, Iterator[Product]]:
    """The number of terms in a decomposition by slices, and those terms, made on demand.

    All the variables but the best two are fixed, and each matrix that is left is split into as many
    terms as its rank.
    """
    shape = (*entries.shape, 1)[: max(2, entries.ndim)]
    largest_first = sorted(range(len(shape)), key=lambda axis: -shape[axis])

    def matrices(pair: tuple[int, int]) -> Iterator[tuple[tuple[int, ...], Any]]:
        moved = np.moveaxis(entries.reshape(shape), pair, (-2, -1))
        return ((at, moved[at]) for at in np.ndindex(moved.shape[:-2]) if moved[at].any())

    def count(pair: tuple[int, int]) -> int:
        return sum(array_rank(matrix, PRIMES[0]) for _, matrix in matrices(pair))

    def terms(pair: tuple[int, int]) -> Iterator[Product]:
        others = [axis for axis in range(len(shape)) if axis not in pair]
        for at, matrix in matrices(pair):
            units = {
                a: [int(i == x) for i in range(shape[a])] for a, x in zip(others, at, strict=True)
            }
            basis = row_basis(matrix)
            for row, pivot in zip(basis, pivots_of(basis), strict=True):
                vectors = units | {pair[0]: matrix[:, pivot], pair[1]: row}
                scale = vectors[1][0] if entries.ndim == 1 else 1
                yield scale, [vectors[axis] for axis in range(entries.ndim)]

    width, pair = min(
        (count(each), each) for each in islice(combinations(largest_first, 2), _MOST_PAIRS)
    )
    return width, terms(pair)
