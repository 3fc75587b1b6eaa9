"""A tensor A is a given sum B of Z products exactly if <A, A> - 2 <A, B> + <B, B> is 0."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from cacsym.check import prices
from cacsym.check.arguments.contraction.evidence import Minor
from cacsym.check.arguments.contraction.rule import allowance, contract_minor
from cacsym.check.core import meter
from cacsym.check.core.facts import AtLeast, AtMost, Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.products import Product
from cacsym.check.core.refusals import Place
from cacsym.check.core.table import Role, Rule
from cacsym.check.engine.integers import Integers
from cacsym.check.engine.plans import read_order
from cacsym.check.network.matricizations import Argument, Matricization, read_argument
from cacsym.check.network.tensors import (
    PlacedArray,
    Subject,
    TensorNetwork,
    as_tensors,
    read_shallow,
)
from cacsym.check.network.weights import Weights


class _InnerProduct(NamedTuple):
    """Of two networks: a contraction of numerators, to be divided by all the denominators."""

    numerators: Minor
    denominators: Sequence[int]


class Decomposition(NamedTuple):
    place: Place
    width: int
    products: Sequence[_InnerProduct]  #: <A, A>, <A, B> and <B, B>; only the first if B is empty


def read_decomposition(upper: Field, about: Matricization[Subject]) -> Decomposition:
    factors = upper.only("rule", "factors", "orders")["factors"]
    if about.network.weights is None:
        upper.reject("a decomposition needs given weights")
    network = as_tensors(about.network, upper)
    width, pairs = 0, [(network, network)]
    if factors.data != []:
        terms = read_shallow(factors, network)
        width, pairs = terms.sizes[0], [*pairs, (network, terms), (terms, terms)]
    orders = zip(pairs, upper["orders"].items(len(pairs)), strict=True)
    return Decomposition(factors, width, [_inner_product(*pair, order) for pair, order in orders])


def _inner_product(first: TensorNetwork, second: TensorNetwork, order: Field) -> _InnerProduct:
    """The second's variables read the first's indices, and its other indices are new.

    Variables that read one index of the second must read one index of the first.
    """
    pairs = read_order(order, len(first.tensors) + len(second.tensors))
    ours, theirs = _given(first), _given(second)
    read = dict(zip(second.variables, first.variables, strict=True))
    tensors = first.tensors + tuple(
        PlacedArray(
            len(ours.matrices) + array, tuple(read.get(i, len(first.sizes) + i) for i in indices)
        )
        for array, indices in second.tensors
    )
    arrays, denominators = ours.matrices + theirs.matrices, ours.denominators + theirs.denominators
    minor = Minor(first.sizes + second.sizes, (), tensors, arrays, {}, pairs, None, whole=False)
    return _InnerProduct(minor, [denominators[tensor.array] for tensor in tensors])


def _given(network: TensorNetwork) -> Weights:
    if network.weights is None:
        raise ValueError("the network has no given weights")
    return network.weights


def decomposition_is_equal(
    decomposition: Decomposition, about: Matricization[Subject], rank: AtLeast
) -> AtMost:
    """The sum of the three inner products is kept as one fraction, which is never reduced."""
    above, below = 0, 1
    for (minor, denominators), times in zip(decomposition.products, (1, -2, 1), strict=False):
        value = contract_minor(minor, Integers(None)).total
        lengths = map(int.bit_length, (above, below, value, *denominators))
        meter.spend(prices.long_product(sum(lengths)))
        over = prod(denominators)
        above, below = above * over + times * value * below, below * over
    if above != 0:
        decomposition.place.reject("the sum of these products is not the network's tensor")
    premises = about.valid, Fact("equal_by_inner_products")
    return AtMost("decomposition_is_equal", *premises, bound=Product.of(decomposition.width))


def _allowance(decomposition: Decomposition, about: Matricization[Subject]) -> int:
    return allowance(decomposition.products[0].numerators, about)


def read_matrix_rank(upper: Field, about: Matricization[Subject]) -> Argument:
    rank = upper.only("rule", "rank")["rank"]
    if about.network.inputs != 2 or about.partition.rows_before(2) != 1:
        upper.reject("expected two variables, one for the rows and one for the columns")
    return read_argument(Role.RANK_AT_MOST, rank, about)


def width_of_matrix(upper: Argument, about: Matricization[Subject], rank: AtLeast) -> AtMost:
    most = upper.derive(about, rank)
    return AtMost("width_of_matrix", most, bound=most.bound)


DECOMPOSITION = Rule(read_decomposition, decomposition_is_equal, _allowance)
MATRIX = Rule(read_matrix_rank, width_of_matrix, lambda upper, _: upper.allowance)
