"""Live values. Every term of the network's sum in which an index takes another value is zero."""

from collections import deque
from collections.abc import Container, Iterable, Iterator, Mapping, MutableMapping
from itertools import product
from typing import TypeAlias

from cacsym.check import prices
from cacsym.check.core import meter
from cacsym.check.engine.matrices import Row
from cacsym.check.network.tensors import TensorNetwork

#: The live values of each index.
Live: TypeAlias = MutableMapping[int, frozenset[int]]


class Support:
    """Where the given tensors of a network are not zero."""

    def __init__(self, network: TensorNetwork) -> None:
        self._network, self._holders = network, network.holders()
        self._arrays = network.weights.matrices if network.weights else ()

    def live(self, fixed: Iterable[tuple[int, int]] = ()) -> Live:
        """What is left of each index once these variables are fixed at these values."""
        network = self._network
        meter.spend(prices.copying(sum(network.sizes)))
        meter.require_room(sum(network.sizes))
        live = {index: frozenset(range(size)) for index, size in enumerate(network.sizes)}
        for variable, value in fixed:
            live[network.variables[variable]] &= {value}
        self.narrow(live, reversed(range(len(network.tensors))), live)
        return live

    def narrow(self, live: Live, tensors: Iterable[int], indices: Container[int]) -> None:
        """Drop each value of these indices at which some tensor has no live nonzero, and repeat.

        Only these tensors are looked at first. The result does not depend on the order.
        """
        queue = deque(tensors)
        waiting = set(queue)
        while queue:
            waiting.remove(number := queue.popleft())
            axes = self._network.tensors[number].indices
            used = [set[int]() for _ in axes]
            for leading, row in self.nonzeros(number, live) if axes else ():
                for values, value in zip(used, leading, strict=False):
                    values.add(value)
                used[-1].update([column for column, _ in row])
            for index, values in zip(axes, used, strict=True):
                if index in indices and not live[index] <= values:
                    live[index] &= values
                    meter.spend(prices.copying(len(self._holders[index])))
                    queue += (other for other in self._holders[index] if other not in waiting)
                    waiting.update(self._holders[index])

    def nonzeros(
        self, tensor: int, live: Mapping[int, frozenset[int]]
    ) -> Iterator[tuple[tuple[int, ...], Row]]:
        """A tensor's nonzeros at live values, by rows, each with its values on the leading axes."""
        array, indices = self._network.tensors[tensor]
        matrix, sizes = self._arrays[array], self._network.sizes
        meter.spend(prices.sifting(matrix.stored, matrix.shape[0], len(indices)))
        *leading, last = [live[index] for index in indices] or [frozenset([0])]
        places = product(*(range(sizes[index]) for index in indices[:-1]))
        for place, row in zip(places, matrix.distinct_rows(), strict=True):
            if all(map(frozenset.__contains__, leading, place)) and (
                kept := [(column, x) for column, x in row if x and column in last]
            ):
                yield place, kept
