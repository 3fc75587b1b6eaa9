"""The bounds on one matricization's rank: cheap arguments first, until the cut is met."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, Literal, Self, TypeVar

from cacsym.bounds.bound import Bound
from cacsym.bounds.table import arguments
from cacsym.certificate.evidence import Lower, Upper
from cacsym.errors import LimitError
from cacsym.files.numbers import to_integer
from cacsym.meter import TooCostly
from cacsym.network import Network, TensorNetwork
from cacsym.network.partition import Partition
from cacsym.powers import Powers

DEFAULT_BUDGET = 1024
MAX_BUDGET = 1280
#: The rank to beat before any is known. Even 0 beats it.
NO_RANK = -1

Subject = TypeVar("Subject", bound=Network | TensorNetwork, covariant=True)
T = TypeVar("T")


def read_budget(budget: object) -> int:
    size = to_integer(budget, "budget", least=1)
    if size > MAX_BUDGET:
        raise LimitError(f"the limit on the budget is {MAX_BUDGET:,}, found {size:,}; lower it")
    return size


class Matricization(Generic[Subject]):
    """A network with a partition. `budget` is the size of the largest dense minor to try.

    With `formal`, it tries only the arguments that the formal checker covers.
    """

    def __init__(
        self, network: Subject, rows: Partition, budget: int, formal: bool = False
    ) -> None:
        self.network, self.rows, self.budget, self.formal = network, rows, budget, formal
        self.work = 0  #: that the arguments have done, in the checker's units
        self.found: list[Bound[Lower]] = []  #: the lower bounds so far, the best one last
        self._derived: dict[object, Any] = {}
        cuts = (argument(self) for argument in arguments("cut", network, formal))
        self.cut: Bound[Upper] = min(filter(None, cuts), key=lambda cut: cut.value)

    def derived(self, function: Callable[[Self], T]) -> T:
        """`function(self)`, computed once however many arguments ask for it."""
        if function not in self._derived:
            self._derived[function] = function(self)
        result: T = self._derived[function]
        return result

    @property
    def lower(self) -> Bound[Lower]:
        """The best lower bound found."""
        if not self.found:
            raise TooCostly("evaluating this network is past the limit on work; use fewer weights")
        return self.found[-1]

    def upper(self, lower: Bound[Lower]) -> Bound[Upper]:
        """The upper bound that goes with this lower one."""
        if (lossless := lower.lossless) is None:
            return self.cut
        return Bound(lower.value, lambda: lossless)

    def argue(self, role: Literal["lower", "final"], to_beat: Powers | int = NO_RANK) -> None:
        """Try the arguments in turn, until the rank is known. They may skip what cannot beat
        `to_beat`."""
        for argument in arguments(role, self.network, self.formal):
            if self.is_settled():
                return
            for bound in argument(self, max([to_beat, *(b.value for b in self.found[-1:])])):
                self.offer(bound)

    def tighten(self) -> None:
        """Replace the cut by a cheaper one at the given weights, unless the rank is known."""
        for argument in arguments("upper", self.network, self.formal):
            if not self.is_settled():
                self.cut = min([self.cut, *argument(self)], key=lambda cut: cut.value)

    def is_settled(self) -> bool:
        return bool(self.found) and self.lower.value == self.upper(self.lower).value

    def offer(self, bound: Bound[Lower]) -> None:
        """Keep a lower bound if it is the best so far."""
        self.work += bound.work
        if not self.found or bound.value > self.lower.value or bound.lossless:
            self.found.append(bound)


AnyMatricization = Matricization[Network | TensorNetwork]
