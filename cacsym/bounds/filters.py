"""Filters that flatten a matricization's spectrum, and the purity bound that they give.

No linear map of a leaf's inputs can raise the rank. A sweep visits the leaves in turn, and whitens
each against the Gram matrix of everything else.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from itertools import accumulate
from math import ceil, floor, inf, isfinite
from typing import NamedTuple

from cacsym.bounds.purity import Leaf, Skeleton, estimate, leaf_grams, purity_price
from cacsym.check import limits
from cacsym.engine.floats import Array, Balanced, balanced, einsum
from cacsym.engine.trees import Branch, as_tree
from cacsym.network.tensor_network import TensorNetwork
from cacsym.powers import Powers
from cacsym.recursion import Recursive, recurse

MAX_SWEEPS = 10
#: A filter lifts no direction whose share is below the floor up to the others. A low floor flattens
#: more, but costs the floats their accuracy, so the higher ones are there to fall back on.
_FLOORS = 1e-8, 1e-5, 1e-2
#: Directions of a leaf's G with less than this share are taken for rounding errors.
_NOISE = 1e-11
_FILTER_BITS = 44


class PurityBound(NamedTuple):
    """What floats expect the checker to prove. Each filter is a matrix of integers."""

    rank: Powers
    roots: tuple[int, ...]
    filters: Mapping[Leaf, list[list[int]]]


def filtered_bound(network: TensorNetwork, rows: Collection[int]) -> PurityBound | None:
    """The bound for these row variables. None on a cycle, or if it is too costly to check."""
    import numpy as np

    if (tree := as_tree(network)) is None:
        return None
    # With a root just above where the sides first meet, no one-sided subnetwork is split by it.
    sides = Skeleton(network, tree, rows).sides
    upwards = [*(child for branch in tree.branches for child in branch.children), *tree.roots]
    meeting = [index for index in upwards if len(sides[index]) == 2]
    if not meeting or purity_price(network, rows, meeting) > limits.MAX_BALL_WORK:
        return None
    floats = balanced(network, meeting)
    skeleton = Skeleton(network, floats.tree, rows)
    generator = np.random.default_rng(0)
    shaken = floats._replace(
        arrays=[array * generator.normal(1, 4e-16, array.shape) for array in floats.arrays]
    )
    grams, shaken_grams = leaf_grams(floats, skeleton), leaf_grams(shaken, skeleton)
    if not isfinite(floats.log2_norm) or not all(gram.any() for gram in grams.values()):
        return None
    for lowest in _FLOORS:
        filters = _Whitening(floats, skeleton, grams, lowest).filters()
        bits = estimate(floats, skeleton, _filtered(grams, filters))
        doubt = abs(bits - estimate(shaken, skeleton, _filtered(shaken_grams, filters)))
        if doubt < 0.01 + 1e-4 * bits < inf:
            integers = {leaf: filters[leaf].astype(np.int64).tolist() for leaf in sorted(filters)}
            return PurityBound(whole_rank(bits - 0.001 - 20 * doubt), floats.tree.roots, integers)
    return None


def whole_rank(bits: float) -> Powers:
    """A round whole number that a rank of at least 2^bits must reach.

    >>> print(*map(whole_rank, [3.95, 30.5, 94.4]))
    16 1510000000 2^94
    """
    if bits >= 40:
        return Powers.of(2, floor(bits))
    least = ceil(2**bits)
    return Powers.of(least - least % 10 ** max(0, len(str(least)) - 3))


def _inverse_norms(gram: Array) -> Array:
    import numpy as np

    norms = np.sqrt(gram.diagonal().clip(0))
    inverse: Array = np.divide(1, norms, np.zeros_like(norms), where=norms > 0)
    return inverse


def _filtered(grams: Mapping[Leaf, Array], filters: Mapping[Leaf, Array]) -> dict[Leaf, Array]:
    """Each leaf's G after its filter, up to scale. A filter combines channels of norm 1."""
    channels = {leaf: (g * _inverse_norms(g)) @ filters[leaf].T for leaf, g in grams.items()}
    return {leaf: _scaled(each @ each.T) for leaf, each in channels.items()}


def _scaled(gram: Array) -> Array:
    result: Array = gram / (abs(gram).max() or 1)
    return result


