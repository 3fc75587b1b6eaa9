"""`certify` and `rank` with nats: what a mixture needs to lose little log-likelihood."""

from __future__ import annotations

from collections.abc import Callable
from decimal import ROUND_FLOOR, Context
from fractions import Fraction
from math import isqrt

from cacsym.bounds.information.distribution import Distribution
from cacsym.bounds.information.mutual import InformationBound, best_information
from cacsym.bounds.matricization import DEFAULT_BUDGET, read_budget
from cacsym.certificate import Certificate, Document, Plan, seal
from cacsym.certificate import distributions as parts
from cacsym.certificate.sealed import measured_information
from cacsym.certificate.weights import store
from cacsym.claims.distributions import require_distribution
from cacsym.claims.rivals import read_depth
from cacsym.errors import CacsymError, InputError, LimitError
from cacsym.files.numbers import to_short_rational
from cacsym.network import Network
from cacsym.network.partition import MAX_LISTED, Partition, Rows
from cacsym.network.tensor_network import TensorNetwork, as_tensor_network
from cacsym.powers import Powers

#: Floats find the information. The claim stays this far below them, for each tensor.
_MARGIN = 1e-13


def plan_capacity(
    network: Network | TensorNetwork,
    nats: object,
    against_depth: int = 1,
    budget: int = DEFAULT_BUDGET,
    features: object = None,
    epsilon: object = None,
) -> Plan:
    if read_depth(against_depth) > 1:
        raise InputError(
            "a claim in nats is against mixtures; for a deeper rival of depth D with no negative "
            "weight, bound the rank in nats for the rows blocks:K, with K = 2^(D - 1)"
        )
    loss, weights = _read_nats(network, nats, features, epsilon), store(network.weights)
    parameters = parts.MixtureCapacityParameters.about(network, weights.digest, nats=loss)

    def document(found: InformationBound, information: Fraction) -> Document:
        least = components(information, loss)
        claim = parts.MixtureCapacityClaim("given-weights", least, information, found.rows)
        evidence = parts.MixtureEvidence(found.evidence, weights.matrices or ())
        return parts.MixtureCapacity(parameters, claim, evidence)

    budget = read_budget(budget)
    return Plan(parameters, lambda: _prove(network, None, budget, document))


def plan_rank(
    network: Network | TensorNetwork,
    rows: Rows,
    nats: object,
    budget: int = DEFAULT_BUDGET,
    features: object = None,
    epsilon: object = None,
) -> Plan:
    loss, weights = _read_nats(network, nats, features, epsilon), store(network.weights)
    partition = Partition.parse(rows, network.inputs)
    parameters = parts.MixtureRankParameters.about(
        network, weights.digest, rows=partition, nats=loss
    )

    def document(found: InformationBound, information: Fraction) -> Document:
        claim = parts.MixtureRankClaim("given-weights", components(information, loss), information)
        evidence = parts.MixtureEvidence(found.evidence, weights.matrices or ())
        return parts.MixtureRank(parameters, claim, evidence)

    budget = read_budget(budget)
    return Plan(parameters, lambda: _prove(network, partition, budget, document))


def components(information: Fraction, loss: Fraction) -> Powers:
    """exp(information - loss), rounded up to a whole number; past 10^12, down to four digits.

    >>> [str(components(Fraction(nats), Fraction(1))) for nats in (0, 1, 2, 41)]
    ['1', '1', '3', '10^14*2353']
    """
    if information <= loss:
        return Powers()
    digits = Context(30, ROUND_FLOOR, Emax=10**15)
    bound = digits.next_minus(digits.exp(digits.divide(*(information - loss).as_integer_ratio())))
    if (exponent := bound.adjusted()) < 12:
        return Powers.of(int(bound) + 1)
    return Powers([(int(digits.scaleb(bound, 3 - exponent)), 1), (10, exponent - 3)])


def _read_nats(
    network: Network | TensorNetwork, nats: object, features: object, epsilon: object
) -> Fraction:
    if epsilon is not None:
        raise InputError(
            "epsilon is an error in the Frobenius norm and nats a loss of log-likelihood; "
            "give only one of them"
        )
    if (loss := to_short_rational(nats, "nats")) < 0:
        raise InputError(f"nats: expected a loss of 0 or more, found {loss}")
    require_distribution(network, "the network", features)
    return loss


def _usual(inputs: int) -> list[Partition]:
    """Partitions that part neighbours: of a sequence, and of an image that may be square."""
    is_square = isqrt(inputs) ** 2 == inputs <= MAX_LISTED
    names = ["even", f"checkerboard:{isqrt(inputs)}"][: 1 + is_square]
    return [Partition.parse(name, inputs) for name in names]


def _prove(
    network: Network | TensorNetwork,
    rows: Partition | None,
    budget: int,
    document: Callable[[InformationBound, Fraction], Document],
) -> Certificate:
    """Seal the highest mutual information that is found, for these rows or for any.

    Floats propose it. Where they may have lost digits, the checker measures it.
    """
    distribution = Distribution(as_tensor_network(network))
    found = best_information(distribution, rows, [] if rows else _usual(network.inputs), budget)

    def sealed(nats: Fraction) -> Certificate:
        digits = Context(6, ROUND_FLOOR).divide(*nats.as_integer_ratio())
        return seal(document(found, Fraction(digits)))

    nats = found.nats * (1 - 1e-9) - _MARGIN * len(distribution.tensors)
    if not distribution.is_spread and nats > 1e-6:
        try:
            return sealed(Fraction(nats))
        except LimitError:
            raise
        except CacsymError:
            pass
    return sealed(measured_information(document(found, Fraction(0))))
