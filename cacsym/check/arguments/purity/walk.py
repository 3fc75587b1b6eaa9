"""An upper bound on the purity P = tr((M M^T)^2) / tr(M M^T)^2 of a tree's matricization M.

A subnetwork has a matricization T_a for each value a of its index. Walking up the tree carries
G[a,b] = <T_a, T_b> and Q[a,b,c,d] = <T_a T_b^T, T_c T_d^T>. The axis (index, k) is the k-th of a,
b, c and d. A branch is mixed if both row variables and column variables lie below it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import reduce
from math import isqrt, prod
from typing import TYPE_CHECKING, NamedTuple

from cacsym.check import limits
from cacsym.check.arguments.purity.evidence import Filter, OneSidedLeaf
from cacsym.check.core.refusals import Place
from cacsym.check.engine.balls import BALLS, Balls, true_values
from cacsym.check.engine.matrices import StoredMatrix
from cacsym.check.engine.plans import contract_all
from cacsym.check.engine.tensors import Tensor, contract, hold_tensors, release_tensors
from cacsym.check.network.norms import load
from cacsym.check.network.partitions import Side
from cacsym.check.network.tensors import Ends, TensorNetwork
from cacsym.check.network.trees import Branch, Tree, as_tree
from cacsym.check.precision import working_precision

if TYPE_CHECKING:
    from flint import arb


PURITY_BITS = 128
#: How accurate the squared norm must be. Its balls do widen along a chain, but they are cheap.
_NORM_BITS = 64
#: Q's balls are left as they are until its diagonal has lost this many bits.
_SLACK = 32
#: A subnetwork with only row inputs has Q = G[a,c] G[b,d], and one with only columns G[a,b] G[c,d].
_PAIRS = {"row": [(0, 2), (1, 3)], "column": [(0, 1), (2, 3)]}


def purity(
    network: TensorNetwork,
    ends: Ends,
    place: Place,
    roots: Iterable[int] = (),
    filters: Mapping[OneSidedLeaf, Filter] | None = None,
) -> arb:
    """An exact upper bound on P, after any filters. It is not finite if the matrix may be zero."""
    from flint import arb

    tree = as_tree(network, place, roots)
    walk = _Walk(network, tree, ends, _sides(tree, ends))
    bits = PURITY_BITS
    while True:
        with working_precision(bits):
            leaves, norms = _grams(walk, filters or {})
            norm = prod(norms, start=arb(1))
            missing = _NORM_BITS - norm.rel_accuracy_bits()
        if missing <= 0 or bits == limits.MAX_BALL_BITS:
            break
        bits = min(bits + max(bits, missing + _NORM_BITS), limits.MAX_BALL_BITS)
    with working_precision(PURITY_BITS):
        return (prod(_fourth_powers(walk, leaves), start=arb(1)) / (norm * norm)).upper()


class _Walk(NamedTuple):
    network: TensorNetwork
    tree: Tree
    ends: Ends
    sides: Mapping[Branch, Side | None]  #: None for a mixed branch


def _sides(tree: Tree, ends: Ends) -> dict[Branch, Side | None]:
    """A branch with no variables below it is a vector, and counts as a row."""
    below: dict[int, set[Side]] = defaultdict(set)
    for leaf in _variables(ends):
        below[leaf.at].add(leaf.side)
    sides: dict[Branch, Side | None] = {}
    for branch in tree.branches:
        found = {side for child in branch.children for side in below[child]}
        below[branch.parent] |= found
        sides[branch] = None if len(found) == 2 else "column" if "column" in found else "row"
    return sides


def _variables(ends: Ends) -> set[OneSidedLeaf]:
    return {OneSidedLeaf(i, "row") for i in ends.rows} | {
        OneSidedLeaf(i, "column") for i in ends.columns
    }


def _grams(
    walk: _Walk, filters: Mapping[OneSidedLeaf, Filter]
) -> tuple[dict[OneSidedLeaf, Balls], list[arb]]:
    """Each leaf's G after its filter, and the squared norm of each connected part.

    Tensors without indices only scale the matrix, but may be zero. So they count here and in Q.
    """
    network, variables = walk.network, _variables(walk.ends)
    read = {leaf.at for leaf in variables}
    waiting: dict[tuple[int, Side | None], Balls] = {}  # the product of the branches' G so far
    leaves: dict[OneSidedLeaf, Balls] = {}

    def take(index: int, side: Side | None) -> list[Balls]:
        found = [waiting.pop((index, side))] if (index, side) in waiting else []
        release_tensors(*found)
        return found

    def with_leaves(index: int) -> list[Balls]:
        axes, factors = ((index, 0), (index, 1)), take(index, None)
        for leaf in OneSidedLeaf(index, "row"), OneSidedLeaf(index, "column"):
            grams = take(*leaf)
            if leaf in variables:
                grams.append(BALLS.identity(*axes, network.sizes[index]))
            if grams:
                gram = contract_all(grams, BALLS, axes)
                leaves[leaf] = _filtered(gram, filters[leaf].matrix) if leaf in filters else gram
                hold_tensors(leaves[leaf])
                factors.append(leaves[leaf])
        return factors

    for branch in walk.tree.branches:
        side, axes = walk.sides[branch], ((branch.parent, 0), (branch.parent, 1))
        # A variable makes G diagonal at its index, so below a leaf one axis serves both copies.
        diagonal = read.intersection(branch.children) if side else set()
        operands = _copies(network, branch, 2, diagonal)
        for child in branch.children:
            grams = take(child, "row") + take(child, "column") if side else with_leaves(child)
            operands += (g.renamed(*[(child, 0)] * 2) if child in diagonal else g for g in grams)
        gram = contract_all(operands + take(branch.parent, side), BALLS, axes)
        waiting[branch.parent, side] = gram
        hold_tensors(gram)
    norms = [contract_all(with_leaves(root), BALLS).total for root in walk.tree.roots]
    norms += (x * x for x in _scalars(walk))
    release_tensors(*leaves.values())
    for leaf in sorted(filters.keys() - leaves.keys()):
        filters[leaf].place.reject(f"index {leaf.at} has no {leaf.side} leaf")
    return leaves, norms


def _filtered(gram: Balls, weights: StoredMatrix) -> Balls:
    """G after the inputs are mapped to these combinations of the channels, each scaled to norm 1.

    The new channels are the rows of G D X^T, with `weights` for X. Any diagonal D is sound.
    """
    from flint import arb

    (first, size), (second, _) = gram.sizes.items()
    scales = [ball.rsqrt().mid() if ball > 0 else arb(0) for ball in gram.entries[:: size + 1]]
    given = Tensor({"input": weights.shape[0], second: size}, true_values(weights, 1), BALLS)
    scaled = contract(given, Tensor({second: size}, scales, BALLS), ["input", second])
    channels = contract(gram, scaled, [first, "input"])
    twin = channels.renamed(second, "input")
    return contract(channels, twin, [first, second])


def _fourth_powers(walk: _Walk, leaves: Mapping[OneSidedLeaf, Balls]) -> list[arb]:
    """For each connected part, a ball around an upper bound on tr((M M^T)^2)."""
    waiting: dict[int, Balls] = {}  # the product of the mixed branches' Q so far

    def take(index: int) -> list[Balls]:
        found = [waiting.pop(index)] if index in waiting else []
        release_tensors(*found)
        return found

    def at(index: int) -> list[Balls]:
        """Q, as a product that is left to be planned along with the tensor above it."""
        return take(index) + [
            leaves[leaf].renamed((index, a), (index, b))
            for leaf in (OneSidedLeaf(index, "row"), OneSidedLeaf(index, "column"))
            if leaf in leaves
            for a, b in _PAIRS[leaf.side]
        ]

    for branch in walk.tree.branches:
        if walk.sides[branch] is None:
            axes = [(branch.parent, k) for k in range(4)]
            below = [factor for child in branch.children for factor in at(child)]
            q = contract_all(below + _copies(walk.network, branch, 4), BALLS, axes)
            q = reduce(lambda x, y: contract(x, y, axes), take(branch.parent), q)
            waiting[branch.parent] = narrowed(q.arranged(*axes))
            hold_tensors(waiting[branch.parent])
    parts = [contract_all(at(root), BALLS).total for root in walk.tree.roots]
    return parts + [(x * x) * (x * x) for x in _scalars(walk)]


def narrowed(q: Balls) -> Balls:
    """Q, or exact numbers above it in the semidefinite order if its balls have grown wide."""
    diagonal = q.entries[:: isqrt(len(q.entries)) + 1]
    if min(ball.rel_accuracy_bits() for ball in diagonal) >= PURITY_BITS - _SLACK:
        return q
    return Tensor(q.sizes, BALLS.dominating({(0, 0): q})[0, 0], BALLS)


def _copies(
    network: TensorNetwork, branch: Branch, count: int, shared: Iterable[int] = ()
) -> list[Balls]:
    """The branch's tensor for each of the first `count` letters. `shared` indices get one axis."""
    tensor, one_axis = load(network, branch.tensor, BALLS), set(shared)
    return [
        tensor.renamed(*((index, 0 if index in one_axis else k) for index in tensor.sizes))
        for k in range(count)
    ]


def _scalars(walk: _Walk) -> list[arb]:
    return [load(walk.network, tensor, BALLS).total for tensor in walk.tree.scalars]
