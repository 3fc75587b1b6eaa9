"""`rank`: the rank of one matricization, from both sides."""

from collections.abc import Sequence
from functools import partial

from cacsym.bounds.matricization import DEFAULT_BUDGET, Matricization, within_budget
from cacsym.bounds.partition import Rows
from cacsym.bounds.steps import Table
from cacsym.certificate import Certificate, Json, seal
from cacsym.claims.parameters import rank_parameters, weights_evidence
from cacsym.network import Network
from cacsym.network.circuit import as_network


def rank(
    network: Network | Sequence[int], rows: Rows, *, budget: int = DEFAULT_BUDGET
) -> Certificate:
    """Bound the rank of the matricization with these row variables, from below and from above.

    `rows` is "even", "first-half", "blocks:K" or a list of variables. The claim is about the
    network's weights if it has any, and otherwise about almost all weights. `budget` is the size
    of the largest dense minor to try.

    >>> rank([1, 3, 2, 2], "first-half").claim
    {'for': 'almost-all-weights', 'rank_at_least': '2', 'rank_at_most': '2', 'exact': True}
    """
    network = as_network(network)
    parameters = rank_parameters(network, rows)
    return within_budget(partial(_prove, network, parameters), budget)


def _prove(network: Network, parameters: Json, budget: int) -> Certificate:
    matricization = Matricization(network, parameters["rows"], budget)
    bound = matricization.lower_bound()
    lower, lemmas, values = matricization.describe(bound)
    upper: Json
    if bound.entries is not None:
        most, upper = bound.rank, {"rule": "evaluation"}
        lemmas.append("evaluation_is_lossless")
    else:
        most = max(bound.rank, matricization.cut_cost)  # one spelling where the two are equal
        upper = {"rule": "cut", "steps": Table(matricization.cut, network).steps}
        lemmas += ["cut_bound", "cut_cost"]
    claim = {
        "for": matricization.scope,
        "rank_at_least": str(bound.rank),
        "rank_at_most": str(most),
        "exact": most == bound.rank,
    }
    evidence = {"lower": lower, "upper": upper} | weights_evidence(network)
    return seal("rank", parameters, claim, lemmas, values | {"most": most}, evidence)
