"""Partitions of a tensor network's variables that promise a high rank."""

from collections import deque
from collections.abc import Iterator

from cacsym.bounds.contest import Contest
from cacsym.bounds.search import Search
from cacsym.network.partition import Partition
from cacsym.network.tensor_network import TensorNetwork
from cacsym.powers import Powers

#: The search finds cuts for this many axes of tensors in all, and for at least its first tries.
_AXES_TO_CUT = 2**15
#: Lower bounds are sought for this many of the partitions with the dearest cuts.
_PARTITIONS_TO_BOUND = 4


def enter_partitions(contest: Contest[TensorNetwork]) -> None:
    """Search by the cut, which is quick to find, and enter the best few."""
    network = contest.network
    tries = _AXES_TO_CUT // sum(1 + len(tensor.indices) for tensor in network.tensors)
    search = Search(network.inputs, lambda rows: contest.matricization(rows).cut.value)
    goal = min(contest.width, _most_lines(network))

    def is_over() -> bool:
        is_met = goal <= search.scores.get(search.best, 0)
        return is_met and len(search.scores) >= min(tries, _PARTITIONS_TO_BOUND)

    by_flow = network.weights is None and not network.shared
    for rows in search.explore(plain_partitions(network), tries, is_over)[:_PARTITIONS_TO_BOUND]:
        contest.enter([rows])
        if contest.best.lower.capped and not by_flow:  # another would stop at the same size
            return


def plain_partitions(network: TensorNetwork) -> Iterator[Partition]:
    """Those that any search starts from."""
    yield Partition("even")
    yield Partition.listing(_by_pairs(network))
    if network.inputs > 1:
        yield Partition("first-half")


def _most_lines(network: TensorNetwork) -> Powers:
    """If all variables have one size, that of the most nearly square matricization."""
    sizes = sorted(network.input_sizes, reverse=True)
    return Powers((size, 1) for size in sizes[: len(sizes) // 2])


def _by_pairs(network: TensorNetwork) -> list[int]:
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
