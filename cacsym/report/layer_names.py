"""What cirkit calls a network's layers. That follows from the structure alone."""

import networkx as nx

from cacsym.network.convnet import Conv, Convnet, Pool, distinct_nodes
from cacsym.network.tensor_network import TensorNetwork


def circuit_layers(net: Convnet) -> str | None:
    """`cp-t` or `cp`, if all the circuit's layers are of that kind.

    Both have one convolution over each pool. Over each input `cp-t` has one, and `cp` two.
    """
    run: dict[int, int] = {}  # the convolutions in a row that end with a node, by its id
    pooled: list[Convnet] = []
    for node in distinct_nodes(net):
        run[id(node)] = run[id(node.children[0])] + 1 if isinstance(node, Conv) else 0
        if isinstance(node, Pool):
            pooled += node.children
    over_inputs = {run[id(child)] for child in pooled if child.inputs == 1}
    over_pools = {run[id(child)] for child in pooled if child.inputs > 1}
    if run[id(net)] != 1 or not over_pools <= {0, 1} or len(over_inputs) != 1:
        return None
    return {1: "cp-t", 2: "cp"}.get(over_inputs.pop())


def has_tucker_layers(network: TensorNetwork) -> bool:
    """Whether it is a tree of tensors whose leaves are matrices, one for each variable."""
    variables = set(network.variables)
    graph: nx.MultiGraph[object] = nx.MultiGraph()
    for number, tensor in enumerate(network.tensors):
        graph.add_node(("tensor", number))
        graph.add_edges_from((("tensor", number), index) for index in tensor.indices)
    leaves = [t for t in network.tensors if not variables.isdisjoint(t.indices)]
    return (
        network.inputs == len(leaves) < len(network.tensors)
        and all(len(leaf.indices) == 2 for leaf in leaves)
        and all(graph.degree[i] == (1 if i in variables else 2) for i in range(len(network.sizes)))
        and nx.is_tree(graph)
    )
