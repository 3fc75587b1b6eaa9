"""The contractions that the checker makes for the purity, priced. `estimate` defines G and Q."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from math import inf

from cacsym.bounds.purity.estimate import ALL_AXES, LEAF_AXES
from cacsym.bounds.purity.sides import PurityLeaf, SidedTree
from cacsym.engine.ball_prices import BallPrices
from cacsym.engine.trees import as_tree
from cacsym.network.partition import COLUMN, ROW
from cacsym.network.tensor_network import TensorNetwork


def purity_price(
    network: TensorNetwork,
    rows: Iterable[int],
    roots: Iterable[int],
    norm_prices: BallPrices,
) -> float:
    """What the checker will spend on P. It is infinite on a cycle.

    The checker takes Q at its first precision alone, and G at all those of `norm_prices`.
    """
    if (tree := as_tree(network, roots)) is None:
        return inf
    sided = SidedTree(network, tree, rows)
    shapes = [network.shapes[tensor.array] for tensor in network.tensors]
    total = norm_prices.loading(shapes) + BallPrices().loading(
        shapes[b.tensor] for b in sided.mixed
    )
    mixed_at = Counter(branch.parent for branch in sided.mixed)

    def price(
        prices: BallPrices, tensors: list[list[tuple[int, int]]], at: int, axes: int
    ) -> float:
        shapes = [([network.sizes[index] for index, _ in labels], labels) for labels in tensors]
        return prices.contraction(shapes, [(at, k) for k in range(axes)])

    def factors_of_q(index: int) -> list[list[tuple[int, int]]]:
        leaves = [side for side in (ROW, COLUMN) if PurityLeaf(index, side) in sided.leaves]
        axes = [ALL_AXES] * (index in mixed_at) + [x for s in leaves for x in LEAF_AXES[s]]
        return [[(index, k) for k in each] for each in axes]

    for branch in tree.branches:
        indices, children = (branch.parent, *branch.children), branch.children
        read = sided.read.intersection(children)
        copies = [[(index, 0 if index in read else k) for index in indices] for k in ALL_AXES]
        grams = [[(child, 0), (child, 1)] for child in children if child not in read]
        total += price(norm_prices, copies[:2] + grams, branch.parent, 2)
        if branch not in sided.one_sided:
            factors = [factor for child in children for factor in factors_of_q(child)]
            total += price(BallPrices(), factors + copies, branch.parent, 4)
    for index, count in mixed_at.items():
        if count > 1:  # their Q are multiplied entry by entry
            total += price(BallPrices(), [[(index, k) for k in ALL_AXES]] * count, index, 4)
    for root in tree.roots:
        total += price(BallPrices(), factors_of_q(root), root, 0)
    return total
