"""The least rank within an error: the better of the spectrum's bound and the purity's."""

from __future__ import annotations

from fractions import Fraction
from functools import cache, cached_property
from math import inf, log2
from typing import NamedTuple

from cacsym.bounds.filters import whole_rank
from cacsym.bounds.purity import log2_inverse_purity, purity_price
from cacsym.bounds.spectrum.arrays import levelled
from cacsym.bounds.spectrum.compression import Compression, Search
from cacsym.bounds.tensors.flow import Cut, Flows
from cacsym.check import prices
from cacsym.engine.floats import Array, Balanced, balanced
from cacsym.engine.trees import as_tree
from cacsym.errors import LimitError
from cacsym.network.partition import Partition
from cacsym.network.tensor_network import TensorNetwork
from cacsym.powers import Powers

#: Floats' estimate of log2(1 / P) is lowered by this much, and by this share of it.
_MARGIN = 2.0**-30


class Bound(NamedTuple):
    """What floats expect the checker to confirm, for one partition."""

    rows: Partition
    least: Powers
    by_purity: bool
    compression: Compression | None


class Within:
    """A network with given weights and a tensor that is not zero, and the error that is allowed."""

    def __init__(self, network: TensorNetwork, epsilon: Fraction) -> None:
        self.network, self.epsilon = network, epsilon
        self.cut, self.log2_inverse_purity = cache(self._cut), cache(self._log2_inverse_purity)

    @cached_property
    def floats(self) -> Balanced | None:
        """None if the network has a cycle."""
        return None if as_tree(self.network) is None else balanced(self.network)

    @cached_property
    def arrays(self) -> list[Array]:
        return self.floats.arrays if self.floats else levelled(self.network)

    def _cut(self, rows: Partition) -> Cut:
        return Flows(self.network, rows.sides(self.network.inputs)).minimum_cut()

    def _log2_inverse_purity(self, rows: Partition) -> float:
        """It is -inf where the checker could not bound the purity."""
        variables = rows.variables(self.network.inputs)
        allowance = prices.ball_allowance(self.network.weight_space_dim)
        if self.floats is None or purity_price(self.network, variables) > allowance:
            return -inf
        return log2_inverse_purity(self.floats, variables)

    def bound(self, rows: Partition, budget: int) -> Bound:
        """A compression is not sought where the purity already passes all that it could show."""
        estimate = self.log2_inverse_purity(rows)
        purity = Bound(rows, self.rank_by_purity(estimate), True, None)
        if purity.least > budget:
            return purity
        try:
            is_row, epsilon = rows.sides(self.network.inputs), float(self.epsilon)
            found = Search(self.network, self.arrays, is_row, self.cut(rows)).best(epsilon, budget)
        except LimitError:
            if estimate == -inf:
                raise
            return purity
        least = Powers.of(found.basis.least)
        return Bound(rows, max(least, purity.least), purity.least > least, found)

    def rank_by_purity(self, log2_inverse: float) -> Powers:
        kept = 1 - self.epsilon**2
        bits = log2_inverse + 2 * (log2(kept.numerator) - log2(kept.denominator))
        return whole_rank(max(0.0, bits) * (1 - _MARGIN) - _MARGIN)
