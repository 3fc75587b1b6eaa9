"""Paths from the row variables to the column variables bound the rank of generic tensors."""

from collections.abc import Sequence

from cacsym.check.arithmetic.products import Product
from cacsym.check.values.circuits import Partition
from cacsym.check.values.facts import AtLeast, Fact
from cacsym.check.values.tensor_evidence import Flow, Path
from cacsym.check.values.tensors import TensorNetwork


def flow_bound(network: TensorNetwork, partition: Partition, flow: Flow, valid: Fact) -> AtLeast:
    """The rank at the paths' witness. Their dimensions must fit through every index."""
    if network.weights is not None or network.shared:
        flow.place.reject("a flow needs unshared tensors without given weights")
    axes = [frozenset(tensor.indices) for tensor in network.tensors]
    load = [1] * len(network.sizes)
    for path in flow.paths:
        if [partition.pattern(end, 1) for end in (path.first, path.last)] != ["row", "column"]:
            path.place.reject("a path must lead from a row variable to a column variable")
        for index in _indices_on(path, network.variables, axes):
            load[index] *= path.dimension
            if load[index] > network.sizes[index]:
                path.place.reject(f"the paths through index {index} pass its size")
    bound = Product((path.dimension, 1) for path in flow.paths)
    return AtLeast("flow_value", valid, Fact("flow_bound"), bound=bound)


def _indices_on(path: Path, variables: Sequence[int], axes: Sequence[frozenset[int]]) -> list[int]:
    visited = [variables[path.first]]
    for tensor, index in path.steps:
        if not {visited[-1], index} <= axes[tensor]:
            path.place.reject(f"tensor {tensor} does not join indices {visited[-1]} and {index}")
        visited.append(index)
    if visited[-1] != variables[path.last]:
        path.place.reject(f"it does not end at the index of variable {path.last}")
    if len(set(visited)) < len(visited):
        path.place.reject("it visits an index twice")
    return visited
