"""Plans that go up a tree, or up two copies of it together, with tables on some of its variables.

Each tensor of the tree is multiplied with what has come from below it, so a sparse matrix only
ever acts on a message.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from heapq import heapify, heappop, heappush
from itertools import combinations

from cacsym.engine.plan import ContractionPlan, Planner
from cacsym.engine.trees import Tree, as_tree
from cacsym.network.tensor_network import TensorNetwork


def plan_upwards(
    planner: Planner,
    network: TensorNetwork,
    tree: Tree,
    copies: int = 1,
    tables: Mapping[int, Sequence[int]] | None = None,
) -> ContractionPlan:
    """Finish a plan that contracts one or two copies of a tree from the leaves up.

    The planner's first operands are the tensors of each copy, whose indices follow each other.
    `tables` has the number of each operand that must wait for several variables, with their indices
    in the first copy. It joins at the lowest index that has them all below it.
    """
    tables, arrived = tables or {}, defaultdict[int, Counter[int]](Counter)
    for number, indices in tables.items():
        for index in indices:
            arrived[index][number] += 1

    def close(index: int) -> Counter[int]:
        """Join the tables that are complete at this index, and return the others."""
        waiting = arrived.pop(index, Counter())
        for number in [n for n, count in waiting.items() if count == len(tables[n])]:
            _join_table(planner, number)
            del waiting[number]
        return waiting

    for branch in tree.branches:
        for child in branch.children:
            arrived[branch.parent].update(close(child))
        for copy in range(copies):
            number = copy * len(network.tensors) + branch.tensor
            for child in branch.children:
                if below := planner.holders[copy * len(network.sizes) + child] - {number, -1}:
                    number = planner.join(number, _gather(planner, below))
    for root in tree.roots:
        close(root)
        for copy in range(copies):
            if below := planner.holders[copy * len(network.sizes) + root] - {-1}:
                _gather(planner, below)
    _gather(planner, planner.unused)
    return planner.finish()


def centred(network: TensorNetwork, tree: Tree, indices: Iterable[int]) -> Tree:
    """The tree with its root where the states of these indices are parted most evenly."""
    below = [1] * len(network.sizes)
    for index in set(indices):
        below[index] = network.sizes[index]
    for branch in tree.branches:
        for child in branch.children:
            below[branch.parent] *= below[child]
    states = max(below)
    return as_tree(network, [i for i in tree.indices if below[i] ** 2 > states][:1]) or tree


def _gather(planner: Planner, numbers: Iterable[int]) -> int:
    """Multiply the two smallest, until one is left."""
    heap = [(planner.entries(planner.unused[number]), number) for number in numbers]
    heapify(heap)
    while len(heap) > 1:
        number = planner.join(heappop(heap)[1], heappop(heap)[1])
        heappush(heap, (planner.entries(planner.unused[number]), number))
    return heap[0][1]


def _join_table(planner: Planner, table: int) -> None:
    """Multiply what the table meets into two halves, so that it acts as a matrix between them."""

    def entries(numbers: Iterable[int]) -> int:
        return planner.entries(set().union(*map(planner.unused.__getitem__, numbers)))

    parts = {number for axis in planner.unused[table] for number in planner.holders[axis]} - {table}
    while len(parts) > 2:
        pair = min(combinations(sorted(parts), 2), key=entries)
        parts = parts - {*pair} | {planner.join(*pair)}
    for number in sorted(parts, key=lambda number: (-entries([number]), number)):
        table = planner.join(table, number)