class _Whitening:
    """The state of the sweeps. Every Gram matrix is kept only up to scale."""

    def __init__(
        self, floats: Balanced, skeleton: Skeleton, grams: Mapping[Leaf, Array], lowest: float
    ) -> None:
        import numpy as np

        self.skeleton, self.lowest = skeleton, lowest
        self.arrays = {branch: floats.branch_array(branch) for branch in skeleton.mixed}
        self.grams: dict[Leaf | Branch, Array] = {leaf: _scaled(g) for leaf, g in grams.items()}
        #: For each leaf: an orthonormal basis of its inputs as combinations of its channels of norm
        #: 1, its channels in that basis, and the filter in that basis.
        self.bases: dict[Leaf, Array] = {}
        self.channels: dict[Leaf, Array] = {}
        self.maps: dict[Leaf, Array] = {}
        for leaf, gram in grams.items():
            inverse = _inverse_norms(gram)
            values, vectors = np.linalg.eigh(gram * inverse * inverse[:, None])
            kept = values > _NOISE * values[-1]
            self.bases[leaf] = vectors[:, kept] / np.sqrt(values[kept])
            self.channels[leaf] = (gram * inverse) @ self.bases[leaf]
        for branch in skeleton.mixed:
            self.grams[branch] = self._through(branch, branch.parent, {})
        self.environments = {root: np.ones((1, 1)) for root in skeleton.tree.roots}
        self.change = 0.0

    def filters(self) -> dict[Leaf, Array]:
        """Sweep until the leaves settle. The entries are whole numbers."""
        for _ in range(MAX_SWEEPS):
            self.change = 0.0
            for root in self.skeleton.tree.roots:
                recurse(self._visit, root)
            if self.change < 0.05:
                break
        combinations = {
            leaf: _scaled(self.bases[leaf] @ each).T for leaf, each in self.maps.items()
        }
        return {leaf: (each * 2**_FILTER_BITS).round() for leaf, each in combinations.items()}

    def _visit(self, index: int) -> Recursive[int, None]:
        """Whiten the leaves at and below an index, whose environment is known."""
        parts, outside = self.skeleton.parts[index], self.environments[index]
        later = [*accumulate((self.grams[part] for part in parts[:0:-1]), _times)]
        for part in parts:
            environment = _times(outside, later.pop()) if later else outside
            if isinstance(part, Leaf):
                self._whiten(part, environment)
            else:
                for child in part.children:
                    self.environments[child] = self._through(part, child, {index: environment})
                    yield child
                self.grams[part] = self._through(part, index, {})
            outside = _times(outside, self.grams[part])

    def _through(self, branch: Branch, target: int, above: Mapping[int, Array]) -> Array:
        """The Gram matrix, at one index of a branch, of all that is reached through the branch."""
        import numpy as np

        array, sizes = self.arrays[branch], self.skeleton.network.sizes
        indices = branch.parent, *branch.children
        grams = dict(above)
        for child in set(branch.children) - {target}:
            grams[child] = np.ones((1, 1))
            for part in self.skeleton.parts[child]:
                grams[child] = _times(grams[child], self.grams[part])
        others = [(np.broadcast_to(g, (sizes[i],) * 2), (i, ~i)) for i, g in grams.items()]
        twin = [~index for index in indices]
        return _scaled(einsum((array, indices), *others, (array, twin), keep=(target, ~target)))

    def _whiten(self, leaf: Leaf, environment: Array) -> None:
        import numpy as np

        channels = self.channels[leaf]
        environment = np.broadcast_to(environment, (len(channels),) * 2)
        values, vectors = np.linalg.eigh(_scaled(channels.T @ environment @ channels))
        if leaf in self.maps:  # how far from white the last filter had become
            before = self.maps[leaf].T @ (vectors * values) @ vectors.T @ self.maps[leaf]
            self.change = max(self.change, abs(_scaled(before) - np.eye(len(before))).max())
        else:
            self.change = inf
        self.maps[leaf] = vectors / np.sqrt(values.clip(self.lowest))
        filtered = channels @ self.maps[leaf]
        self.grams[leaf] = _scaled(filtered @ filtered.T)


def _times(first: Array, second: Array) -> Array:
    return _scaled(first * second)
