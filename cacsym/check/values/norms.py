"""A network at its given weights, in balls: its tensors, its norm, and inner products.

Call these under `working_precision`. A ball's radius can grow by a few bits at each link of a
chain, which `balls.enclosed` makes up for.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from cacsym.check import limits
from cacsym.check.arithmetic import meter
from cacsym.check.arithmetic.balls import Balls, Label, identity, true_values
from cacsym.check.arithmetic.elimination import Deferred, contract_all
from cacsym.check.values.tensors import Tensor, TensorNetwork

if TYPE_CHECKING:
    from flint import arb


def tensor_balls(
    network: TensorNetwork, tensor: Tensor, label: Callable[[int], Label] = int
) -> Balls:
    """The tensor's true values. `label` names the axis of each index."""
    if network.weights is None:
        raise ValueError("the network has no given weights")
    matrices, denominators = network.weights.matrices, network.weights.denominators
    entries = true_values(matrices[tensor.array], denominators[tensor.array])
    return Balls.of(list(map(label, tensor.indices)), network.shape(tensor), entries)


def operands(network: TensorNetwork, label: Callable[[int], Label] = int) -> list[Deferred]:
    """All the network's tensors, for `contract_all`."""
    return [
        Deferred(
            {label(index): network.sizes[index] for index in tensor.indices},
            partial(tensor_balls, network, tensor, label),
        )
        for tensor in network.tensors
    ]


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
            size = first.sizes[ours]
            ties.append(Deferred({ours: size, other: size}, partial(identity, ours, other, size)))
    others = operands(second, lambda index: read_with.get(index, ("second", index)))
    return contract_all([*operands(first), *others, *ties]).scalar


def squared_norm(network: TensorNetwork) -> arb:
    """The sum of the squares of its entries."""
    return inner_product(network, network)
