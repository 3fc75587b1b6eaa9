"""Choosing the partition for a shallow network's width: any will do, so the highest rank is best.

The partitions that the shape suggests come first. If their bound is below a width that suffices,
the search goes on: to those that the ranks of the given matrices suggest, then to every partition
where the inputs are few, and otherwise to moving one variable at a time.
"""

from collections.abc import Iterable
from contextlib import suppress

from cacsym.bounds.circuits import partitions as search
from cacsym.bounds.circuits.terms import sufficient_width
from cacsym.bounds.matricization import Matricization
from cacsym.engine.steps import Bound
from cacsym.meter import Meter, TooCostly
from cacsym.network import Network
from cacsym.network.partition import Partition

FEW_INPUTS = 10
MAX_SEARCH_WORK = 60_000_000
#: What it counts for, in the checker's units, to place a partition and to try its arguments.
_PLACING, _TRYING = 500, 4000


def best_partition(network: Network, budget: int) -> tuple[Matricization, Bound]:
    first, *others = [Partition("even")] if network.rs else search.good_partitions(network)
    contest = _Contest(Matricization(network, first, budget))
    for rows in others:
        # At given weights and past the budget, another of these would stop at the same budget.
        if network.weights is None or contest.bound.rank < budget:
            contest.enter([rows])
    if contest.is_decided() or network.inputs > search.MAX_INPUTS:
        return contest.best, contest.bound
    contest.meter = Meter(MAX_SEARCH_WORK)
    if network.weights is not None and network.inputs > 2:  # two inputs have one partition
        contest.enter(search.partitions_for_weights(network))
    if network.inputs <= FEW_INPUTS:
        contest.enter(Partition.every(network.inputs))
    elif network.weights is not None:
        contest.climb()
    return contest.best, contest.bound


class _Contest:
    """The best partition so far. Rivals are tried while `meter` lasts. It starts unlimited."""

    def __init__(self, first: Matricization) -> None:
        self.network, self.meter = first.network, Meter(2**63)
        self.tried = {first.rows}
        self._crown(first, first.lower_bound())

    def _crown(self, best: Matricization, bound: Bound) -> None:
        self.best, self.bound = best, bound
        self.ceiling = sufficient_width(self.network, bound).width

    def is_decided(self) -> bool:
        return self.bound.rank == self.ceiling or self.meter.left <= 0

    def enter(self, partitions: Iterable[Partition]) -> None:
        """Try those whose cut leaves room for a higher rank, the highest cut first."""
        rivals = []
        for rows in partitions:
            if rows not in self.tried and not self.is_decided():
                self.tried.add(rows)
                self.meter.charge(_PLACING * self.network.inputs)
                rivals.append(Matricization(self.network, rows, self.best.budget))
        for rival in sorted(rivals, key=lambda rival: rival.cut_cost, reverse=True):
            if self.is_decided() or rival.cut_cost <= self.bound.rank:
                break
            with suppress(TooCostly):
                if (bound := rival.lower_bound(self.bound.rank)).rank > self.bound.rank:
                    self._crown(rival, bound)
            self.meter.charge(rival.work + _TRYING * self.network.inputs)

    def climb(self) -> None:
        """Move single variables while that helps, if it is the weights that hold the rank down."""
        inputs, start, budget = self.network.inputs, None, self.best.budget
        while start is not self.best and self.bound.rank < self.best.cut_cost.at_most(budget):
            start = self.best
            for variable in range(inputs):
                if self.is_decided():
                    return
                if rows := set(self.best.rows.variables(inputs)) ^ {variable}:
                    self.enter([Partition.listing(rows)])
