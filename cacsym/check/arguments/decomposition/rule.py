"""A tensor A is a given sum B of Z products exactly if <A, A> - 2 <A, B> + <B, B> is 0."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from cacsym.check import prices
from cacsym.check.core import meter
from cacsym.check.core.facts import AtLeast, AtMost, Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.products import Product
from cacsym.check.core.refusals import Place
from cacsym.check.core.table import Role, Rule
from cacsym.check.engine.integers import Integers
from cacsym.check.engine.plans import Order, run_summing_early
from cacsym.check.network.matricizations import Argument, Matricization, read_argument
from cacsym.check.network.norms import product_operands, read_product_order
from cacsym.check.network.tensors import (
    Subject,
    TensorNetwork,
    as_tensors,
    read_shallow,
)
from cacsym.check.network.weights import count_given


class Decomposition(NamedTuple):
    place: Place
    width: int
    #: The two networks and the order of <A, A>, <A, B> and <B, B>. Only the first if B is empty.
    products: Sequence[tuple[TensorNetwork, TensorNetwork, Order]]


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
    products = [(*pair, read_product_order(order, *pair)) for pair, order in orders]
    return Decomposition(factors, width, products)


def decomposition_is_equal(
    decomposition: Decomposition, about: Matricization[Subject], rank: AtLeast
) -> AtMost:
    """Require that ‖A - B‖² is 0. It is kept as `above` / `below`, which is never reduced."""
    above, below = 0, 1
    for (first, second, order), times in zip(decomposition.products, (1, -2, 1), strict=False):
        value = _inner_product(first, second, order)
        denominators = first.denominators() + second.denominators()
        lengths = map(int.bit_length, (above, below, value, *denominators))
        meter.spend(prices.long_product(sum(lengths)))
        over = prod(denominators)
        above, below = above * over + times * value * below, below * over
    if above != 0:
        decomposition.place.reject("the sum of these products is not the network's tensor")
    premises = about.valid, Fact("equal_by_inner_products")
    return AtMost("decomposition_is_equal", *premises, bound=Product.of(decomposition.width))


def _inner_product(first: TensorNetwork, second: TensorNetwork, order: Order) -> int:
    """Of the numerators, in Python's integers, so that this rule needs no python-flint."""
    operands = product_operands(first, second, Integers())
    axes = [operand.sizes for operand in operands]
    return run_summing_early(order, axes, lambda number: operands[number].make()).total


def _allowance(decomposition: Decomposition, about: Matricization[Subject]) -> int:
    network = decomposition.products[0][0]
    return prices.allowance(count_given(about.network.weights), 2 * len(network.tensors))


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
