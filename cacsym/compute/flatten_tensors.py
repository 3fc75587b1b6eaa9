"""A tensor network multiplied out: one term for each live value of some indices."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import networkx as nx
import numpy as np

from cacsym.bounds.cp.probes import MOST_MULTIPLICATIONS
from cacsym.bounds.cp.terms import as_factors
from cacsym.engine.linear import multiply_exactly
from cacsym.engine.live import Support
from cacsym.engine.plan import plan_contraction
from cacsym.engine.trees import incidence
from cacsym.errors import LimitError
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import TensorNetwork
from cacsym.powers import Powers

MAX_NUMBERS = 2**22
_WAY_ROUND = "with --epsilon, flatten fits a narrow network to any tree"


def multiplied_out(network: TensorNetwork, fixed: Sequence[int]) -> tuple[RationalMatrix, ...]:
    """The terms, as `as_factors` lays them out. Fixing these indices must part the variables."""
    live = Support(network).live()
    choices = [np.flatnonzero(live[index]) for index in fixed]
    if not (width := Powers((len(each), 1) for each in choices)):
        return ()
    if width * Powers.of(sum(network.input_sizes)) > MAX_NUMBERS:
        raise LimitError(
            f"multiplied out, this network has {width} terms, which pass flatten's limit of "
            f"{MAX_NUMBERS:,} weights; {_WAY_ROUND}"
        )
    grid = np.indices([len(each) for each in choices]).reshape(len(fixed), int(width))
    values = {i: each[at] for i, each, at in zip(fixed, choices, grid, strict=True)}
    graph = incidence(network)
    graph.remove_nodes_from(fixed)

    read = set(network.variables)
    coefficients = np.full(int(width), Fraction(1, network.denominator))
    vectors = {i: np.identity(network.sizes[i], int)[values[i]] for i in read.intersection(fixed)}
    for part in nx.connected_components(graph):
        tensors, free = sorted(~node for node in part if node < 0), sorted(part & read)
        contracted = _contracted(network, tensors, values, free)
        if free:
            vectors[free[0]] = np.broadcast_to(contracted, (int(width), network.sizes[free[0]]))
        else:
            coefficients = coefficients * contracted
    terms = zip(*(vectors[index].tolist() for index in network.variables), strict=True)
    return as_factors(zip(coefficients, terms, strict=True))


def _contracted(
    network: TensorNetwork, tensors: Sequence[int], values: dict[int, Any], free: Sequence[int]
) -> Any:
    """The product of some tensors at each term's `values`, with an axis for any `free` index."""
    chosen = [network.tensors[number] for number in tensors]
    touched = sorted({index for tensor in chosen for index in tensor.indices} & values.keys())
    kept = [*touched, *free]
    plan = plan_contraction((tensor.indices for tensor in chosen), kept, network.sizes)
    if plan.multiplications > MOST_MULTIPLICATIONS or plan.largest > MAX_NUMBERS:
        raise LimitError(f"contracting this network is past flatten's limit on work; {_WAY_ROUND}")
    arrays = [network.tensor_weights[number].integer_array() for number in tensors]
    whole = plan.run(arrays, multiply_exactly).reshape(plan.shape(kept))
    return whole[tuple(values[index] for index in touched)]
