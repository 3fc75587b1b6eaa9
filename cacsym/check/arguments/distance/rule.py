"""‖A - B‖² = ‖A‖² - 2<A, B> + ‖B‖², and each of the three is one contraction.

These rules need python-flint, and that in float64 needs NumPy too.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from math import prod
from typing import TYPE_CHECKING, NamedTuple

from cacsym.check import prices
from cacsym.check.core import meter
from cacsym.check.core.facts import AtMost, Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.products import Product
from cacsym.check.core.refusals import Place
from cacsym.check.engine.balls import BALLS, enclosed
from cacsym.check.engine.long_integers import LONG_INTEGERS
from cacsym.check.engine.plans import Order
from cacsym.check.engine.rounding import power_of
from cacsym.check.engine.tensors import Scalar, Scalars
from cacsym.check.network.norms import (
    inner_product,
    read_product_order,
)
from cacsym.check.network.pairs import joint_gram
from cacsym.check.network.tensors import TensorNetwork
from cacsym.check.precision import working_precision

if TYPE_CHECKING:
    from flint import arb


_DISTANCE_FROM_PRODUCTS = Fact("distance_from_products")
#: Semidefinite bounds in float64 do no better than a norm with this many right bits.
_BITS_THAT_FLOATS_KEEP = 30


class Difference(NamedTuple):
    """A and B, whose variables have the same sizes."""

    first: TensorNetwork
    second: TensorNetwork
    place: Place
    orders: Sequence[Order | None] = (None,) * 3  #: for ‖A‖², <A, B> and ‖B‖²

    def factors(self) -> list[tuple[TensorNetwork, TensorNetwork]]:
        return [(self.first, self.first), (self.first, self.second), (self.second, self.second)]

    @property
    def premises(self) -> list[Fact]:
        return [_DISTANCE_FROM_PRODUCTS, *[Fact("orders_are_complete")] * (None not in self.orders)]

    def products(self, numbers: Scalars[Scalar]) -> list[Scalar]:
        """‖A‖², <A, B> and ‖B‖²."""
        each = zip(self.factors(), self.orders, strict=True)
        return [inner_product(*networks, numbers, order) for networks, order in each]


def read_compared(
    first: TensorNetwork, second: TensorNetwork, evidence: Field, place: Place
) -> Difference:
    """The two networks, with the orders of their inner products if the evidence has any."""
    if first.variable_sizes() != second.variable_sizes():
        place.reject("the two networks do not have the same variables")
    pair = Difference(first, second, place)
    if "orders" not in evidence:
        return pair
    listed = zip(evidence["orders"].items(3), pair.factors(), strict=True)
    return pair._replace(orders=[read_product_order(field, *each) for field, each in listed])


def squared_distance(pair: Difference, is_enough: Callable[[arb], bool]) -> arb:
    """‖A - B‖² / ‖A‖², at the first precision that is enough. It is finite, so A is not zero."""

    def compute() -> tuple[arb, bool]:
        norm, cross, other = pair.products(BALLS)
        square = (norm - 2 * cross + other) / norm
        return square, square.is_finite() and is_enough(square)

    square, enough = enclosed(compute, lambda result: result[1])
    if not square.is_finite():
        pair.place.reject("the first tensor is not shown to be other than zero")
    if not enough:
        pair.place.reject(f"the squared relative error is only enclosed by {square.str(10)}")
    return square


def squared_distance_in_floats(pair: Difference, is_enough: Callable[[arb], bool]) -> arb:
    """‖A - B‖² / ‖A‖², which may not be finite. Call this under `working_precision`.

    Where balls have widened along a chain, two trees are walked again, side by side.
    """
    from cacsym.check.engine.floats import FLOATS

    norm, cross, other = pair.products(FLOATS)
    square = (norm - 2 * cross + other) / norm
    if square.is_finite() and is_enough(square):
        return square
    if min(norm.rel_accuracy_bits(), other.rel_accuracy_bits()) >= _BITS_THAT_FLOATS_KEEP:
        return square
    if (gram := joint_gram(pair.first, pair.second, FLOATS)) is None:
        return square
    again = gram.form(1, -1) / gram.form(1, 0)
    return again if not square.is_finite() or again.rad() < square.rad() else square


def _is_between(least: Product, most: Product, square: arb) -> bool:
    """Whether the root of `square` is certainly from `least` to `most`."""
    return (0 in least.powers or power_of(least, 2) <= square) and square <= power_of(most, 2)


def distance_from_products(pair: Difference, least: Product, most: Product) -> Fact:
    squared_distance(pair, partial(_is_between, least, most))
    return Fact("distance_is_enclosed", *pair.premises, least=least, most=most)


def distance_in_floats(pair: Difference, least: Product, most: Product) -> Fact:
    is_between = partial(_is_between, least, most)
    with working_precision(128):
        square = squared_distance_in_floats(pair, is_between)
        if not (square.is_finite() and is_between(square)):
            pair.place.reject(f"the squared relative error is only enclosed by {square.str(10)}")
    premises = *pair.premises, Fact("float_balls"), Fact("semidefinite_bounds")
    return Fact("distance_is_enclosed_in_floats", *premises, least=least, most=most)


def are_equal(pair: Difference) -> bool:
    """Whether A = B, and A is not zero. Each is its numerators' tensor over its denominators."""
    norm, cross, other = map(int, pair.products(LONG_INTEGERS))
    ours, theirs = _whole_denominator(pair.first), _whole_denominator(pair.second)
    return norm != 0 and norm * theirs**2 + other * ours**2 == 2 * cross * ours * theirs


def _whole_denominator(network: TensorNetwork) -> int:
    from flint import fmpz

    factors = network.denominators()
    length = prices.words(sum(map(int.bit_length, factors)))
    meter.spend(length * (length // 16 + len(factors)))
    return int(prod(factors, start=fmpz(1)))


def tensors_are_equal(pair: Difference, least: Product, most: Product) -> Fact:
    if not least == most == Product.of(0):
        pair.place.reject("the integers prove only the distance 0")
    if not are_equal(pair):
        pair.place.reject("the two tensors differ, or the first is zero")
    return Fact("tensors_are_equal", *pair.premises)


def shallow_is_close(
    network: TensorNetwork, shallow: TensorNetwork, epsilon: Fraction, place: Place
) -> AtMost:
    """The width of `shallow`, the size of its index 0, if it is within epsilon of the network."""
    most = Product.of(epsilon)
    squared_distance(
        Difference(network, shallow, place), lambda square: square <= power_of(most, 2)
    )
    width = Product.of(shallow.sizes[0])
    return AtMost("shallow_is_close", _DISTANCE_FROM_PRODUCTS, bound=width, epsilon=epsilon)
