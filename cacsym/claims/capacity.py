"""`certify`: how wide a shallower network must be to compute the same function."""

from collections.abc import Sequence
from functools import partial

from cacsym.bounds.matricization import DEFAULT_BUDGET, Matricization
from cacsym.bounds.search import good_partitions
from cacsym.bounds.steps import Bound, places
from cacsym.certificate import Capacity, Certificate, Plan, seal
from cacsym.certificate.circuits import (
    CapacityClaim,
    CapacityParameters,
    CircuitEvidence,
    UpperBound,
)
from cacsym.certificate.tables import LowerBound
from cacsym.certificate.weights import GivenWeights, store
from cacsym.claims import fundamental
from cacsym.claims.budget import within_budget
from cacsym.errors import InputError
from cacsym.files.numbers import to_integer
from cacsym.network import Convnet, Network
from cacsym.network.circuit import as_network
from cacsym.network.convnet import fold
from cacsym.network.partition import Partition
from cacsym.powers import Powers


def certify(
    network: Network | Sequence[int], *, against_depth: int = 1, budget: int = DEFAULT_BUDGET
) -> Certificate:
    """Prove how wide a network of depth `against_depth` must be to equal this one's output.

    The claim is about the network's weights if it has any, and otherwise about almost all weights.
    `budget` is the size of the largest dense minor to try. For the paper's models the cost grows
    with the depth and the width, not with the number of inputs.

    >>> certify([2, 3, 2, 2]).claim["width_at_least"]
    '4'
    >>> certify([1, 2, 4, 4, 2], against_depth=2).claim["width_at_least"]
    '16'
    """
    return plan(as_network(network), against_depth, budget).prove()


def plan(network: Network, against_depth: int = 1, budget: int = DEFAULT_BUDGET) -> Plan:
    depth = rival_depth(network, against_depth)
    weights = store(network.weights)
    parameters = CapacityParameters.about(network, weights.digest, against_depth=depth)
    return Plan(
        parameters, partial(within_budget, partial(_prove, network, parameters, weights), budget)
    )


def rival_depth(network: Network, against_depth: int) -> int:
    """The depth to compare with, if a network of that depth can have these inputs."""
    depth = to_integer(against_depth, "the depth to compare with", least=1)
    if depth == 1:
        return depth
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


def _prove(
    network: Network, parameters: CapacityParameters, weights: GivenWeights, budget: int
) -> Certificate:
    depth = parameters.against_depth
    matricization, bound = width_bound(network, depth, budget)
    most = upper = paper = None
    if depth == 1:
        most, upper = _sufficient_width(matricization, bound)
        most = max(bound.rank, most)  # one spelling where the two are equal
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
    return seal(Capacity(parameters, claim, evidence))


def width_bound(network: Network, depth: int, budget: int) -> tuple[Matricization, Bound]:
    """The best rank found among the partitions that bound the width at this depth."""
    if depth > 1 or network.rs is not None:
        rows = Partition("even" if depth == 1 else f"blocks:{2 ** (depth - 1)}")
        only = Matricization(network, rows, budget)
        if fundamental.applies(network, depth):
            return only, only.afp_bound()
        if network.weights is None and network.rs is not None and len(network.rs) > 3:
            return only, only.witness_bound()
        return only, only.lower_bound()

    first, *others = (_spell(rows, network) for rows in good_partitions(network))
    best = Matricization(network, first, budget)
    bound = best.lower_bound()
    for rows in others:
        if network.weights is not None and bound.rank >= Powers.of(budget):
            break  # another partition would stop at the same budget
        rival = Matricization(network, rows, budget)
        if rival.cut_cost > bound.rank and (better := rival.lower_bound()).rank > bound.rank:
            best, bound = rival, better
    return best, bound


def _spell(rows: list[int], network: Network) -> Partition:
    return (
        Partition("even") if rows == list(range(0, network.inputs, 2)) else Partition.listing(rows)
    )


def _sufficient_width(matricization: Matricization, bound: Bound) -> tuple[Powers, UpperBound]:
    """The fewest rank-one terms known to add up to the tensor, and the rule that counts them."""

    def terms(node: Convnet, below: Sequence[tuple[Powers, bool]]) -> tuple[Powers, bool]:
        """The terms that the closed subnetworks need, and whether a single input is pooled in."""
        if node.inputs == 1:
            return Powers(), True
        if len(below) == 2:
            return below[0][0] * below[1][0], below[0][1] or below[1][1]
        return below[0][0] * Powers.of(node.children[0].output_size, below[0][1]), False

    sizes = [(step.width, n) for step, n in places(matricization.placed).items() if not step.of]
    options = [
        (fold(matricization.network.shape, terms)[0], UpperBound("terms")),
        (Powers([*sizes, (max(sizes)[0], -1)]), UpperBound("entries")),
    ]
    if bound.entries is not None:
        options.append((Powers.of(bound.entries), UpperBound("evaluation")))
    return min(options, key=lambda option: option[0])
