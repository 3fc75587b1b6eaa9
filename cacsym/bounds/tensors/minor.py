"""The rank of a part of a tensor network, by contraction. Its price is known before it starts."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain
from typing import Any

from flint import fmpz_mat

from cacsym.bounds.tensors.parts import Part
from cacsym.engine.exact_prices import ContractionMeter, exact_rank_price
from cacsym.engine.linear import modular, rank_modulo
from cacsym.engine.plan import Order, multiply_modulo, plan_contraction
from cacsym.meter import Meter, TooCostly
from cacsym.network.matrices import SeededMatrix
from cacsym.network.tensor_network import Factor, TensorNetwork, matrix_shape

SEED = 0
_SEEDED_BITS = 24


class Minor:
    """A part of a network, at its given weights or at seeded ones, with a plan to contract it."""

    def __init__(self, network: TensorNetwork, is_row: Sequence[bool], part: Part) -> None:
        self.network, self.part = network, part
        self._fixed = {network.variables[variable]: value for variable, value in part.fixed}
        self._sizes, self._tensors = list(part.sizes), list(network.tensors)
        variables = list(network.variables)
        for array, (variable, count) in enumerate(part.probes, len(network.shapes)):
            self._tensors.append(Factor(array, (len(self._sizes), variables[variable])))
            variables[variable] = len(self._sizes)
            self._sizes.append(count)
        rows = {index for variable, index in enumerate(variables) if is_row[variable]}
        columns = {index for variable, index in enumerate(variables) if not is_row[variable]}
        groups = [sorted(group) for group in (rows & columns, rows - columns, columns - rows)]
        left = [1 if index in self._fixed else size for index, size in enumerate(self._sizes)]
        self.plan = plan_contraction((t.indices for t in self._tensors), chain(*groups), left)
        #: Blocks, rows and columns. Indices that both sides read make it block diagonal.
        self.shape = tuple(map(self.plan.entries, groups))

    @property
    def order(self) -> Order:
        return self.plan.order

    @property
    def whole(self) -> bool:
        return self.part == Part(self.network.sizes)

    @cached_property
    def affordable(self) -> bool:
        """Whether the checker will find the rank modulo a prime within its limits."""
        with suppress(TooCostly):
            self._paid_for_contraction(exact=False).pay_for_ranks_modulo(*self.shape)
            return True
        return False

    def rank_modulo(self, prime: int) -> int:
        arrays = [given.residues(prime) for given in self.network.weights or ()]
        blocks = self.plan.run(self._operands(arrays), multiply_modulo(prime)) % prime
        return sum(modular(block.tolist(), prime).rank() for block in blocks.reshape(self.shape))

    def exact_rank(self) -> int | None:
        """The rank over the rationals, at the given weights, if the checker can afford it."""
        with suppress(TooCostly):
            meter = self._paid_for_contraction(exact=True)
            arrays = [given.integer_array() for given in self.network.weights or ()]
            blocks = map(_distinct, self.plan.run(self._operands(arrays)).reshape(self.shape))
            return sum(_exact_rank(block, meter) for block in blocks if block)
        return None

    def _operands(self, given: Sequence[Any]) -> list[Any]:
        """Each tensor's entries at the fixed values. Arrays past the given ones are seeded."""
        arrays, operands = list(given), []
        for array, indices in self._tensors:
            shape = [self._sizes[index] for index in indices]
            if array == len(arrays):
                arrays.append(SeededMatrix(matrix_shape(shape), SEED + array).array())
            axes = [index for index in indices if self._sizes[index] > 1]
            entries = arrays[array].reshape([self._sizes[index] for index in axes])
            operands.append(entries[*(self._fixed.get(index, slice(None)) for index in axes), ...])
        return operands

    def _paid_for_contraction(self, exact: bool) -> ContractionMeter:
        """The checker's meter, once it has the blocks. This raises `TooCostly` past its limits."""
        bits = dict(enumerate(given.largest.bit_length() for given in self.network.weights or ()))
        arrays = [
            ([self._sizes[index] for index in indices], bits.get(array, _SEEDED_BITS))
            for array, indices in self._tensors
        ]
        meter = ContractionMeter(self.network)
        meter.pay_for_blocks(*self.shape)
        meter.pay_for_contraction(self.plan, arrays, exact)
        return meter


def _distinct(block: Any) -> list[list[int]]:
    """The distinct nonzero rows and columns, or their transpose. The rank is the same."""
    lines = block.tolist()
    for _ in range(2):
        lines = list(zip(*dict.fromkeys(tuple(line) for line in lines if any(line)), strict=True))
    return list(map(list, lines))


def _exact_rank(block: list[list[int]], meter: Meter) -> int:
    """The rank modulo a prime is at most the true one, so it sets the price to pay beforehand."""
    rank = rank_modulo(block)
    meter.pay(paid := exact_rank_price(block, rank))
    if rank < min(len(block), len(block[0])):
        rank = fmpz_mat(block).rank()
        meter.pay(max(0, exact_rank_price(block, rank) - paid))
    return rank
