"""Networks as NetworkX graphs, with edges in the direction that the vectors flow."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from cacsym.errors import InputError
from cacsym.files.load import load_network
from cacsym.files.memory import collector_paused
from cacsym.files.numbers import to_integer
from cacsym.files.places import Place, listed, unexpected
from cacsym.files.tree import Node, assemble, convnet_nodes
from cacsym.network.circuit import Network, as_network
from cacsym.network.matrices import RationalMatrix

if TYPE_CHECKING:
    import networkx


@collector_paused()
def to_networkx(network: Network | Sequence[int]) -> networkx.DiGraph[int]:
    """The tree, with its nodes numbered in pre-order from the root, 0.

    A node's `kind` is "input" (with `size` and `variable`), "conv" (with `shape`, and `matrix` if
    there are weights) or "pool". An edge runs from a child to its parent; its `position` counts
    the children from the left. The graph has the attributes `shared` and `y`.

    >>> graph = to_networkx([1, 3, 2])
    >>> list(graph.predecessors(1)), graph.nodes[2]
    ([2, 4], {'kind': 'conv', 'shape': (3, 2)})
    """
    import networkx

    network = as_network(network)
    graph: networkx.DiGraph[int] = networkx.DiGraph(shared=network.shared, y=network.y)
    nodes = convnet_nodes(network.convnet(), network.variables or range(network.inputs))
    vacancies: list[tuple[int, int]] = []
    for number, node in enumerate(nodes):
        graph.add_node(number, **_attributes(node))
        if vacancies:
            parent, position = vacancies.pop()
            graph.add_edge(number, parent, position=position)
        vacancies += ((number, position) for position in reversed(range(node.children)))
    return graph


def _attributes(node: Node) -> dict[str, Any]:
    if "input" in node.fields:
        return {"kind": "input", "size": node.fields["input"], "variable": node.fields["variable"]}
    if "conv" not in node.fields:
        return {"kind": "pool"}
    conv = node.fields["conv"]
    if isinstance(conv, RationalMatrix):
        return {"kind": "conv", "shape": (len(conv), len(conv[0])), "matrix": list(map(list, conv))}
    return {"kind": "conv", "shape": tuple(conv)}


@collector_paused()
def from_networkx(graph: networkx.DiGraph[Any]) -> Network:
    """The network in a graph like those of `to_networkx`, whatever its nodes are called.

    `variable` and `position` may be left out; children then come in the order of their edges.

    >>> from_networkx(to_networkx([2, 3, 2, 2])).rs
    (2, 3, 2, 2)
    """
    import networkx

    if not isinstance(graph, networkx.DiGraph) or graph.is_multigraph():
        raise unexpected("graph", "a networkx.DiGraph", graph)
    tree = assemble(_nodes(graph))
    network = Network(tree.shape, variables=tree.variables, weights=tree.matrices)
    return load_network(network, shared=graph.graph.get("shared", False), y=graph.graph.get("y", 0))


def _nodes(graph: networkx.DiGraph[Any]) -> Iterator[Node]:
    for name, parents in graph.out_degree:
        if parents > 1:
            raise InputError(
                f"{_place(name)} has {parents} outgoing edges; a network is a tree, "
                "with edges from children to parents"
            )
    stack = [name for name, parents in graph.out_degree if parents == 0]
    if len(stack) != 1:
        raise InputError(
            f"graph: expected one root, with no outgoing edge, found {listed(stack) or 'none'}"
        )
    unreached = dict.fromkeys(graph)
    while stack:
        name = stack.pop()
        del unreached[name]
        children = _children(graph, name)
        yield Node(_fields(graph.nodes[name], len(children), name), len(children), _place(name))
        stack += reversed(children)
    if unreached:
        raise InputError(f"{_place(next(iter(unreached)))} leads into a cycle, not to the root")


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


def _fields(attributes: dict[str, Any], children: int, name: Hashable) -> dict[str, Any]:
    """A node's attributes, as a network file has them."""
    kind = attributes.get("kind")
    if kind not in ("input", "conv", "pool"):
        raise unexpected(_place(name) / "kind", '"input", "conv" or "pool"', kind)
    if kind == "pool":
        return {}
    if children != (kind == "conv"):
        expected = "one incoming edge" if kind == "conv" else "no incoming edge at an input"
        raise unexpected(_place(name), expected, children)
    if kind == "conv":
        return {"conv": attributes.get("matrix", attributes.get("shape"))}
    size = to_integer(attributes.get("size"), _place(name) / "size", least=1)
    variable = {"variable": attributes["variable"]} if "variable" in attributes else {}
    return {"input": size, **variable}
