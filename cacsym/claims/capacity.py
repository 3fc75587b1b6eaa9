"""`certify`: how wide a shallower network must be to compute the same function."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from cacsym.bounds.bound import Bound
from cacsym.bounds.contest import finalists
from cacsym.bounds.cp.gap import Gap, counted_width, widths_of_matrix
from cacsym.bounds.matricization import DEFAULT_BUDGET, AnyMatricization, Matricization, read_budget
from cacsym.certificate import Capacity, Certificate, Plan
from cacsym.certificate.circuits import (
    CapacityClaim,
    CircuitEvidence,
    ExactCapacityParameters,
)
from cacsym.certificate.evidence import Lower, Upper
from cacsym.certificate.weights import GivenWeights, store
from cacsym.claims import fundamental
from cacsym.claims.exact import seal_best, unrounded
from cacsym.claims.features import Features, feature_table
from cacsym.claims.formal import require_covered
from cacsym.claims.rivals import read_depth
from cacsym.errors import CacsymError, InputError
from cacsym.files.load import as_any_network
from cacsym.files.memory import collector_paused
from cacsym.network import Network
from cacsym.network.partition import Partition
from cacsym.network.tensor_network import TensorNetwork

_ONLY_EXACT = "a decomposition is an equal shallow network; leave out against, epsilon and nats"


def certify(
    network: Network | TensorNetwork | Sequence[int],
    *,
    against: object = None,
    against_depth: int = 1,
    epsilon: object = None,
    nats: object = None,
    decomposition: object = None,
    generic: bool = False,
    budget: int = DEFAULT_BUDGET,
    features: Features | None = None,
    formal: bool = False,
) -> Certificate:
    """Prove how wide a network of depth `against_depth` must be to equal this one's output.

    At a depth D above 1, that network pools consecutive variables in blocks of 2^(D-1).
    The claim is about the network's weights if it has any, and otherwise about almost all weights.
    `generic` leaves its weights aside.
    `budget` is the size of the largest dense minor to try. For the paper's models the cost grows
    with the depth and the width, not with the number of inputs. With `features`, such as "1,x,x^2",
    each input vector holds those functions of a real number, and the claim is about real inputs.
    With `formal`, use only the rules that the formal checker covers.

    With `epsilon`, prove how wide a shallow network must be to come within that relative error of
    the given weights, in the Frobenius norm. With `nats`, the network is a distribution P: prove
    how many components a mixture S of product distributions needs for KL(P || S) <= `nats`.

    `decomposition` is your own sum of products, which becomes the upper bound if it is equal: a
    file or a list with one matrix for each variable, and one column in it for each term.

    With `against="self"`, prove the width that each edge of the network's own tree needs, and
    widths that suffice all together. `claim.edges` lists them.

    With `against="chain"`, the rival is a chain in the variables' order. With a network, its file
    or a region graph, it has that tree. Its nodes may hold any tensors.

    >>> certify([1, 4, 4, 4, 4, 4, 4, 4], against="chain").claim["width_at_most"]
    '64'
    >>> certify([2, 3, 2, 2]).claim["width_at_least"]
    '4'
    >>> certify([1, 2, 4, 4, 2], against_depth=2).claim["width_at_least"]
    '16'
    """
    network = as_any_network(network, generic)
    if formal:
        require_covered(network, epsilon=epsilon, nats=nats)
    if decomposition is not None and any(each is not None for each in (against, epsilon, nats)):
        raise InputError(_ONLY_EXACT)
    if against is not None and nats is not None:
        raise InputError(
            "a claim in nats is against mixtures, not against a tree; give one of them"
        )
    if against is not None:
        return plan_against(
            network, against, epsilon, against_depth, budget, features, formal=formal
        ).prove()
    if nats is not None:
        from cacsym.claims import nats as in_nats

        return in_nats.plan_capacity(
            network, nats, against_depth, budget, features, epsilon
        ).prove()
    if epsilon is not None:
        from cacsym.claims.approximate import plan_capacity

        return plan_capacity(network, epsilon, against_depth, budget, features).prove()
    return plan(network, against_depth, budget, features, decomposition, formal).prove()


def plan_against(
    network: Network | TensorNetwork,
    against: object,
    epsilon: object = None,
    against_depth: int = 1,
    budget: int = DEFAULT_BUDGET,
    features: Features | None = None,
    decomposition: object = None,
    formal: bool = False,
) -> Plan:
    """The rival is a tree: the network's own if `against` is "self", and otherwise another."""
    if formal:
        require_covered(network, epsilon=epsilon)
    if decomposition is not None:
        raise InputError(_ONLY_EXACT)
    if read_depth(against_depth) != 1:
        raise InputError("against and against-depth each name a rival; give one of them")
    if features is not None or network.features is not None:
        raise InputError(
            "a claim against a tree is about the tensor of coefficients; leave the features out"
        )
    if isinstance(against, str) and against == "self":
        from cacsym.claims import edges

        return edges.plan(network, epsilon, read_budget(budget))
    from cacsym.claims import trees

    return trees.plan(network, against, epsilon, read_budget(budget), formal)


