"""The best bounds on one matricization of a tensor network: a cut, a flow, and then minors."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import chain, islice
from typing import NamedTuple

from cacsym.bounds.tensors.flow import Flows, Path, value
from cacsym.bounds.tensors.minor import Minor
from cacsym.bounds.tensors.parts import Part, Parts
from cacsym.check import limits
from cacsym.engine.linear import PRIMES
from cacsym.errors import LimitError
from cacsym.network.partition import Partition
from cacsym.network.tensor_network import TensorNetwork
from cacsym.powers import Powers

#: A matricization with at most this many entries is not worth restricting.
_SMALL = 2**12


class Bound(NamedTuple):
    """A lower bound with its evidence: paths, a minor, or for the bound 0 nothing."""

    rank: Powers
    paths: list[Path] | None = None
    minor: Minor | None = None
    modulus: int | None = None

    @property
    def lossless(self) -> bool:
        """Whether it is the rank itself."""
        return self.minor is not None and self.modulus is None


_NOTHING = Bound(Powers.of(0))


class Matricization:
    """A tensor network with a partition. `budget` is the size of the largest minor to try."""

    def __init__(self, network: TensorNetwork, rows: Partition, budget: int) -> None:
        if (largest := max(network.sizes)) > limits.MAX_WIDTH:
            raise LimitError(
                f"proofs are limited to indices of size {limits.MAX_WIDTH:,}, and index "
                f"{network.index_name(network.sizes.index(largest))!r} has {largest:,}; "
                "split it, or make it smaller: a generic lower bound then holds for this size too"
            )
        self.network, self.rows, self.budget = network, rows, budget
        self.is_row = rows.sides(network.inputs)
        self._flows = Flows(network, self.is_row)
        self.cut = self._flows.minimum_cut()
        self._minor = cache(lambda part: Minor(network, self.is_row, part))

    @cached_property
    def paths(self) -> list[Path]:
        """A lower bound for generic, unshared tensors. For others they guide the minors."""
        return self._flows.best_paths(self.cut.cost)

    def lower_bound(self) -> Bound:
        """Cheap arguments first, until the cut is met or nothing larger is affordable."""
        network, best = self.network, _NOTHING
        if network.weights is None and not network.shared:
            best = Bound(value(self.paths), self.paths)
        if best.rank >= min(self.cut.cost, Powers.of(self.budget)):
            return best
        for minor in self._minors():
            for prime in PRIMES:  # the second is for weights that the first divides
                if rank := minor.rank_modulo(prime):
                    break
            if rank > best.rank or best == _NOTHING:
                best = Bound(Powers.of(rank), None, minor, prime)
            if best.rank == self.cut.cost:
                break
            if minor.whole:
                exact = minor.exact_rank() if network.weights else None
                return best if exact is None else Bound(Powers.of(exact), None, minor)
        return best

    def _minors(self) -> Iterator[Minor]:
        """One that is just large enough to meet the cut, then the largest that is affordable."""
        lines = [
            Powers((self.network.sizes[index], 1) for index in self._indices_on(side))
            for side in (True, False)
        ]
        whole = [Part(self.network.sizes)] if min(lines) <= self.budget else []
        if lines[0] * lines[1] <= _SMALL:
            yield from self._first_affordable(whole)
        parts = Parts(self.network, self.is_row, self.paths, self.cut.indices, self.budget)
        enough = self.cut.cost.at_most(self.budget)
        if self._minor(parts.with_side(1)).affordable:
            yield from self._first_affordable(map(parts.with_side, _halves(enough, 0)))
            larger = map(parts.with_side, _halves(self.budget, enough))
            yield from self._first_affordable(chain(whole, larger))
        elif self.network.weights is None:
            narrow = (parts.with_side(side, narrow=True) for side in _halves(enough, 0))
            yield from self._first_affordable(narrow)

    def _first_affordable(self, parts: Iterable[Part]) -> Iterator[Minor]:
        return islice((minor for minor in map(self._minor, parts) if minor.affordable), 1)

    def _indices_on(self, side: bool) -> set[int]:
        return {i for v, i in enumerate(self.network.variables) if self.is_row[v] == side}


def _halves(largest: int, above: int) -> list[int]:
    return [side for k in range(largest.bit_length()) if (side := largest >> k) > above]
