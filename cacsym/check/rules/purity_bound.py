"""A rank is at least 1 / P, where P = tr((M M^T)^2) / tr(M M^T)^2 is the matrix's purity.

A subnetwork has a matricization T_a for each value a of its index. Walking up the tree carries
G[a,b] = <T_a, T_b> and Q[a,b,c,d] = <T_a T_b^T, T_c T_d^T>. The label (index, k) is the k-th of a,
b, c and d. A branch is mixed if both row variables and column variables lie below it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import reduce
from math import prod
from typing import TYPE_CHECKING, NamedTuple

from cacsym.check import limits
from cacsym.check.arithmetic.balls import (
    Balls,
    contract,
    hold,
    identity,
    power_of,
    release,
    true_values,
)
from cacsym.check.arithmetic.channels import Side
from cacsym.check.arithmetic.elimination import contract_all
from cacsym.check.arithmetic.matrices import Matrix
from cacsym.check.arithmetic.semidefinite import rounded_up
from cacsym.check.precision import working_precision
from cacsym.check.refusals import Place
from cacsym.check.values.facts import AtLeast, Fact
from cacsym.check.values.norms import tensor_balls
from cacsym.check.values.purity import Filter, Leaf, Purity
from cacsym.check.values.tensors import Ends, TensorNetwork
from cacsym.check.values.trees import Branch, Tree, as_tree

if TYPE_CHECKING:
    from flint import arb

PURITY_BOUND = Fact("purity_bound")
_BITS = 128
#: How accurate the squared norm must be. Its balls do widen along a chain, but they are cheap.
_NORM_BITS = 64
#: A subnetwork with only row inputs has Q = G[a,c] G[b,d], and one with only columns G[a,b] G[c,d].
_PAIRS = {"row": [(0, 2), (1, 3)], "column": [(0, 1), (2, 3)]}


def purity_bound(evidence: Purity, valid: Fact) -> AtLeast:
    """A rank is a whole number, so it is at least the bound if 1 / P is above the bound less 1."""
    network, ends, place = evidence.network, evidence.ends, evidence.place
    most = purity(network, ends, place, evidence.roots, evidence.filters)
    with working_precision(_BITS):
        if not (most.is_finite() and (power_of(evidence.bound) - 1) * most < 1):
            (place / "bound").reject("the purity does not prove this bound")
    return AtLeast("purity_at_weights", valid, PURITY_BOUND, bound=evidence.bound)


def purity(
    network: TensorNetwork,
    ends: Ends,
    place: Place,
    roots: Iterable[int] = (),
    filters: Mapping[Leaf, Filter] | None = None,
) -> arb:
    """An exact upper bound on P, after any filters. It is not finite if the matrix may be zero."""
    from flint import arb

    tree = as_tree(network, place, roots)
    walk = _Walk(network, tree, ends, _sides(tree, ends))
    bits = _BITS
    while True:
        with working_precision(bits):
            leaves, norms = _grams(walk, filters or {})
            norm = prod(norms, start=arb(1))
            missing = _NORM_BITS - norm.rel_accuracy_bits()
        if missing <= 0 or bits == limits.MAX_BALL_BITS:
            break
        bits = min(bits + max(bits, missing + _NORM_BITS), limits.MAX_BALL_BITS)
    with working_precision(_BITS):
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


def _variables(ends: Ends) -> set[Leaf]:
    return {Leaf(i, "row") for i in ends.rows} | {Leaf(i, "column") for i in ends.columns}


def _grams(walk: _Walk, filters: Mapping[Leaf, Filter]) -> tuple[dict[Leaf, Balls], list[arb]]:
    """Each leaf's G after its filter, and the squared norm of each connected part.

    A leaf is all that is on one side at a root, or at a child of a mixed branch. Tensors without
    indices only scale the matrix, so they count for the norm, which may be zero, and for Q alike.
    """
    network, variables = walk.network, _variables(walk.ends)
    read = {leaf.at for leaf in variables}
    waiting: dict[tuple[int, Side | None], Balls] = {}  # the product of the branches' G so far
    leaves: dict[Leaf, Balls] = {}

    def take(index: int, side: Side | None) -> list[Balls]:
        found = [waiting.pop((index, side))] if (index, side) in waiting else []
        release(*found)
        return found

    def with_leaves(index: int) -> list[Balls]:
        labels, factors = ((index, 0), (index, 1)), take(index, None)
        for leaf in Leaf(index, "row"), Leaf(index, "column"):
            grams = take(*leaf)
            if leaf in variables:
                grams.append(identity(*labels, network.sizes[index]))
            if grams:
                gram = contract_all(grams, labels)
                leaves[leaf] = _filtered(gram, filters[leaf].matrix) if leaf in filters else gram
                hold(leaves[leaf])
                factors.append(leaves[leaf])
        return factors

    for branch in walk.tree.branches:
        side, labels = walk.sides[branch], ((branch.parent, 0), (branch.parent, 1))
        # A variable makes G diagonal at its index, so below a leaf one label serves both copies.
        diagonal = read.intersection(branch.children) if side else set()
        operands = _copies(network, branch, 2, diagonal)
        for child in branch.children:
            grams = take(child, "row") + take(child, "column") if side else with_leaves(child)
            operands += (g.renamed(*[(child, 0)] * 2) if child in diagonal else g for g in grams)
        gram = contract_all(operands + take(branch.parent, side), labels)
        waiting[branch.parent, side] = gram
        hold(gram)
    norms = [contract_all(with_leaves(root)).scalar for root in walk.tree.roots]
    norms += (x * x for x in _scalars(walk))
    release(*leaves.values())
    for leaf in sorted(filters.keys() - leaves.keys()):
        filters[leaf].place.reject(f"index {leaf.at} has no {leaf.side} leaf")
    return leaves, norms


def _filtered(gram: Balls, weights: Matrix) -> Balls:
    """G after the inputs are mapped to these combinations of the channels, each scaled to norm 1.

    The new channels are the rows of G D X^T, with `weights` for X. Any diagonal D is sound.
    """
    from flint import arb

    (first, size), (second, _) = gram.sizes.items()
    scales = [ball.rsqrt().mid() if ball > 0 else arb(0) for ball in gram.entries[:: size + 1]]
    given = Balls({"input": weights.shape[0], second: size}, true_values(weights, 1))
    scaled = contract(given, Balls({second: size}, scales), ["input", second])
    channels = contract(gram, scaled, [first, "input"])
    twin = channels.renamed(second, "input")
    return contract(channels, twin, [first, second])


def _fourth_powers(walk: _Walk, leaves: Mapping[Leaf, Balls]) -> list[arb]:
    """For each connected part, a ball around an upper bound on tr((M M^T)^2)."""
    waiting: dict[int, Balls] = {}  # the product of the mixed branches' Q so far

    def take(index: int) -> list[Balls]:
        found = [waiting.pop(index)] if index in waiting else []
        release(*found)
        return found

    def at(index: int) -> list[Balls]:
        """Q, as a product that is left to be planned along with the tensor above it."""
        return take(index) + [
            leaves[leaf].renamed((index, a), (index, b))
            for leaf in (Leaf(index, "row"), Leaf(index, "column"))
            if leaf in leaves
            for a, b in _PAIRS[leaf.side]
        ]

    for branch in walk.tree.branches:
        if walk.sides[branch] is None:
            labels = [(branch.parent, k) for k in range(4)]
            below = [factor for child in branch.children for factor in at(child)]
            q = contract_all(below + _copies(walk.network, branch, 4), labels)
            q = reduce(lambda x, y: contract(x, y, labels), take(branch.parent), q)
            waiting[branch.parent] = rounded_up(q, labels[:2], labels[2:])
            hold(q)
    parts = [contract_all(at(root)).scalar for root in walk.tree.roots]
    return parts + [(x * x) * (x * x) for x in _scalars(walk)]


def _copies(
    network: TensorNetwork, branch: Branch, count: int, shared: Iterable[int] = ()
) -> list[Balls]:
    """The branch's tensor for each of the first `count` letters. `shared` indices get one label."""
    tensor, one_label = tensor_balls(network, branch.tensor), set(shared)
    return [
        tensor.renamed(*((index, 0 if index in one_label else k) for index in tensor.sizes))
        for k in range(count)
    ]


def _scalars(walk: _Walk) -> list[arb]:
    return [tensor_balls(walk.network, tensor).scalar for tensor in walk.tree.scalars]
