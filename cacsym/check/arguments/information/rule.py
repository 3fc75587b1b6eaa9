"""A mixture of Z product distributions loses at least I - log Z nats, for a mutual information I.

These rules need python-flint's Arb.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from cacsym.check import prices
from cacsym.check.arguments.information.evidence import (
    Marginal,
    Table,
    Tables,
    read_marginal,
    read_tables,
)
from cacsym.check.core import meter
from cacsym.check.core.facts import AtLeast, Fact
from cacsym.check.core.products import Product
from cacsym.check.core.refusals import Place
from cacsym.check.core.table import Rule
from cacsym.check.engine.balls import BALLS, Balls
from cacsym.check.engine.plans import Deferred
from cacsym.check.engine.rounding import ball_of, power_of
from cacsym.check.engine.sparse import Operand, SparseBalls, contract_in_order
from cacsym.check.engine.tensors import Axis, Sizes, Tensor
from cacsym.check.network import distributions
from cacsym.check.network.distributions import BITS, SMALL_POWER, weight_operands
from cacsym.check.network.matricizations import Claimed, Matricization
from cacsym.check.network.tensors import TensorNetwork
from cacsym.check.precision import working_precision

if TYPE_CHECKING:
    from flint import arb


@dataclass(frozen=True)
class Information(Matricization[TensorNetwork]):
    """The mutual information between the row and the column variables of a distribution."""

    least: Fraction  #: the nats that it is said to reach
    place: Place  #: of that number

    def is_row(self, variable: int) -> bool:
        return self.partition.pattern(variable, 1) == "row"


def _of_marginal(evidence: Marginal, about: Information, distribution: Fact) -> AtLeast:
    """H(R) + H(C) - H(R, C), where R and C are the listed variables of the two sides."""
    with working_precision(BITS):
        joint = distributions.marginal(about.network, *evidence)
        rows = joint.arranged(*filter(about.is_row, evidence.variables))
        columns = joint.arranged(*(v for v in evidence.variables if not about.is_row(v)))
        total = distributions.require_mass(about.network, rows.total)
        nats = (_x_log_x(joint) - _x_log_x(rows) - _x_log_x(columns)) / total + total.log()
        premises = distribution, Fact("marginal_has_less_information")
        return _confirmed("information_of_marginal", about, nats, *premises)


def _x_log_x(tensor: Balls) -> arb:
    from flint import arb

    meter.spend(prices.elementary(len(tensor.entries)))
    return sum((x * x.log() for x in tensor.entries if not x.is_zero()), arb(0))


def _of_tables(evidence: Tables, about: Information, distribution: Fact) -> AtLeast:
    """With f the product of the tables: E[log f] under P, less log E[f] under its two marginals."""
    network, tables = about.network, evidence.tables

    def second(index: int) -> Axis:
        return "second", index

    def on_its_copy(variable: int) -> Axis:
        index = network.variables[variable]
        return index if about.is_row(variable) else second(index)

    with working_precision(BITS):
        total = distributions.weighted_sum(network, evidence.sum_order)
        distributions.require_mass(network, total)
        first = weight_operands(network)
        powers = _operands(tables, -SMALL_POWER, network.variables.__getitem__)
        joint = contract_in_order(first + powers, evidence.joint_order).total / total
        both = first + weight_operands(network, second) + _operands(tables, 1, on_its_copy)
        product = contract_in_order(both, evidence.product_order).total / total**2
        nats = -joint.log() / ball_of(SMALL_POWER) - product.log()
        premises = distribution, Fact("donsker_varadhan")
        return _confirmed("information_from_tables", about, nats, *premises)


def _operands(
    tables: Sequence[Table], power: Fraction | int, axis: Callable[[int], Axis]
) -> list[Deferred[Operand]]:
    """For each table, a matrix of 0 and 1 from each variable's `axis` to its bins, and a power of
    the table."""
    operands: list[Deferred[Operand]] = []
    for number, table in enumerate(tables):
        binned: list[Axis] = [("bin", number, variable) for variable in table.variables]
        for variable, bins, target in zip(table.variables, table.bins, binned, strict=True):
            sizes = {axis(variable): len(bins), target: max(bins) + 1}
            operands.append(Deferred(sizes, partial(_binning, sizes, bins)))
        sizes = dict(zip(binned, table.shape, strict=True))
        operands.append(Deferred(sizes, partial(_power, table, power, sizes)))
    return operands


def _binning(sizes: Sizes, bins: Sequence[int]) -> SparseBalls:
    from flint import arb

    meter.spend(prices.ball_conversion(len(bins), BITS))
    return SparseBalls(sizes, [(state, number, arb(1)) for state, number in enumerate(bins)])


def _power(table: Table, power: Fraction | int, sizes: Sizes) -> Balls:
    BALLS.require_room(count := len(table.logarithms))
    meter.spend(prices.byte_table(count))
    unit = ball_of(table.unit * power)
    values = {entry: (unit * entry).exp() for entry in set(table.logarithms)}
    return Tensor(sizes, list(map(values.__getitem__, table.logarithms)), BALLS)


def _confirmed(lemma: str, about: Information, nats: arb, *premises: Fact) -> AtLeast:
    """The claimed information, if `nats` certainly reaches it. A claim of 0 always holds."""
    holds = about.least == 0 or nats >= ball_of(about.least)
    distributions.require_bound(about.place, holds, "the mutual information", nats)
    return AtLeast(lemma, about.valid, *premises, bound=Product.of(about.least), found=nats)


def components(about: Information, information: Fact, loss: Fraction, least: Claimed) -> AtLeast:
    """The claimed number of components, if it is at most exp(I - loss) rounded up."""
    if least.value != Product.of(1):
        with working_precision(BITS):
            bound = ball_of(about.least - loss).exp()
            holds = power_of(least.value) - 1 < bound
            distributions.require_bound(least.place, holds, "the number of components", bound)
    return AtLeast("mixture_loses_information", information, bound=least.value, loss=loss)


MARGINAL = Rule(read_marginal, _of_marginal)
TABLES = Rule(read_tables, _of_tables)
