"""A maximum flow in whole numbers: short paths greedily, a blocking flow, and the rest by NetworkX.

NetworkX alone takes quadratic time on a grid with many sources, where most paths are short. Where
nodes have many edges, as in a Boltzmann machine, it reads the whole graph again for each path.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import inf
from typing import TypeAlias

import networkx as nx

SOURCE, SINK = -1, -2
#: How many nodes a search for a short path may reach, in each round.
_SEARCHES = (16, 64, 256, 1024)
#: It may read this many edges for each of those.
_EDGES_FOR_A_NODE = 8

#: A positive amount on each edge, by its tail and its head.
_Amounts: TypeAlias = dict[int, dict[int, int]]


class MaximumFlow:
    """From SOURCE to SINK. An edge is a tail, a head and a capacity, and none has its reverse."""

    def __init__(self, edges: Iterable[tuple[int, int, int]]) -> None:
        self._edges = [edge for edge in edges if edge[2]]
        self._room: _Amounts = defaultdict(dict)
        for tail, head, capacity in self._edges:
            self._room[tail][head] = capacity
        for most in _SEARCHES:
            for start in list(self._room[SOURCE]):
                while start in self._room[SOURCE] and (path := self._short_path(start, most)):
                    self._fill(path)
        self._block_shortest_paths()
        if SINK in self._search(SOURCE):
            # The first is twice as fast on a grid, but its worst case grows with the capacities.
            small = max(capacity for _, _, capacity in self._edges) <= len(self._edges)
            method = nx.flow.boykov_kolmogorov if small else nx.flow.edmonds_karp
            residual = method(self._graph(), SOURCE, SINK)
            amount: int
            for tail, head, amount in residual.edges(data="flow"):
                if amount > 0:
                    self._send(tail, head, amount)
        #: The source's side of a minimum cut.
        self.reached = set(self._search(SOURCE))

    def routes(self) -> Iterator[tuple[int, list[int]]]:
        """The flow as amounts along simple paths. What goes round in a cycle is dropped."""
        left: _Amounts = defaultdict(dict)
        for tail, head, _ in self._edges:
            if tail in self._room[head]:
                left[tail][head] = self._room[head][tail]

        def take(nodes: Sequence[int]) -> int:
            amount = _bottleneck(left, nodes)
            for tail, head in pairwise(nodes):
                _subtract(left, tail, head, amount)
            return amount

        while left[SOURCE]:
            walk, node = {SOURCE: 0}, SOURCE  # each node's position
            while node != SINK:
                node = next(iter(left[node]))
                if node in walk:
                    cycle = list(walk)[walk[node] :]
                    take([*cycle, node])
                    for visited in cycle:
                        del walk[visited]
                walk[node] = len(walk)
            yield take(list(walk)), list(walk)

    def _search(self, start: int, most: float = inf) -> dict[int, int]:
        """Breadth first along edges with room, up to the sink: how each node is reached."""
        came_from, queue = {SOURCE: SOURCE, start: SOURCE}, deque([start])
        edges = _EDGES_FOR_A_NODE * most
        while queue and SINK not in came_from and len(came_from) < most:
            tail = queue.popleft()
            if (edges := edges - len(self._room[tail])) < 0:
                break
            for head in self._room[tail]:
                if head not in came_from:
                    came_from[head] = tail
                    queue.append(head)
        return came_from

    def _short_path(self, start: int, most: int) -> list[int] | None:
        """A shortest path with room from the source through `start`, among so many nodes."""
        came_from = self._search(start, most)
        if SINK not in came_from:
            return None
        path = [SINK]
        while path[-1] != SOURCE:
            path.append(came_from[path[-1]])
        return path[::-1]

    def _block_shortest_paths(self) -> None:
        """One phase of Dinic's method. Each edge that is full or leads nowhere is read once."""
        levels = {SOURCE: 0}
        for node, before in self._search(SOURCE).items():
            levels.setdefault(node, levels[before] + 1)
        if SINK not in levels:
            return
        ahead = {
            tail: [head for head in reversed(self._room[tail]) if levels.get(head) == level + 1]
            for tail, level in levels.items()
        }
        path = [SOURCE]
        while path:
            tail, heads = path[-1], ahead[path[-1]]
            if tail == SINK:
                self._fill(path)
                path = [SOURCE]
            elif not heads:
                path.pop()
            elif heads[-1] in self._room[tail] and (heads[-1] == SINK or ahead[heads[-1]]):
                path.append(heads[-1])
            else:
                heads.pop()

    def _fill(self, path: Sequence[int]) -> None:
        amount = _bottleneck(self._room, path)
        for tail, head in pairwise(path):
            self._send(tail, head, amount)

    def _send(self, tail: int, head: int, amount: int) -> None:
        _subtract(self._room, tail, head, amount)
        self._room[head][tail] = self._room[head].get(tail, 0) + amount

    def _graph(self) -> nx.DiGraph[int]:
        """The edges that have room."""
        graph: nx.DiGraph[int] = nx.DiGraph()
        for tail, heads in self._room.items():
            graph.add_edges_from((tail, head, {"capacity": room}) for head, room in heads.items())
        return graph


def _bottleneck(amounts: _Amounts, nodes: Sequence[int]) -> int:
    return min(amounts[tail][head] for tail, head in pairwise(nodes))


def _subtract(amounts: _Amounts, tail: int, head: int, amount: int) -> None:
    amounts[tail][head] -= amount
    if not amounts[tail][head]:
        del amounts[tail][head]
