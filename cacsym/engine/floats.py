"""A tree-shaped network in floats, scaled so that nothing overflows. Floats only find evidence."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from math import inf, log2, prod
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from cacsym.engine.plan import Contraction, Indices, plan_contraction
from cacsym.engine.trees import Branch, Tree, as_tree
from cacsym.errors import InputError
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import TensorNetwork

if TYPE_CHECKING:
    from numpy.typing import NDArray

Array: TypeAlias = "NDArray[Any]"
Labelled: TypeAlias = "tuple[Array, Sequence[Hashable]]"
#: The exponent of zero: below all others, with room to add many up in 64 bits.
ZERO_EXPONENT = -(2**40)


def einsum(*operands: Labelled, keep: Sequence[Hashable] = ()) -> Array:
    """As NumPy's, for any number of arrays with any labels. Plans for a few arrays are kept.

    >>> import numpy
    >>> einsum((numpy.eye(2), "ab"), (numpy.array([3.0, 4.0]), "b"), keep="a").tolist()
    [3.0, 4.0]
    """
    plan = plan_einsum([(array.shape, labels) for array, labels in operands], keep)
    sizes = {x: n for array, labels in operands for x, n in zip(labels, array.shape, strict=True)}
    result: Array = plan.run([array for array, _ in operands])
    return result.reshape([sizes[label] for label in keep])


def plan_einsum(
    operands: Iterable[tuple[Sequence[int], Sequence[Hashable]]], keep: Sequence[Hashable] = ()
) -> Contraction:
    """The plan that `einsum` follows, from each array's shape and labels."""
    numbers: dict[Hashable, int] = {}
    sizes: dict[int, int] = {}
    inputs = []
    for shape, labels in operands:
        inputs.append(tuple(numbers.setdefault(label, len(numbers)) for label in labels))
        sizes.update(zip(inputs[-1], shape, strict=True))
    plan = _plan if len(inputs) <= 64 else _plan.__wrapped__
    return plan(tuple(inputs), tuple(numbers[label] for label in keep), tuple(sizes.values()))


@lru_cache(1024)
def _plan(inputs: tuple[Indices, ...], output: Indices, sizes: tuple[int, ...]) -> Contraction:
    return plan_contraction(inputs, output, sizes)


class Wide(NamedTuple):
    """Floats of any size: `mantissas` times 2 to the `exponents`, entry by entry."""

    mantissas: Array
    exponents: Array

    @classmethod
    def of(cls, values: Array, exponents: Array | int = 0) -> Wide:
        import numpy as np

        mantissas, more = np.frexp(values)
        return cls(
            mantissas, np.where(mantissas == 0, ZERO_EXPONENT, more.astype(np.int64) + exponents)
        )

    @classmethod
    def given(cls, matrix: RationalMatrix, shape: Sequence[int]) -> Wide:
        wide = cls.of(*matrix.floats())
        return cls(wide.mantissas.reshape(shape), wide.exponents.reshape(shape))

    def times(self, other: Wide, axis: int = 0) -> Wide:
        """Multiplied by a vector along one axis."""
        shape = [-1 if each == axis else 1 for each in range(self.mantissas.ndim)]
        exponents = self.exponents + other.exponents.reshape(shape)
        return Wide.of(self.mantissas * other.mantissas.reshape(shape), exponents)

    def over(self, exponents: Array | int) -> Array:
        """Plain floats, after division by these powers of two."""
        import numpy as np

        result: Array = np.ldexp(self.mantissas, (self.exponents - exponents).clip(-2000, 2000))
        return result


class Balanced(NamedTuple):
    """The network divided by its norm, with each channel of each subnetwork of norm 1 or 0.

    The subnetwork of an index is all that lies below it in `tree`, with any variable that reads
    the index. Only the channels of a root have other norms: one tensor there carries their weights.
    """

    network: TensorNetwork
    tree: Tree
    arrays: list[Array]  #: for each tensor, with its shape
    scales: dict[int, Wide]  #: for each tensor of a branch, the norms that its channels had
    grams: dict[int, Array]  #: for each index that no variable reads, its channels' inner products
    log2_norm: float  #: of the given network; -inf if floats find it zero

    def operands(self) -> list[Labelled]:
        """For `einsum`, labelled by the indices."""
        indices = (tensor.indices for tensor in self.network.tensors)
        return list(zip(self.arrays, indices, strict=True))

    def branch_array(self, branch: Branch) -> Array:
        """A branch's array with the axes (parent, *children)."""
        operand = self.arrays[branch.tensor], self.network.tensors[branch.tensor].indices
        return einsum(operand, keep=(branch.parent, *branch.children))


