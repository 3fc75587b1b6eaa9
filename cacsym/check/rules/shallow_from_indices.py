"""Fix some indices. If no two variables are still joined, each choice leaves one rank-one term."""

from cacsym.check.arithmetic.products import Product
from cacsym.check.values.facts import AtMost, Fact
from cacsym.check.values.tensor_evidence import Terms
from cacsym.check.values.tensors import TensorNetwork


def shallow_from_indices(network: TensorNetwork, terms: Terms, valid: Fact) -> AtMost:
    """From each variable in turn, claim all the tensors and free indices that it reaches."""
    holders: list[list[int]] = [[] for _ in network.sizes]
    for number, tensor in enumerate(network.tensors):
        for index in tensor.indices:
            holders[index].append(number)
    owners: dict[int, int] = {}  # the variable that reaches an index
    visited: set[int] = set()
    for variable, start in enumerate(network.variables):
        if start in owners:
            terms.place.reject(f"variables {owners[start]} and {variable} are still joined")
        pending = [start]
        while pending:
            index = pending.pop()
            if index not in owners and index not in terms.indices:
                owners[index] = variable
                reached = set(holders[index]) - visited
                visited |= reached
                pending += (i for number in reached for i in network.tensors[number].indices)
    width = Product((network.sizes[index], 1) for index in terms.indices)
    return AtMost("terms_are_products", valid, Fact("shallow_from_indices"), bound=width)
