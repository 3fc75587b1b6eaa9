"""A line that is a combination of earlier lines adds nothing to the rank.

This rule needs python-flint. Its solver only proposes the coefficients, and a product of integer
matrices confirms them.
"""

from collections.abc import Sequence
from math import gcd
from typing import NamedTuple

from cacsym.check import limits, prices
from cacsym.check.core import meter
from cacsym.check.core.facts import AtLeast, AtMost, Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.products import Product
from cacsym.check.core.refusals import Place
from cacsym.check.core.table import Rule
from cacsym.check.engine.integers import Integers
from cacsym.check.engine.linear import words_of
from cacsym.check.engine.matrices import StoredMatrix
from cacsym.check.engine.tensors import Sizes, volume
from cacsym.check.network.matricizations import Matricization
from cacsym.check.network.partitions import Side, read_side
from cacsym.check.network.tensors import TensorNetwork

_A_PRIME = 2**61 - 1


class Relation(NamedTuple):
    line: int
    earlier: Sequence[int]  #: the lines of which it is said to be a combination
    place: Place


class Relations(NamedTuple):
    array: StoredMatrix  #: the whole tensor, with axis v for variable v
    side: Side
    #: That side's variables, but for those of size 1. A line is a value of them, the last fastest.
    axes: Sizes
    relations: Sequence[Relation]  #: of distinct lines


def read_relations(upper: Field, about: Matricization[TensorNetwork]) -> Relations:
    network, variables = about.network, tuple(range(about.network.inputs))
    side = read_side(upper.only("rule", "side", "lines"))
    is_whole = network.variables == variables and network.tensors == ((0, variables),)
    if network.weights is None or not is_whole:
        upper["rule"].reject("relations need a tensor that is written out")
    sided = zip(variables, network.sizes, about.sides(), strict=True)
    axes: Sizes = {variable: size for variable, size, own in sided if own == side and size > 1}
    relations = [
        Relation(line, sorted(earlier.subset(line)), earlier)
        for line, earlier in upper.numbered_entries("lines", volume(axes))
    ]
    return Relations(network.weights.matrices[0], side, axes, relations)


def dependent_lines(
    evidence: Relations, about: Matricization[TensorNetwork], rank: AtLeast
) -> AtMost:
    array, side, axes, relations = evidence
    tensor = Integers().load(array, about.network.variables, about.network.sizes)
    others = {axis: size for axis, size in tensor.sizes.items() if axis not in axes}
    starts, along = tensor.offsets(axes, others)
    meter.spend(prices.cancelling(len(tensor.entries), words_of(tensor.entries)))
    common = gcd(*tensor.entries) or 1
    entries = [x // common for x in tensor.entries]
    bits = max(map(int.bit_length, entries))
    for line, earlier, place in relations:
        meter.spend(prices.relating(len(earlier), len(along), bits))
        *spanning, last = ([entries[starts[i] + j] for j in along] for i in (*earlier, line))
        if not _is_combination(last, spanning):
            place.reject(f"{side} {line} is not shown to be a combination of these")
    bound = Product.of(len(starts) - len(relations))
    return AtMost("relations_hold", about.valid, Fact("dependent_lines"), bound=bound, side=side)


def _is_combination(vector: list[int], spanning: list[list[int]]) -> bool:
    """Whether the spanning vectors are independent modulo the prime, and combine to the vector."""
    from flint import fmpq_mat, fmpz_mat, nmod_mat

    if not spanning:
        return not any(vector)
    matrix = fmpz_mat(spanning)
    echelon, rank = nmod_mat(matrix, _A_PRIME).rref()
    if rank < len(spanning):
        return False
    pivots: list[int] = []
    for j in range(len(vector)):
        if len(pivots) < rank and int(echelon[len(pivots), j]):
            pivots.append(j)
    square = fmpq_mat([[each[j] for each in spanning] for j in pivots])
    numerators, denominator = square.solve(fmpq_mat([[vector[j]] for j in pivots])).numer_denom()
    return denominator != 0 and numerators.transpose() * matrix == fmpz_mat([vector]) * denominator


RELATIONS = Rule(read_relations, dependent_lines, lambda *_: limits.MAX_RELATION_WORK)
