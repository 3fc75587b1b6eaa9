"""The evidence for the purity bound: the roots of the tree, and filters on its leaves."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from cacsym.check.core.fields import Field
from cacsym.check.core.products import Product
from cacsym.check.core.refusals import Place
from cacsym.check.engine.matrices import StoredMatrix
from cacsym.check.network.circuits import Circuit
from cacsym.check.network.matricizations import Matricization
from cacsym.check.network.partitions import Partition, Side, read_side
from cacsym.check.network.spellings import read_integer_rows
from cacsym.check.network.steps import read_weighted_steps
from cacsym.check.network.tensors import Ends, TensorNetwork, as_tensors
from cacsym.check.network.trees import as_tree


class OneSidedLeaf(NamedTuple):
    """All the variables and tensors of one side that hang from the index `at`.

    That index is a root, or a child of a branch that has both sides below it.
    """

    at: int
    side: Side


class Filter(NamedTuple):
    """A map of a leaf's inputs. Each row combines the leaf's channels."""

    place: Place
    matrix: StoredMatrix


class Purity(NamedTuple):
    """The subject in the general form, at given weights, and the rank that it is said to reach."""

    place: Place
    network: TensorNetwork
    ends: Ends
    bound: Product  #: a whole number above 0
    roots: tuple[int, ...]
    filters: Mapping[OneSidedLeaf, Filter]


def read_purity(lower: Field, about: Matricization[TensorNetwork]) -> Purity:
    if about.network.weights is None:
        lower["rule"].reject("the purity bound needs given weights")
    return _purity(lower.only("rule", "bound", "roots", "filters"), about.network, about.partition)


def read_purity_of_circuit(lower: Field, about: Matricization[Circuit]) -> Purity:
    """The evidence speaks of the circuit as a tensor network, and has steps without notes too."""
    circuit, fields = about.network, {"input": ["side"], "conv": ["matrix"], "pool": []}
    if (given := circuit.weights) is None:
        lower["rule"].reject("the purity bound needs given weights")
    read_weighted_steps(lower["steps"], about, fields, given.matrices, given.place)
    network = as_tensors(circuit, lower.only("rule", "bound", "roots", "filters", "steps"))
    if circuit.variables:  # its partition counts the inputs from the left
        network = replace(network, variables=tuple(network.variables[v] for v in circuit.variables))
    return _purity(lower, network, about.partition)


def _purity(lower: Field, network: TensorNetwork, partition: Partition) -> Purity:
    bound, last = lower["bound"].bound(), len(network.sizes) - 1
    roots = tuple(root.integer(0, last) for root in lower["roots"].items())
    if as_tree(network, lower, roots).roots != roots:
        lower["roots"].expected("one index of each connected part")
    filters: dict[OneSidedLeaf, Filter] = {}
    for entry in lower["filters"].items():
        leaf = OneSidedLeaf(
            entry.only("index", "side", "rows")["index"].integer(0, last), read_side(entry)
        )
        if leaf in filters:
            entry.reject("this leaf has a filter already")
        matrix, size = read_integer_rows(entry["rows"])[0], network.sizes[leaf.at]
        if matrix.shape[1] != size or matrix.shape[0] > size:
            entry["rows"].expected(f"at most {size} rows of {size} integers")
        filters[leaf] = Filter(entry, matrix)
    return Purity(lower, network, network.ends(partition), bound, roots, filters)
