"""`certify`: how wide a shallower network must be to compute the same function."""

from collections.abc import Sequence
from functools import partial

from cacsym.bounds.matricization import DEFAULT_BUDGET, Matricization, within_budget
from cacsym.bounds.search import good_partitions
from cacsym.bounds.steps import Bound, places
from cacsym.certificate import Certificate, Json, seal
from cacsym.claims import fundamental
from cacsym.claims.parameters import capacity_parameters, weights_evidence
from cacsym.network import Convnet, Network
from cacsym.network.circuit import as_network
from cacsym.network.convnet import fold
from cacsym.powers import Powers

WIDTH_LEMMAS = ("tensors_from_net_eqI", "matrix_rank_le_cp_rank", "rank_le_width")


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
    network = as_network(network)
    parameters = capacity_parameters(network, against_depth)
    return within_budget(partial(_prove, network, parameters), budget)


def _prove(network: Network, parameters: Json, budget: int) -> Certificate:
    against_depth = parameters["against_depth"]
    matricization, bound = width_bound(network, against_depth, budget)
    lower, lemmas, values = matricization.describe(bound)
    lemmas += [*WIDTH_LEMMAS, "width_lower_bound"]
    values |= {"depth": against_depth, "layer": against_depth - 1}
    claim: Json = {"for": matricization.scope, "width_at_least": str(bound.rank)}
    evidence: Json = {"lower": lower}

    if fundamental.applies(network, against_depth):
        evidence["polynomial"], lemmas, more = fundamental.describe(network)
        values |= more
    if against_depth == 1:
        most, rule = _sufficient_width(matricization, bound)
        most = max(bound.rank, most)  # one spelling where the two are equal
        claim |= {"width_at_most": str(most), "exact": most == bound.rank}
        evidence["upper"], values["most"] = {"rule": rule}, most
        lemmas.append(f"shallow_from_{rule}")
    elif network.rs is not None and network.weights is None:
        r = min(network.rs[-1 - against_depth :])
        values["paper"] = Powers.of(r, network.inputs // 2**against_depth)
        claim["paper_width_at_least"] = str(values["paper"])
        lemmas.append("generalized_theorem_network_capacity")
    claim["rows"] = matricization.rows
    return seal("capacity", parameters, claim, lemmas, values, evidence | weights_evidence(network))


def width_bound(network: Network, depth: int, budget: int) -> tuple[Matricization, Bound]:
    """The best rank found among the partitions that bound the width at this depth."""
    if depth > 1 or network.rs is not None:
        rows = "even" if depth == 1 else f"blocks:{2 ** (depth - 1)}"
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


def _spell(rows: list[int], network: Network) -> str:
    return "even" if rows == list(range(0, network.inputs, 2)) else ",".join(map(str, rows))


def _sufficient_width(matricization: Matricization, bound: Bound) -> tuple[Powers, str]:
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
        (fold(matricization.network.shape, terms)[0], "terms"),
        (Powers([*sizes, (max(sizes)[0], -1)]), "entries"),
    ]
    if bound.entries is not None:
        options.append((Powers.of(bound.entries), "evaluation"))
    return min(options, key=lambda option: option[0])
