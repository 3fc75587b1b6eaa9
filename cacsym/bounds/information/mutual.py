"""The best lower bound on a mutual information that the checker can afford, and its partition.

Up to `MOST_STATES` states it is the information itself. Otherwise a tree gets tables on groups of
variables, and any network the marginal of a few variables that say much about each other.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain
from math import inf, log, prod
from typing import NamedTuple

import numpy as np

from cacsym.bounds.information.distribution import (
    Distribution,
    MarginalPlan,
    entropy,
    information,
)
from cacsym.bounds.information.groups import Binning, binned, neighbourhoods
from cacsym.bounds.information.tables import TableFit, Tables
from cacsym.bounds.search import Search
from cacsym.certificate.distributions import ByMarginal, ByTables
from cacsym.engine.floats import Array
from cacsym.engine.mass_prices import distribution_allowance
from cacsym.engine.trees import Tree
from cacsym.errors import LimitError
from cacsym.network.partition import Partition

#: The checker's work for each unit of the budget, beyond this many times the network's sum.
_WORK, _SUMS = 100_000, 12
_GROUP_SIZES = (2, 4, 8, 16)
_TABLE_SIZES = (2**16, 2**14, 2**12, 2**10, 2**8, 2**6, 2**4)
_FEW_STATES = 2**18
_TRIAL_SWEEPS, _SWEEPS = 2, 12
#: The entries that the search for a partition reads: of one marginal, and of all the tables.
_ENTRIES_TO_SEARCH = 2**28


class InformationBound(NamedTuple):
    nats: float  #: as floats find them
    rows: Partition
    evidence: ByMarginal | ByTables


def best_information(
    distribution: Distribution, rows: Partition | None, suggested: Sequence[Partition], budget: int
) -> InformationBound:
    """For these rows; or else for the best partition that is found, starting from `suggested`."""
    allowance = distribution_allowance(distribution.network) * 3 // 4
    if (whole := distribution.plan_whole()) and whole.price <= allowance:
        return _of_marginal(distribution, whole, rows)
    work, found = min(allowance, budget * _WORK + _SUMS * distribution.price), []
    if distribution.tree and (fit := _fit(distribution, distribution.tree, rows, suggested, work)):
        nats, evidence = fit.rounded()
        found.append(InformationBound(nats, fit.rows, evidence))
    if not found or found[0].nats < log(_FEW_STATES) / 2:  # no marginal gives more than that
        found.append(_of_marginal(distribution, _few(distribution, rows, work), rows))
    return max(found, key=lambda each: each.nats)


def _of_marginal(
    distribution: Distribution, planned: MarginalPlan, rows: Partition | None
) -> InformationBound:
    joint, variables = distribution.marginal(planned), planned.variables
    if rows is None:
        axes = _best_axes(joint, _ENTRIES_TO_SEARCH)
        rows = Partition.listing([variables[axis] for axis in axes] or [0])
    inputs = distribution.network.inputs
    axes = [axis for axis, variable in enumerate(variables) if rows.is_row(variable, inputs)]
    return InformationBound(
        information(joint, axes), rows, ByMarginal(variables, planned.plan.order)
    )


def _best_axes(joint: Array, entries: int) -> list[int]:
    """The axes that say most about the others, as far as reading this many entries finds."""
    if joint.ndim < 2:
        return []
    whole = entropy(joint)
    search = Search(joint.ndim, lambda rows: information(joint, rows.variables(joint.ndim), whole))
    tries = entries // (joint.size + 2**14)
    return search.explore([Partition("even")], tries)[0].variables(joint.ndim)


def _fit(
    distribution: Distribution,
    tree: Tree,
    rows: Partition | None,
    suggested: Sequence[Partition],
    work: float,
) -> TableFit | None:
    """Take ever larger groups while that gains, then try the suggested partitions on the best."""
    binnings, best = list(map(Binning, distribution.profiles)), None
    for most in _GROUP_SIZES:
        if fit := next(_affordable(distribution, tree, binnings, rows, most, work), None):
            if best and fit.improve(_TRIAL_SWEEPS) <= best.nats:
                break
            best = fit
            best.improve(_TRIAL_SWEEPS * (best.nats == -inf))
    if best is None:
        return None
    fits, tables = {best.rows: best}, best.tables

    def score(rows: Partition) -> float:
        if rows not in fits and (fit := TableFit(tables, rows)).price <= work:
            fits[rows] = fit
            fit.improve(_TRIAL_SWEEPS)
        return fits[rows].nats if rows in fits else -inf

    search = Search(distribution.network.inputs, score)
    best = fits[search.explore([best.rows, *suggested], tries=0)[0]]
    best.improve(_SWEEPS)
    return best


def _affordable(
    distribution: Distribution,
    tree: Tree,
    binnings: Sequence[Binning],
    rows: Partition | None,
    most: int,
    work: float,
) -> Iterator[TableFit]:
    """The fits with up to `most` variables in a table, from the largest tables down."""
    network, tried = distribution.network, None
    useful = [variable for variable, binning in enumerate(binnings) if binning.count > 1]
    sets = neighbourhoods(network, tree, useful, most)
    for entries in (size for size in _TABLE_SIZES if size >= 2**most):
        groups = [binned(variables, binnings, entries) for variables in sets]
        if rows is None:
            groups = [group for group in groups if len(group.variables) > 1]
        else:
            sides = ({rows.is_row(v, network.inputs) for v in g.variables} for g in groups)
            groups = [g for g, found in zip(groups, sides, strict=True) if len(found) == 2]
        if groups and groups != tried and sum(prod(g.shape) for g in groups) < work / 16:
            tried, tables = groups, Tables(distribution, tree, groups)
            if tables.joint.price > work:
                continue
            alternate = Partition.listing(v for group in groups for v in group.variables[::2])
            if (fit := TableFit(tables, rows or alternate)).price <= work:
                chosen = fit if rows else TableFit(tables, _locally_best(tables))
                yield chosen if chosen.price <= work else fit


def _locally_best(tables: Tables) -> Partition:
    """Each group parted so that its two sides say most about each other."""
    entries = _ENTRIES_TO_SEARCH // 2 // len(tables.groups)
    return Partition.listing(
        group.variables[axis]
        for group, marginal in zip(tables.groups, tables.marginals, strict=True)
        for axis in _best_axes(marginal, entries)
    )


def _few(distribution: Distribution, rows: Partition | None, work: float) -> MarginalPlan:
    """The marginal of as many of the first `_related` variables as the checker can afford."""
    variables = list(_related(distribution, rows))
    for count in range(len(variables), -1, -1):
        if (planned := distribution.plan_marginal(variables[:count])).price <= work:
            return planned
    raise LimitError("no marginal of this network is within the checker's limit on work")


def _related(distribution: Distribution, rows: Partition | None) -> Iterator[int]:
    """Variables from the two sides in turn. Each says most about those from the other side so far.

    That is judged by one question about each of those: whether its state is among the likeliest.
    """
    network, sweep = distribution.network, distribution.sweep()
    alone, sizes = distribution.marginals(sweep), np.array(network.input_sizes)
    first, sides = len(distribution.tensors), rows and np.array(rows.sides(network.inputs))
    scores = np.array([list(map(entropy, alone))] * 2) * 1e-9
    room, is_free = _FEW_STATES, sizes > 1
    for side in chain.from_iterable([(0, 1)] * _FEW_STATES.bit_length()):
        allowed = is_free & (sizes <= room) & (True if sides is None else sides == side)
        if not allowed.any():
            continue
        variable = int(np.where(allowed, scores[side], -1).argmax())
        yield variable
        room, is_free[variable] = room // int(sizes[variable]), False
        order = (-alone[variable]).argsort()
        answer = np.zeros(sizes[variable])
        answer[order[: 1 + int(abs(alone[variable][order].cumsum() - 0.5).argmin())]] = 1
        vectors = {first + v: distribution.operands[first + v] for v in range(network.inputs)}
        sweep.up(vectors | {first + variable: distribution.vector(variable, answer)})
        chance = float(alone[variable] @ answer)
        for other, given in enumerate(distribution.marginals(sweep)):
            joint = np.array([chance * given, alone[other] - chance * given]).clip(0)
            scores[1 - side, other] += max(0, information(joint, [0]))
