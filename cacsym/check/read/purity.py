"""Reading the evidence for the purity bound."""

from dataclasses import replace

from cacsym.check import prices
from cacsym.check.arithmetic.meter import Budget
from cacsym.check.read.fields import Field
from cacsym.check.read.steps import read_side
from cacsym.check.read.weights import read_integer_rows
from cacsym.check.values.circuits import Circuit, Partition
from cacsym.check.values.purity import Filter, Leaf, Purity
from cacsym.check.values.tensors import Subject, as_tensors, count_given
from cacsym.check.values.trees import as_tree


def read_purity(lower: Field, subject: Subject, partition: Partition) -> Purity:
    lower.only("rule", "bound", "roots", "filters", *["steps"] * isinstance(subject, Circuit))
    if subject.weights is None:
        lower["rule"].reject("the purity bound needs given weights")
    network = as_tensors(subject, lower)
    if isinstance(subject, Circuit) and subject.variables:  # its partition counts from the left
        network = replace(network, variables=tuple(network.variables[v] for v in subject.variables))
    bound, last = lower["bound"].bound(), len(network.sizes) - 1
    roots = tuple(root.integer(0, last) for root in lower["roots"].items())
    if as_tree(network, lower, roots).roots != roots:
        lower["roots"].expected("one index of each connected part")
    filters: dict[Leaf, Filter] = {}
    for entry in lower["filters"].items():
        leaf = Leaf(entry.only("index", "side", "rows")["index"].integer(0, last), read_side(entry))
        if leaf in filters:
            entry.reject("this leaf has a filter already")
        matrix, size = read_integer_rows(entry["rows"])[0], network.sizes[leaf.at]
        if matrix.shape[1] != size or matrix.shape[0] > size:
            entry["rows"].expected(f"at most {size} rows of {size} integers")
        filters[leaf] = Filter(entry, matrix)
    return Purity(lower, network, network.ends(partition), bound, roots, filters)


def purity_budget(evidence: Purity) -> Budget:
    return Budget(evidence.place, prices.ball_allowance(count_given(evidence.network)))
