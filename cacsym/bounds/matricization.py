"""The best lower bound on one matricization's rank: cheap arguments first, until the cut is met."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from cacsym.bounds import diagonal, sparse
from cacsym.bounds.cut import minimum_cut
from cacsym.bounds.linear import PRIMES
from cacsym.bounds.partition import place
from cacsym.bounds.routing import route
from cacsym.bounds.steps import Bound, Step
from cacsym.bounds.trimming import trim
from cacsym.bounds.witness import papers_witness, shared_witness
from cacsym.errors import LimitError
from cacsym.meter import Meter, TooCostly
from cacsym.network import Network
from cacsym.network.partition import Partition

DEFAULT_BUDGET = 1024
_MAX_UNTRIMMED = 2**12

# What each method may spend: a fixed amount, and more for each given weight. These leave room
# under the checker's limit on work, which counts the same products a little differently.
_WITNESS_WORK = 20_000_000, 0
_SPARSE_WORK = 8_000_000, 2
_DENSE_WORK = 58_000_000, 21


class Matricization:
    """A network with a partition. `budget` is the size of the largest dense minor to try."""

    def __init__(self, network: Network, rows: Partition, budget: int) -> None:
        self.network, self.rows, self.budget = network, rows, budget
        self.placed = place(network, rows)
        self.cut_cost, self.cut = minimum_cut(self.placed)

    def afp_bound(self) -> Bound:
        """The AFP's witness, evaluated."""
        return self._evaluate(papers_witness(self.network, self.placed, 1))

    def witness_bound(self) -> Bound:
        """The best witness with small integers for weights, evaluated."""
        if self.network.shared:
            return self._evaluate(shared_witness(self.network, self.placed))
        return self._evaluate(route(self.placed, self.network.y))

    def lower_bound(self) -> Bound:
        """Without weights: a witness, then minors. With: signs, a diagonal, minors, everything."""
        if self.network.weights is None:
            best = self.witness_bound()
            return self._with_minors(best, self.placed) or best
        weighted = place(self.network, self.rows, with_weights=True)
        marked = diagonal.with_bases(weighted, self.network)
        found = diagonal.positivity(marked, self.network)
        if not self._is_best(found):
            marked = diagonal.with_spans(marked, self.network)
            found = _better(found, self._diagonal(weighted, marked))
        if not self._is_best(found):
            found = self._with_minors(found, weighted)
        if not self._is_best(found) and self._fits(marked):
            with suppress(TooCostly):
                return sparse.evaluate(marked, self.network, self._meter(*_SPARSE_WORK))
        if found is None:
            raise LimitError("evaluating this network is past the limit on work; use fewer weights")
        return found

    def _is_best(self, bound: Bound | None) -> bool:
        return bound is not None and bound.rank == self.cut_cost

    def _evaluate(self, witness: Step) -> Bound:
        try:
            return sparse.evaluate(witness, self.network, self._meter(*_WITNESS_WORK))
        except TooCostly:
            raise LimitError(
                "evaluating the witness is past the limit on work; use a narrower network, "
                "or rows that repeat with it"
            ) from None

    def _meter(self, fixed: int, for_each_weight: int) -> Meter:
        weights = self.network.weight_space_dim if self.network.weights else 0
        return Meter(fixed + for_each_weight * weights)

    @cached_property
    def _entries(self) -> int:
        """A diagonal is cheap, so it may be a quarter as long as a dense minor has entries."""
        return max(self.budget, self.budget**2 // 4)

    def _fits(self, marked: Step) -> bool:
        return diagonal.entries_left(marked, self._entries + 1) <= self._entries

    def _diagonal(self, weighted: Step, marked: Step) -> Bound | None:
        """Count the nonzero entries of the diagonal, or of as much of it as the budget allows."""
        goal = self._entries
        while True:
            if self._fits(marked):
                with suppress(TooCostly):
                    meter = self._meter(*_SPARSE_WORK)
                    return sparse.evaluate(marked, self.network, meter, PRIMES[0])
            goal = self.cut_cost.at_most(goal) // 4
            if goal <= self.budget or not diagonal.is_worth_counting(marked):
                return None
            trimmed = trim(weighted, goal, whole_inputs=True)
            marked = diagonal.with_spans(diagonal.with_bases(trimmed, self.network), self.network)

    def _with_minors(self, best: Bound | None, placed: Step) -> Bound | None:
        """Try dense minors until one has the size that the cut and the budget allow."""
        target = self.cut_cost.at_most(self.budget)
        while target and (best is None or best.rank.at_most(target) < target):
            from cacsym.bounds.minor import dense_minor

            affordable = False
            for attempt, trimmed in enumerate(self._trimmings(placed, target)):
                with suppress(TooCostly):
                    meter, prime = self._meter(*_DENSE_WORK), PRIMES[attempt % 2]
                    best = _better(best, dense_minor(trimmed, self.network, target, prime, meter))
                    affordable = True
                if best is not None and best.rank.at_most(target) == target:
                    break
            target = 0 if affordable else target // 2
        return best

    def _trimmings(self, placed: Step, target: int) -> Iterator[Step]:
        """Ever more inputs, because a tightly trimmed network's rank may be below its cut."""
        yield trim(placed, target, whole_inputs=False)
        yield trim(placed, target, whole_inputs=True)
        for goal in (2 * target, 4 * target):
            if self.cut_cost.at_most(goal) < goal:
                if self.network.inputs <= _MAX_UNTRIMMED:
                    yield trim(placed, goal, whole_inputs=True)
                return
            yield trim(placed, goal, whole_inputs=False)


def _better(first: Bound | None, second: Bound | None) -> Bound | None:
    return second if first is None or (second is not None and second.rank > first.rank) else first
