"""The rank of a restricted tensor network, by contraction. Its price is known before it starts."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain
from typing import Any

from flint import fmpz_mat

from cacsym.bounds.tensors.restrictions import Restriction
from cacsym.engine.exact_prices import ContractionMeter, exact_rank_price
from cacsym.engine.linear import array_rank, rank_modulo
from cacsym.engine.probing import ProbedContraction
from cacsym.meter import Meter, TooCostly
from cacsym.network.tensor_network import TensorNetwork


class Minor(ProbedContraction):
    """The matricization of a restricted network, at its given weights or at seeded ones."""

    def __init__(
        self, network: TensorNetwork, is_row: Sequence[bool], restriction: Restriction
    ) -> None:
        self.restriction = restriction
        sizes, variables, probes = list(restriction.sizes), list(network.variables), []
        for variable, count in restriction.probes:
            probes.append((len(sizes), variables[variable]))
            variables[variable] = len(sizes)
            sizes.append(count)
        rows = {index for variable, index in enumerate(variables) if is_row[variable]}
        columns = {index for variable, index in enumerate(variables) if not is_row[variable]}
        groups = [sorted(group) for group in (rows & columns, rows - columns, columns - rows)]
        fixed = {network.variables[variable]: value for variable, value in restriction.fixed}
        super().__init__(network, sizes, probes, chain(*groups), fixed)
        #: Blocks, rows and columns. Indices that both sides read make it block diagonal.
        self.shape = tuple(map(self.plan.entries, groups))

    @property
    def whole(self) -> bool:
        return self.restriction == Restriction(self.network.sizes)

    @cached_property
    def affordable(self) -> bool:
        """Whether the checker will find the rank modulo a prime within its limits."""
        with suppress(TooCostly):
            self._paid_for_blocks(exact=False).pay_for_ranks_modulo(*self.shape)
            return True
        return False

    def rank_modulo(self, prime: int) -> int:
        return sum(array_rank(block, prime) for block in self.entries(prime).reshape(self.shape))

    def exact_rank(self) -> int | None:
        """The rank over the rationals, at the given weights, if the checker can afford it."""
        with suppress(TooCostly):
            meter = self._paid_for_blocks(exact=True)
            blocks = map(_distinct, self.entries(None).reshape(self.shape))
            return sum(_exact_rank(block, meter) for block in blocks if block)
        return None

    def _paid_for_blocks(self, exact: bool) -> ContractionMeter:
        meter = self.paid(exact)
        meter.pay_for_blocks(*self.shape)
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
