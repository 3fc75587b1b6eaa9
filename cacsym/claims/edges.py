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
from math import inf
from typing import NamedTuple

from cacsym.certificate import Certificate, Plan, seal
from cacsym.certificate.arithmetic import Balls, Float64, Integers, Residues
from cacsym.certificate.edges import EdgeBounds, Edges, EdgesClaim, EdgesEvidence, EdgesParameters
from cacsym.certificate.sealed import measured_edge_ranks, measured_edge_spectra
from cacsym.certificate.weights import GivenWeights, store
from cacsym.check import Interval, Spectrum, limits
from cacsym.claims.relative import read_epsilon
from cacsym.engine.ball_prices import FIRST_BITS, BallPrices, spectrum_allowance
from cacsym.engine.edges import EdgedTree, with_edges
from cacsym.engine.gram_prices import edge_ranks_price, edge_spectra_price
from cacsym.engine.linear import PRIMES
from cacsym.errors import InputError, LimitError
from cacsym.files.load import as_any_network
from cacsym.network import Network
from cacsym.network.partition import Partition
from cacsym.network.tensor_network import (
    TensorNetwork,
    as_tensor_network,
    require_room_for_zeros,
)
from cacsym.powers import Powers

#: Up to this price, about a quarter of a second, Arb's balls come before float64.
_CHEAP = 2_000_000
#: Up to this price of its norm, a single rank of a network is left to the other arguments.
_NARROW = 300_000
#: Up to this price, a few seconds, more bits are spent on enclosures that already decide the claim.
_MODERATE = 40_000_000
#: The work on exact ranks, where residues and cuts leave a gap, for each unit of the budget.
_EXACT_WORK = 300_000
#: More bits cannot narrow an enclosure of this width, since the last step is in float64.
_FINEST = 1e-10


class EdgeSpectrum(NamedTuple):
    """Proved enclosures at one edge of a tree, whose matricization has these `rows`."""

    rows: tuple[int, ...]
    width: int  #: that the edge has in the given network
    spectrum: Spectrum  #: with every singular value that can be other than 0

    @property
    def singular_values(self) -> tuple[Interval, ...]:
        """From the largest down."""
        return self.spectrum.singular_values

    @property
    def entropy(self) -> Interval:
        """The entanglement entropy in nats: -sum p log p, over the squared values' shares."""
        from cacsym.compute.entropy import entropy

        return entropy(self.spectrum.relative)


def edge_spectra(network: Network | TensorNetwork) -> list[EdgeSpectrum]:
    """Enclose the singular values and the entanglement entropy at each edge of a tree.

    The edges are those of `certify(network, against="self")`, in its order.

    >>> from cacsym import load_network
    >>> bell = load_network("ai,ib->ab", weights=[[[1, 0], [0, 1]], [[3, 0], [0, 3]]])
    >>> [edge] = edge_spectra(bell)
    >>> round(float(edge.singular_values[1].low), 9), round(float(edge.entropy.high), 9)
    (3.0, 0.693147181)
    """
    if (network := as_any_network(network)).weights is None:
        raise InputError("singular values need given weights, and this network has none")
    require_room_for_zeros(network, "a singular value", "bound the exact ranks with rank")
    edged = require_edges(network, "bound the rank of a partition with rank")
    _, spectra = enclose(network, store(network.weights), edged)
    pairs = zip(edged.edges, spectra, strict=True)
    return [EdgeSpectrum(tuple(edge.rows), edged.width(edge), found) for edge, found in pairs]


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
            arithmetic, least, most = _exactly(partial(_draft, parameters, weights), edged, budget)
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


def require_edges(network: Network | TensorNetwork, way_round: str) -> EdgedTree:
    if (edged := with_edges(as_tensor_network(network))) is None:
        raise InputError(
            "this network has a cycle, so cutting one index does not split its variables, and it "
            f"has no edges in this sense; {way_round}"
        )
    if not edged.edges:
        raise InputError(
            f"this network has no edges: no index joins two tensors with variables; {way_round}"
        )
    return edged


def _draft(
    parameters: EdgesParameters,
    weights: GivenWeights,
    arithmetic: Residues | Integers | Float64 | Balls,
) -> Edges:
    unknown = EdgesClaim(parameters.scope, Powers(), Powers(), ())
    return Edges(parameters, unknown, EdgesEvidence(arithmetic, weights.matrices))


def _require_affordable(price: float, network: TensorNetwork) -> None:
    if price > (allowance := spectrum_allowance(network)):
        raise LimitError(
            f"the sweep over this network's edges {BallPrices().describe(price, allowance)}; "
            "ask about single edges with rank, or use a smaller network"
        )


