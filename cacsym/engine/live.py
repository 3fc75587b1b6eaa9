"""Live values: those that an index takes in some term of the network's sum that is not zero."""

from __future__ import annotations

from collections import ChainMap, deque
from collections.abc import Container, Iterable, MutableMapping
from functools import reduce
from operator import and_
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cacsym.network.tensor_network import TensorNetwork

#: For each index, which of its values are live.
Live: TypeAlias = MutableMapping[int, NDArray[np.bool_]]


class Support:
    """Where the given tensors of a network are not zero."""

    def __init__(self, network: TensorNetwork) -> None:
        self.network = network
        self.is_sparse = any(matrix.is_mostly_zero for matrix in network.weights or ())
        #: For each array, the place of every nonzero on each axis. None if it has no zero.
        self.places: list[tuple[NDArray[np.intp], ...] | None] = []
        for matrix, shape in zip(network.weights or (), network.shapes, strict=True):
            if matrix.nonzero_count == matrix.shape.entries:
                self.places.append(None)
            else:
                self.places.append(
                    np.unravel_index(matrix.nonzero_offsets(), shape) if shape else ()
                )

    def live(self) -> Live:
        """A value is dropped if some tensor is zero wherever the index has it and the others are
        live. On a tree, that leaves exactly the live values."""
        live = {index: np.ones(size, bool) for index, size in enumerate(self.network.sizes)}
        self._narrow(live, reversed(range(len(self.network.tensors))), live)
        return live

    def given(self, live: Live, index: int, value: int, only: Container[int] | None = None) -> Live:
        """The indices that lose values when this one is fixed, with what is left of them.

        With `only`, the other indices keep all theirs.
        """
        changed = {index: np.arange(len(live[index])) == value}
        self._narrow(ChainMap(changed, live), self.network.holders[index], only or live)
        return changed

    def _narrow(self, live: Live, tensors: Iterable[int], indices: Container[int]) -> None:
        """Drop the values of these indices that the tensors rule out, and then all that follow."""
        queue = deque(tensors)
        waiting = set(queue)
        while queue:
            waiting.remove(number := queue.popleft())
            array, axes = self.network.tensors[number]
            if not (places := self.places[array]):
                continue
            kept = self._kept(number, live)
            for index, place in zip(axes, places, strict=True):
                before = live[index]
                used = before & (np.bincount(place[kept], minlength=len(before)) > 0)
                if index in indices and np.count_nonzero(used) < np.count_nonzero(before):
                    live[index] = used
                    is_settled = {number} if axes.count(index) == 1 else set()
                    others = set(self.network.holders[index]) - waiting - is_settled
                    queue += sorted(others)
                    waiting |= others

    def residues(self, tensor: int, live: Live, prime: int) -> NDArray[np.int64]:
        """A tensor's numerators modulo the prime, at the live values alone."""
        array, indices = self.network.tensors[tensor]
        matrix, places = self.network.tensor_weights[tensor], self.places[array]
        if not places or not matrix.is_mostly_zero:
            whole = matrix.residues(prime).reshape(self.network.shapes[array])
            return whole[np.ix_(*(live[index] for index in indices))] if indices else whole
        kept = self._kept(tensor, live)
        numbers = [live[i].cumsum()[at[kept]] - 1 for i, at in zip(indices, places, strict=True)]
        result = np.zeros([np.count_nonzero(live[index]) for index in indices], np.int64)
        result[tuple(numbers)] = matrix.nonzeros().residues(prime)[kept]
        return result

    def _kept(self, tensor: int, live: Live) -> NDArray[np.bool_]:
        """Which of its nonzeros are at live values."""
        array, indices = self.network.tensors[tensor]
        places = zip(indices, self.places[array] or (), strict=True)
        kept: NDArray[np.bool_] = reduce(and_, (live[index][place] for index, place in places))
        return kept
