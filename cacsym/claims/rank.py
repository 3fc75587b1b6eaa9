"""`rank`: the rank of one matricization, from both sides."""

from collections.abc import Sequence
from functools import partial

from cacsym.bounds.bound import Bound
from cacsym.bounds.matricization import DEFAULT_BUDGET, AnyMatricization, Matricization, read_budget
from cacsym.certificate import Certificate, Plan, Rank
from cacsym.certificate.circuits import CircuitEvidence, RankClaim, RankParameters
from cacsym.certificate.evidence import Lower
from cacsym.certificate.weights import GivenWeights, store
from cacsym.claims.exact import seal_best, unrounded
from cacsym.claims.features import Features, feature_table
from cacsym.claims.formal import require_covered
from cacsym.files.load import as_any_network
from cacsym.files.memory import collector_paused
from cacsym.network import Network
from cacsym.network.exponentials import is_exponential
from cacsym.network.partition import Partition, Rows
from cacsym.network.tensor_network import TensorNetwork


def rank(
    network: Network | TensorNetwork | Sequence[int],
    rows: Rows,
    *,
    epsilon: object = None,
    nats: object = None,
    generic: bool = False,
    budget: int = DEFAULT_BUDGET,
    features: Features | None = None,
    formal: bool = False,
) -> Certificate:
    """Bound the rank of the matricization with these row variables, from below and from above.

    `rows` is "even", "first-half", "blocks:K", "checkerboard:W", "left-half:W" or a list of
    variables, which as text may have ranges: "0-36,40". The claim is about the network's weights if
    it has any, and otherwise about almost all weights. `budget` is the size of the largest dense
    minor to try. `generic`, `features` and `formal` are as for `certify`.

    With `epsilon`, bound the least rank within that relative error, in the Frobenius norm. That
    needs given weights. The certificate's `spectrum` then encloses the singular values.

    With `nats`, the network is a distribution P: bound from below the nonnegative rank of every
    distribution S with KL(P || S) <= `nats`, and the mutual information between the two sides.

    >>> rank([1, 3, 2, 2], "first-half").claim
    {'for': 'almost-all-weights', 'rank_at_least': '2', 'rank_at_most': '2', 'exact': True}
    """
    network = as_any_network(network, generic)
    if formal:
        require_covered(network, epsilon=epsilon, nats=nats)
    if nats is not None:
        from cacsym.claims import nats as in_nats

        return in_nats.plan_rank(network, rows, nats, budget, features, epsilon).prove()
    if epsilon is not None:
        from cacsym.claims.approximate import plan_rank

        return plan_rank(network, rows, epsilon, budget, features).prove()
    return plan(network, rows, budget, features, formal).prove()


def plan(
    network: Network | TensorNetwork,
    rows: Rows,
    budget: int = DEFAULT_BUDGET,
    features: Features | None = None,
    formal: bool = False,
) -> Plan:
    partition = Partition.parse(rows, network.inputs)
    if formal:
        require_covered(network, features=features)
    table = feature_table(network, features)
    weights = store(network.weights)
    parameters = RankParameters.about(network, weights.digest, rows=partition, features=table)
    return Plan(
        parameters, partial(_prove, network, parameters, weights, read_budget(budget), formal)
    )


@collector_paused()
def _prove(
    network: Network | TensorNetwork,
    parameters: RankParameters,
    weights: GivenWeights,
    budget: int,
    formal: bool,
) -> Certificate:
    def document(matricization: AnyMatricization, lower: Bound[Lower]) -> Rank:
        upper = matricization.upper(lower)
        claim = RankClaim.between(parameters.scope, lower.value, upper.value)
        evidence = CircuitEvidence(lower.evidence(), None, upper.evidence(), weights.matrices)
        return Rank(parameters, claim, evidence)

    only = Matricization(unrounded(network), parameters.rows, budget, formal)
    only.argue("lower")
    only.tighten()
    if weights.matrices and not (formal or only.is_settled() or is_exponential(network.weights)):
        from cacsym.claims.written_out import seal_whole_rank

        if certificate := seal_whole_rank(only, parameters, weights):
            return certificate
    return seal_best([only], document)
