"""A network at its given weights, in balls: its tensors, its norm, and inner products.

Call these under `working_precision`. A ball's radius can grow by a few bits at each link of a
chain, which `balls.enclosed` makes up for.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from cacsym.check import limits
from cacsym.check.core import meter
from cacsym.check.engine.balls import BALLS, Balls, identity, true_values
from cacsym.check.engine.plans import Deferred, contract_all
from cacsym.check.engine.tensors import Axis, Tensor
from cacsym.check.network.tensors import PlacedArray, TensorNetwork

if TYPE_CHECKING:
    from flint import arb


def tensor_balls(
    network: TensorNetwork, tensor: PlacedArray, axis: Callable[[int], Axis] = int
) -> Balls:
    """The tensor's true values. `axis` names the axis of each index."""
    if network.weights is None:
        raise ValueError("the network has no given weights")
    matrices, denominators = network.weights.matrices, network.weights.denominators
    entries = true_values(matrices[tensor.array], denominators[tensor.array])
    return Tensor.of(list(map(axis, tensor.indices)), network.shape(tensor), entries, BALLS)


def operands(network: TensorNetwork, axis: Callable[[int], Axis] = int) -> list[Deferred[arb]]:
    """All the network's tensors, for `contract_all`."""
    return [
        Deferred(
            {axis(index): network.sizes[index] for index in tensor.indices},
            partial(tensor_balls, network, tensor, axis),
        )
        for tensor in network.tensors
    ]


def tie(first: Axis, second: Axis, size: int) -> Deferred[arb]:
    """The operand that makes two axes take one value."""
    return Deferred({first: size, second: size}, partial(identity, first, second, size))


def inner_product(first: TensorNetwork, second: TensorNetwork) -> arb:
    """The sum of the products of their entries. Their variables must have the same sizes.

    The time is linear in their size if they are on one tree, or if one is a tree and one shallow.
    """
    count = len(first.tensors) + len(second.tensors)
    meter.limit(count, limits.MAX_PAIRED_TENSORS, "tensors in an inner product")
    read_with: dict[int, int] = {}  # for an index of the second, one of the first with its variable
    ties = []
    for ours, theirs in zip(first.variables, second.variables, strict=True):
        if first.sizes[ours] != second.sizes[theirs]:
            raise ValueError("a variable has two sizes")
        if (other := read_with.setdefault(theirs, ours)) != ours:
            ties.append(tie(ours, other, first.sizes[ours]))
    others = operands(second, lambda index: read_with.get(index, ("second", index)))
    return contract_all([*operands(first), *others, *ties], BALLS).total


def squared_norm(network: TensorNetwork) -> arb:
    """The sum of the squares of its entries."""
    return inner_product(network, network)
