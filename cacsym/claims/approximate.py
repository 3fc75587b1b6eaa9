"""`rank` and `certify` with an epsilon: ranks and widths within a relative error of given weights.

Floats propose each bound. Where they have lost too many digits to be right, the checker refuses it,
and the claim becomes what the checker's own enclosures show for the same evidence.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from cacsym.bounds.circuits.partitions import good_partitions
from cacsym.bounds.matricization import DEFAULT_BUDGET, read_budget
from cacsym.bounds.spectrum.choice import best_bound
from cacsym.bounds.spectrum.within import BoundWithin, Within
from cacsym.certificate import Certificate, Document, Plan, seal
from cacsym.certificate import approximate as parts
from cacsym.certificate.circuits import RankClaim
from cacsym.certificate.evidence import Cut
from cacsym.certificate.weights import GivenWeights, store
from cacsym.claims.edge_spectra import at_rows, rank_enough, rank_needed
from cacsym.claims.relative import read_epsilon
from cacsym.claims.rivals import read_depth
from cacsym.claims.shallow import narrow_if_found
from cacsym.claims.written_out import for_balls
from cacsym.errors import CacsymError, InputError, LimitError
from cacsym.network import Network
from cacsym.network.partition import Partition, Rows
from cacsym.network.tensor_network import TensorNetwork, as_tensor_network
from cacsym.powers import Powers


def plan_rank(
    network: Network | TensorNetwork,
    rows: Rows,
    epsilon: object,
    budget: int = DEFAULT_BUDGET,
    features: object = None,
) -> Plan:
    error = read_epsilon(network, epsilon, features)
    partition = Partition.parse(rows, network.inputs)
    weights = store(network.weights)
    parameters = parts.ApproximateRankParameters.about(
        network, weights.digest, rows=partition, epsilon=error
    )
    return Plan(parameters, partial(_prove_rank, network, parameters, weights, read_budget(budget)))


def plan_capacity(
    network: Network | TensorNetwork,
    epsilon: object,
    against_depth: int = 1,
    budget: int = DEFAULT_BUDGET,
    features: object = None,
) -> Plan:
    if read_depth(against_depth) > 1:
        raise InputError(
            "a claim within an error is against shallow networks; for a deeper rival of depth D, "
            "bound the rank within that error for the rows blocks:K, with K = 2^(D - 1)"
        )
    error, weights = read_epsilon(network, epsilon, features), store(network.weights)
    parameters = parts.ApproximateCapacityParameters.about(network, weights.digest, epsilon=error)
    prove = partial(_prove_capacity, network, parameters, weights, read_budget(budget))
    return Plan(parameters, prove)


def _prove_rank(
    network: Network | TensorNetwork,
    parameters: parts.ApproximateRankParameters,
    weights: GivenWeights,
    budget: int,
) -> Certificate:
    at_edge = _at_an_edge(network, parameters, weights)
    if at_edge and at_edge.claim.exact:
        return seal(at_edge)
    general, written_out = for_balls(network)
    within = Within(general, parameters.epsilon, budget if written_out else 0)
    if at_edge and not within.can_be_checked(parameters.rows, budget):
        return seal(at_edge)
    [rows] = within.admitted([parameters.rows], budget)
    bound, cut = within.bound(rows, budget), within.cut(rows)

    def document(least: Powers, enough: int | None) -> Document:
        upper: parts.BySpectrum | Cut
        if enough is not None and enough < cut.cost:
            most, upper = Powers.of(enough), parts.BySpectrum()
        else:
            most, upper = cut.cost, Cut(row_tensors=cut.row_tensors)
        evidence = parts.ApproximateRankEvidence(
            written_out=written_out,
            lower=bound.evidence(),
            upper=upper,
            spectrum=bound.spectrum(for_upper_bound=isinstance(upper, parts.BySpectrum)),
            weights=weights.matrices or (),
        )
        claim = RankClaim.between("given-weights", least, most)
        return parts.ApproximateRank(parameters, claim, evidence)

    return confirmed(document, within, bound)


def _at_an_edge(
    network: Network | TensorNetwork,
    parameters: parts.ApproximateRankParameters,
    weights: GivenWeights,
) -> parts.ApproximateRank | None:
    """The certificate by one sweep, if an edge of a wide tree has these rows. That is the quick
    way.
    """
    general, epsilon = as_tensor_network(network), parameters.epsilon
    if (found := at_rows(network, general, weights, parameters.rows, epsilon)) is None:
        return None
    arithmetic, spectrum = found
    least, most = (Powers.of(f(spectrum, epsilon)) for f in (rank_needed, rank_enough))
    evidence = parts.ApproximateRankEvidence(
        lower=parts.ByEdge(),
        upper=parts.ByEdge(),
        arithmetic=arithmetic,
        weights=weights.matrices or (),
    )
    claim = RankClaim.between("given-weights", least, most)
    return parts.ApproximateRank(parameters, claim, evidence)


def _prove_capacity(
    network: Network | TensorNetwork,
    parameters: parts.ApproximateCapacityParameters,
    weights: GivenWeights,
    budget: int,
) -> Certificate:
    general, written_out = for_balls(network)
    within = Within(general, parameters.epsilon, budget if written_out else 0)
    suggested = good_partitions(network) if isinstance(network, Network) and not network.rs else []
    bound = best_bound(within, suggested, budget)
    spectrum = bound.spectrum()

    def document(shallow: Network | None, least: Powers, _: int | None) -> Document:
        most = None if shallow is None else Powers.of(shallow.shape.children[0].output_size)
        claim = parts.ApproximateCapacityClaim(
            scope="given-weights", width_at_least=least, width_at_most=most, rows=bound.rows
        )
        evidence = parts.ApproximateCapacityEvidence(
            written_out=written_out,
            shallow=None if shallow is None else store(shallow.weights).matrices,
            lower=bound.evidence(),
            spectrum=spectrum,
            weights=weights.matrices or (),
        )
        return parts.ApproximateCapacity(parameters, claim, evidence)

    if shallow := narrow_if_found(general, parameters.epsilon, bound.value):
        with suppress(CacsymError):  # the checker may not find it as close as floats do
            return confirmed(partial(document, shallow), within, bound)
    return confirmed(partial(document, None), within, bound)


def confirmed(
    document: Callable[[Powers, int | None], Document], within: Within, bound: BoundWithin
) -> Certificate:
    """Seal the claim that floats propose, or else the one that the checker's enclosures show.

    `document` takes a rank that is needed, and one that suffices if the spectrum shows any.
    """
    enough = bound.compression.basis.most if bound.compression else None
    try:
        return seal(document(bound.value, enough))
    except LimitError:
        raise
    except CacsymError:
        spectrum, inverse_purity, _ = seal(document(Powers(), None)).proof.errors
    errors = spectrum.errors if spectrum else ()
    enough = next((rank for rank, error in enumerate(errors) if error.high <= within.epsilon), None)
    if inverse_purity is None:
        least = Powers.of(sum(error.low > within.epsilon for error in errors))
    else:
        least = within.rank_by_purity(Powers(inverse_purity.powers.items()).log2())
    return seal(document(least, enough))
