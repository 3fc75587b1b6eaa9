"""`rank` and `certify` on a tensor network."""

from cacsym.bounds.tensors.choice import best_partition
from cacsym.bounds.tensors.matricization import Bound, Matricization
from cacsym.bounds.tensors.minor import SEED
from cacsym.bounds.tensors.terms import fewest_terms
from cacsym.certificate import Capacity, Certificate, Rank
from cacsym.certificate.circuits import (
    CapacityClaim,
    CapacityParameters,
    CircuitEvidence,
    RankClaim,
    RankParameters,
    UpperBound,
)
from cacsym.certificate.tables import LowerBound
from cacsym.certificate.tensors import PathRow
from cacsym.certificate.weights import GivenWeights
from cacsym.claims.purity import seal_best
from cacsym.network.tensor_network import TensorNetwork


def prove_rank(
    network: TensorNetwork, parameters: RankParameters, weights: GivenWeights, budget: int
) -> Certificate:
    matricization = Matricization(network, parameters.rows, budget)
    bound, cut = matricization.lower_bound(), matricization.cut
    if bound.lossless:
        most, upper = bound.rank, UpperBound("contraction")
    else:
        most = max(bound.rank, cut.cost)  # one spelling where the two are equal
        upper = UpperBound("cut", row_tensors=cut.row_tensors)
    claim = RankClaim(parameters.scope, bound.rank, most, exact=most == bound.rank)
    evidence = CircuitEvidence(_lower(bound), upper=upper, weights=weights.matrices)
    return seal_best(Rank(parameters, claim, evidence), network, most, budget)


def prove_capacity(
    network: TensorNetwork, parameters: CapacityParameters, weights: GivenWeights, budget: int
) -> Certificate:
    width, indices = fewest_terms(network)
    matricization, bound = best_partition(network, budget, width)
    claim = CapacityClaim(
        scope=parameters.scope,
        width_at_least=bound.rank,
        width_at_most=max(bound.rank, width),  # one spelling where the two are equal
        exact=width == bound.rank,
        rows=matricization.rows,
    )
    upper = UpperBound("terms", indices=indices)
    evidence = CircuitEvidence(_lower(bound), upper=upper, weights=weights.matrices)
    return seal_best(Capacity(parameters, claim, evidence), network, matricization.cut.cost, budget)


def _lower(bound: Bound) -> LowerBound:
    if bound.paths is not None:
        rows = [
            PathRow(dimension, first, tuple(zip(tensors, indices[1:], strict=True)), last)
            for dimension, first, last, indices, tensors in bound.paths
        ]
        return LowerBound(rule="flow", paths=rows)
    if bound.minor is None:
        return LowerBound(rule="none")
    network, part = bound.minor.network, bound.minor.part
    return LowerBound(
        rule="contraction",
        modulus=bound.modulus,
        seed=SEED if network.weights is None or part.probes else None,
        sizes=None if part.sizes == network.sizes else part.sizes,
        fixed=part.fixed or None,
        probes=part.probes or None,
        order=bound.minor.order,
    )
