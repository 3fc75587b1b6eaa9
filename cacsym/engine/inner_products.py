"""Plans for the inner product of two networks with the same variables."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from cacsym.engine.elimination import plan_elimination
from cacsym.engine.floats import Planning, plan_einsum
from cacsym.engine.plan import ContractionPlan
from cacsym.network.tensor_network import TensorNetwork


def three_pairs(
    first: TensorNetwork, second: TensorNetwork
) -> list[tuple[TensorNetwork, TensorNetwork]]:
    """The inner products in a squared distance: |A - B|^2 = <A, A> - 2 <A, B> + <B, B>."""
    return [(first, first), (first, second), (second, second)]


def plan_inner_product(
    first: TensorNetwork, second: TensorNetwork, planning: Planning = plan_elimination
) -> ContractionPlan:
    """The plan's operands are the tensors of the first network, and then those of the second.

    A unit matrix follows wherever two variables read one index in the second, but not in the first.
    """
    joined: dict[int, int] = {}  # for an index of the second, one of the first with its variable
    ties = []
    for ours, theirs in zip(first.variables, second.variables, strict=True):
        if joined.setdefault(theirs, ours) != ours:
            ties.append(((first.sizes[ours],) * 2, (ours, joined[theirs])))
    tensors: list[tuple[Sequence[int], Sequence[Hashable]]]
    tensors = [(first.shapes[array], indices) for array, indices in first.tensors]
    for array, indices in second.tensors:
        tensors.append((second.shapes[array], [joined.get(index, ~index) for index in indices]))
    return plan_einsum(tensors + ties, (), planning)
