"""`certify --against chain` or a file: how wide a network on another tree must be."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from cacsym.bounds.bound import Bound
from cacsym.bounds.matricization import AnyMatricization
from cacsym.bounds.rivals.edges import RivalEdges, TreeUpper
from cacsym.bounds.rivals.within import highest_within, narrowed_to, truncation
from cacsym.bounds.spectrum.evidence import spectrum_evidence
from cacsym.bounds.spectrum.within import Within
from cacsym.certificate import Certificate, Plan
from cacsym.certificate import trees as parts
from cacsym.certificate.evidence import Lower
from cacsym.certificate.weights import GivenWeights, store
from cacsym.claims.approximate import confirmed
from cacsym.claims.exact import seal_best, unrounded
from cacsym.claims.relative import read_epsilon
from cacsym.claims.rivals import read_rival
from cacsym.errors import CacsymError, LimitError
from cacsym.files.memory import collector_paused
from cacsym.network import Network
from cacsym.network.partition import Partition
from cacsym.network.rival import Rival
from cacsym.network.tensor_network import TensorNetwork, as_tensor_network
from cacsym.powers import Powers


def plan(
    network: Network | TensorNetwork, against: object, epsilon: object, budget: int, formal: bool
) -> Plan:
    error = None if epsilon is None else read_epsilon(network, epsilon)
    rival, weights = read_rival(against, network), store(network.weights)
    tree = "chain" if rival.is_chain else parts.RivalTable(*map(tuple, rival[:2]))
    if error is None:
        exact = parts.TreeParameters.about(network, weights.digest, against=tree)
        return Plan(exact, partial(_exactly, network, rival, exact, weights, budget, formal))
    asked = parts.ApproximateTreeParameters.about(
        network, weights.digest, against=tree, epsilon=error
    )
    return Plan(asked, partial(_within, network, rival, asked, weights, budget))


@collector_paused()
def _exactly(
    network: Network | TensorNetwork,
    rival: Rival,
    parameters: parts.TreeParameters,
    weights: GivenWeights,
    budget: int,
    formal: bool,
) -> Certificate:
    edges = RivalEdges(unrounded(network), rival, budget, formal)
    edge, best = edges.highest()

    def document(
        upper: TreeUpper | None, _: AnyMatricization, lower: Bound[Lower]
    ) -> parts.TreeCapacity:
        evidence = parts.TreeEvidence(
            edge=edge,
            lower=lower.evidence(),
            upper=upper.evidence() if upper else None,
            weights=weights.matrices,
        )
        return parts.TreeCapacity(
            parameters, _claim(parameters, best.rows, lower.value, upper), evidence
        )

    uppers = edges.ranks(best.lower.value), edges.cuts()
    return _first(uppers, lambda upper: seal_best([best], partial(document, upper)), LimitError)


def _within(
    network: Network | TensorNetwork,
    rival: Rival,
    parameters: parts.ApproximateTreeParameters,
    weights: GivenWeights,
    budget: int,
) -> Certificate:
    edges = RivalEdges(replace(network, weights=None), rival, budget)  # for their cuts
    within = Within(as_tensor_network(network), parameters.epsilon)
    edge, bound = highest_within(edges, within, budget)
    spectrum, truncated = bound.spectrum(), None
    if found := truncation(edges, within, bound.value, budget):
        width, narrowed = found
        rows = {
            at: parts.EdgeRow(width=narrowed_to(x, int(width)), spectrum=spectrum_evidence(x))
            for at, x in narrowed.items()
        }
        most = max(
            Powers.of(rows[at].width or 1) if at in rows else each.cut.value
            for at, each in edges.tried.items()
        )
        truncated = edges.every_edge(most, rows)

    def document(
        upper: TreeUpper | None, least: Powers, _: int | None
    ) -> parts.ApproximateTreeCapacity:
        evidence = parts.ApproximateTreeEvidence(
            edge=edge,
            lower=bound.evidence(),
            spectrum=spectrum,
            upper=upper.evidence() if upper else None,
            weights=weights.matrices or (),
        )
        return parts.ApproximateTreeCapacity(
            parameters, _claim(parameters, bound.rows, least, upper), evidence
        )

    uppers = truncated, edges.cuts()
    return _first(uppers, lambda x: confirmed(partial(document, x), within, bound), CacsymError)


def _claim(
    parameters: parts.TreeParameters, rows: Partition, least: Powers, upper: TreeUpper | None
) -> parts.TreeClaim:
    most = upper.value if upper else None
    return parts.TreeClaim.between(parameters.scope, least, most, rows=rows)


def _first(
    uppers: Iterable[TreeUpper | None],
    sealed: Callable[[TreeUpper | None], Certificate],
    refusal: type[CacsymError],
) -> Certificate:
    """The certificate with the first upper bound that the checker accepts, or else with none."""
    for upper in filter(None, uppers):
        with suppress(refusal):
            return sealed(upper)
    return sealed(None)