def plan(
    network: Network | TensorNetwork,
    against_depth: int = 1,
    budget: int = DEFAULT_BUDGET,
    features: Features | None = None,
    decomposition: object = None,
    formal: bool = False,
) -> Plan:
    depth = rival_depth(network, against_depth)
    if formal:
        require_covered(network, features=features)
    table = feature_table(network, features)
    weights = store(network.weights)
    digest = users = None
    if decomposition is not None:
        from cacsym.claims.decomposition import read_decomposition, users_bound

        terms = read_decomposition(network, decomposition, depth)
        digest, users = store(terms.factors).digest, partial(users_bound, terms)
    parameters = ExactCapacityParameters.about(
        network, weights.digest, against_depth=depth, features=table, decomposition_sha256=digest
    )
    budget = read_budget(budget)
    return Plan(parameters, partial(_prove, network, parameters, weights, budget, users, formal))


def rival_depth(network: Network | TensorNetwork, against_depth: int) -> int:
    """The depth to compare with, if a network of that depth can have these inputs."""
    depth = read_depth(against_depth)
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
    parameters: ExactCapacityParameters,
    weights: GivenWeights,
    budget: int,
    users_bound: Callable[[], Bound[Upper]] | None,
    formal: bool,
) -> Certificate:
    depth, users = parameters.against_depth, users_bound() if users_bound else None

    def document(
        known: Bound[Upper] | None, matricization: AnyMatricization, lower: Bound[Lower]
    ) -> Capacity:
        least, rows = lower.value, matricization.rows
        most = upper = stronger = None
        if depth == 1:
            width = known or counted_width(matricization, lower)
            gap = Gap(network, lower, width.value, budget, formal)
            if passing := gap.stronger():
                least, stronger = passing.value, passing.evidence()
            width = known or gap.narrower() or width
            most, upper = width.value, width.evidence()
        claim = CapacityClaim.between(
            parameters.scope,
            least,
            most,
            paper_width_at_least=fundamental.papers_bound(network, depth),
            rows=None if stronger else rows,
        )
        form = fundamental.polynomial_form(network, depth)
        evidence = CircuitEvidence(
            lower.evidence(),
            form,
            upper,
            weights.matrices,
            rows=rows if stronger else None,
            stronger=stronger,
        )
        return Capacity(parameters, claim, evidence)

    best = width_finalists(unrounded(network), depth, budget, formal)
    if depth == 1 and users is None:
        for width in widths_of_matrix(best[0]):
            with suppress(CacsymError):
                return seal_best(best, partial(document, width))
    return seal_best(best, partial(document, users))


def width_finalists(
    network: Network | TensorNetwork, depth: int, budget: int, formal: bool = False
) -> Sequence[AnyMatricization]:
    """The best of the partitions that bound the width at this depth, as `seal_best` takes them."""
    rows = Partition("even" if depth == 1 else f"blocks:{2 ** (depth - 1)}")
    if (model := fundamental.generic_model(network)) is None and depth == 1:
        return finalists(network, budget, formal)
    if model is not None and (
        witnessed := fundamental.witnessed(model, rows, depth, budget, formal)
    ):
        return [witnessed]
    only = Matricization(network, rows, budget, formal)
    only.argue("lower")
    return [only]
