"""The one sweep up and down a tree, and its commonest use: Gram matrices.

Each index of a tree is a place where *parts* meet: the branches below it, and any *sources* that
the caller puts there, such as variables. Each part sends the index a message that sums up all that
lies behind it. A subclass of `Sweep` says what a message is.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from functools import reduce
from itertools import accumulate
from typing import Generic, TypeVar

from cacsym.engine.floats import Array, einsum, rescaled
from cacsym.engine.trees import Branch
from cacsym.recursion import Recursive, recurse

Source = TypeVar("Source", bound=Hashable)
Message = TypeVar("Message")


class Sweep(ABC, Generic[Source, Message]):
    """`branches` lists each after those below it. `sources` has the index of each source."""

    def __init__(self, branches: Sequence[Branch], sources: Mapping[Source, int]) -> None:
        self.branches = branches
        self.parts: dict[int, list[Source | Branch]] = defaultdict(list)
        for source, index in sources.items():
            self.parts[index].append(source)
        for branch in branches:
            self.parts[branch.parent].append(branch)
        #: The message that each part has sent towards the root.
        self.sent: dict[Source | Branch, Message] = {}

    @abstractmethod
    def through(self, branch: Branch, target: int, others: Mapping[int, Message]) -> Message:
        """What a branch sends to one of its indices, from the messages at its other ones.

        `others` lists the parent first, and the children in their order.
        """

    @abstractmethod
    def times(self, first: Message, second: Message) -> Message:
        """The message of two parts at one index together."""

    @abstractmethod
    def one(self, index: int) -> Message:
        """The message of no part at all."""

    def at(self, index: int) -> Message:
        """The message of all that is at and below an index, after `up`."""
        messages = [self.sent[part] for part in self.parts[index]]
        return reduce(self.times, messages) if messages else self.one(index)

    def up(self, messages: Mapping[Source, Message], forget: bool = False) -> None:
        """Pass the sources' messages to the roots.

        With `forget`, each is dropped once it is used. That saves memory, and rules out `down`.
        """
        self.sent = dict(messages.items())
        for branch in self.branches:
            below = {child: self.at(child) for child in branch.children}
            self.sent[branch] = self.through(branch, branch.parent, below)
            if forget:
                for child in branch.children:
                    for part in self.parts[child]:
                        del self.sent[part]

    def down(self, root: int, update: Callable[[Source, Message], Message]) -> None:
        """After `up`, visit the sources under a root, depth first, and let each change its message.

        `update` gets a source and its *environment*, the message of all the rest of the tree. That
        takes in every earlier update, and so does `sent` at the end: `down` may run again.
        """
        above = {root: self.one(root)}

        def visit(index: int) -> Recursive[int, None]:
            parts, earlier = self.parts[index], above.pop(index)
            later = list(accumulate([self.sent[part] for part in parts[:0:-1]], self.times))
            for part in parts:
                is_last = not later
                environment = earlier if is_last else self.times(earlier, later.pop())
                if isinstance(part, Branch):
                    below = {child: self.at(child) for child in part.children}
                    for child in part.children:
                        others = {index: environment} | below
                        del others[child]
                        above[child] = self.through(part, child, others)
                        yield child
                        below[child] = self.at(child)
                    self.sent[part] = self.through(part, index, below)
                else:
                    self.sent[part] = update(part, environment)
                if not is_last:
                    earlier = self.times(earlier, self.sent[part])

        recurse(visit, root)


class ScaledSweep(Sweep[Source, Message]):
    """A sweep in floats. `log2_scale` adds up what its messages have been divided by."""

    log2_scale = 0.0

    def scaled(self, array: Array) -> Array:
        """Over its largest entry, so that no message overflows."""
        array, exponent = rescaled(array)
        self.log2_scale += exponent
        return array


class GramSweep(ScaledSweep[Source, Array]):
    """A message is a Gram matrix: the inner products of a subnetwork's channels, up to scale.

    `array` gives a branch's tensor with the axes (parent, *children). `diagonal` has indices that
    a variable reads, where only the diagonal counts, and stands for the matrix.
    """

    def __init__(
        self,
        branches: Sequence[Branch],
        sources: Mapping[Source, int],
        array: Callable[[Branch], Array],
        diagonal: Collection[int] = (),
    ) -> None:
        super().__init__(branches, sources)
        self._array, self._diagonal = array, diagonal

    def through(self, branch: Branch, target: int, others: Mapping[int, Array]) -> Array:
        indices = branch.parent, *branch.children
        return self.scaled(gram_at(target, self._array(branch), indices, others, self._diagonal))

    def times(self, first: Array, second: Array) -> Array:
        return self.scaled(first * second)

    def one(self, index: int) -> Array:
        import numpy as np

        return np.ones(())


def gram_at(
    target: int,
    array: Array,
    indices: Sequence[int],
    grams: Mapping[int, Array],
    diagonal: Collection[int],
) -> Array:
    """The Gram matrix at one index of a tensor, from those at its other indices.

    At an index in `diagonal` a vector stands for the matrix. The number 1 stands for all ones.
    """

    def axes(index: int) -> tuple[int, ...]:
        return (index,) if index in diagonal else (index, ~index)

    around = [(gram, axes(index)) for index, gram in grams.items() if gram.ndim]
    twin = [axes(index)[-1] for index in indices]
    return einsum((array, indices), *around, (array, twin), keep=axes(target))
