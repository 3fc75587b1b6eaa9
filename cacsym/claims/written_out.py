"""Claims about a small network by way of its whole tensor, which the checker writes out too."""

from contextlib import suppress
from typing import NamedTuple

from cacsym.bounds.matricization import AnyMatricization
from cacsym.bounds.relations import whole_ranks
from cacsym.certificate import Certificate, Rank, seal
from cacsym.certificate.circuits import CircuitEvidence, RankClaim, RankParameters
from cacsym.certificate.evidence import WrittenOut
from cacsym.certificate.weights import GivenWeights
from cacsym.claims.features import with_points
from cacsym.claims.pairs import require_same_variables
from cacsym.engine.ball_prices import BallPrices
from cacsym.engine.writing_out import WritingOut
from cacsym.errors import CacsymError
from cacsym.network import Network, TensorNetwork, as_tensor_network
from cacsym.powers import Powers

#: A network whose norm costs the checker no more than this is quick enough as it is.
_CHEAP_NORM = 20_000_000


def seal_whole_rank(
    matricization: AnyMatricization, parameters: RankParameters, weights: GivenWeights
) -> Certificate | None:
    """The certificate by way of the whole tensor, if that is small and gives closer bounds."""
    if (writing := WritingOut.if_small(matricization.network)) is None:
        return None
    is_row = matricization.rows.sides(matricization.network.inputs)
    known = matricization.lower.value if matricization.found else -1
    for least, most, lower, upper, _ in whole_ranks(writing, is_row, matricization.budget):
        if least > known or (least == known and most < matricization.cut.value):
            claim = RankClaim.between(parameters.scope, Powers.of(least), Powers.of(most))
            written_out = WrittenOut(writing.plan.order)
            evidence = CircuitEvidence(lower, None, upper, weights.matrices, None, written_out)
            with suppress(CacsymError):  # a relation may hold only modulo the prime
                return seal(with_points(Rank(parameters, claim, evidence)))
        elif least == known:
            break
    return None


class Form(NamedTuple):
    """The network that the evidence is about: the given one, unless it is written out."""

    network: TensorNetwork
    written_out: WrittenOut | None = None


def for_balls(subject: Network | TensorNetwork) -> Form:
    """The whole tensor, if it is small and the network's own norm is costly."""
    network = as_tensor_network(subject)
    if WritingOut.is_small(network) and BallPrices().inner_product(network, network) > _CHEAP_NORM:
        return (_written_out(network) or [Form(network)])[0]
    return Form(network)


def pair_for_balls(*subjects: Network | TensorNetwork) -> list[Form]:
    """Both whole tensors, if they are small and the distance between the networks is costly."""
    first, second = map(as_tensor_network, subjects)
    require_same_variables(first, second)
    if WritingOut.is_small(first) and BallPrices().distance(first, second) > 3 * _CHEAP_NORM:
        return _written_out(first, second) or [Form(first), Form(second)]
    return [Form(first), Form(second)]


def _written_out(*networks: TensorNetwork) -> list[Form]:
    """The whole tensor of each network, or an empty list if one of them cannot be written out."""
    plans = list(filter(None, map(WritingOut.if_small, networks)))
    if len(plans) < len(networks):
        return []
    return [Form(each.network, WrittenOut(each.plan.order)) for each in plans]
