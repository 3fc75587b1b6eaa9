"""Cuts and flows between the row variables and the column variables of a tensor network.

Both come from a maximum flow in one graph, in which only the indices have capacities.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Context
from functools import cache
from itertools import pairwise, permutations
from math import gcd
from typing import NamedTuple

from flint import fmpz

from cacsym.bounds.bound import Bound
from cacsym.bounds.matricization import Matricization
from cacsym.bounds.tensors.maximum_flow import SINK, SOURCE, MaximumFlow
from cacsym.certificate.evidence import Cut, Flow, Lower, PathRow, Upper
from cacsym.check import limits
from cacsym.errors import LimitError
from cacsym.network.tensor_network import TensorNetwork, require_room_for_zeros
from cacsym.powers import Powers


class Path(NamedTuple):
    """From a row variable to a column variable. `tensors[k]` joins index k to the next one."""

    dimension: int
    first: int
    last: int
    indices: tuple[int, ...]
    tensors: tuple[int, ...]

    def row(self) -> PathRow:
        steps = tuple(zip(self.tensors, self.indices[1:], strict=True))
        return PathRow(self.dimension, self.first, steps, self.last)


class MinimumCut(NamedTuple):
    cost: Powers
    row_tensors: tuple[int, ...]
    indices: tuple[int, ...]  #: those that touch both sides


def value(paths: Sequence[Path]) -> Powers:
    return Powers((path.dimension, 1) for path in paths)


def cut_bound(matricization: Matricization[TensorNetwork]) -> Bound[Upper]:
    network = matricization.network
    require_room_for_zeros(network, "a tensor network's rank", "give it as a circuit")
    if (largest := max(network.sizes)) > limits.MAX_WIDTH:
        raise LimitError(
            f"proofs are limited to indices of size {limits.MAX_WIDTH:,}, and index "
            f"{network.index_name(network.sizes.index(largest))!r} has {largest:,}; "
            "split it, or make it smaller: a generic lower bound then holds for this size too"
        )
    cut = matricization.derived(cheapest_cut)
    return Bound(cut.cost, lambda: Cut(row_tensors=cut.row_tensors))


def flow_bounds(
    matricization: Matricization[TensorNetwork], _: Powers | int
) -> Iterator[Bound[Lower]]:
    paths = matricization.derived(widest_paths)
    yield Bound(value(paths), lambda: Flow([path.row() for path in paths]))


def cheapest_cut(matricization: Matricization[TensorNetwork]) -> MinimumCut:
    return matricization.derived(_flows).minimum_cut()


def widest_paths(matricization: Matricization[TensorNetwork]) -> list[Path]:
    """Paths whose dimensions multiply to a lower bound, if the tensors are generic and unshared.

    For other tensors they show which variables a minor should keep.
    """
    return matricization.derived(_flows).best_paths(matricization.cut.value)


def _flows(matricization: Matricization[TensorNetwork]) -> Flows:
    return Flows(matricization.network, matricization.rows.sides(matricization.network.inputs))


class Flows:
    """A network with a partition. `is_row` has the side of each variable."""

    def __init__(self, network: TensorNetwork, is_row: Sequence[bool]) -> None:
        self._network = network
        #: For each side, a variable that reads each of its indices.
        self._rows = {i: v for v, i in enumerate(network.variables) if is_row[v]}
        self._columns = {i: v for v, i in enumerate(network.variables) if not is_row[v]}
        self._joins = _joins(network)
        self._solved: dict[tuple[int, ...], MaximumFlow] = {}

    def minimum_cut(self) -> MinimumCut:
        """A cheapest cut, unless two costs agree to some twenty digits."""
        network = self._network
        flow, _ = self._solve([_logarithm(size) for size in network.sizes])
        sides = [set(self._columns), set(self._rows)]
        row_tensors = []
        for number, tensor in enumerate(network.tensors):
            on_row_side = any(_exit(index) in flow.reached for index in tensor.indices)
            sides[on_row_side].update(tensor.indices)
            if on_row_side:
                row_tensors.append(number)
        indices = tuple(sorted(sides[0] & sides[1]))
        return MinimumCut(
            Powers((network.sizes[i], 1) for i in indices), tuple(row_tensors), indices
        )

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
            flow, unit = self._solve([_exponent(base, each, divides) for each in room])
            for amount, nodes in flow.routes():
                paths.append(path := self._path(base ** (amount * unit), nodes))
                for index in path.indices:
                    loads[index] *= path.dimension
        for k, path in enumerate(paths):
            widest = min(sizes[i] // (loads[i] // path.dimension) for i in path.indices)
            paths[k] = path._replace(dimension=widest)
            for index in path.indices:
                loads[index] = loads[index] // path.dimension * widest
        return paths

    def _solve(self, capacities: Sequence[int]) -> tuple[MaximumFlow, int]:
        """The flow, and its unit: capacities in the same proportions are solved only once."""
        unit = gcd(*capacities) or 1
        lowest = tuple(capacity // unit for capacity in capacities)
        if lowest not in self._solved:
            self._solved[lowest] = MaximumFlow(self._edges(lowest))
        return self._solved[lowest], unit

    def _edges(self, capacities: Sequence[int]) -> Iterator[tuple[int, int, int]]:
        """An index is an edge from its entry to its exit. No other edge can fill up."""
        unlimited = 1 + sum(capacities)
        yield from ((_entry(i), _exit(i), capacity) for i, capacity in enumerate(capacities))
        yield from ((SOURCE, _entry(index), unlimited) for index in self._rows)
        yield from ((_exit(index), SINK, unlimited) for index in self._columns)
        yield from ((tail, head, unlimited) for tail, head in self._joins)

    def _path(self, dimension: int, nodes: Sequence[int]) -> Path:
        last_exit = _exit(len(self._network.sizes) - 1)
        leaving = [(node, to) for node, to in pairwise(nodes) if node % 2 and 0 < node <= last_exit]
        indices = tuple(node // 2 for node, _ in leaving)
        tensors = tuple(self._joins[edge] for edge in leaving[:-1])
        return Path(dimension, self._rows[indices[0]], self._columns[indices[-1]], indices, tensors)


def _joins(network: TensorNetwork) -> dict[tuple[int, int], int]:
    """The edges from the exits of each tensor's indices to their entries, with the tensor.

    They pass through a node of the tensor's own only if that takes fewer edges.
    """
    joins: dict[tuple[int, int], int] = {}
    for number, tensor in enumerate(network.tensors):
        indices, hub = sorted(set(tensor.indices)), 2 * len(network.sizes) + number
        if len(indices) <= 3:
            edges = [(_exit(i), _entry(j)) for i, j in permutations(indices, 2)]
        else:
            edges = [edge for i in indices for edge in ((_exit(i), hub), (hub, _entry(i)))]
        joins |= dict.fromkeys(edges, number)
    return joins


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
