"""Paths from the row variables to the column variables bound the rank of generic tensors."""

from collections.abc import Sequence
from typing import NamedTuple

from cacsym.check.core.facts import AtLeast, Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.products import Product
from cacsym.check.core.refusals import Place
from cacsym.check.core.table import Rule
from cacsym.check.network.matricizations import Matricization
from cacsym.check.network.tensors import TensorNetwork


class Path(NamedTuple):
    """From the variable `first`, each step goes through a tensor to another of its indices."""

    place: Place
    dimension: int
    first: int
    steps: tuple[tuple[int, int], ...]  #: a tensor, and the index beyond it
    last: int


class Flow(NamedTuple):
    place: Place
    paths: tuple[Path, ...]


def read_flow(lower: Field, about: Matricization[TensorNetwork]) -> Flow:
    paths = lower.only("rule", "paths")["paths"].items()
    return Flow(lower, tuple(_path(path, about.network) for path in paths))


def _path(field: Field, network: TensorNetwork) -> Path:
    field.only("dimension", "first", "steps", "last")
    first, last = (field[end].integer(0, network.inputs - 1) for end in ("first", "last"))
    pairs = (step.items(2) for step in field["steps"].items())
    tensors, indices = len(network.tensors), len(network.sizes)
    steps = tuple((t.integer(0, tensors - 1), i.integer(0, indices - 1)) for t, i in pairs)
    return Path(field, field["dimension"].integer(2), first, steps, last)


def flow_bound(flow: Flow, about: Matricization[TensorNetwork]) -> AtLeast:
    """The rank at the paths' witness. Their dimensions must fit through every index."""
    network, partition = about.network, about.partition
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
    return AtLeast("flow_value", about.valid, Fact("flow_bound"), bound=bound)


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


FLOW = Rule(read_flow, flow_bound)
