"""Parts of a network modulo a prime. docs/theory.md has the terms, under `blocks`."""

from collections import ChainMap, Counter
from collections.abc import Iterator, Mapping, Sequence
from math import prod
from typing import NamedTuple

from cacsym.check import prices
from cacsym.check.arguments.blocks.evidence import Blocks, Recipe
from cacsym.check.core import meter
from cacsym.check.engine.integers import Integers
from cacsym.check.engine.matrices import seeded_rows
from cacsym.check.engine.plans import Order, run
from cacsym.check.engine.tensors import Axis, Sizes, Tensor, contract, volume
from cacsym.check.network.live import Live, Support
from cacsym.check.network.partitions import SIDES, Side


class Part(NamedTuple):
    """T[x, y, a]. Its axes are "row", "column", and the indices that it shares with the rest."""

    tensor: Tensor[int]
    #: For each of those indices in order, how many of its tensors and variables are in the part.
    holders: Mapping[int, int]

    @property
    def channels(self) -> Sizes:
        return {index: self.tensor.sizes[index] for index in self.holders}

    def with_lines(self, side: Side, lines: Sequence[Sequence[int]]) -> "Part":
        """The part with these vectors as its lines on one side, and one line on the other."""
        sizes: Sizes = {"row": 1, "column": 1, side: len(lines), **self.channels}
        entries = [x for line in lines for x in line]
        return self._replace(tensor=Tensor(sizes, entries, self.tensor.scalars))

    def probed(self, side: Side, count: int, seed: int) -> "Part":
        """The part with this many seeded combinations in place of one side's lines."""
        tensor, lines = self.tensor, self.tensor.sizes[side]
        meter.require_room(count * lines)
        meter.spend(prices.loading(count, lines, 2))
        entries = [x for row in seeded_rows(seed, count, lines) for _, x in row]
        probes = Tensor({"kept": count, side: lines}, entries, tensor.scalars)
        axes = ["kept" if axis == side else axis for axis in tensor.sizes]
        kept = contract(probes, tensor, axes).arranged(*axes)
        return self._replace(tensor=kept.renamed(*tensor.sizes))


class Multiplier:
    """Makes parts of one network, in which each index takes only its live values."""

    def __init__(self, evidence: Blocks) -> None:
        self._network, self._sides = evidence.network, evidence.sides
        self._modulus, self._integers = evidence.modulus, Integers(evidence.modulus)
        self._support = Support(evidence.network)
        self._live = self._support.live(evidence.fixed)
        if not all(self._live.values()):
            evidence.place.reject("the tensor is zero at the fixed values")
        self._holders = Counter(self._network.variables)
        self._holders.update(i for tensor in self._network.tensors for i in set(tensor.indices))

    def variable(self, variable: int) -> Part:
        """The identity matrix between its lines and the live values of its index."""
        index = self._network.variables[variable]
        size = len(self._live[index])
        meter.require_room(size * size)
        meter.spend(prices.loading(size, size, 2))
        sizes: Sizes = {"row": 1, "column": 1, self._sides[variable]: size, index: size}
        entries = [int(line == value) for line in range(size) for value in range(size)]
        return Part(Tensor(sizes, entries, self._integers), {index: 1})

    def product(self, recipe: Recipe, operands: Sequence[Part | int]) -> Part:
        """The product of parts and of numbered tensors, summed over indices that only they have.

        A line of the product is one line of each part, with the last part's fastest.
        """
        parts = {k: operand for k, operand in enumerate(operands) if isinstance(operand, Part)}
        held = Counter(i for t in operands if isinstance(t, int) for i in set(self._indices(t)))
        inner = {index for index in held if held[index] == self._holders[index]}
        for part in parts.values():
            held.update(part.holders)
        meter.spend(prices.planning([len(held)] * len(operands)))
        holders = {i: held[i] for i in sorted(held) if held[i] < self._holders[i]}
        lines = {side: prod(part.tensor.sizes[side] for part in parts.values()) for side in SIDES}
        sizes = dict[Axis, int](lines.items()) | {i: len(self._live[i]) for i in holders}
        axes = [*((side, k) for side in SIDES for k in parts), *holders]

        if recipe.split is None:
            total = self._contracted(operands, recipe.orders[0], self._live, axes)
            return Part(Tensor(sizes, total, self._integers), holders)
        meter.hold(room := volume(sizes))
        total = [0] * room
        for live, order in self._cases(recipe, recipe.split, inner):
            meter.spend(prices.entrywise_contraction(room, 1))
            term = self._contracted(operands, order, live, axes)
            total = [(x + y) % self._modulus for x, y in zip(total, term, strict=True)]
        meter.release(room)
        return Part(Tensor(sizes, total, self._integers), holders)

    def _cases(self, recipe: Recipe, split: int, inner: set[int]) -> Iterator[tuple[Live, Order]]:
        """For each value of `split`, the live values that it leaves, and its order.

        Only the `inner` indices lose values. A case that leaves one of them none is skipped.
        """
        if split not in inner or len(recipe.orders) != len(self._live[split]):
            recipe.place.reject(
                "only the part's own tensors may have the split index, "
                "and each of its live values needs one order"
            )
        tensors = [number for number in recipe.operands if number < len(self._network.tensors)]
        for value, order in zip(sorted(self._live[split]), recipe.orders, strict=True):
            live = ChainMap({split: frozenset([value])}, self._live)
            self._support.narrow(live, tensors, inner)
            if all(live[index] for index in inner):
                yield live, order

    def _contracted(
        self, operands: Sequence[Part | int], order: Order, live: Live, axes: Sequence[Axis]
    ) -> Sequence[int]:
        def axes_of(k: int) -> Sequence[Axis]:
            if isinstance(operand := operands[k], int):
                return self._indices(operand)
            return ("row", k), ("column", k), *operand.holders

        def make(k: int) -> Tensor[int]:
            if isinstance(operand := operands[k], int):
                return self._tensor(operand, live)
            return operand.tensor.renamed(*axes_of(k))

        every = list(map(axes_of, range(len(operands))))
        product = run(order, every, make, contract, axes)
        meter.spend(prices.copying(len(product.entries)))
        return product.arranged(*axes).entries

    def _tensor(self, number: int, live: Live) -> Tensor[int]:
        """A given tensor at the live values, which keep their order."""
        indices = self._indices(number)
        places = [{value: k for k, value in enumerate(sorted(live[i]))} for i in indices]
        shape, (*leading, last) = list(map(len, places)), places or [{0: 0}]
        meter.require_room(prod(shape))
        meter.spend(prices.copying(prod(shape) + sum(shape)))
        entries = [0] * prod(shape)
        for values, row in self._support.nonzeros(number, live):
            start = 0
            for place, value in zip(leading, values, strict=True):
                start = start * len(place) + place[value]
            for column, x in row:
                entries[start * len(last) + last[column]] = x % self._modulus
        return Tensor.of(indices, shape, entries, self._integers)

    def _indices(self, tensor: int) -> tuple[int, ...]:
        return self._network.tensors[tensor].indices
