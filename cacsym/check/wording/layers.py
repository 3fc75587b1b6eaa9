"""The name of a network's layers, as cirkit has them. It follows from the structure alone."""

from collections import Counter

from cacsym.check.values.circuits import Circuit
from cacsym.check.values.tensors import Subject, TensorNetwork


def layer_name(subject: Subject) -> str | None:
    """None if the network has other layers, or is named by its `rs`."""
    if isinstance(subject, TensorNetwork):
        return "Tucker" if _has_tucker_layers(subject) else None
    return None if subject.rs else _circuit_layers(subject)


def _circuit_layers(circuit: Circuit) -> str | None:
    """Both have one convolution over each pool. Over each input `cp-t` has one, and `cp` two."""
    nodes = circuit.nodes
    run: list[int] = []  # for each node, the convolutions in a row that end with it
    for node in nodes:
        run.append(run[node.children[0]] + 1 if node.kind == "conv" else 0)
    pooled = {child for node in nodes if node.kind == "pool" for child in node.children}
    over_inputs = {run[child] for child in pooled if nodes[child].inputs == 1}
    over_pools = {run[child] for child in pooled if nodes[child].inputs > 1}
    if run[-1] != 1 or not over_pools <= {0, 1} or len(over_inputs) != 1:
        return None
    return {1: "cp-t", 2: "cp"}.get(over_inputs.pop())


def _has_tucker_layers(network: TensorNetwork) -> bool:
    """Whether it is a tree of tensors whose leaves are matrices, one for each variable."""
    variables = set(network.variables)
    holders = Counter(index for tensor in network.tensors for index in tensor.indices)
    if any(count != (1 if index in variables else 2) for index, count in holders.items()):
        return False
    leaves = [t for t in network.tensors if not variables.isdisjoint(t.indices)]
    if any(len(leaf.indices) != 2 for leaf in leaves):
        return False
    if not network.inputs == len(leaves) < len(network.tensors):
        return False
    # Take the leaves away, then each tensor that has one index left. Only a tree leaves no index.
    left = [set(tensor.indices) - variables for tensor in network.tensors]
    ends: dict[int, list[set[int]]] = {}
    for indices in left:
        for index in indices:
            ends.setdefault(index, []).append(indices)
    pending, removed = [indices for indices in left if len(indices) == 1], 0
    while pending:
        if indices := pending.pop():
            index = indices.pop()
            for other in ends[index]:
                if index in other:
                    other.remove(index)
                    removed += 1
                    pending += [other] * (len(other) == 1)
    return removed == len(holders) - len(variables) == len(network.tensors) - 1
