"""Networks as NetworkX graphs, with edges in the direction that the vectors flow."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

from cacsym.errors import InputError
from cacsym.files.arrays import as_array, is_list
from cacsym.files.load import load_network
from cacsym.files.memory import collector_paused
from cacsym.files.numbers import to_integer
from cacsym.files.places import Place, listed, unexpected
from cacsym.files.tensors.graphs import read_tensor_graph, tensor_graph
from cacsym.files.tree import Builder, written_nodes
from cacsym.network.circuit import Network, as_network
from cacsym.network.convnet import Conv, Input
from cacsym.network.tensor_network import TensorNetwork

if TYPE_CHECKING:
    import networkx


@collector_paused()
def to_networkx(network: Network | TensorNetwork | Sequence[int]) -> networkx.Graph[Any]:
    """A circuit's tree, with its nodes numbered in pre-order from the root, 0.

    A node's `kind` is "input" (with `size` and `variable`), "conv" (with `shape`, and `matrix` if
    there are weights) or "pool". An edge runs from a child to its parent; its `position` counts
    the children from the left. The graph has the attributes `shared` and `y`.

    A tensor network gives an undirected graph. Its nodes have the `kind` "tensor" (with any `name`
    and `values`) or "index" (with `size`, and any `variable`). An edge's `axes` are those of the
    tensor on which the index stands.

    >>> graph = to_networkx([1, 3, 2])
    >>> list(graph.predecessors(1)), graph.nodes[2]
    ([2, 4], {'kind': 'conv', 'shape': (3, 2)})
    """
    import networkx

    if isinstance(network, TensorNetwork):
        return tensor_graph(network)
    network = as_network(network)
    graph: networkx.DiGraph[int] = networkx.DiGraph(shared=network.shared, y=network.y)
    variables = iter(network.variables or range(network.inputs))
    vacancies: list[tuple[int, int]] = []  # the parent and position of each child still to come
    for number, (node, children) in enumerate(written_nodes(network.convnet())):
        if isinstance(node, Input):
            graph.add_node(number, kind="input", size=node.size, variable=next(variables))
        elif isinstance(node, Conv):
            matrix = {} if node.matrix is None else {"matrix": list(map(list, node.matrix))}
            graph.add_node(number, kind="conv", shape=tuple(node.shape), **matrix)
        else:
            graph.add_node(number, kind="pool")
        if vacancies:
            parent, position = vacancies.pop()
            graph.add_edge(number, parent, position=position)
        vacancies += ((number, position) for position in reversed(range(children)))
    return graph


@collector_paused()
def from_networkx(graph: networkx.Graph[Any]) -> Network | TensorNetwork:
    """The network in a graph like those of `to_networkx`, whatever its nodes are called.

    `variable` and `position` may be left out; children then come in the order of their edges.

    >>> from_networkx(to_networkx([2, 3, 2, 2])).rs
    (2, 3, 2, 2)
    """
    import networkx

    if type(graph) is networkx.Graph and "tensor" in dict(graph.nodes(data="kind")).values():
        return read_tensor_graph(graph)
    if not isinstance(graph, networkx.DiGraph) or graph.is_multigraph():
        raise unexpected("graph", "a networkx.DiGraph, or a Graph of tensors and indices", graph)
    for name, parents in graph.out_degree:
        if parents > 1:
            raise InputError(
                f"{_place(name)} has {parents} outgoing edges; a network is a tree, "
                "with edges from children to parents"
            )
    roots = [name for name, parents in graph.out_degree if parents == 0]
    if len(roots) != 1:
        raise InputError(
            f"graph: expected one root, with no outgoing edge, found {listed(roots) or 'none'}"
        )
    downwards: networkx.DiGraph[Any] = networkx.DiGraph({roots[0]: []})
    downwards.add_edges_from((name, child) for name in graph for child in _children(graph, name))
    order = list(networkx.dfs_preorder_nodes(downwards, roots[0]))
    if len(order) < len(graph):
        raise InputError(f"{_place(networkx.find_cycle(graph)[0][0])} lies on a cycle")
    builder = Builder(Place("graph"))
    for name in order:
        _add(builder, graph.nodes[name], len(graph.pred[name]), _place(name))
    options = {key: graph.graph[key] for key in ("shared", "y") if key in graph.graph}
    return load_network(builder.network(), **options)


def _place(name: Hashable) -> Place:
    return Place(f"graph node {name!r}")


def _children(graph: networkx.DiGraph[Any], name: Hashable) -> list[Hashable]:
    edges = graph.pred[name]
    if not any("position" in edge for edge in edges.values()):
        return list(edges)
    at = {
        to_integer(edge.get("position"), f"graph edge {(child, name)!r}: position", least=0): child
        for child, edge in edges.items()
    }
    if len(at) != len(edges):
        raise InputError(f"{_place(name)}: two of its incoming edges have the same position")
    return [at[position] for position in sorted(at)]


def _add(builder: Builder, attributes: dict[str, Any], children: int, place: Place) -> None:
    kind = attributes.get("kind")
    if kind not in ("input", "conv", "pool"):
        raise unexpected(place / "kind", '"input", "conv" or "pool"', kind)
    if kind == "pool":
        builder.pool(children, place)
    elif children != (kind == "conv"):
        expected = "one incoming edge" if kind == "conv" else "no incoming edge at an input"
        raise unexpected(place, expected, children)
    elif kind == "conv":
        builder.conv(attributes.get("matrix", attributes.get("shape")), place)
        if {"matrix", "shape"} <= attributes.keys() and is_list(shape := attributes["shape"]):
            found = as_array(attributes["matrix"], place / "matrix").shape
            if tuple(shape) != found:
                raise InputError(f"{place}: its shape is {shape!r:.40}, but its matrix has {found}")
    else:
        builder.read_input(attributes, "size", place)
