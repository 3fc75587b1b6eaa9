"""A tree's inner products with many rank-one terms at once, in floats.

A term has one vector for each variable. The terms are a list with one matrix for each variable, and
one row in it for each term. Messages pass along the tree, so the tensor is never written out.
"""

from collections.abc import Callable, Mapping
from math import prod

import numpy as np

from cacsym.engine.floats import Array
from cacsym.engine.scaling import Balanced
from cacsym.engine.sweep import Sweep
from cacsym.engine.trees import Branch

#: Given a variable and the tensor's product with each term's other vectors: its new vectors.
Update = Callable[[int, Array], Array]

_TOP = -1  # an index of size 1 above all the roots


class TermSweep(Sweep[int, Array]):
    """The sources are the variables. A message has a row for each term and a column per channel."""

    def __init__(self, floats: Balanced) -> None:
        tree, network = floats.tree, floats.network
        self._sizes, self._read = {_TOP: 1, **dict(enumerate(network.sizes))}, network.variables
        self._arrays = {branch: floats.branch_array(branch) for branch in tree.branches}
        for root in tree.roots:
            self._arrays[Branch(_TOP, _TOP, (root,))] = np.ones((1, network.sizes[root]))
        for scalar in tree.scalars:
            self._arrays[Branch(scalar, _TOP, ())] = floats.arrays[scalar].reshape(1)
        super().__init__(list(self._arrays), dict(enumerate(network.variables)))
        #: A tensor with more than four axes counts more, as a sweep reads it once for each.
        self.weights = sum(x.size * max(4, x.ndim) // 4 for x in self._arrays.values())
        self.order: list[int] = []  #: of the variables in a sweep

        def note(variable: int, others: Array) -> Array:
            self.order.append(variable)
            return others

        self.sweep([np.ones((1, size)) for size in network.input_sizes], note, rescale=True)

    def products(self, terms: list[Array]) -> Array:
        """The tensor's inner product with each term."""
        self._send(terms, rescale=False)
        return self.at(_TOP)[:, 0]

    def sweep(self, terms: list[Array], update: Update, rescale: bool = False) -> None:
        """Replace each variable's vectors in turn.

        With `rescale`, `update` gets only directions, which cannot underflow.
        """

        def replace(variable: int, others: Array) -> Array:
            terms[variable] = update(variable, others)
            return terms[variable]

        self._send(terms, rescale)
        self.down(_TOP, replace)

    def sampled(self, count: int, random: np.random.Generator) -> list[Array]:
        """Terms of unit vectors, at entries that are drawn by the squares of the weights."""
        values = {_TOP: np.zeros(count, int)}
        for (_, parent, children), array in reversed(self._arrays.items()):
            odds = array[values[parent]].reshape(count, -1) ** 2
            drawn = np.argmax(odds / random.exponential(size=odds.shape), axis=1)
            places = np.unravel_index(drawn, array.shape[1:] or 1)
            values.update(zip(children, places, strict=False))
        return [1.0 * (values[i][:, None] == np.arange(self._sizes[i])) for i in self._read]

    def _send(self, terms: list[Array], rescale: bool) -> None:
        self._count, self._rescale = len(terms[0]), rescale
        self.up(dict(enumerate(terms)))

    def through(self, branch: Branch, target: int, others: Mapping[int, Array]) -> Array:
        array = self._arrays[branch]
        if not others:
            return np.tile(array, (self._count, 1))
        free = 0 if target == branch.parent else 1 + branch.children.index(target)
        first, *rest = others.values()
        if array.ndim > 2:
            array = array.reshape(prod(array.shape[:free]), array.shape[free], -1).swapaxes(1, 2)
        elif not free:
            array = array.T
        while len(rest) > 2 and first.shape[1] ** 2 < array.size:  # many short axes go as one
            first = np.einsum("zi,zj->zij", first, rest.pop(0)).reshape(self._count, -1)
        result = first @ array.reshape(first.shape[1], -1)
        for message in rest:
            result = np.einsum("zi,zij->zj", message, result.reshape(*message.shape, -1))
        return unit_rows(result) if self._rescale else result

    def times(self, first: Array, second: Array) -> Array:
        return unit_rows(first * second) if self._rescale else first * second

    def one(self, index: int) -> Array:
        return np.ones((self._count, self._sizes[index]))


def unit_rows(matrix: Array) -> Array:
    """A row of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("zi,zi->z", matrix, matrix))
    result: Array = matrix / np.maximum(lengths, 1e-300)[:, None]
    return result
