"""The best lower bound on one matricization's rank: cheap arguments first, until the cut is met."""

from collections.abc import Callable, Iterator
from functools import partial

from cacsym.bounds.circuits import diagonal, sparse
from cacsym.bounds.circuits.cut import minimum_cut
from cacsym.bounds.circuits.positivity import positivity
from cacsym.bounds.circuits.routing import route
from cacsym.bounds.circuits.trimming import trim
from cacsym.bounds.circuits.witness import papers_witness, shared_witness
from cacsym.engine.linear import PRIMES
from cacsym.engine.placing import place
from cacsym.engine.steps import Bound, Step
from cacsym.errors import LimitError
from cacsym.files.numbers import to_integer
from cacsym.meter import Meter, TooCostly
from cacsym.network import Network
from cacsym.network.partition import Partition
from cacsym.powers import Powers

DEFAULT_BUDGET = 1024
MAX_BUDGET = 1280
_MAX_UNTRIMMED = 2**12
#: A limit on the prover's own time for one sparse evaluation, with 2 more for each given weight.
#: The checker's prices do not bound that time, since the checker packs 40 products into one.
MAX_SPARSE_PRODUCTS = 8_000_000


def read_budget(budget: object) -> int:
    size = to_integer(budget, "budget", least=1)
    if size > MAX_BUDGET:
        raise LimitError(f"the limit on the budget is {MAX_BUDGET:,}, found {size:,}; lower it")
    return size


class Matricization:
    """A network with a partition. `budget` is the size of the largest dense minor to try."""

    def __init__(self, network: Network, rows: Partition, budget: int) -> None:
        self.network, self.rows, self.budget = network, rows, budget
        self.placed = place(network, rows)
        self.cut_cost, self.cut = minimum_cut(self.placed)
        self.work = 0  #: of all the evidence that was found, in the checker's units
        self._best: Bound | None = None
        # A diagonal is cheap, so it may be a quarter as long as a dense minor has entries.
        self._longest_diagonal = max(budget, budget**2 // 4)

    def afp_bound(self) -> Bound:
        """The AFP's witness, evaluated."""
        return self._evaluate(papers_witness(self.network, self.placed, 1))

    def witness_bound(self) -> Bound:
        """The best witness with small integers for weights, evaluated."""
        if self.network.shared:
            return self._evaluate(shared_witness(self.network, self.placed))
        return self._evaluate(route(self.placed, self.network.y))

    def lower_bound(self, to_beat: Powers | int = -1) -> Bound:
        """Try the arguments in turn, until one meets the cut.

        Without weights they are a witness, then minors. With weights they are positivity, a
        diagonal, minors, and at last an exact evaluation. No minor is tried that is too small to
        pass `to_beat`.
        """
        network = self.network
        if network.weights is None:
            self._best = self.witness_bound()
            self._try_minors(self.placed, to_beat)
        else:
            weighted = place(network, self.rows, with_weights=True)
            marked = diagonal.with_bases(weighted, network)
            self._try(partial(positivity, marked, network))
            if not self._reaches(self.cut_cost):
                marked = diagonal.with_spans(marked, network)
                self._try_diagonals(weighted, marked)
                self._try_minors(weighted, to_beat)
            if not self._reaches(self.cut_cost) and self._fits(marked):
                self._try(partial(self._count, marked, None))
        if self._best is None:
            raise TooCostly("evaluating this network is past the limit on work; use fewer weights")
        return self._best

    def _try(self, argument: Callable[[], Bound | None]) -> bool:
        """Keep its bound if that is the best so far. Returns whether it was affordable."""
        try:
            bound = argument()
        except TooCostly:
            return False
        if bound is not None:
            self.work += bound.work
            if bound.entries is not None or not self._reaches(bound.rank):
                self._best = bound
        return True

    def _reaches(self, rank: Powers | int) -> bool:
        return self._best is not None and self._best.rank >= rank

    def _evaluate(self, witness: Step) -> Bound:
        try:
            return sparse.evaluate(witness, self.network)
        except TooCostly:
            raise TooCostly(
                "evaluating the witness is past the limit on work; use a narrower network, "
                "or rows that repeat with it"
            ) from None

    def _fits(self, marked: Step) -> bool:
        return diagonal.entries_left(marked, self._longest_diagonal + 1) <= self._longest_diagonal

    def _count(self, marked: Step, modulus: int | None) -> Bound:
        products = Meter(MAX_SPARSE_PRODUCTS + 2 * self.network.weight_space_dim)
        try:
            return sparse.evaluate(marked, self.network, modulus, products)
        finally:
            self.work += min(products.spent, products.allowance)

    def _try_diagonals(self, weighted: Step, marked: Step) -> None:
        """Count the nonzero entries of the diagonal, or of as much of it as the budget allows."""
        goal = self._longest_diagonal
        while not (self._fits(marked) and self._try(partial(self._count, marked, PRIMES[0]))):
            goal = self.cut_cost.at_most(goal) // 4
            if goal <= self.budget or not diagonal.is_worth_counting(marked):
                return
            trimmed = trim(weighted, goal, whole_inputs=True)
            marked = diagonal.with_spans(diagonal.with_bases(trimmed, self.network), self.network)

    def _try_minors(self, placed: Step, to_beat: Powers | int) -> None:
        """Try minors until one is as large as the cut, the budget and the checker allow."""
        target = self.cut_cost.at_most(self.budget)
        while target and target > to_beat and not self._reaches(target):
            from cacsym.bounds.circuits.minor import dense_minor

            affordable = False
            for attempt, trimmed in enumerate(self._trimmings(placed, target)):
                prime = PRIMES[attempt % 2]
                affordable |= self._try(partial(dense_minor, trimmed, self.network, target, prime))
                if self._reaches(target):
                    break
            target = 0 if affordable else target // 2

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
