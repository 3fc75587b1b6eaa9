"""Upper bounds at given weights: an index counts for its live values, and a matrix for its rank."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from cacsym.bounds.bound import Bound
from cacsym.bounds.matricization import AnyMatricization
from cacsym.certificate.evidence import LiveCut, LiveTerms, Lower, Upper
from cacsym.engine.exact_prices import live_meter
from cacsym.engine.linear import rank_modulo, sparse_rank
from cacsym.engine.live import Live, Support
from cacsym.errors import CacsymError
from cacsym.meter import Meter, TooCostly
from cacsym.network import Network, TensorNetwork, as_tensor_network
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import Factor
from cacsym.powers import Powers

MAX_INPUTS = 2**14
#: A cut is sought again if it goes through a matrix whose rank is not the one that was expected.
_TRIES = 4


class _LiveNetwork(NamedTuple):
    network: TensorNetwork
    live: Live
    sizes: tuple[int, ...]  #: how many values of each index are live
    meter: Meter  #: what the checker has left once it has found them

    def matrix(self, tensor: int) -> RationalMatrix:
        """A tensor with two axes, at the live values."""
        matrix, indices = self.network.tensor_weights[tensor], self.network.tensors[tensor].indices
        if matrix.shape == tuple(self.sizes[index] for index in indices):
            return matrix
        return matrix.select(*(np.flatnonzero(self.live[index]) for index in indices))


def cut_bounds(matricization: AnyMatricization) -> Iterator[Bound[Upper]]:
    """A cheapest cut, where a value is dead or a matrix's rank is not full.

    Ranks modulo a prime choose the cut. Only those that it goes through are then taken exactly.
    """
    if (found := _live_network(matricization.network)) is None:
        return
    is_row = matricization.rows.sides(found.network.inputs)
    ranks, exact = _low_ranks(found), dict[int, int]()
    for _ in range(_TRIES):
        if not ranks and found.sizes == found.network.sizes:
            return
        cost, cut = _cheapest_cut(found, ranks, is_row)
        if cost >= matricization.cut.value:
            return
        for tensor in sorted(set(cut.matrices) - exact.keys()):
            with suppress(TooCostly):
                exact[tensor] = _exact_rank(found, tensor)
        if all(exact.get(tensor) == ranks[tensor] for tensor in cut.matrices):
            yield Bound(cost, partial(LiveCut, cut.row_tensors, cut.matrices))
            return
        too_costly = set(cut.matrices) - exact.keys()
        ranks = {tensor: rank for tensor, rank in ranks.items() if tensor not in too_costly} | exact
    cost, cut = _cheapest_cut(found, exact, is_row)
    yield Bound(cost, lambda: cut)


def width_bounds(
    network: Network | TensorNetwork, lower: Bound[Lower] | None
) -> Iterator[Bound[Upper]]:
    """One term for each choice of live values. It is not sought before there is a lower bound."""
    has_zeros = any(m.nonzero_count < m.shape.entries for m in network.weights or ())
    found = _live_network(network) if lower and has_zeros else None
    if found and found.sizes != found.network.sizes:
        from cacsym.bounds.tensors.terms import separating_indices

        for fixed in separating_indices(found.network, found.sizes):
            yield Bound(Powers((found.sizes[i], 1) for i in fixed), partial(LiveTerms, fixed))


def _live_network(subject: Network | TensorNetwork) -> _LiveNetwork | None:
    """None if the checker could not afford the live values, or if an index has none."""
    if subject.inputs <= MAX_INPUTS:
        with suppress(CacsymError):  # nor has every circuit a tensor network
            network = as_tensor_network(subject)
            meter, live = live_meter(network), Support(network).live()
            if all(sizes := tuple(int(np.count_nonzero(values)) for values in live.values())):
                return _LiveNetwork(network, live, sizes, meter)
    return None


def _low_ranks(found: _LiveNetwork) -> dict[int, int]:
    """Those below both sides of their matrices, modulo a prime. The true ones are no lower."""
    ranks, rank_of = {}, cache(rank_modulo) if found.network.shared else rank_modulo
    for tensor, (_, indices) in enumerate(found.network.tensors):
        if len(indices) == 2 and (full := min(found.sizes[index] for index in indices)) > 1:
            with suppress(TooCostly):
                if (rank := rank_of(found.matrix(tensor))) < full:
                    ranks[tensor] = max(rank, 1)
    return ranks


def _exact_rank(found: _LiveNetwork, tensor: int) -> int:
    """The meter pays only if the checker can afford it. Otherwise this raises `TooCostly`."""
    rows = sorted(set(found.matrix(tensor).sparse_rows()))
    meter = Meter(found.meter.left)
    rank = sparse_rank({(i, j): x for i, row in enumerate(rows) for j, x in row}, None, meter)
    found.meter.pay(meter.spent)
    return rank


def _cheapest_cut(
    found: _LiveNetwork, ranks: Mapping[int, int], is_row: Sequence[bool]
) -> tuple[Powers, LiveCut]:
    """Each matrix in `ranks` is taken as the product of two, joined by an index of that size."""
    from cacsym.bounds.tensors.flow import Flows

    axes, sizes = [tensor.indices for tensor in found.network.tensors], list(found.sizes)
    count, second_halves = len(axes), {}
    for tensor, rank in ranks.items():
        (first, second), second_halves[tensor] = axes[tensor], len(axes)
        axes[tensor] = first, len(sizes)
        axes.append((len(sizes), second))
        sizes.append(rank)
    tensors = tuple(map(Factor, range(len(axes)), axes))
    cut = Flows(TensorNetwork(tuple(sizes), found.network.variables, tensors), is_row).minimum_cut()
    rows = set(cut.row_tensors)
    matrices = [t for t, half in second_halves.items() if (t in rows) != (half in rows)]
    return cut.cost, LiveCut([t for t in cut.row_tensors if t < count], sorted(matrices))
