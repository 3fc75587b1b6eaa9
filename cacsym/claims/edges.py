"""`certify --against self`: the width that each edge of a network's own tree needs."""

from cacsym.certificate import Plan
from cacsym.engine.trees import as_tree
from cacsym.errors import InputError, NoProofError
from cacsym.network import Network
from cacsym.network.tensor_network import TensorNetwork, as_tensor_network


def plan(network: Network | TensorNetwork, epsilon: object, budget: int) -> Plan:
    if as_tree(as_tensor_network(network)) is None:
        raise InputError(
            "this network has a cycle, so cutting one index does not split its variables, and it "
            "has no edges in this sense; bound the rank of a partition with rank, or the width of "
            "a tree with --against chain"
        )
    raise NoProofError("no rule bounds the edges of a tree")
