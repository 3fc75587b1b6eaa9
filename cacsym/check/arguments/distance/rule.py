"""‖A - B‖² = ‖A‖² - 2<A, B> + ‖B‖², and each of the three is one contraction.

This rule needs python-flint's Arb.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING

from cacsym.check.core.facts import AtMost, Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.products import Product
from cacsym.check.core.refusals import Place
from cacsym.check.engine.balls import enclosed, power_of
from cacsym.check.network.norms import inner_product, squared_norm
from cacsym.check.network.tensors import PlacedArray, TensorNetwork
from cacsym.check.network.weights import read_weights

if TYPE_CHECKING:
    from flint import arb


_DISTANCE_FROM_PRODUCTS = Fact("distance_from_products")


def squared_distance(
    first: TensorNetwork, second: TensorNetwork, is_enough: Callable[[arb], bool], place: Place
) -> arb:
    """‖A - B‖² / ‖A‖², at the first precision that is enough. It is finite, so A is not zero."""
    if first.variable_sizes() != second.variable_sizes():
        place.reject("the two networks do not have the same variables")

    def compute() -> tuple[arb, bool]:
        norm = squared_norm(first)
        square = (norm - 2 * inner_product(first, second) + squared_norm(second)) / norm
        return square, square.is_finite() and is_enough(square)

    square, enough = enclosed(compute, lambda result: result[1])
    if not square.is_finite():
        place.reject("the first tensor is not shown to be other than zero")
    if not enough:
        place.reject(f"the squared relative error is only enclosed by {square.str(10)}")
    return square


def distance_from_products(
    first: TensorNetwork, second: TensorNetwork, least: Product, most: Product, place: Place
) -> Fact:
    def is_between(square: arb) -> bool:  # a comparison of balls is true only if it is certain
        return (0 in least.powers or power_of(least, 2) <= square) and square <= power_of(most, 2)

    squared_distance(first, second, is_between, place)
    return Fact("distance_is_enclosed", _DISTANCE_FROM_PRODUCTS, least=least, most=most)


def read_shallow(field: Field, like: TensorNetwork) -> TensorNetwork:
    """A top row, then a matrix for each variable of `like`. Index 0 is the hidden layer."""
    weights = read_weights(field)
    width = weights.matrices[0].shape[1] if weights.matrices else 0
    sizes = (width, *like.variable_sizes())
    if [m.shape for m in weights.matrices] != [(1, width), *((width, m) for m in sizes[1:])]:
        field.reject("expected one row, then a matrix with as many rows for each variable")
    variables = tuple(range(1, len(sizes)))
    tensors = PlacedArray(0, (0,)), *(PlacedArray(index, (0, index)) for index in variables)
    return TensorNetwork(sizes, variables, tensors, weights)


def shallow_is_close(
    network: TensorNetwork, shallow: TensorNetwork, epsilon: Fraction, place: Place
) -> AtMost:
    """Index 0 of `shallow` is its hidden layer."""
    most = Product.of(epsilon)
    squared_distance(network, shallow, lambda square: square <= power_of(most, 2), place)
    width = Product.of(shallow.sizes[0])
    return AtMost("shallow_is_close", _DISTANCE_FROM_PRODUCTS, bound=width, epsilon=epsilon)
