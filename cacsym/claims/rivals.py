"""The rival that a claim names: a tree by `--against`, or a depth by `--against-depth`."""

from collections import Counter

from cacsym.check import limits
from cacsym.engine.trees import Tree, as_tree
from cacsym.errors import InputError, LimitError
from cacsym.files.load import load_shape
from cacsym.files.numbers import to_integer
from cacsym.network import Network
from cacsym.network.rival import Rival
from cacsym.network.tensor_network import TensorNetwork, as_tensor_network, with_variables_of


def read_rival(against: object, network: Network | TensorNetwork) -> Rival:
    """`against` is "chain", or a network of which only the tree counts.

    >>> from cacsym import load_network
    >>> read_rival("ai,ibj,jc->abc", load_network("abc->abc", width=2))
    Rival(parents=(1, 2), variables=(0, 1, 2), is_chain=False)
    """
    if network.inputs < 2:
        raise InputError("a tree on one variable has no edge, and so no width to bound")
    if network.inputs > limits.MAX_RIVAL_VARIABLES:
        raise LimitError(
            f"a claim against a tree lists the rows of an edge, and is limited to "
            f"{limits.MAX_RIVAL_VARIABLES:,} variables; use fewer inputs, or --against-depth"
        )
    if isinstance(against, str) and against == "chain":
        return Rival.chain(network.inputs)
    try:
        other = load_shape(against)
    except InputError as error:
        raise InputError(f"against (self, chain or a network): {error}") from None
    if other.inputs != network.inputs:
        raise InputError(
            f"against: the rival has {other.inputs:,} variables, and the network has "
            f"{network.inputs:,}; they must have the same"
        )
    tensors = as_tensor_network(with_variables_of(network, other))
    root = 0 if isinstance(other, Network) else tensors.variables[-1]  # a circuit keeps its top
    if (tree := as_tree(tensors, [root])) is None:
        raise InputError(
            "against: the rival has a cycle, so cutting one index does not split its variables; "
            "give a tree, or bound the rank of a partition with rank"
        )
    return _reduced(tensors, tree)


def _reduced(network: TensorNetwork, tree: Tree) -> Rival:
    """One edge for each way in which parting a tensor from a shared index splits the variables.

    Index i is node i of the network's graph, and tensor t is node ~t.
    """
    below = Counter(network.variables)  # the variables at or below each node
    joined = Counter[int]()  # the most of them that one edge at or below the node has as its rows
    links = []  # each node with its parent and the index between them, from the leaves up
    for tensor, parent, children in tree.branches:
        links += [(child, ~tensor, child) for child in children] + [(~tensor, parent, parent)]
    numbers: dict[int, int] = {}  # of the nodes that stay
    for node, above, index in links:
        below[above] += below[node]
        if len(network.holders[index]) > 1 and joined[node] < below[node] < network.inputs:
            numbers[node], joined[node] = len(numbers), below[node]
        joined[above] = max(joined[above], joined[node])
    if below[tree.roots[0]] < network.inputs:
        raise InputError("against: the rival falls into separate parts; join them into one tree")
    if not numbers:
        raise InputError("against: the rival has no edge, since one tensor holds all its variables")
    owners, parents = {tree.roots[0]: len(numbers)}, [0] * len(numbers)
    for node, above, _ in reversed(links):
        if above in owners:
            owners[node] = numbers.get(node, owners[above])
            if node in numbers:
                parents[numbers[node]] = owners[above]
    variables, root = tuple(owners[index] for index in network.variables), len(numbers)
    if root not in variables and parents.count(root) == 2:  # its two edges split alike
        parents = [min(parent, root - 1) for parent in parents[:-1]]
    return Rival(tuple(parents), variables)


def read_depth(against_depth: object) -> int:
    return to_integer(against_depth, "the depth to compare with", least=1)
