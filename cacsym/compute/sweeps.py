"""A tree's inner products with many rank-one terms at once, in floats.

A term has one vector for each variable. The terms are a list with one matrix for each variable, and
one row in it for each term. Messages pass along the tree, so the tensor is never written out.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

import numpy as np

from cacsym.engine.floats import Array, Balanced
from cacsym.recursion import Recursive, recurse

#: Given a variable and the tensor's product with each term's other vectors: its new vectors.
Update = Callable[[int, Array], Array]

_TOP = -1  # an index of size 1 above all the roots


class _Branch(NamedTuple):
    array: Array  #: with the axes (parent, *children)
    parent: int
    children: tuple[int, ...]


class Sweeper:
    """The network divided by its norm."""

    def __init__(self, network: Balanced) -> None:
        tree, sizes = network.tree, network.network.sizes
        self.sizes = {_TOP: 1, **dict(enumerate(sizes))}
        self.branches = [_Branch(network.branch_array(b), *b[1:]) for b in tree.branches]
        self.branches += (_Branch(np.ones((1, sizes[root])), _TOP, (root,)) for root in tree.roots)
        self.branches += (_Branch(network.arrays[t].reshape(1), _TOP, ()) for t in tree.scalars)
        self.reads = network.network.variables
        #: What meets at each index: variable v, and branch b as ~b.
        self.factors: dict[int, list[int]] = defaultdict(list)
        for variable, index in enumerate(self.reads):
            self.factors[index].append(variable)
        for number, branch in enumerate(self.branches):
            self.factors[branch.parent].append(~number)
        self.weights = sum(branch.array.size for branch in self.branches)
        self.order: list[int] = []  #: of the variables in a sweep

        def note(variable: int, others: Array) -> Array:
            self.order.append(variable)
            return others

        self.sweep([np.ones((1, sizes[index])) for index in self.reads], note, rescale=True)

    def products(self, terms: list[Array]) -> Array:
        """The tensor's inner product with each term."""
        products: Array = self._at(_TOP, self._upwards(terms, False), len(terms[0]))[:, 0]
        return products

    def sweep(self, terms: list[Array], update: Update, rescale: bool = False) -> None:
        """Replace each variable's vectors in turn. With `rescale`, `update` gets only directions,
        which cannot underflow."""
        count, messages = len(terms[0]), self._upwards(terms, rescale)
        scaled = unit_rows if rescale else np.asarray
        outside = {_TOP: np.ones((count, 1))}

        def visit(index: int) -> Recursive[int, None]:
            before, after = outside.pop(index), [np.ones((1, 1))]
            for factor in self.factors[index][:0:-1]:
                after.append(scaled(after[-1] * messages[factor]))
            for factor in self.factors[index]:
                others = before * after.pop()
                if factor >= 0:
                    messages[factor] = terms[factor] = update(factor, others)
                else:
                    array, _, children = self.branches[~factor]
                    below = [self._at(child, messages, count, rescale) for child in children]
                    for axis, child in enumerate(children, 1):
                        outside[child] = scaled(_through(array, [others, *below], axis))
                        yield child
                        below[axis - 1] = self._at(child, messages, count, rescale)
                    messages[factor] = scaled(_through(array, [others, *below], 0))
                before = scaled(before * messages[factor])

        recurse(visit, _TOP)

    def sampled(self, count: int, random: np.random.Generator) -> list[Array]:
        """Terms of unit vectors, at entries that are drawn by the squares of the weights."""
        values = {_TOP: np.zeros(count, int)}
        for array, parent, children in reversed(self.branches):
            odds = array[values[parent]].reshape(count, -1) ** 2
            drawn = np.argmax(odds / random.exponential(size=odds.shape), axis=1)
            values.update(
                zip(children, np.unravel_index(drawn, array.shape[1:] or 1), strict=False)
            )
        return [1.0 * (values[i][:, None] == np.arange(self.sizes[i])) for i in self.reads]

    def _upwards(self, terms: list[Array], rescale: bool) -> dict[int, Array]:
        count, messages = len(terms[0]), dict(enumerate(terms))
        for number, (array, _, children) in enumerate(self.branches):
            below = [self._at(child, messages, count, rescale) for child in children]
            message = _through(array, [np.ones((count, 1)), *below], 0)
            messages[~number] = unit_rows(message) if rescale else message
        return messages

    def _at(
        self, index: int, messages: dict[int, Array], count: int, rescale: bool = False
    ) -> Array:
        """The product of all that meets at an index."""
        parts = [messages[factor] for factor in self.factors[index]]
        if not parts:
            return np.ones((count, self.sizes[index]))
        return reduce((lambda a, b: unit_rows(a * b)) if rescale else np.multiply, parts)


def unit_rows(matrix: Array) -> Array:
    """A row of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("zi,zi->z", matrix, matrix))
    result: Array = matrix / np.maximum(lengths, 1e-300)[:, None]
    return result


def _through(array: Array, messages: list[Array], free: int) -> Array:
    """For each term, the array times that term's message on every axis but one."""
    others = [message for axis, message in enumerate(messages) if axis != free]
    if not others:
        return np.tile(array, (len(messages[0]), 1))
    result = np.moveaxis(array, free, -1) if array.ndim > 2 else array if free else array.T
    result = others[0] @ result.reshape(len(result), -1)
    for message in others[1:]:
        result = np.einsum("zi,zij->zj", message, result.reshape(*message.shape, -1))
    return result