def balanced(network: TensorNetwork, roots: Iterable[int] = ()) -> Balanced:
    """The network in floats. It must be a tree with given weights. `roots` is as for `as_tree`."""
    import numpy as np

    if network.weights is None:
        raise InputError("this network has shapes but no weights")
    if (tree := as_tree(network, roots)) is None:
        raise InputError("this network is no tree: its tensors and indices form a cycle")
    given = list(map(Wide.given, network.weights, network.shapes))
    arrays: dict[int, Array] = {}
    scales: dict[int, Wide] = {}
    grams: dict[int, Array] = {}
    norms: dict[int, Wide] = {}  # for each index with a tensor below it, its channels' true norms
    read = set(network.variables)
    for leaf in set(range(len(network.sizes))) - read - {branch.parent for branch in tree.branches}:
        grams[leaf] = np.ones((network.sizes[leaf],) * 2)
    for number, parent, children in tree.branches:
        array, indices = network.tensors[number]
        wide, axis = given[array], indices.index(parent)
        if len(indices) > 1 + len(children):
            wide = _on_the_diagonals(wide, indices)
        for child in children:
            if child in norms:
                wide = wide.times(norms[child], indices.index(child))
        others = tuple(each for each in range(len(indices)) if each != axis)
        top = wide.exponents.max(others, keepdims=True)
        values = wide.over(top)
        twin = [index if index in read else ~index for index in indices]
        below = [(grams[child], (child, ~child)) for child in children if child in grams]
        keep = (parent,) if parent in read else (parent, ~parent)
        gram = einsum((values, indices), *below, (values, twin), keep=keep)
        lengths = np.sqrt((gram if parent in read else gram.diagonal()).clip(0))
        inverse = np.divide(1, lengths, np.zeros_like(lengths), where=lengths > 0)
        arrays[number] = values * inverse.reshape(top.shape)
        scale = scales[number] = Wide.of(lengths, top.ravel())
        norms[parent] = scale.times(norms[parent]) if parent in norms else scale
        if parent not in read:
            grams[parent] = grams.get(parent, 1) * gram * np.outer(inverse, inverse)

    log2_norm = 0.0
    carriers = {branch.parent: branch.tensor for branch in tree.branches}
    for root in tree.roots:
        top = norms[root].exponents.max()
        weights = norms[root].over(top)
        square = weights @ weights if root in read else weights @ grams[root] @ weights
        log2_norm += int(top) + log2(square) / 2 if square > 0 else -inf
        weights = weights / np.sqrt(square) if square > 0 else 0 * weights
        indices = network.tensors[carriers[root]].indices
        shape = [-1 if axis == indices.index(root) else 1 for axis in range(len(indices))]
        arrays[carriers[root]] = arrays[carriers[root]] * weights.reshape(shape)
        if root not in read:
            grams[root] = grams[root] * np.outer(weights, weights)
    for number in tree.scalars:
        mantissa, exponent = given[network.tensors[number].array]
        arrays[number] = np.asarray(np.sign(mantissa))
        log2_norm += int(exponent) + log2(abs(mantissa)) if mantissa else -inf
    return Balanced(network, tree, [arrays[n] for n in sorted(arrays)], scales, grams, log2_norm)


def _on_the_diagonals(wide: Wide, indices: Sequence[int]) -> Wide:
    """Zero wherever two axes with one index differ, since those entries count for nothing."""
    import numpy as np

    grid = np.indices(wide.mantissas.shape, sparse=True)
    agree = prod(grid[axis] == grid[indices.index(index)] for axis, index in enumerate(indices))
    return Wide.of(wide.mantissas * agree, wide.exponents)
