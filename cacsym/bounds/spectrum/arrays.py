"""A network's tensors in floats, on any graph, and whether they sum to zero."""

from __future__ import annotations

import numpy as np

from cacsym.bounds.tensors.minor import Minor
from cacsym.bounds.tensors.parts import Part
from cacsym.engine.floats import ZERO_EXPONENT, Array, Wide
from cacsym.engine.linear import PRIMES
from cacsym.errors import LimitError
from cacsym.network.tensor_network import TensorNetwork

_SWEEPS = 8
_MOST_ENTRIES = 2**24


def is_zero(network: TensorNetwork) -> bool:
    """Whether the output at seeded inputs is 0, modulo two primes and exactly if that is cheap.

    False is certain. True is wrong for about one network in 2^24 over the number of variables.
    """
    probes = tuple((variable, 1) for variable in range(network.inputs))
    point = Minor(network, [True] * network.inputs, Part(network.sizes, probes=probes))
    if point.plan.largest > _MOST_ENTRIES:
        raise LimitError(
            f"contracting this network at one input takes a tensor of {point.plan.largest:,} "
            f"entries, past the limit of {_MOST_ENTRIES:,}; a claim within an error needs a "
            "network with fewer or narrower cycles"
        )
    return not (any(map(point.rank_modulo, PRIMES)) or point.exact_rank())


def levelled(network: TensorNetwork) -> list[Array]:
    """The tensors of a positive multiple of the network, each with a largest entry near 1.

    Powers of two move between the tensors at each index, until all of them agree on which of its
    values are large. Otherwise 1e-30 in one and 1e30 in the next could underflow together.
    """
    given = list(map(Wide.given, network.weights or (), network.shapes))
    tensors = [given[tensor.array] for tensor in network.tensors]
    for _ in range(_SWEEPS):
        for index, holders in enumerate(network.holders):
            axes = {number: network.tensors[number].indices.index(index) for number in holders}
            tops = np.array([_tops(tensors[number], axis) for number, axis in axes.items()])
            is_used = (tops > ZERO_EXPONENT // 2).all(0)
            shifts = np.where(is_used, tops.sum(0) // len(tops) - tops, 0)
            shifts[0] -= shifts.sum(0)
            for (number, axis), shift in zip(axes.items(), shifts, strict=True):
                tensors[number] = tensors[number].times(
                    Wide.of(np.where(is_used, 1.0, 0.0), shift), axis
                )
    return [np.asarray(tensor.over(tensor.exponents.max())) for tensor in tensors]


def _tops(tensor: Wide, axis: int) -> Array:
    """The largest exponent at each place along the axis."""
    tops: Array = tensor.exponents.max(tuple(set(range(tensor.exponents.ndim)) - {axis}))
    return tops
