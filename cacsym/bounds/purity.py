"""The purity bound on a tree at given weights: rank M >= 1 / P, in floats. The checker decides.

docs/tensor-rules.md has the terms. The label (index, k) is axis k of G or of Q at an index.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from math import inf, log2
from typing import NamedTuple

from cacsym.check import limits, prices
from cacsym.engine.floats import Array, Balanced, Labelled, einsum, plan_einsum
from cacsym.engine.ledger import BALL_BITS
from cacsym.engine.trees import Branch, Tree, as_tree
from cacsym.network.partition import COLUMN, ROW
from cacsym.network.tensor_network import TensorNetwork

#: For each side, the pairs of Q's axes that are G's.
_PAIRS = {ROW: [(0, 2), (1, 3)], COLUMN: [(0, 1), (2, 3)]}


class Leaf(NamedTuple):
    """All that is on one side at a root, or at a child of a mixed branch."""

    at: int
    side: int


class Skeleton:
    """A tree with a partition. A branch is mixed if variables of both sides lie below it."""

    def __init__(self, network: TensorNetwork, tree: Tree, rows: Iterable[int]) -> None:
        self.network, self.tree, chosen = network, tree, set(rows)
        self.variables = {
            Leaf(index, ROW if variable in chosen else COLUMN)
            for variable, index in enumerate(network.variables)
        }
        #: The sides of the variables at and below each index.
        self.sides: dict[int, set[int]] = defaultdict(set)
        for index, side in self.variables:
            self.sides[index].add(side)
        self.mixed: list[Branch] = []
        self.one_sided: dict[Branch, int] = {}
        for branch in tree.branches:
            found = {side for child in branch.children for side in self.sides[child]}
            self.sides[branch.parent] |= found
            if len(found) == 2:
                self.mixed.append(branch)
            else:
                self.one_sided[branch] = max(found, default=ROW)
        present = self.variables | {Leaf(b.parent, side) for b, side in self.one_sided.items()}
        #: The leaves, and the mixed branches, at each index that may have leaves.
        self.parts: dict[int, list[Leaf | Branch]] = {
            index: [leaf for side in (ROW, COLUMN) if (leaf := Leaf(index, side)) in present]
            for index in (*tree.roots, *(c for branch in self.mixed for c in branch.children))
        }
        for branch in self.mixed:
            self.parts[branch.parent].append(branch)


def purity_price(network: TensorNetwork, rows: Iterable[int], roots: Iterable[int] = ()) -> float:
    """About what the checker will spend on P. Infinite on a cycle, or past its limit on memory."""
    if (tree := as_tree(network, roots)) is None:
        return inf
    skeleton, sizes, total = Skeleton(network, tree, rows), network.sizes, 0.0
    read = set(network.variables)
    known: dict[Hashable, float] = {}

    def price(axes: Sequence[Sequence[tuple[int, int]]], parent: int, count: int) -> float:
        numbers: dict[int, int] = {parent: 0}
        labels = [[(numbers.setdefault(i, len(numbers)), k) for i, k in each] for each in axes]
        shapes = [tuple(sizes[i] for i, _ in each) for each in axes]
        if (key := (*shapes, *map(tuple, labels), count)) not in known:
            keep = [(0, k) for k in range(count)]
            plan = plan_einsum(zip(shapes, labels, strict=True), keep)
            work = 0
            for step in plan.steps:
                groups = step.batch, step.rows, step.summed, step.columns
                batch, height, inner, width = map(plan.entries, groups)
                work += prices.ball_contraction(batch, height, inner, width, BALL_BITS)
            known[key] = inf if plan.largest > limits.MAX_BALLS else 1.4 * work + 500 * len(axes)
        return known[key]

    for branch in tree.branches:
        indices, children = (branch.parent, *branch.children), branch.children
        shared = read.intersection(children) if branch in skeleton.one_sided else set()
        copies = [[(i, 0 if i in shared else k) for i in indices] for k in range(4)]
        below = [[(child, 0), (child, 1)] for child in children if child not in shared]
        total += 2 * price(below + copies[:2], branch.parent, 2)
        if branch not in skeleton.one_sided:
            below = [axes for child in children for axes in _axes_of_q(skeleton, child)]
            total += price(below + copies, branch.parent, 4)
    return total


def _axes_of_q(skeleton: Skeleton, index: int) -> list[list[tuple[int, int]]]:
    """The labels of the factors of Q at an index: one for the mixed branches, two for each leaf."""
    parts = skeleton.parts[index]
    pairs = [pair for part in parts if isinstance(part, Leaf) for pair in _PAIRS[part.side]]
    mixed = [range(4)] if any(isinstance(part, Branch) for part in parts) else []
    return [[(index, k) for k in axes] for axes in (*mixed, *pairs)]


def log2_inverse_purity(floats: Balanced, rows: Iterable[int]) -> float:
    """An estimate of log2(1 / P), with no filters, for these row variables.

    >>> from cacsym.engine.floats import balanced
    >>> from cacsym.network.matrices import RationalMatrix
    >>> unit = RationalMatrix.of([[1, 0], [0, 1]])
    >>> matrix = TensorNetwork.named([("A", "ab")], {"a": 2, "b": 2}, "ab", [unit])
    >>> round(log2_inverse_purity(balanced(matrix), [0]), 9)
    1.0
    """
    skeleton = Skeleton(floats.network, floats.tree, rows)
    return estimate(floats, skeleton, leaf_grams(floats, skeleton))


def leaf_grams(floats: Balanced, skeleton: Skeleton) -> dict[Leaf, Array]:
    """G of each leaf, before any filter."""
    import numpy as np

    read, grams = set(floats.network.variables), dict[Leaf, Array]()
    for branch, side in skeleton.one_sided.items():
        array, indices = floats.branch_array(branch), (branch.parent, *branch.children)
        twin = [index if index in read and index != branch.parent else ~index for index in indices]
        below = [
            (grams.pop(Leaf(index, each)), (index, other))
            for index, other in zip(indices[1:], twin[1:], strict=True)
            for each in (ROW, COLUMN)
            if Leaf(index, each) in grams
        ]
        gram = einsum((array, indices), *below, (array, twin), keep=(indices[0], twin[0]))
        grams[Leaf(branch.parent, side)] = grams.get(Leaf(branch.parent, side), 1) * gram
    for leaf in skeleton.variables:
        if leaf.at in skeleton.parts:
            grams[leaf] = grams.get(leaf, 1) * np.eye(floats.network.sizes[leaf.at])
    return grams


def estimate(floats: Balanced, skeleton: Skeleton, leaves: Mapping[Leaf, Array]) -> float:
    """log2(1 / P) where the leaves have these G. It is -inf if the floats make no sense of it."""
    scale = 0.0  # log2 of what Q has been divided by, less twice that of G
    waiting: dict[tuple[int, int], Array] = {}  # by index and number of axes: G and Q

    def at(index: int, count: int) -> list[Labelled]:
        found = [(waiting.pop((index, count)), range(count))] if (index, count) in waiting else []
        for part in skeleton.parts[index]:
            if isinstance(part, Leaf):
                pairs = _PAIRS[part.side] if count == 4 else [(0, 1)]
                found += ((leaves[part], pair) for pair in pairs)  # type: ignore[misc]
        return [(array, [(index, k) for k in axes]) for array, axes in found]

    for count, sign in (2, -2), (4, 1):
        for branch in skeleton.mixed:
            array, indices = floats.branch_array(branch), (branch.parent, *branch.children)
            copies = [(array, [(index, k) for index in indices]) for k in range(count)]
            below = [factor for child in branch.children for factor in at(child, count)]
            result = einsum(*below, *copies, keep=[(branch.parent, k) for k in range(count)])
            result = result * waiting.get((branch.parent, count), 1)
            if not 0 < (largest := abs(result).max()) < inf:
                return -inf
            waiting[branch.parent, count] = result / largest
            scale += sign * log2(largest)
        for root in skeleton.tree.roots:
            if not 0 < (total := float(einsum(*at(root, count)))) < inf:
                return -inf
            scale += sign * log2(total)
    return -scale
