"""The exact value of p at given weights.

p has degree R in each convolution, so the work is done on numerators and divided once.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import log2, log10
from operator import mul
from typing import NamedTuple

from flint import fmpq, fmpz, fmpz_mat

from cacsym.errors import LimitError
from cacsym.network import Conv, Convnet, Network
from cacsym.network.convnet import fold, is_pair
from cacsym.network.matrices import RationalMatrix
from cacsym.network.weights import insert_matrices, matrix_of
from cacsym.poly import pairs, structure

MAX_DIGITS = 20_000_000
MAX_CELLS = 2**24  #: numbers held for B, or multiplications for the minor
MAX_ELIMINATION = 2**43  #: n^3 times the bits of the result, over all n x n determinants

# Within MAX_DIGITS only 0, 1 and -1 are raised to powers past this, so the parity is enough.
_HUGE = 2**40
_INSTEAD = "`cacsym certify --weights` bounds the rank without it"


class _Upper(NamedTuple):
    """A subnetwork's share of the product form."""

    determinants: fmpz
    size: int
    columns: Counter[tuple[int, ...]]  #: B's distinct entries so far, one number for each channel


def value(network: Network, weights: Sequence[RationalMatrix]) -> fmpq:
    net = insert_matrices(network.shared, network.shape, [m.numerators for m in weights])
    over = _denominators(network, weights)
    R = pairs.size(net).at_most(_HUGE)
    if pairs.is_product(net):
        determinants = _arm_determinants(net)
        if 0 in determinants.values():
            return fmpq(0)
        _check_digits(R * _entry_bits(net), R, over)
        numerator = _product_form(net, network.y, determinants)
    else:
        bits = R * (_entry_bits(net) + log2(R) / 2)
        _check_digits(bits, R, over)
        _check_cells(structure.minor_cost(net, MAX_CELLS + 1))
        _check_elimination(R**3 * bits)
        numerator = fmpz_mat(structure.minor(network, net, structure.Ring())).det()
    return fmpq(numerator, _product((base, places * R) for base, places in over.items()))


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


def _arm_determinants(net: Convnet) -> dict[int, fmpz]:
    arms = [top for top, _ in structure.distinct_arms(net)]
    _check_elimination(sum(top.output_size**4 * (1 + _entry_bits(top)) for top in arms))
    ring = structure.Ring()
    blocks = ((top, structure.arm_matrix(top, top.output_size, ring)) for top in arms)
    return {id(top): fmpz_mat(list(block)).det() for top, block in blocks}


def _product_form(net: Convnet, y: int, determinants: dict[int, fmpz]) -> fmpz:
    held = 0

    def hold(cells: int) -> None:
        nonlocal held
        held += cells
        _check_cells(held)

    def share(node: Convnet, below: Sequence[_Upper]) -> _Upper:
        columns: Counter[tuple[int, ...]] = Counter()
        if node.inputs == 1:
            return _Upper(determinants.get(id(node), fmpz(1)), 1, columns)
        if is_pair(node):
            return _Upper(below[0].determinants * below[1].determinants, node.output_size, columns)
        if isinstance(node, Conv):
            rows = [matrix_of(node)[y]] if node is net else list(matrix_of(node))
            if is_pair(node.of):
                return below[0]._replace(columns=Counter(zip(*rows, strict=True)))
            hold(len(below[0].columns) * len(rows))
            images = fmpz_mat(list(below[0].columns)) * fmpz_mat(rows).transpose()
            for image, count in zip(images.tolist(), below[0].columns.values(), strict=True):
                columns[tuple(map(int, image))] += count
            return below[0]._replace(columns=columns)
        left, right = below
        hold(len(left.columns) * len(right.columns) * node.output_size)
        for a, m in left.columns.items():
            for b, n in right.columns.items():
                columns[tuple(map(mul, a, b))] += _clip(m * n)
        both = left.determinants**right.size * right.determinants**left.size
        return _Upper(both, _clip(left.size * right.size), columns)

    top = fold(net, share)
    channel = 0 if isinstance(net, Conv) else y
    return top.determinants * _product((B[channel], count) for B, count in top.columns.items())


def _clip(count: int) -> int:
    return count if count < _HUGE else _HUGE + count % 2


def _product(powers: Iterable[tuple[int, int]]) -> fmpz:
    factors = [fmpz(1), *(fmpz(base) ** _clip(exponent) for base, exponent in powers)]
    product: fmpz = structure.pairwise(mul, factors)
    return product


def _check_digits(numerator_bits: float, R: int, over: Counter[int]) -> None:
    denominator_bits = R * sum(log2(base) * places for base, places in over.items())
    if (numerator_bits + denominator_bits) * log10(2) > MAX_DIGITS:
        raise LimitError(f"the value of p may pass the limit of {MAX_DIGITS:,} digits; {_INSTEAD}")


def _check_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise LimitError(
            f"the value of p needs more than the limit of {MAX_CELLS:,} intermediate numbers; "
            + _INSTEAD
        )


def _check_elimination(steps: float) -> None:
    if steps > MAX_ELIMINATION:
        raise LimitError(
            f"the determinants in p pass the limit of {MAX_ELIMINATION:,} bit operations; "
            + _INSTEAD
        )
