"""A network at its given weights, in balls: its tensors, its norm, and inner products.

Call these under `working_precision`. A ball's radius can grow by a few bits at each link of a
chain, which `balls.enclosed` makes up for.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from math import prod
from typing import TYPE_CHECKING

from cacsym.check import limits, prices
from cacsym.check.core import meter
from cacsym.check.engine.balls import BALLS, Balls, Enclosures, identity
from cacsym.check.engine.long_integers import LONG_INTEGERS, integer_identity
from cacsym.check.engine.plans import Deferred, Order, contract_all
from cacsym.check.engine.tensors import Axis, Tensor
from cacsym.check.network.tensors import PlacedArray, TensorNetwork

if TYPE_CHECKING:
    from flint import arb


def tensor_balls(
    network: TensorNetwork,
    tensor: PlacedArray,
    axis: Callable[[int], Axis] = int,
    numbers: Enclosures = BALLS,
) -> Balls:
    """The tensor's true values. `axis` names the axis of each index."""
    if network.weights is None:
        raise ValueError("the network has no given weights")
    matrices, denominators = network.weights.matrices, network.weights.denominators
    entries = numbers.true_values(matrices[tensor.array], denominators[tensor.array])
    return Tensor.of(list(map(axis, tensor.indices)), network.shape(tensor), entries, numbers)


def operands(
    network: TensorNetwork,
    axis: Callable[[int], Axis] = int,
    numbers: Enclosures = BALLS,
    tensors: Iterable[PlacedArray] | None = None,
) -> list[Deferred[arb]]:
    """Some of the network's tensors, or all, for `contract_all`."""
    return [
        Deferred(
            {axis(index): network.sizes[index] for index in tensor.indices},
            partial(tensor_balls, network, tensor, axis, numbers),
        )
        for tensor in (network.tensors if tensors is None else tensors)
    ]


def tie(first: Axis, second: Axis, size: int, numbers: Enclosures = BALLS) -> Deferred[arb]:
    """The operand that makes two axes take one value."""
    return Deferred({first: size, second: size}, partial(identity, first, second, size, numbers))


def joined_variables(
    read: Iterable[tuple[int, int]],
) -> tuple[Callable[[int], Axis], list[tuple[int, int]]]:
    """From the index that each variable reads in a first and in a second network: the axis of each
    index of the second, and the pairs of indices of the first that must take one value."""
    read_with: dict[int, int] = {}  # for an index of the second, one of the first with its variable
    tied = [(ours, other) for ours, x in read if (other := read_with.setdefault(x, ours)) != ours]
    return lambda index: read_with.get(index, ("second", index)), tied


def paired(
    first: TensorNetwork, second: TensorNetwork
) -> tuple[Callable[[int], Axis], list[tuple[int, int]]]:
    """`joined_variables` for two whole networks, whose variables must have the same sizes."""
    count = len(first.tensors) + len(second.tensors)
    meter.limit(count, limits.MAX_PAIRED_TENSORS, "tensors in an inner product")
    if first.variable_sizes() != second.variable_sizes():
        raise ValueError("a variable has two sizes")
    return joined_variables(zip(first.variables, second.variables, strict=True))


def inner_product(
    first: TensorNetwork,
    second: TensorNetwork,
    numbers: Enclosures = BALLS,
    order: Order | None = None,
) -> arb:
    """The sum of the products of their entries.

    The time is linear in their size if they are on one tree, or if one is a tree and one shallow.
    An order numbers the tensors of the first, those of the second, and then the ties.
    """
    twin, tied = paired(first, second)
    ties = [tie(ours, other, first.sizes[ours], numbers) for ours, other in tied]
    both = [*operands(first, int, numbers), *operands(second, twin, numbers)]
    return contract_all([*both, *ties], numbers, (), order).total


def squared_norm(network: TensorNetwork) -> arb:
    """The sum of the squares of its entries."""
    return inner_product(network, network)


def exact_inner_product(
    first: TensorNetwork, second: TensorNetwork, order: Order | None = None
) -> int:
    """`inner_product` of the two networks' numerators."""
    twin, tied = paired(first, second)

    def load(network: TensorNetwork, tensor: PlacedArray, axes: list[Axis]) -> Tensor[int]:
        if network.weights is None:
            raise ValueError("the network has no given weights")
        entries = LONG_INTEGERS.load(network.weights.matrices[tensor.array])
        return Tensor.of(axes, network.shape(tensor), entries, LONG_INTEGERS)

    factors: list[Tensor[int] | Deferred[int]] = []
    for network, axis in (first, int), (second, twin):
        for tensor in network.tensors:
            axes = list(map(axis, tensor.indices))
            sizes = dict(zip(axes, network.shape(tensor), strict=True))
            factors.append(Deferred(sizes, partial(load, network, tensor, axes)))
    for ours, other in tied:
        size = first.sizes[ours]
        unit = partial(integer_identity, ours, other, size, LONG_INTEGERS)
        factors.append(Deferred({ours: size, other: size}, unit))
    return int(contract_all(factors, LONG_INTEGERS, (), order).total)


def whole_denominator(network: TensorNetwork) -> int:
    """The network's tensor is that of its numerators, over this."""
    from flint import fmpz

    given = network.weights.denominators if network.weights else ()
    factors = [given[tensor.array] for tensor in network.tensors]
    length = prices.words(sum(map(int.bit_length, factors)))
    meter.spend(length * (length // 16 + len(factors)))
    return int(prod(factors, start=fmpz(1)))
