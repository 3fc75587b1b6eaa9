"""`certify --against self`: the width that each edge of a network's own tree needs.

There is no evidence to search for. The checker's own sweep gives the ranks or the singular values,
in the cheapest arithmetic that decides them, and the prover shares out the error among the edges.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from heapq import heapify, heappop, heappush

from cacsym.certificate import Certificate, Plan, seal
from cacsym.certificate.arithmetic import Balls, Float64, Integers, Residues
from cacsym.certificate.edges import EdgeBounds, Edges, EdgesClaim, EdgesEvidence, EdgesParameters
from cacsym.certificate.sealed import measured_edge_ranks
from cacsym.certificate.weights import store
from cacsym.check import Spectrum
from cacsym.claims.edge_spectra import (
    draft,
    enclose,
    errors_with_room,
    rank_needed,
    require_affordable,
    require_edges,
)
from cacsym.claims.relative import read_epsilon
from cacsym.engine.edges import EdgedTree
from cacsym.engine.gram_prices import edge_ranks_price
from cacsym.engine.linear import PRIMES
from cacsym.errors import InputError, LimitError
from cacsym.network import Network
from cacsym.network.partition import Partition
from cacsym.network.tensor_network import TensorNetwork, require_room_for_zeros
from cacsym.powers import Powers

#: The work on exact ranks, where residues and cuts leave a gap, for each unit of the budget.
_EXACT_WORK = 300_000


def plan(network: Network | TensorNetwork, epsilon: object, budget: int) -> Plan:
    error = None if epsilon is None else read_epsilon(network, epsilon)
    require_room_for_zeros(network, "a claim about all edges", "ask about single edges with rank")
    edged = require_edges(
        network, "bound the rank of a partition with rank, or a tree's width with --against chain"
    )
    if error is None and edged.network.is_exponential:
        raise InputError(
            "the weights are exact exponentials, and --against self would round them; ask about "
            "single edges with rank, or use --against chain or --epsilon"
        )
    weights = store(network.weights)
    parameters = EdgesParameters.about(network, weights.digest, epsilon=error)

    def prove() -> Certificate:
        arithmetic: Residues | Integers | Float64 | Balls
        if error is None:
            arithmetic, least, most = _exactly(partial(draft, parameters, weights), edged, budget)
        else:
            arithmetic, spectra = enclose(network, weights, edged, error)
            least = [rank_needed(spectrum, error) for spectrum in spectra]
            most = widths_together(spectra, error)
        edges = [
            EdgeBounds(Partition.listing(edge.rows), Powers.of(low), Powers.of(high))
            for edge, low, high in zip(edged.edges, least, most, strict=True)
        ]
        claim = EdgesClaim(parameters.scope, Powers.of(max(least)), Powers.of(max(most)), edges)
        return seal(Edges(parameters, claim, EdgesEvidence(arithmetic, weights.matrices)))

    return Plan(parameters, prove)


def _exactly(
    unclaimed: Callable[[Residues | Integers], Edges], edged: EdgedTree, budget: int
) -> tuple[Residues | Integers, Sequence[int], Sequence[int]]:
    """The arithmetic, and the lower and the upper bound on each edge's exact rank.

    Ranks modulo a prime mostly meet the cuts. Where they do not, the integers tell which is right.
    """
    require_affordable(edge_ranks_price(edged), edged.network)
    first, second = map(Residues, PRIMES)
    least, most = measured_edge_ranks(unclaimed(first))
    if least == most:
        return first, least, most
    if edged.network.weights is not None:
        with suppress(LimitError):
            return Integers(), *measured_edge_ranks(unclaimed(Integers()), _EXACT_WORK * budget)
    again, _ = measured_edge_ranks(unclaimed(second))
    return (second, again, most) if sum(again) > sum(least) else (first, least, most)


def widths_together(spectra: Sequence[Spectrum], epsilon: Fraction) -> list[int]:
    """Widths whose squared errors add up to at most epsilon^2.

    Each edge first gets an equal share of that. What is left goes to the widest edges, as long as
    all of those can be narrowed, and then to wherever a channel costs the least error.
    """
    tails = [[high * high for _, high in errors_with_room(spectrum)] for spectrum in spectra]
    total = float(epsilon) ** 2 * (1 - 1e-9)
    widths = [next(r for r, x in enumerate(tail) if x <= total / len(tails)) for tail in tails]
    left = total - sum(tail[width] for tail, width in zip(tails, widths, strict=True))

    def cost(edge: int) -> float:
        return tails[edge][widths[edge] - 1] - tails[edge][widths[edge]]

    for width in range(max(widths), 1, -1):
        widest = [edge for edge, each in enumerate(widths) if each == width]
        if (spent := sum(map(cost, widest))) > left:
            break
        left -= spent
        widths = [min(each, width - 1) for each in widths]
    heapify(queue := [(cost(edge) / width, edge) for edge, width in enumerate(widths)])
    while queue:
        if cost(edge := heappop(queue)[1]) <= left:  # never so at width 1, since epsilon < 1
            left -= cost(edge)
            widths[edge] -= 1
            heappush(queue, (cost(edge) / widths[edge], edge))
    return widths