def _exactly(
    draft: Callable[[Residues | Integers], Edges], edged: EdgedTree, budget: int
) -> tuple[Residues | Integers, Sequence[int], Sequence[int]]:
    """Residues mostly meet the cuts. Where they do not, the integers tell which is right."""
    _require_affordable(edge_ranks_price(edged), edged.network)
    first, second = map(Residues, PRIMES)
    least, most = measured_edge_ranks(draft(first))
    if least == most:
        return first, least, most
    if edged.network.weights is not None:
        with suppress(LimitError):
            return Integers(), *measured_edge_ranks(draft(Integers()), _EXACT_WORK * budget)
    again, _ = measured_edge_ranks(draft(second))
    return (second, again, most) if sum(again) > sum(least) else (first, least, most)


def enclose(
    network: Network | TensorNetwork,
    weights: GivenWeights,
    edged: EdgedTree,
    epsilon: Fraction | None = None,
    wanted: slice = slice(None),
) -> tuple[Float64 | Balls, list[Spectrum]]:
    """Each edge's spectrum, in the first arithmetic that is fine enough, or the last affordable."""
    from cacsym.bounds.spectrum.zero import require_nonzero

    parameters = EdgesParameters.about(network, weights.digest, epsilon=Fraction(1, 2))
    allowance, best = float(spectrum_allowance(edged.network)), None
    bits = FIRST_BITS if edge_spectra_price(edged, FIRST_BITS) <= _CHEAP else None
    _require_affordable(edge_spectra_price(edged, bits), edged.network)
    while True:
        arithmetic = Float64() if bits is None else Balls(bits)
        try:
            spectra = measured_edge_spectra(_draft(parameters, weights, arithmetic))
        except LimitError:
            if best is None:
                raise
            return best
        if spectra is not None:
            best = arithmetic, spectra[wanted]
            allowance = min(allowance, _worth(spectra[wanted], epsilon))
        elif bits in (None, FIRST_BITS):
            require_nonzero(edged.network)
        bits = FIRST_BITS if bits is None else 2 * bits
        if bits > limits.MAX_BALL_BITS or edge_spectra_price(edged, bits) > allowance:
            if best is None:
                raise LimitError(
                    "this network's weights cancel so far that the precision which the checker can "
                    "afford does not tell its tensor from zero; bring it to a canonical form"
                )
            return best


def at_rows(
    network: Network | TensorNetwork,
    general: TensorNetwork,
    weights: GivenWeights,
    rows: Partition,
    epsilon: Fraction,
) -> tuple[Float64 | Balls, Spectrum] | None:
    """The spectrum at the edge with these rows, if there is one and the sweep is the quick way."""
    if (norm := BallPrices().inner_product(general, general)) <= _NARROW:
        return None
    sides = rows.sides(general.inputs)
    listed = [variable for variable, side in enumerate(sides) if side != sides[-1]]
    with suppress(LimitError):
        if (edged := with_edges(general)) and edge_spectra_price(edged, None) <= 8 * norm:
            for number, edge in enumerate(edged.edges):
                if edge.rows == listed:
                    found = enclose(network, weights, edged, epsilon, slice(number, number + 1))
                    return found[0], found[1][0]
    return None


def _worth(spectra: Sequence[Spectrum], epsilon: Fraction | None) -> float:
    """The price that narrower enclosures are worth."""
    last = [tuple(map(float, spectrum.relative[-1])) for spectrum in spectra]
    first = [tuple(map(float, spectrum.relative[0])) for spectrum in spectra]
    if max(high - low for low, high in first + last) <= _FINEST:
        return 0
    gap = max(high**2 - low**2 for low, high in first)
    if epsilon is None:
        return inf if gap > 1e-6 else _MODERATE if gap > 1e-9 else _CHEAP
    is_open = any(rank_needed(each, epsilon) != rank_enough(each, epsilon) for each in spectra)
    return inf if is_open or gap > epsilon**2 / (10 * len(spectra)) else 0


def _errors(spectrum: Spectrum) -> list[tuple[float, float]]:
    """The least error at each rank, with room for another machine to round otherwise."""
    ends = [(float(low), float(high)) for low, high in spectrum.errors]
    return [(x - room, y + room) for x, y in ends for room in [(y - x) / 16 + y * 1e-14]]


def rank_needed(spectrum: Spectrum, epsilon: Fraction) -> int:
    """The least rank within epsilon is at least this."""
    return max((r + 1 for r, (low, _) in enumerate(_errors(spectrum)) if low > epsilon), default=1)


def rank_enough(spectrum: Spectrum, epsilon: Fraction) -> int:
    """The least rank within epsilon is at most this."""
    return next(rank for rank, (_, high) in enumerate(_errors(spectrum)) if high <= epsilon)


def widths_together(spectra: Sequence[Spectrum], epsilon: Fraction) -> list[int]:
    """Widths whose squared errors add up to at most epsilon^2.

    Each edge first gets an equal share of that. What is left goes to the widest edges, as long as
    all of those can be narrowed, and then to wherever a channel costs the least error.
    """
    tails = [[high * high for _, high in _errors(spectrum)] for spectrum in spectra]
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
