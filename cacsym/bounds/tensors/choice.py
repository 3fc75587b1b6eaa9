"""The search for a partition of a tensor network's variables whose rank is high."""

from collections import deque
from collections.abc import Iterator
from itertools import product

from cacsym.bounds.tensors.matricization import Bound, Matricization
from cacsym.network.partition import Partition
from cacsym.network.tensor_network import TensorNetwork
from cacsym.powers import Powers

#: The search finds cuts for this many axes of tensors in all, and for at least its first tries.
_AXES_TO_CUT = 2**15
#: Lower bounds are sought for this many of the partitions with the dearest cuts.
_PARTITIONS_TO_BOUND = 4


def best_partition(
    network: TensorNetwork, budget: int, width: Powers
) -> tuple[Matricization, Bound]:
    """The best lower bound found. The search stops at `width`, which no rank passes."""
    tried = _by_their_cuts(network, budget, min(width, _most_lines(network)))
    best, bound = tried[0], tried[0].lower_bound()
    for other in tried[1:_PARTITIONS_TO_BOUND]:
        by_flow = network.weights is None and not network.shared
        if other.cut.cost <= bound.rank or not (by_flow or _is_below_its_minor(bound)):
            break
        if (found := other.lower_bound()).rank > bound.rank:
            best, bound = other, found
    return best, bound


def _is_below_its_minor(bound: Bound) -> bool:
    """Whether the partition limited the rank, and not the size of the minor that was affordable."""
    minor = bound.minor
    return minor is not None and (minor.whole or bound.rank < min(minor.shape[1:]))


def _by_their_cuts(network: TensorNetwork, budget: int, goal: Powers) -> list[Matricization]:
    """Some partitions, the dearest cut first. Few variables get all; others climb from the best."""
    count, tried = network.inputs, dict[frozenset[int], Matricization]()
    allowed = _AXES_TO_CUT // sum(1 + len(tensor.indices) for tensor in network.tensors)

    def best() -> frozenset[int]:
        return max(tried, key=lambda rows: tried[rows].cut.cost)

    def candidates() -> Iterator[Partition]:
        yield Partition("even")
        yield Partition.listing(by_pairs(network))
        if count > 1:
            yield Partition("first-half")
        if 2 ** (count - 1) <= allowed:
            for sides in product((True, False), repeat=count - 1):
                yield Partition.listing([0, *(v + 1 for v in range(count - 1) if sides[v])])
        start = None
        while start != best():
            start = best()
            for moved in moves(start, count):
                if len(tried) >= allowed:
                    return
                if moved != start:
                    yield Partition.listing(start ^ moved)

    for partition in candidates():
        rows = frozenset(partition.variables(count))
        if rows not in tried:
            tried[rows] = Matricization(network, partition, budget)
            if tried[rows].cut.cost >= goal and len(tried) >= min(allowed, _PARTITIONS_TO_BOUND):
                break
    return sorted(tried.values(), key=lambda each: each.cut.cost, reverse=True)


def moves(rows: frozenset[int], count: int) -> Iterator[frozenset[int]]:
    """One variable changes sides, or two swap."""
    yield from (frozenset([variable]) for variable in range(count))
    yield from map(frozenset, product(sorted(rows), sorted(set(range(count)) - rows)))


def _most_lines(network: TensorNetwork) -> Powers:
    """If all variables have one size, that of the most nearly square matricization."""
    sizes = sorted(network.input_sizes, reverse=True)
    return Powers((size, 1) for size in sizes[: len(sizes) // 2])


def by_pairs(network: TensorNetwork) -> list[int]:
    """Join each variable to the nearest free one, by paths that share no index, and part the two.

    The variables that are left over take the sides in turn.
    """
    free = {index: variable for variable, index in enumerate(network.variables)}
    blocked = {index for index, size in enumerate(network.sizes) if size == 1}
    pairs: list[int] = []
    for start in list(free):
        if start in blocked:
            continue
        came_from, queue, seen = {start: start}, deque([start]), set[int]()
        while queue and (queue[0] == start or queue[0] not in free):
            index = queue.popleft()
            for tensor in (t for t in network.holders[index] if t not in seen):
                seen.add(tensor)
                for other in network.tensors[tensor].indices:
                    if other not in came_from and other not in blocked:
                        came_from[other] = index
                        queue.append(other)
        if not queue:
            blocked.update(came_from)  # they lead to no free variable
            continue
        index = queue[0]
        pairs += free[start], free[index]
        while index not in blocked:
            blocked.add(index)
            index = came_from[index]
    return [*pairs, *sorted(set(range(network.inputs)) - set(pairs))][::2]
