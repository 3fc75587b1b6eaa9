"""The room between a matricization's rank and a count of terms, and the arguments that close it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from math import prod
from typing import Any

from cacsym.bounds.bound import Bound
from cacsym.bounds.contest import sufficient_width
from cacsym.bounds.matricization import AnyMatricization
from cacsym.bounds.table import arguments
from cacsym.certificate.evidence import Lower, MatrixRank, Stronger, Upper
from cacsym.errors import InputError, LimitError
from cacsym.network import Network, TensorNetwork
from cacsym.network.tensor_network import as_tensor_network
from cacsym.network.weights import count_matrices
from cacsym.powers import Powers

#: Each argument here contracts the whole network many times over, so it takes none that is larger.
MOST_TENSORS, MOST_WEIGHTS = 2**10, 2**20


def counted_width(matricization: AnyMatricization, lower: Bound[Lower]) -> Bound[Upper]:
    """A width that suffices, with no search: a count of terms or, for a matrix, its rank."""
    width = sufficient_width(matricization.network, lower, matricization.formal)
    is_matrix = matricization.network.inputs == 2 and len(matricization.rows.variables(2)) == 1
    if is_matrix and lower.value < width.value:
        matricization.tighten()
        if (rank := matricization.upper(lower)).value < width.value:
            return Bound(rank.value, lambda: MatrixRank(rank.evidence()))
    return width


def widths_of_matrix(matricization: AnyMatricization) -> Iterator[Bound[Upper]]:
    """Widths that meet the lower bound, for a network that is one matrix of given rationals.

    Relations between its lines reach further than its exact rank does. They are found modulo a
    prime, so the checker may refuse them.
    """
    network, lower = matricization.network, matricization.lower
    if not isinstance(network, TensorNetwork) or not network.weights or network.is_exponential:
        return
    if network.variables != (0, 1) or network.tensors != ((0, (0, 1)),):
        return
    if (width := counted_width(matricization, lower)).value == lower.value:
        yield width
    elif not matricization.formal:
        from cacsym.bounds.relations import whole_ranks
        from cacsym.engine.writing_out import WritingOut

        if writing := WritingOut.if_small(network):
            for found in whole_ranks(writing, matricization.rows.sides(2), matricization.budget):
                if lower.value != found.most:
                    return
                yield Bound(lower.value, partial(MatrixRank, found.upper))


class Gap:
    """The shallow width is from `least` to `most`. `rank` is the best matricization's.

    An argument reads these, and does no work unless the sizes leave room for a better bound.
    `budget` is the size of the largest dense minor to try. With `formal`, only the arguments that
    the formal checker covers are tried.
    """

    def __init__(
        self,
        subject: Network | TensorNetwork,
        lower: Bound[Lower],
        most: Powers,
        budget: int,
        formal: bool = False,
    ) -> None:
        self._subject, self.budget, self.most = subject, budget, most
        self._formal = formal
        self.rank = self.least = lower.value.at_most(budget)
        self._is_known = self.rank < budget and is_small(subject)

    @cached_property
    def network(self) -> TensorNetwork:
        return as_tensor_network(self._subject)

    @cached_property
    def spans(self) -> list[int]:
        """For each variable, a bound on the dimension that its slices span, from sizes alone."""
        network, readers = self.network, Counter(self.network.variables)

        def span(index: int) -> int:
            first, *others = network.holders[index]
            if others or readers[index] > 1:
                return network.sizes[index]
            rest = set(network.tensors[first].indices) - {index}
            return min(network.sizes[index], prod(network.sizes[i] for i in rest))

        return [span(index) for index in network.variables]

    @property
    def is_open(self) -> bool:
        return self._is_known and self.least < self.most

    def stronger(self) -> Bound[Stronger] | None:
        """The highest bound above `least` that an argument finds. It raises `least`."""
        best = None
        for argument in arguments("stronger", self._subject, self._formal):
            for best in self._tried(argument):
                self.least = int(best.value)
        return best

    def narrower(self) -> Bound[Upper] | None:
        """The lowest bound below `most` that an argument finds. It lowers `most`."""
        best = None
        for argument in arguments("narrower", self._subject, self._formal):
            for best in self._tried(argument):
                self.most = best.value
        return best

    def _tried(self, argument: Callable[[Gap], Iterable[Bound[Any]]]) -> Iterator[Bound[Any]]:
        """Its ever better bounds, until the gap closes or it meets a limit."""
        with suppress(LimitError, InputError):  # the second, if a circuit has no general form
            for bound in argument(self) if self.is_open else ():
                yield bound
                if not self.is_open:
                    return


def is_small(subject: Network | TensorNetwork) -> bool:
    if isinstance(subject, Network):
        if max(subject.inputs, count_matrices(False, subject.shape)) > MOST_TENSORS:
            return False
    elif max(subject.inputs, len(subject.tensors)) > MOST_TENSORS:
        return False
    return subject.weight_space_dim <= MOST_WEIGHTS
