"""The evidence for a mutual information: a few variables to enumerate, or tables."""

from array import array
from collections.abc import Sequence
from fractions import Fraction
from math import prod
from typing import NamedTuple

from cacsym.check import limits
from cacsym.check.core.fields import Field
from cacsym.check.engine.plans import Order, read_order
from cacsym.check.network.distributions import read_marginal_order, read_sum_order
from cacsym.check.network.matricizations import Matricization
from cacsym.check.network.tensors import TensorNetwork


class Marginal(NamedTuple):
    variables: Sequence[int]
    order: Order


class Table(NamedTuple):
    """A positive function of some variables, through their bins: exp(`unit` * an entry)."""

    variables: Sequence[int]
    bins: Sequence[Sequence[int]]  #: for each variable, the bin of each state
    unit: Fraction
    logarithms: Sequence[int]  #: from -128 to 127; the last variable's bin is fastest

    @property
    def shape(self) -> list[int]:
        return [max(bins) + 1 for bins in self.bins]


class Tables(NamedTuple):
    tables: Sequence[Table]
    sum_order: Order
    joint_order: Order  #: for the tensors, then each table's matrices of bins and the table
    product_order: Order  #: the same, with two copies of the tensors


def read_marginal(evidence: Field, about: Matricization[TensorNetwork]) -> Marginal:
    network = about.network
    variables = _variables(evidence.only("rule", "variables", "order")["variables"], network)
    return Marginal(variables, read_marginal_order(evidence["order"], network, variables))


def read_tables(evidence: Field, about: Matricization[TensorNetwork]) -> Tables:
    evidence.only("rule", "tables", "sum_order", "joint_order", "product_order")
    network = about.network
    tables = [_table(entry, network) for entry in evidence["tables"].items()]
    more = sum(len(table.variables) + 1 for table in tables)
    return Tables(
        tables,
        read_sum_order(evidence["sum_order"], network),
        read_order(evidence["joint_order"], len(network.tensors) + more),
        read_order(evidence["product_order"], 2 * len(network.tensors) + more),
    )


def _variables(field: Field, network: TensorNetwork) -> list[int]:
    variables = sorted(field.subset(network.inputs))
    field.limit(len(variables), limits.MAX_TABLE_VARIABLES, "variables in a table")
    return variables


def _table(entry: Field, network: TensorNetwork) -> Table:
    entry.only("variables", "bins", "unit", "logarithms")
    variables, bins = _variables(entry["variables"], network), []
    for variable, listed in zip(variables, entry["bins"].items(len(variables)), strict=True):
        size = network.sizes[network.variables[variable]]
        bins.append([state.integer(0, size - 1) for state in listed.items(size)])
    if (unit := entry["unit"].positive()) > 1:
        entry["unit"].expected("a number up to 1")
    data = entry["logarithms"].base64(prod(max(each) + 1 for each in bins))
    return Table(variables, bins, unit, array("b", data))
