"""A tensor that is a sum of Z rank-one terms is computed by a shallow network of width Z."""

from typing import NamedTuple

from cacsym.check.core.facts import AtLeast, AtMost, Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.products import Product
from cacsym.check.core.refusals import Place
from cacsym.check.core.table import Rule
from cacsym.check.network.circuits import Circuit
from cacsym.check.network.matricizations import Matricization, read_name
from cacsym.check.network.tensors import TensorNetwork


class Terms(NamedTuple):
    """Indices that are said to leave a product of vectors once they are fixed."""

    place: Place
    indices: frozenset[int]


def read_terms(upper: Field, about: Matricization[TensorNetwork]) -> Terms:
    indices = upper.only("rule", "indices")["indices"]
    return Terms(indices, indices.subset(len(about.network.sizes)))


def shallow_from_indices(
    terms: Terms, about: Matricization[TensorNetwork], rank: AtLeast
) -> AtMost:
    """Fix some indices. If no two variables are still joined, each choice leaves one term."""
    require_separated(terms, about.network)
    width = Product((about.network.sizes[index], 1) for index in terms.indices)
    return AtMost("terms_are_products", about.valid, Fact("shallow_from_indices"), bound=width)


def require_separated(terms: Terms, network: TensorNetwork) -> None:
    """From each variable in turn, mark all the tensors and free indices that it reaches."""
    holders = network.holders()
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


def shallow_from_terms(place: Place, about: Matricization[Circuit], rank: AtLeast) -> AtMost:
    """Multiply the circuit out: one term for each choice of a channel in its lowest pools.

    A pool counts if a convolution reads it and it has a child with one input, at any nesting.
    """
    circuit, widths = about.network, []
    has_single: set[int] = set()
    for number, node in enumerate(circuit.nodes):
        over_single = not has_single.isdisjoint(node.children)
        if node.inputs == 1 or (node.kind == "pool" and over_single):
            has_single.add(number)
        elif over_single:
            widths.append((circuit.nodes[node.children[0]].width, circuit.occurrences[number]))
    return AtMost("shallow_from_terms", about.valid, bound=Product(widths), y=circuit.y)


def shallow_from_entries(place: Place, about: Matricization[Circuit], rank: AtLeast) -> AtMost:
    """Fix a value for every input but a largest. What remains is a vector, so one term."""
    circuit = about.network
    nodes = zip(circuit.nodes, circuit.occurrences, strict=True)
    sizes = [(node.width, count) for node, count in nodes if node.kind == "input"]
    width = Product([*sizes, (max(circuit.distinct_sizes()), -1)])
    return AtMost("shallow_from_entries", about.valid, bound=width, y=circuit.y)


TERMS = Rule(read_terms, shallow_from_indices)
TERMS_OF_CIRCUIT = Rule(read_name, shallow_from_terms)
ENTRIES = Rule(read_name, shallow_from_entries)
