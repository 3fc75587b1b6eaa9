"""The singular values at the edges of a tree, as the checker's own sweep encloses them.

The prover only chooses the arithmetic: the cheapest that decides what is asked.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from math import inf
from typing import NamedTuple

from cacsym.certificate.arithmetic import Balls, Float64, Integers, Residues
from cacsym.certificate.edges import Edges, EdgesClaim, EdgesEvidence, EdgesParameters
from cacsym.certificate.sealed import measured_edge_spectra
from cacsym.certificate.weights import GivenWeights, store
from cacsym.check import Interval, Spectrum, limits
from cacsym.engine.ball_prices import FIRST_BITS, BallPrices, spectrum_allowance
from cacsym.engine.edges import EdgedTree, with_edges
from cacsym.engine.gram_prices import edge_spectra_price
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


def draft(
    parameters: EdgesParameters,
    weights: GivenWeights,
    arithmetic: Residues | Integers | Float64 | Balls,
) -> Edges:
    """A certificate that claims nothing yet, for the checker to measure."""
    unknown = EdgesClaim(parameters.scope, Powers(), Powers(), ())
    return Edges(parameters, unknown, EdgesEvidence(arithmetic, weights.matrices))


def require_affordable(price: float, network: TensorNetwork) -> None:
    if price > (allowance := spectrum_allowance(network)):
        raise LimitError(
            f"the sweep over this network's edges {BallPrices().describe(price, allowance)}; "
            "ask about single edges with rank, or use a smaller network"
        )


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
    require_affordable(edge_spectra_price(edged, bits), edged.network)
    while True:
        arithmetic = Float64() if bits is None else Balls(bits)
        try:
            spectra = measured_edge_spectra(draft(parameters, weights, arithmetic))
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
    """The most that it is worth asking of the checker to narrow these enclosures."""
    last = [tuple(map(float, spectrum.relative[-1])) for spectrum in spectra]
    first = [tuple(map(float, spectrum.relative[0])) for spectrum in spectra]
    if max(high - low for low, high in first + last) <= _FINEST:
        return 0
    gap = max(high**2 - low**2 for low, high in first)
    if epsilon is None:
        return inf if gap > 1e-6 else _MODERATE if gap > 1e-9 else _CHEAP
    is_open = any(rank_needed(each, epsilon) != rank_enough(each, epsilon) for each in spectra)
    return inf if is_open or gap > epsilon**2 / (10 * len(spectra)) else 0


def errors_with_room(spectrum: Spectrum) -> list[tuple[float, float]]:
    """The two bounds on the least error at each rank, with room for another machine's rounding."""
    ends = [(float(low), float(high)) for low, high in spectrum.errors]
    return [(x - room, y + room) for x, y in ends for room in [(y - x) / 16 + y * 1e-14]]


def rank_needed(spectrum: Spectrum, epsilon: Fraction) -> int:
    """The least rank within epsilon is at least this."""
    return max(
        (r + 1 for r, (low, _) in enumerate(errors_with_room(spectrum)) if low > epsilon), default=1
    )


def rank_enough(spectrum: Spectrum, epsilon: Fraction) -> int:
    """The least rank within epsilon is at most this."""
    return next(
        rank for rank, (_, high) in enumerate(errors_with_room(spectrum)) if high <= epsilon
    )
