"""The least rank within an error: the better of the spectrum's bound and the purity's."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property
from math import inf, log2

from cacsym.bounds.bound import Bound
from cacsym.bounds.purity.estimate import log2_inverse_purity
from cacsym.bounds.purity.filters import whole_rank
from cacsym.bounds.purity.price import purity_price
from cacsym.bounds.spectrum.compression import Compression, Compressor, least_price
from cacsym.bounds.spectrum.evidence import spectrum_evidence
from cacsym.bounds.spectrum.leaves import Reduction, find_leaves
from cacsym.bounds.spectrum.zero import require_nonzero
from cacsym.bounds.tensors.flow import Flows, MinimumCut
from cacsym.certificate.approximate import ByPurity, BySpectrum, SpectrumEvidence
from cacsym.engine.ball_prices import BallPrices, ball_allowance, spectrum_allowance
from cacsym.engine.floats import Array
from cacsym.engine.scaling import Balanced, balanced, levelled
from cacsym.engine.trees import as_tree
from cacsym.errors import LimitError
from cacsym.network.partition import Partition
from cacsym.network.tensor_network import TensorNetwork
from cacsym.powers import Powers

#: Floats' estimate of log2(1 / P) is lowered by this much, and by this share of it.
_MARGIN = 2.0**-30
#: The checker raises its precision until this many bits of a compression are right.
_ACCURACY = 80


@dataclass(frozen=True, kw_only=True)
class BoundWithin(Bound[BySpectrum | ByPurity]):
    """A lower bound on the least rank within an error, for the partition with these `rows`.

    A bound by the purity may have a `compression` too, which then serves an upper bound.
    """

    foreseen: bool = True
    rows: Partition
    compression: Compression | None = None

    def spectrum(self, for_upper_bound: bool = False) -> SpectrumEvidence | None:
        """The compression's evidence, if this bound or an upper bound rests on it."""
        is_needed = for_upper_bound or isinstance(self.evidence(), BySpectrum)
        return spectrum_evidence(self.compression) if self.compression and is_needed else None


class Within:
    """A network with given weights, and the error that is allowed. Call `admitted` first.

    A matrix with up to `plain_lines` rows and columns is taken as it is. That suits a tensor that
    is written out, where a leaf's nearly dependent channels would only cost precision.
    """

    def __init__(self, network: TensorNetwork, epsilon: Fraction, plain_lines: int = 0) -> None:
        self.network, self.epsilon, self._plain_lines = network, epsilon, plain_lines
        self.cut, self.log2_inverse_purity = cache(self._cut), cache(self._log2_inverse_purity)
        self._reduction, self._purity_price = cache(self._find_leaves), cache(self._price_of_purity)

    def admitted(self, partitions: Sequence[Partition], budget: int) -> list[Partition]:
        """The partitions that `can_be_checked`. This raises if there is none, or the tensor is
        zero.
        """
        if not (found := [rows for rows in partitions if self.can_be_checked(rows, budget)]):
            raise self._too_costly(partitions[0], budget)
        require_nonzero(self.network)
        return found

    def can_be_checked(self, rows: Partition, budget: int) -> bool:
        """Whether prices, which are known before any work, leave room for a bound."""
        return self._has_purity(rows) or self._has_compression(rows, budget)

    def bound(self, rows: Partition, budget: int) -> BoundWithin:
        """The higher of the two bounds. A compression shows at most `budget`, so none is sought
        where the purity shows more."""
        estimate = self.log2_inverse_purity(rows)
        purity = BoundWithin(self.rank_by_purity(estimate), ByPurity, rows=rows)
        if purity.value > budget:
            return purity
        try:
            found = self.compression(rows, budget, float(self.epsilon))
        except LimitError:
            if estimate == -inf:
                raise
            return purity
        if (least := Powers.of(found.basis.least)) >= purity.value:
            return BoundWithin(least, BySpectrum, rows=rows, compression=found)
        both_fit = found.price + self._purity_price(rows) <= spectrum_allowance(self.network)
        return replace(purity, compression=found) if both_fit else purity

    def rank_by_purity(self, log2_inverse: float) -> Powers:
        """A matrix within epsilon has rank at least (1 - epsilon^2)^2 / P."""
        kept = 1 - self.epsilon**2
        bits = log2_inverse + 2 * (log2(kept.numerator) - log2(kept.denominator))
        return whole_rank(max(0.0, bits) * (1 - _MARGIN) - _MARGIN)

    @cached_property
    def arrays(self) -> list[Array]:
        """The tensors in floats, up to scale."""
        return self._balanced.arrays if self._balanced else levelled(self.network)

    @cached_property
    def _balanced(self) -> Balanced | None:
        return None if as_tree(self.network) is None else balanced(self.network)

    @cached_property
    def _prices(self) -> BallPrices:
        first = BallPrices()
        if first.inner_product(self.network, self.network) > spectrum_allowance(self.network):
            return first
        return BallPrices.foreseen(self.network, lambda: self.arrays, _ACCURACY)

    @cached_property
    def _norm_price(self) -> float:
        return self._prices.inner_product(self.network, self.network)

    def _cut(self, rows: Partition) -> MinimumCut:
        return Flows(self.network, rows.sides(self.network.inputs)).minimum_cut()

    def _find_leaves(self, rows: Partition) -> Reduction:
        is_row = rows.sides(self.network.inputs)
        return find_leaves(self.network, is_row, self.cut(rows).row_tensors, self._plain_lines)

    def _price_of_purity(self, rows: Partition) -> float:
        return purity_price(self.network, rows.variables(self.network.inputs), (), self._prices)

    def _has_purity(self, rows: Partition) -> bool:
        return self._purity_price(rows) <= ball_allowance(self.network)

    def _compression_price(self, rows: Partition, budget: int) -> float:
        return least_price(self._reduction(rows), self._prices, self._norm_price, budget)

    def _has_compression(self, rows: Partition, budget: int) -> bool:
        return self._compression_price(rows, budget) <= spectrum_allowance(self.network)

    def _log2_inverse_purity(self, rows: Partition) -> float:
        """Floats' estimate of log2(1 / P), or -inf if the checker could not bound P."""
        if not self._has_purity(rows) or self._balanced is None:
            return -inf
        return log2_inverse_purity(self._balanced, rows.variables(self.network.inputs))

    def compression(self, rows: Partition, budget: int, epsilon: float) -> Compression:
        """One whose basis shows the least rank within this error, if the limits allow."""
        if not self._has_compression(rows, budget):
            raise self._too_costly(rows, budget)
        compressor = Compressor(self._reduction(rows), self.arrays, self._prices, self._norm_price)
        return compressor.best(epsilon, budget)

    def _too_costly(self, rows: Partition, budget: int) -> LimitError:
        price, allowance = self._compression_price(rows, budget), spectrum_allowance(self.network)
        return LimitError(
            f"contracting this network with itself {self._prices.describe(price, allowance)}; "
            "a claim within an error needs a narrower network, or one with fewer cycles"
        )
