"""Exact ranks at the edges of a rival's tree: the highest from below, and all from above."""

from __future__ import annotations

from contextlib import suppress

from cacsym.bounds.bound import Bound
from cacsym.bounds.contest import Contest
from cacsym.bounds.matricization import AnyMatricization
from cacsym.bounds.rivals.prefixes import dearest_prefix
from cacsym.certificate.trees import EdgeRow, EveryEdge, Prefixes
from cacsym.check import limits
from cacsym.errors import LimitError
from cacsym.meter import Meter, TooCostly
from cacsym.network import Network, TensorNetwork
from cacsym.network.rival import Rival
from cacsym.network.weights import count_matrices
from cacsym.powers import Powers

#: The work, in the checker's units, after which no further edge is tried.
_SEARCH_WORK = 60_000_000
#: If not every edge can have a cut, those that are tried visit about this many places in all.
_SAMPLED_PLACES = 2**18

TreeUpper = Bound[EveryEdge | Prefixes]


class RivalEdges:
    """`tried` has each edge's matricization if all can have a cut, and otherwise a sample's.

    The dearest cut is first, and of equal ones the edge that parts the variables most evenly.
    """

    def __init__(
        self, network: Network | TensorNetwork, rival: Rival, budget: int, formal: bool = False
    ) -> None:
        self._network, self._contest = network, Contest(network, budget, formal)
        self._has_prefixes = False
        counts, size = rival.counts(), _size(network)
        edges = sorted(rival.edges, key=lambda edge: abs(2 * counts[edge] - network.inputs))
        self.is_complete = len(edges) * size <= limits.MAX_EDGE_PLACES
        if not self.is_complete:
            half = max(1, _SAMPLED_PLACES // size // 2)
            edges = edges[:half] + edges[half :: len(edges) // half + 1]
            if rival.is_chain and isinstance(network, Network) and network.variables is None:
                with suppress(TooCostly):
                    edges.insert(0, dearest_prefix(network) - 1)
                    self._has_prefixes = True
        made = {edge: self._contest.matricization(rival.rows(edge)) for edge in edges}
        self.tried = dict(sorted(made.items(), key=lambda item: item[1].cut.value, reverse=True))
        self._cuts = {edge: each.cut for edge, each in self.tried.items()}  # before any tightening

    def highest(self) -> tuple[int, AnyMatricization]:
        """The edge with the highest rank that the arguments prove."""
        contest = self._contest
        contest.meter = Meter(_SEARCH_WORK)
        contest.enter(each.rows for each in self.tried.values())
        return next(item for item in self.tried.items() if item[1] is contest.best)

    def cuts(self) -> TreeUpper | None:
        """The width that suffices at all weights, if every edge has a cut."""
        dearest = next(iter(self._cuts.values())).value
        if self.is_complete:
            return self.every_edge(dearest, {})
        return Bound(dearest, Prefixes) if self._has_prefixes else None

    def ranks(self, least: Powers) -> TreeUpper | None:
        """A lower width than the cuts show, where the given weights lower the dearest edges."""
        if not self.is_complete or self._network.weights is None:
            return None
        meter, most, known = Meter(_SEARCH_WORK), least, {}
        for edge, each in self.tried.items():
            if each.cut.value <= most:
                break
            if meter.left > 0 and least < each.budget and each is not self._contest.best:
                with suppress(LimitError):
                    each.argue("lower")
            if meter.left > 0:
                each.tighten()
            meter.charge(each.work + _SEARCH_WORK // 256 + self._network.stored_weights)
            if each.found and each.lower.lossless:
                known[edge] = EdgeRow(each.lower.evidence(), each.lower.lossless)
            elif each.cut is not self._cuts[edge]:
                known[edge] = EdgeRow(upper=each.cut.evidence())
            most = max(most, each.upper(each.lower).value if each.found else each.cut.value)
        return self.every_edge(most, known) if known else None

    def every_edge(self, width: Powers, better: dict[int, EdgeRow]) -> TreeUpper:
        """Each edge that has no better evidence gets its cut."""

        def row(edge: int) -> EdgeRow:
            return better.get(edge) or EdgeRow(upper=self._cuts[edge].evidence())

        return Bound(width, lambda: EveryEdge(list(map(row, sorted(self.tried)))))


def _size(network: Network | TensorNetwork) -> int:
    """The places that the checker may visit to read one cut."""
    if isinstance(network, Network):
        return network.inputs + count_matrices(False, network.shape)
    return network.inputs + sum(len(tensor.indices) or 1 for tensor in network.tensors)
