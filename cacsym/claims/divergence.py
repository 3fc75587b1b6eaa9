"""`distance` with a norm: the total variation or the KL divergence between two distributions.

Floats find the evidence. The claim is what the checker's balls make of it, rounded outwards.
"""

from __future__ import annotations

from cacsym.bounds.information.distribution import Distribution
from cacsym.bounds.information.divergence import DivergenceLower, DivergenceUpper, candidates
from cacsym.certificate import Certificate, Plan, seal
from cacsym.certificate import distributions as parts
from cacsym.certificate.circuits import CircuitParameters
from cacsym.certificate.distance import OtherEvidence
from cacsym.certificate.sealed import measured_divergence
from cacsym.certificate.weights import store
from cacsym.claims.distributions import require_distribution
from cacsym.claims.pairs import require_same_variables
from cacsym.errors import InputError
from cacsym.network import Network
from cacsym.network.tensor_network import TensorNetwork, as_tensor_network, with_variables_of
from cacsym.powers import Powers

_NAMES = "the first network", "the second network"


def plan(network: Network | TensorNetwork, other: Network | TensorNetwork, norm: object) -> Plan:
    if norm not in ("tv", "kl"):
        raise InputError(f"norm: expected frobenius, tv or kl, found {norm!r:.60}")
    for each, name in zip((network, other), _NAMES, strict=True):
        require_distribution(each, name)
    other = with_variables_of(network, other)
    tensors = as_tensor_network(network), as_tensor_network(other)
    require_same_variables(*tensors)
    ours, theirs = store(network.weights), store(other.weights)
    named = CircuitParameters.about(other, theirs.digest)
    parameters = parts.DivergenceParameters.about(network, ours.digest, other=named, norm=norm)

    def document(
        lower: DivergenceLower,
        upper: DivergenceUpper | None,
        least: Powers | None,
        most: Powers | None,
    ) -> parts.Divergence:
        claim = parts.DivergenceClaim("given-weights", least, most, True if least is None else None)
        evidence = parts.DivergenceEvidence(
            lower=lower,
            upper=upper,
            weights=ours.matrices or (),
            other=OtherEvidence(theirs.matrices or ()),
        )
        return parts.Divergence(parameters, claim, evidence)

    def prove() -> Certificate:
        first, second = map(Distribution, tensors, _NAMES)
        for lower, upper in candidates(first, second, parameters.norm):
            loosest = Powers.of(0), Powers.of(2, 2**32) if upper else None
            least, most = measured_divergence(document(lower, upper, *loosest))
            if least is None:
                return seal(document(lower, None, None, None))
        return seal(document(lower, upper, least, most))

    return Plan(parameters, prove)
