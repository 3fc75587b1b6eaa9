"""A network at its given weights, in any arithmetic: its tensors, its norm, and inner products.

Balls hold the true values, and need `working_precision`. Their radii can grow by a few bits at
each link of a chain, which `balls.enclosed` makes up for. Integers hold only the numerators.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from cacsym.check import limits
from cacsym.check.core import meter
from cacsym.check.core.fields import Field
from cacsym.check.engine.balls import BALLS
from cacsym.check.engine.plans import Deferred, Order, contract_all, read_order, total_in_order
from cacsym.check.engine.tensors import Axis, Scalar, Scalars, Tensor
from cacsym.check.network.tensors import PlacedArray, TensorNetwork

if TYPE_CHECKING:
    from flint import arb


def load(
    network: TensorNetwork,
    tensor: PlacedArray,
    numbers: Scalars[Scalar],
    axis: Callable[[int], Axis] = int,
) -> Tensor[Scalar]:
    """One of the network's tensors. `axis` names the axis of each index."""
    given, axes = network.given, list(map(axis, tensor.indices))
    array, denominator = given.matrices[tensor.array], given.denominators[tensor.array]
    return numbers.load(array, axes, network.shape(tensor), denominator)


def operands(
    network: TensorNetwork,
    numbers: Scalars[Scalar],
    axis: Callable[[int], Axis] = int,
    tensors: Iterable[PlacedArray] | None = None,
) -> list[Deferred[Tensor[Scalar]]]:
    """Some of the network's tensors, or all, each to be loaded when its turn comes."""
    return [
        Deferred(network.axes(tensor, axis), partial(load, network, tensor, numbers, axis))
        for tensor in (network.tensors if tensors is None else tensors)
    ]


def tie(first: Axis, second: Axis, size: int, numbers: Scalars[Scalar]) -> Deferred[Tensor[Scalar]]:
    """The operand that makes two axes take one value."""
    return Deferred({first: size, second: size}, partial(numbers.identity, first, second, size))


def joined_variables(
    read: Iterable[tuple[int, int]],
) -> tuple[Callable[[int], Axis], list[tuple[int, int]]]:
    """Join two networks along their variables. `read` has each variable's index in both.

    This gives the axis for each index of the second network, and the pairs of the first one's
    indices that need a tie, since their variables read one index of the second.
    """
    read_with: dict[int, int] = {}  # for an index of the second, one of the first with its variable
    tied = [(ours, other) for ours, x in read if (other := read_with.setdefault(x, ours)) != ours]
    return lambda index: read_with.get(index, ("second", index)), tied


def read_product_order(field: Field, first: TensorNetwork, second: TensorNetwork) -> Order:
    """An order for the `product_operands` of two networks."""
    _, tied = joined_variables(zip(first.variables, second.variables, strict=True))
    return read_order(field, len(first.tensors) + len(second.tensors) + len(tied))


def product_operands(
    first: TensorNetwork, second: TensorNetwork, numbers: Scalars[Scalar]
) -> list[Deferred[Tensor[Scalar]]]:
    """What an inner product contracts: the first network's tensors, the second's, and the ties."""
    if first.variable_sizes() != second.variable_sizes():
        raise ValueError("a variable has two sizes")
    twin, tied = joined_variables(zip(first.variables, second.variables, strict=True))
    ties = [tie(ours, other, first.sizes[ours], numbers) for ours, other in tied]
    return [*operands(first, numbers), *operands(second, numbers, twin), *ties]


def inner_product(
    first: TensorNetwork,
    second: TensorNetwork,
    numbers: Scalars[Scalar],
    order: Order | None = None,
) -> Scalar:
    """The sum of the products of the two networks' entries.

    Without an order one is planned. The time is then linear in their size if they are on one
    tree, or if one is a tree and one shallow.
    """
    count = len(first.tensors) + len(second.tensors)
    meter.limit(count, limits.MAX_PAIRED_TENSORS, "tensors in an inner product")
    factors = product_operands(first, second, numbers)
    return contract_all(factors, numbers).total if order is None else total_in_order(factors, order)


def squared_norm(network: TensorNetwork) -> arb:
    """A ball around the sum of the squares of the network's entries."""
    return inner_product(network, network, BALLS)
