"""Fitting tables, whose product f makes E_P[log f] - log E_Q[f] a bound on a mutual information.

Q is the product of P's two marginals. With the other tables fixed, the best one gives Q·f the
marginal that P has on its variables. So a sweep over the tables is iterative proportional fitting.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from math import inf, prod
from typing import NamedTuple

import numpy as np

from cacsym.bounds.information.distribution import Distribution, normalized, ratios
from cacsym.bounds.information.groups import Group
from cacsym.certificate.distributions import ByTables, LogTable
from cacsym.engine.floats import Array
from cacsym.engine.mass_prices import contraction_price
from cacsym.engine.masses import Mass, PlanSweep, contract
from cacsym.engine.plan import ContractionPlan, Planner
from cacsym.engine.trees import Tree
from cacsym.engine.upwards import plan_upwards
from cacsym.network.partition import Partition

#: The units that a table's logarithms may have. Each is stored as one signed byte.
_UNITS = [Fraction(1, 4**power) for power in range(1, 8)] + [Fraction(1, 8)]


class _TablesOnNetwork(NamedTuple):
    plan: ContractionPlan
    operands: list[Mass]  #: with tables of ones
    tables: list[int]  #: their numbers among the operands
    price: float


def _layout(
    distribution: Distribution, tree: Tree, groups: Sequence[Group], sides: Sequence[bool] | None
) -> _TablesOnNetwork:
    """The tables on the network; or with `sides` on two copies, of which the first has the rows."""
    network, copies = distribution.network, 1 if sides is None else 2
    shift, sizes = len(network.sizes), list(network.sizes) * copies
    weights = [
        tensor._replace(indices=tuple(index + copy * shift for index in tensor.indices))
        for copy in range(copies)
        for tensor in distribution.tensors
    ]
    operands, tables = list(weights), {}
    for group in groups:
        axes = tuple(range(len(sizes), len(sizes) + len(group.variables)))
        sizes += group.shape
        for variable, bins, axis in zip(group.variables, group.bins, axes, strict=True):
            index = network.variables[variable] + shift * bool(sides and not sides[variable])
            operands.append(Mass(np.eye(sizes[axis])[list(bins)], (index, axis)))
        tables[len(operands)] = [network.variables[variable] for variable in group.variables]
        operands.append(Mass(np.broadcast_to(1.0, group.shape), axes))
    planner = Planner([operand.indices for operand in operands], (), sizes)
    plan = plan_upwards(planner, network, tree, copies, tables)
    entries = sum(prod(group.shape) for group in groups)
    return _TablesOnNetwork(
        plan, operands, list(tables), contraction_price(plan, weights) + 2 * entries
    )


class Tables:
    """Groups of variables in a tree, before any partition is chosen."""

    def __init__(self, distribution: Distribution, tree: Tree, groups: Sequence[Group]) -> None:
        self.distribution, self.tree, self.groups = distribution, tree, groups
        self.joint = _layout(distribution, tree, groups, None)

    @cached_property
    def marginals(self) -> list[Array]:
        """The distribution of each group's bins."""
        plan, operands, tables, _ = self.joint
        pairs = zip(tables, PlanSweep(plan, operands, set(tables)).environments(), strict=True)
        return [normalized(rest.arranged(operands[number].indices)) for number, rest in pairs]


class TableFit:
    """The tables for one partition. `price` is known before any float is computed."""

    def __init__(self, tables: Tables, rows: Partition) -> None:
        self.tables, self.rows, self.nats = tables, rows, -inf
        distribution = tables.distribution
        sides = rows.sides(distribution.network.inputs)
        self._product = _layout(distribution, tables.tree, tables.groups, sides)
        self.price = distribution.price + tables.joint.price + self._product.price
        self._logarithms: dict[int, Array] = {}

    @cached_property
    def _sweep(self) -> PlanSweep:
        return PlanSweep(self._product.plan, self._product.operands, set(self._product.tables))

    def improve(self, sweeps: int) -> float:
        """Sweep until that gains little, and return the bound in nats."""
        wanted = dict(zip(self._product.tables, self.tables.marginals, strict=True))

        def update(number: int, rest: Mass) -> Mass:
            axes = self._product.operands[number].indices
            self._logarithms[number] = ratios(wanted[number], normalized(rest.arranged(axes)))
            return Mass(np.exp(self._logarithms[number]), axes)

        for _ in range(sweeps):
            before = self.nats
            self._sweep.visit(update)
            self.nats = self._bound(self._logarithms, self._sweep.log_total)
            if self.nats - before <= 1e-3 * abs(self.nats):
                break
        return self.nats

    def _bound(self, logarithms: dict[int, Array], log_product: float) -> float:
        pairs = zip(self._product.tables, self.tables.marginals, strict=True)
        mean = sum(float((marginal * logarithms[number]).sum()) for number, marginal in pairs)
        bound = mean - log_product + 2 * self.tables.distribution.log_total
        return bound if bound < inf else -inf

    def rounded(self) -> tuple[float, ByTables]:
        """The evidence, and the nats that floats find it to give."""
        product, tables = self._product, self.tables
        operands, logarithms, stored = list(product.operands), {}, []
        for number, group, marginal in zip(
            product.tables, tables.groups, tables.marginals, strict=True
        ):
            unit, entries = _in_bytes(self._logarithms[number], marginal)
            logarithms[number] = entries * float(unit)
            operands[number] = Mass(np.exp(logarithms[number]), operands[number].indices)
            stored.append(LogTable(group.variables, group.bins, unit, entries.tobytes()))
        orders = tables.distribution.plan.order, tables.joint.plan.order, product.plan.order
        nats = self._bound(logarithms, contract(product.plan, operands).log_total)
        return nats, ByTables(stored, *orders)


def _in_bytes(logarithms: Array, marginal: Array) -> tuple[Fraction, Array]:
    """The unit that loses least, and the logarithms in that unit."""
    others = marginal * np.exp(-logarithms)  # the marginal of Q times the other tables
    others = np.where(marginal > 0, others, max(0, 1 - others.sum()) / marginal.size)

    def entries(unit: Fraction) -> Array:
        return np.rint(logarithms / float(unit)).clip(-128, 127).astype(np.int8)

    def bound(unit: Fraction) -> float:
        values = entries(unit) * float(unit)
        return float((marginal * values).sum() - np.log((others * np.exp(values)).sum() + 1e-300))

    best = max(_UNITS, key=bound)
    return best, entries(best)
