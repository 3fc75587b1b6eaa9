"""Cuts and flows between the row variables and the column variables of a tensor network.

Both come from a maximum flow in one graph, in which only the indices have capacities.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Context
from functools import cache
from itertools import pairwise
from math import gcd
from typing import NamedTuple

import networkx as nx
from flint import fmpz

from cacsym.network.tensor_network import TensorNetwork
from cacsym.powers import Powers

_SOURCE, _SINK = -1, -2


class Path(NamedTuple):
    """From a row variable to a column variable. `tensors[k]` joins index k to the next one."""

    dimension: int
    first: int
    last: int
    indices: tuple[int, ...]
    tensors: tuple[int, ...]


class Cut(NamedTuple):
    cost: Powers
    row_tensors: tuple[int, ...]
    indices: tuple[int, ...]  #: those that touch both sides


def value(paths: Sequence[Path]) -> Powers:
    return Powers((path.dimension, 1) for path in paths)


def incidence(network: TensorNetwork) -> nx.Graph[int]:
    """The graph that joins index i, as node i, to each tensor t that has it, as node ~t."""
    return nx.Graph((i, ~t) for t, tensor in enumerate(network.tensors) for i in tensor.indices)


class Flows:
    """A network with a partition. `is_row` has the side of each variable."""

    def __init__(self, network: TensorNetwork, is_row: Sequence[bool]) -> None:
        self._network = network
        #: For each side, a variable that reads each of its indices.
        self._rows = {i: v for v, i in enumerate(network.variables) if is_row[v]}
        self._columns = {i: v for v, i in enumerate(network.variables) if not is_row[v]}
        self._graph = self._make_graph()
        self._solved: dict[tuple[int, ...], _Flow] = {}

    def minimum_cut(self) -> Cut:
        """A cheapest cut, unless two costs agree to some twenty digits."""
        network = self._network
        reached = self._solve([_logarithm(size) for size in network.sizes]).reached
        sides = [set(self._columns), set(self._rows)]
        row_tensors = []
        for number, tensor in enumerate(network.tensors):
            on_row_side = any(_exit(index) in reached for index in tensor.indices)
            sides[on_row_side].update(tensor.indices)
            row_tensors += [number] * on_row_side
        indices = tuple(sorted(sides[0] & sides[1]))
        return Cut(Powers((network.sizes[i], 1) for i in indices), tuple(row_tensors), indices)

    def best_paths(self, goal: Powers) -> list[Path]:
        """Paths that fit through every index, shortest first. The search stops at the goal.

        Where all sizes are powers of one number, the first try meets the minimum cut.
        """
        sizes = self._network.sizes
        primes = sorted({prime for size in set(sizes) for prime, _ in _factors(size)})
        largest = sorted(set(sizes) - {1}, reverse=True)[:8]
        tries = [
            [(prime, True) for prime in primes[:8]] + [(2, False)],
            [(base, False) for base in [*largest, 2]],
            [(3, False), (2, False)],
            [(2, False)],
        ]
        best: list[Path] = []
        for bases in tries:
            best = max(best, self._paths_in_turn(bases, goal), key=value)
            if value(best) == goal:
                break
        return sorted(best, key=lambda path: (len(path.indices), path.first, path.last))

    def _paths_in_turn(self, bases: Sequence[tuple[int, bool]], goal: Powers) -> list[Path]:
        """For each base, a maximum flow of its powers in the room that the earlier ones left.

        Its flag says whether a power must divide the room. At the end each path takes what is left.
        """
        sizes, paths = self._network.sizes, list[Path]()
        loads = [1] * len(sizes)
        for base, divides in bases:
            if value(paths) == goal:
                return paths
            room = (size // load for size, load in zip(sizes, loads, strict=True))
            capacities = [_exponent(base, each, divides) for each in room]
            for units, nodes in self._solve(capacities).routes():
                paths.append(self._path(base**units, nodes))
                for index in paths[-1].indices:
                    loads[index] *= base**units
        for k, path in enumerate(paths):
            widest = min(sizes[i] // (loads[i] // path.dimension) for i in path.indices)
            paths[k] = path._replace(dimension=widest)
            for index in path.indices:
                loads[index] = loads[index] // path.dimension * widest
        return paths

    def _make_graph(self) -> nx.DiGraph[int]:
        """Index i is an edge from `_entry(i)` to `_exit(i)`. A tensor joins exits to entries.

        It does so through a node of its own only if that takes fewer edges.
        """
        graph: nx.DiGraph[int] = nx.DiGraph()
        count = len(self._network.sizes)
        graph.add_nodes_from([_SOURCE, _SINK])
        graph.add_edges_from((_SOURCE, _entry(index)) for index in self._rows)
        graph.add_edges_from((_exit(index), _SINK) for index in self._columns)
        for number, tensor in enumerate(self._network.tensors):
            indices, hub = sorted(set(tensor.indices)), 2 * count + number
            if len(indices) <= 3:
                pairs = ((i, j) for i in indices for j in indices if i != j)
                graph.add_edges_from(((_exit(i), _entry(j)) for i, j in pairs), tensor=number)
            else:
                graph.add_edges_from(((_exit(index), hub) for index in indices), tensor=number)
                graph.add_edges_from((hub, _entry(index)) for index in indices)
        return graph

    def _solve(self, capacities: Sequence[int]) -> _Flow:
        """Capacities in the same proportions have the same flow, scaled."""
        unit = gcd(*capacities) or 1
        lowest = tuple(capacity // unit for capacity in capacities)
        if lowest not in self._solved:
            edges = ((_entry(i), _exit(i), capacity) for i, capacity in enumerate(lowest))
            self._graph.add_weighted_edges_from(edges, "capacity")
            self._solved[lowest] = _Flow.maximum(self._graph)
        return self._solved[lowest]._replace(unit=unit)

    def _path(self, dimension: int, nodes: Sequence[int]) -> Path:
        exits = [k for k, node in enumerate(nodes) if node % 2 and 0 < node < self._first_hub]
        indices = tuple(nodes[k] // 2 for k in exits)
        tensors = tuple(self._graph[nodes[k]][nodes[k + 1]]["tensor"] for k in exits[:-1])
        return Path(dimension, self._rows[indices[0]], self._columns[indices[-1]], indices, tensors)

    @property
    def _first_hub(self) -> int:
        return 2 * len(self._network.sizes)


class _Flow(NamedTuple):
    """What leaves each node for each other, in multiples of `unit`."""

    leaving: dict[int, dict[int, int]]
    reached: set[int]  #: the nodes to which the source could send more
    unit: int = 1

    @classmethod
    def maximum(cls, graph: nx.DiGraph[int]) -> _Flow:
        residual = nx.flow.boykov_kolmogorov(graph, _SOURCE, _SINK)
        leaving = {
            node: {to: edge["flow"] for to, edge in edges.items() if edge["flow"] > 0}
            for node, edges in residual.adjacency()
        }

        def has_room(node: int, to: int) -> bool:
            edge = residual[node][to]
            return bool(edge["flow"] < edge["capacity"])

        with_room = nx.subgraph_view(residual, filter_edge=has_room)
        return cls(leaving, {_SOURCE, *nx.descendants(with_room, _SOURCE)})

    def routes(self) -> Iterator[tuple[int, list[int]]]:
        """The flow as amounts along simple paths. What goes round in a cycle is dropped."""
        left = {node: dict(amounts) for node, amounts in self.leaving.items()}

        def take(nodes: Sequence[int]) -> int:
            amount = min(left[node][to] for node, to in pairwise(nodes))
            for node, to in pairwise(nodes):
                left[node][to] -= amount
                if not left[node][to]:
                    del left[node][to]
            return amount

        while left[_SOURCE]:
            walk, node = {_SOURCE: 0}, _SOURCE  # each node's position
            while node != _SINK:
                node = next(iter(left[node]))
                if node in walk:
                    cycle = list(walk)[walk[node] :]
                    take([*cycle, node])
                    for visited in cycle:
                        del walk[visited]
                walk[node] = len(walk)
            yield take(list(walk)) * self.unit, list(walk)


def _entry(index: int) -> int:
    return 2 * index


def _exit(index: int) -> int:
    return 2 * index + 1


@cache
def _factors(size: int) -> list[tuple[int, int]]:
    return [(int(prime), exponent) for prime, exponent in fmpz(size).factor()]


@cache
def _logarithm(size: int) -> int:
    """Scaled and rounded for each prime, so that equal products have equal sums on any machine."""
    context = Context(prec=30)
    return sum(
        power * int(context.scaleb(context.ln(prime), 24)) for prime, power in _factors(size)
    )


@cache
def _exponent(base: int, room: int, divides: bool) -> int:
    """That of the highest power of the base that fits in the room, or that divides it."""
    exponent = 0
    while room >= base and not (divides and room % base):
        room, exponent = room // base, exponent + 1
    return exponent
