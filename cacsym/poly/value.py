"""The exact value of p at given weights.

p has degree R in each convolution, so the work is done on numerators and divided once.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import ceil, log2, log10
from operator import mul
from typing import NamedTuple

from flint import fmpq, fmpz, fmpz_mat

from cacsym.meter import Meter
from cacsym.network import Conv, Convnet, Network
from cacsym.network.convnet import fold, is_pair
from cacsym.network.matrices import RationalMatrix
from cacsym.network.weights import insert_matrices, matrix_of
from cacsym.poly import pairs, structure

MAX_DIGITS = 20_000_000
MAX_CELLS = 2**24  #: numbers held for B, or multiplications for the minor
MAX_ELIMINATION = 2**43  #: n^3 times the bits of the result, over all n x n determinants

_HUGE = 2**40


class _PartialProduct(NamedTuple):
    """The factors of p's product form that come from one subnetwork."""

    determinants: fmpz  #: those of its arms, with their powers in its own p
    size: int  #: its own R
    columns: Counter[tuple[int, ...]]  #: B's distinct entries so far, one number for each channel


def value(network: Network, weights: Sequence[RationalMatrix]) -> fmpq:
    net = insert_matrices(network.shared, network.shape, [m.integer_rows() for m in weights])
    denominators = _denominators(network, weights)
    R, is_product = pairs.size(net).at_most(_HUGE), pairs.is_product(net)
    cells = _meter(MAX_CELLS, "intermediate numbers")
    elimination = _meter(MAX_ELIMINATION, "bit operations in determinants")
    determinants = _arm_determinants(net, elimination) if is_product else {}
    if 0 in determinants.values():
        return fmpq(0)
    bits = R * (_entry_bits(net) + (0 if is_product else log2(R) / 2))  # Hadamard's bound
    denominator_bits = R * sum(log2(base) * places for base, places in denominators.items())
    _meter(MAX_DIGITS, "digits").pay(ceil((bits + denominator_bits) * log10(2)))
    if is_product:
        numerator = _product_form(net, network.y, determinants, cells)
    else:
        cells.pay(structure.minor_cost(net, MAX_CELLS + 1))
        elimination.pay(ceil(R**3 * bits))
        numerator = fmpz_mat(structure.minor(network, net, structure.Ring())).det()
    return fmpq(numerator, _product((base, places * R) for base, places in denominators.items()))


def _denominators(network: Network, weights: Sequence[RationalMatrix]) -> Counter[int]:
    """Each denominator other than 1, with the number of convolutions that have it."""
    places = [1] * len(weights)
    if network.shared and network.layers:
        places = [layer.positions for layer in reversed(network.layers)]
    over: Counter[int] = Counter()
    for matrix, count in zip(weights, places, strict=True):
        if matrix.denominator != 1:
            over[matrix.denominator] += count
    return over


def _entry_bits(net: Convnet) -> float:
    """log2 of a bound on the minor's entries; in the product form, of one on |p|^(1/R)."""
    picks_one_column = pairs.is_product(net)

    def bits(node: Convnet, below: Sequence[float]) -> float:
        if not isinstance(node, Conv):
            return sum(below)
        norm = max if picks_one_column and is_pair(node.of) else sum
        return below[0] + log2(max(1, *(norm(map(abs, row)) for row in matrix_of(node))))

    return fold(net, bits)


def _arm_determinants(net: Convnet, elimination: Meter) -> dict[int, fmpz]:
    """By the `id` of each arm's highest convolution."""
    arms = [top for top, _ in structure.distinct_arms(net)]
    elimination.pay(ceil(sum(top.output_size**4 * (1 + _entry_bits(top)) for top in arms)))
    ring = structure.Ring()
    blocks = ((top, structure.arm_matrix(top, top.output_size, ring)) for top in arms)
    return {id(top): fmpz_mat(list(block)).det() for top, block in blocks}


def _product_form(net: Convnet, y: int, determinants: dict[int, fmpz], cells: Meter) -> fmpz:
    def share(node: Convnet, below: Sequence[_PartialProduct]) -> _PartialProduct:
        columns: Counter[tuple[int, ...]] = Counter()
        if node.inputs == 1:
            return _PartialProduct(determinants.get(id(node), fmpz(1)), 1, columns)
        if is_pair(node):
            return _PartialProduct(
                below[0].determinants * below[1].determinants, node.output_size, columns
            )
        if isinstance(node, Conv):
            rows = [matrix_of(node)[y]] if node is net else list(matrix_of(node))
            if is_pair(node.of):
                return below[0]._replace(columns=Counter(zip(*rows, strict=True)))
            cells.pay(len(below[0].columns) * len(rows))
            images = fmpz_mat(list(below[0].columns)) * fmpz_mat(rows).transpose()
            for image, count in zip(images.tolist(), below[0].columns.values(), strict=True):
                columns[tuple(map(int, image))] += count
            return below[0]._replace(columns=columns)
        left, right = below
        cells.pay(len(left.columns) * len(right.columns) * node.output_size)
        for a, m in left.columns.items():
            for b, n in right.columns.items():
                columns[tuple(map(mul, a, b))] += _clip(m * n)
        both = left.determinants**right.size * right.determinants**left.size
        return _PartialProduct(both, _clip(left.size * right.size), columns)

    top = fold(net, share)
    channel = 0 if isinstance(net, Conv) else y
    return top.determinants * _product((B[channel], count) for B, count in top.columns.items())


def _clip(count: int) -> int:
    """An exponent, cut down to about _HUGE with its parity kept.

    Only 0, 1 and -1 have larger powers within MAX_DIGITS, and theirs stay the same.
    """
    return count if count < _HUGE else _HUGE + count % 2


def _product(powers: Iterable[tuple[int, int]]) -> fmpz:
    factors = [fmpz(1), *(fmpz(base) ** _clip(exponent) for base, exponent in powers)]
    return structure.balanced(mul, factors)


def _meter(limit: int, what: str) -> Meter:
    instead = "`cacsym certify --weights` bounds the rank without it"
    return Meter(limit, f"the value of p may pass the limit of {limit:,} {what}; {instead}")
