"""The partition for a shallow network's width: any will do, so the highest rank is best."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Generic

from cacsym.bounds.bound import Bound
from cacsym.bounds.matricization import NO_RANK, AnyMatricization, Matricization, Subject
from cacsym.bounds.search import Search
from cacsym.bounds.table import arguments
from cacsym.certificate.evidence import Lower, Upper
from cacsym.errors import LimitError
from cacsym.meter import Meter
from cacsym.network import Network, TensorNetwork
from cacsym.network.partition import Partition
from cacsym.powers import Powers

#: What it counts for, in the checker's units and for each input, to find a partition's cut and to
#: try its arguments.
_CUTTING, _ARGUING = 500, 4000
_UNLIMITED = 2**256


def sufficient_width(
    network: Network | TensorNetwork, lower: Bound[Lower] | None, formal: bool = False
) -> Bound[Upper]:
    """The narrowest shallow network that an argument shows to be enough."""
    widths = (
        width for each in arguments("width", network, formal) for width in each(network, lower)
    )
    narrowest: Bound[Upper] = min(widths, key=lambda width: width.value)
    return narrowest


def finalists(
    network: Network | TensorNetwork, budget: int, formal: bool = False
) -> list[AnyMatricization]:
    """The partition with the highest rank that was found, and any other that may yet pass it."""
    contest = Contest(network, budget, formal)
    for enter_partitions in arguments("partitions", network, formal):
        enter_partitions(contest)
    best = contest.best
    others = () if contest.is_won() else map(contest.matricization, contest.hopefuls)
    return list(dict.fromkeys([best, max([best, *others], key=lambda each: each.cut.value)]))


class Contest(Generic[Subject]):
    """A `Search` whose score is the rank that the arguments prove.

    It ends when that reaches a width that suffices, or when `meter` runs out. The meter starts
    without a limit.
    """

    def __init__(self, network: Subject, budget: int, formal: bool = False) -> None:
        self.network, self.budget, self.meter = network, budget, Meter(_UNLIMITED)
        self.formal = formal  #: only the arguments that the formal checker covers take part
        self.search = Search(network.inputs, self._rank)
        self.matricization = cache(self._matricization)
        self.hopefuls: list[Partition] = []  #: the final arguments may try these too
        self.width = sufficient_width(network, None, formal).value

    @property
    def best(self) -> Matricization[Subject]:
        return self.matricization(self.search.best)

    @property
    def rank(self) -> Powers | int:
        """The highest so far."""
        return self.best.lower.value if self.search.scores else NO_RANK

    def is_won(self) -> bool:
        return self.rank == self.width

    def is_over(self) -> bool:
        return self.is_won() or self.meter.left <= 0

    def enter(self, partitions: Iterable[Partition]) -> None:
        """Try those whose cut leaves room for a higher rank, the highest cut first."""
        new = (rows for rows in partitions if self.search.is_new(rows) and not self.is_over())
        rivals = sorted(map(self.matricization, new), key=lambda m: m.cut.value, reverse=True)
        for rival in rivals:
            if self.is_over() or rival.cut.value <= self.rank:
                break
            self.search.enter(rival.rows)
            if self.best is rival and rival.lower.entries is not None:
                width = sufficient_width(self.network, rival.lower, self.formal)
                self.width = min(self.width, width.value)

    def award(self, rows: Partition, bound: Bound[Lower]) -> None:
        """Enter a partition that an argument chose while it found this bound."""
        self.matricization(rows).offer(bound)
        self.search.record(rows, bound.value)

    def _matricization(self, rows: Partition) -> Matricization[Subject]:
        self.meter.charge(_CUTTING * self.network.inputs)
        return Matricization(self.network, rows, self.budget, self.formal)

    def _rank(self, rows: Partition) -> Powers | int:
        """The score of a partition: the rank that its arguments prove.

        Only the first partition may raise `LimitError`. A later one that is past a limit just gains
        nothing.
        """
        rival, rank = self.matricization(rows), self.rank
        with suppress(*[LimitError] * bool(self.search.scores)):
            rival.argue("lower", rank)
            rank = rival.lower.value
        self.meter.charge(rival.work + _ARGUING * self.network.inputs)
        return rank
