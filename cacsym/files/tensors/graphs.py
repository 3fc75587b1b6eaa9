"""Tensor networks as undirected NetworkX graphs, with a node for each tensor and each index."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, Any

from cacsym.errors import InputError
from cacsym.files.arrays import is_list
from cacsym.files.numbers import to_integer
from cacsym.files.places import Place, unexpected
from cacsym.files.tensors.assembly import Written, assemble
from cacsym.files.tensors.exponentials import read_values
from cacsym.files.tensors.networkfile import distinct_names
from cacsym.network.exponentials import ExponentialMatrix
from cacsym.network.matrices import flatten_matrix
from cacsym.network.tensor_network import TensorNetwork

if TYPE_CHECKING:
    import networkx


def tensor_graph(network: TensorNetwork) -> networkx.Graph[int | str]:
    """Tensors are nodes by their number, and indices by their name."""
    import networkx

    indices, arrays = distinct_names(network)
    graph: networkx.Graph[int | str] = networkx.Graph()
    for name, size in zip(indices, network.sizes, strict=True):
        graph.add_node(name, kind="index", size=size)
    for variable, index in enumerate(network.variables):
        graph.nodes[indices[index]]["variable"] = variable
    for number, (array, axes) in enumerate(network.tensors):
        graph.add_node(number, kind="tensor", **({"name": arrays[array]} if arrays[array] else {}))
        matrix = network.weights[array] if network.weights else None
        if isinstance(matrix, ExponentialMatrix):
            given = matrix.parameters
            graph.nodes[number][matrix.form] = given if matrix.form == "logistic" else given[0]
        elif matrix is not None:
            values = flatten_matrix(matrix)
            for size in reversed(network.shapes[array]):
                values = [values[start : start + size] for start in range(0, len(values), size)]
            graph.nodes[number]["values"] = values[0]
        for index in dict.fromkeys(axes):
            positions = tuple(axis for axis, each in enumerate(axes) if each == index)
            graph.add_edge(number, indices[index], axes=positions)
    return graph


def read_tensor_graph(graph: networkx.Graph[Any]) -> TensorNetwork:
    """The network in a graph like those of `tensor_graph`, whatever its nodes are called."""
    names: dict[Hashable, str] = {}
    sizes: dict[str, int] = {}
    variables: dict[int, str] = {}
    for node, attributes in graph.nodes.items():
        place, kind = Place(f"graph node {node!r}"), attributes.get("kind")
        if kind not in ("tensor", "index"):
            raise unexpected(place / "kind", '"tensor" or "index" in an undirected graph', kind)
        if kind == "tensor":
            continue
        name = names[node] = str(node)
        if "size" in attributes:
            sizes[name] = to_integer(attributes["size"], place / "size", least=1)
        if "variable" in attributes:
            variable = to_integer(attributes["variable"], place / "variable", least=0)
            if variables.setdefault(variable, name) != name:
                raise InputError(f"{place}: {variables[variable]!r} is variable {variable} too")
    if len(set(names.values())) < len(names):
        raise InputError("graph: two indices have names that print alike")
    if sorted(variables) != list(range(len(variables))):
        raise InputError(f"graph: the variables must be 0 to {len(variables) - 1}, each once")
    for ends in graph.edges:
        if (ends[0] in names) == (ends[1] in names):
            raise InputError(f"graph edge {ends!r}: expected a tensor and an index at its ends")
    tensors = [
        Written(
            [names[i] for i in _axes(node, graph[node])],
            read_values(each, Place(f"graph node {node!r}")),
            each.get("name"),
        )
        for node, each in graph.nodes.items()
        if node not in names
    ]
    return assemble(tensors, [name for _, name in sorted(variables.items())], sizes, Place("graph"))


def _axes(tensor: Hashable, edges: Mapping[Any, Mapping[str, Any]]) -> list[Hashable]:
    """A tensor's indices, by the `axes` of its edges, or else in the order of the edges."""
    if not any("axes" in edge for edge in edges.values()):
        return list(edges)
    at = []
    for index, edge in edges.items():
        place, axes = f"graph edge {(tensor, index)!r}: axes", edge.get("axes")
        listed: Any = axes if is_list(axes) and axes else [axes]
        at += [(to_integer(axis, place, least=0), index) for axis in listed]
    if sorted(axis for axis, _ in at) != list(range(len(at))):
        raise InputError(f"graph node {tensor!r}: its axes must be 0 to {len(at) - 1}, each once")
    return [index for _, index in sorted(at)]
