"""`certify`: how wide a shallower network must be to compute the same function."""

from collections.abc import Sequence
from functools import partial

from cacsym.bounds.choice import best_partition
from cacsym.bounds.circuits.terms import sufficient_width
from cacsym.bounds.matricization import DEFAULT_BUDGET, Matricization, read_budget
from cacsym.certificate import Capacity, Certificate, Plan
from cacsym.certificate.circuits import (
    CapacityClaim,
    CapacityParameters,
    CircuitEvidence,
    UpperBound,
)
from cacsym.certificate.tables import LowerBound
from cacsym.certificate.weights import GivenWeights, store
from cacsym.claims import fundamental
from cacsym.claims.features import Features, feature_table
from cacsym.claims.purity import seal_best
from cacsym.engine.steps import Bound
from cacsym.errors import InputError
from cacsym.files.memory import collector_paused
from cacsym.files.numbers import to_integer
from cacsym.network import Network
from cacsym.network.partition import Partition
from cacsym.network.tensor_network import TensorNetwork, as_any_network
from cacsym.powers import Powers


def certify(
    network: Network | TensorNetwork | Sequence[int],
    *,
    against_depth: int = 1,
    epsilon: object = None,
    budget: int = DEFAULT_BUDGET,
    features: Features | None = None,
) -> Certificate:
    """Prove how wide a network of depth `against_depth` must be to equal this one's output.

    At a depth D above 1, that network pools consecutive variables in blocks of 2^(D-1).
    The claim is about the network's weights if it has any, and otherwise about almost all weights.
    `budget` is the size of the largest dense minor to try. For the paper's models the cost grows
    with the depth and the width, not with the number of inputs. With `features`, such as "1,x,x^2",
    each input vector holds those functions of a real number, and the claim is about real inputs.

    With `epsilon`, prove how wide a shallow network must be to come within that relative error of
    the given weights, in the Frobenius norm.

    >>> certify([2, 3, 2, 2]).claim["width_at_least"]
    '4'
    >>> certify([1, 2, 4, 4, 2], against_depth=2).claim["width_at_least"]
    '16'
    """
    network = as_any_network(network)
    if epsilon is not None:
        from cacsym.claims.approximate import plan_capacity

        return plan_capacity(network, epsilon, against_depth, budget, features).prove()
    return plan(network, against_depth, budget, features).prove()


def plan(
    network: Network | TensorNetwork,
    against_depth: int = 1,
    budget: int = DEFAULT_BUDGET,
    features: Features | None = None,
) -> Plan:
    depth = rival_depth(network, against_depth)
    table = feature_table(network, features)
    weights = store(network.weights)
    parameters = CapacityParameters.about(
        network, weights.digest, against_depth=depth, features=table
    )
    return Plan(parameters, partial(_prove, network, parameters, weights, read_budget(budget)))


def rival_depth(network: Network | TensorNetwork, against_depth: int) -> int:
    """The depth to compare with, if a network of that depth can have these inputs."""
    depth = to_integer(against_depth, "the depth to compare with", least=1)
    if depth == 1:
        return depth
    if isinstance(network, TensorNetwork):
        raise InputError(
            "a tensor network has no layers, so it is compared only with shallow networks; "
            f"against depth {depth}, the rank for the rows blocks:{2 ** (min(depth, 64) - 1)} "
            "bounds the last hidden width"
        )
    if network.rs is not None and depth >= len(network.rs) - 2:
        raise InputError(
            f"the depth to compare with must be below the network's, {len(network.rs) - 2}; "
            f"found {depth}"
        )
    if network.inputs & (network.inputs - 1) or depth >= network.inputs.bit_length():
        raise InputError(
            f"a network of depth {depth} needs a power of two as its number of inputs, at least "
            f"2^{depth}; found {network.inputs}"
        )
    return depth


@collector_paused()
def _prove(
    network: Network | TensorNetwork,
    parameters: CapacityParameters,
    weights: GivenWeights,
    budget: int,
) -> Certificate:
    if isinstance(network, TensorNetwork):
        from cacsym.claims.tensor_networks import prove_capacity

        return prove_capacity(network, parameters, weights, budget)
    depth = parameters.against_depth
    matricization, bound = width_bound(network, depth, budget)
    most = upper = paper = None
    if depth == 1:
        width, rule = sufficient_width(network, bound)
        most, upper = max(bound.rank, width), UpperBound(rule)  # one spelling if the two are equal
    elif network.rs is not None and network.weights is None:
        paper = Powers.of(min(network.rs[-1 - depth :]), network.inputs // 2**depth)
    claim = CapacityClaim(
        scope=parameters.scope,
        width_at_least=bound.rank,
        width_at_most=most,
        exact=None if most is None else most == bound.rank,
        paper_width_at_least=paper,
        rows=matricization.rows,
    )
    form = fundamental.polynomial_form(network) if fundamental.applies(network, depth) else None
    evidence = CircuitEvidence(LowerBound.of(bound, network), form, upper, weights.matrices)
    return seal_best(Capacity(parameters, claim, evidence), network, matricization.cut_cost, budget)


def width_bound(network: Network, depth: int, budget: int) -> tuple[Matricization, Bound]:
    """The best rank found among the partitions that bound the width at this depth."""
    generic_model = network.rs is not None and network.weights is None  # `even` is the best
    if depth == 1 and not generic_model:
        return best_partition(network, budget)
    rows = Partition("even" if depth == 1 else f"blocks:{2 ** (depth - 1)}")
    only = Matricization(network, rows, budget)
    if fundamental.applies(network, depth):
        return only, only.afp_bound()
    if generic_model and len(network.rs or ()) > 3:
        return only, only.witness_bound()
    return only, only.lower_bound()
