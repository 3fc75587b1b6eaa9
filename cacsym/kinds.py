"""The kinds of certificate, as the manifest, `explain` and the summaries know them.

A new kind is its types in `certificate/`, a prover, a row here, a rule in the checker and a section
in the report. The provers load only when a job is planned.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from cacsym.errors import InputError

if TYPE_CHECKING:
    from fractions import Fraction

    from cacsym.certificate import (
        ApproximateCapacity,
        ApproximateRank,
        Approximation,
        Capacity,
        Distance,
        Pieces,
        Plan,
        Precision,
        Rank,
    )
    from cacsym.network import Network, TensorNetwork
    from cacsym.powers import Powers

_SHAPE = ("network", "inputs", "width", "input-size", "sizes", "layer", "shared", "y")


class Summary(NamedTuple):
    """A claim in a few words that are true as they stand, and the network whose width it bounds."""

    words: str = ""
    rival: str = ""


class Kind(NamedTuple):
    title: str
    required: tuple[str, ...]  #: keys of a manifest
    optional: tuple[str, ...]
    planner: Callable[..., Plan]  #: takes those keys as keywords
    summary: Callable[[Any], Summary]  #: takes a document of this kind

    def plan(self, options: Mapping[str, object]) -> Plan:
        """Read a set's files and validate its options, but prove nothing yet."""
        return self.planner(**{key.replace("-", "_"): value for key, value in options.items()})


def _circuit(options: dict[str, Any]) -> Network | TensorNetwork:
    """Takes the keys that describe the network out of `options`."""
    from cacsym.files import load_network

    return load_network(**_described(options))


def _described(options: dict[str, Any]) -> dict[str, Any]:
    keys = {key.replace("-", "_") for key in (*_SHAPE, "weights")} & set(options)
    return {"source" if key == "network" else key: options.pop(key) for key in keys}


def _plan_distance(other: object = None, other_weights: object = None, **options: Any) -> Plan:
    from cacsym.claims import distance

    return distance.plan(*distance.load_pair(_described(options), other, other_weights))


def _plan_capacity(**options: Any) -> Plan:
    from cacsym.claims import capacity

    return capacity.plan(_circuit(options), **options)


def _plan_rank(**options: Any) -> Plan:
    from cacsym.claims import rank

    return rank.plan(_circuit(options), **options)


def _plan_precision(**options: Any) -> Plan:
    from cacsym.claims import precision

    return precision.plan(_circuit(options), **options)


def _plan_approximate_capacity(**options: Any) -> Plan:
    from cacsym.claims.approximate import plan_capacity

    return plan_capacity(_circuit(options), **options)


def _plan_approximate_rank(**options: Any) -> Plan:
    from cacsym.claims.approximate import plan_rank

    return plan_rank(_circuit(options), **options)


def _plan_approximation(**options: Any) -> Plan:
    from cacsym.feedforward.provers import plan_approximation

    return plan_approximation(**_with_file(options))


def _plan_pieces(**options: Any) -> Plan:
    from cacsym.feedforward.provers import plan_pieces

    start, end = options.pop("from", None), options.pop("to", None)
    return plan_pieces(start=start, end=end, **_with_file(options))


def _with_file(options: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(options.get("network"), Path | None):
        raise InputError("network: expected the file of a feed-forward network, found an rs list")
    return options


def _between(quantity: str, low: Powers, high: Powers) -> str:
    return f"{quantity} = {low}" if low == high else f"{low} <= {quantity} <= {high}"


def _scope(scope: str) -> str:
    return f"for {scope.replace('-', ' ')}"


def _against(depth: int, condition: str, low: Powers, high: Powers | None = None) -> Summary:
    """A lower bound holds whether the rival shares its weights or not, an upper one only if not."""
    if depth > 1:
        rival = f"depth-{depth} network that pools consecutive variables"
        return Summary(f"{condition}: r_{depth - 1} >= {low} in a {rival}", rival)
    if high is None:
        return Summary(f"{condition}: shallow width >= {low}", "shallow network")
    bounds = _between("unshared shallow width", low, high)
    return Summary(f"{condition}: {bounds}", "unshared shallow network")


def _width(document: Capacity) -> Summary:
    claim, depth = document.claim, document.parameters.against_depth
    return _against(depth, _scope(claim.scope), claim.width_at_least, claim.width_at_most)


def _rank(document: Rank) -> Summary:
    claim = document.claim
    bounds = _between("matricization rank", claim.rank_at_least, claim.rank_at_most)
    return Summary(f"{_scope(claim.scope)}: {bounds}")


def _within(epsilon: Fraction) -> str:
    return f"for given weights, within relative Frobenius error {epsilon}"


def _approximate_width(document: ApproximateCapacity) -> Summary:
    claim, condition = document.claim, _within(document.parameters.epsilon)
    return _against(1, condition, claim.width_at_least, claim.width_at_most)


def _distance(document: Distance) -> Summary:
    claim = document.claim
    bounds = _between("relative Frobenius error", claim.distance_at_least, claim.distance_at_most)
    return Summary(f"{_scope(claim.scope)}: {bounds}")


def _approximate_rank(document: ApproximateRank) -> Summary:
    bounds = _between("least rank", document.claim.rank_at_least, document.claim.rank_at_most)
    return Summary(f"{_within(document.parameters.epsilon)}: {bounds}")


def _grid(document: Precision) -> Summary:
    claim, asked = document.claim, document.parameters
    grid = f"a grid of {asked.bits}-bit weights"
    condition = f"on all but at most {claim.except_fraction} of {grid}"
    summary = _against(asked.against_depth, condition, claim.width_at_least)
    if claim.vacuous:
        return summary._replace(words=f"vacuous: the exceptions may fill {grid}")
    return summary


def _error(document: Approximation) -> Summary:
    claim, norm = document.claim, document.parameters.norm
    error = {None: "error", "L1": "mean error", "L2": "RMS error", "C1": "C1 error"}[norm]
    least = f"{claim.error_at_least} <= " if claim.error_at_least is not None else ""
    width = f" with hidden width {claim.units}" if claim.units else ""
    return Summary(f"{least}{error} <= {claim.error_at_most} on {document.domain}{width}")


def _pieces(document: Pieces) -> Summary:
    claim, rival = document.claim, "one hidden ReLU layer with a linear top"
    where, epsilon = document.parameters.where, document.parameters.epsilon
    goal = "equal it" if epsilon is None else f"be within {epsilon} of it"
    needs = f"to {goal} there, {rival} needs width >= {claim.width_at_least}"
    return Summary(f"linear pieces on {where} = {claim.pieces}; {needs}", rival)


KINDS = {
    "capacity": Kind(
        "Depth against width",
        (),
        (*_SHAPE, "weights", "against-depth", "features", "budget"),
        _plan_capacity,
        _width,
    ),
    "rank": Kind(
        "The rank of a matricization",
        ("rows",),
        (*_SHAPE, "weights", "features", "budget"),
        _plan_rank,
        _rank,
    ),
    "precision": Kind(
        "Depth against width, at finite precision",
        ("bits",),
        (*_SHAPE, "against-depth", "loss"),
        _plan_precision,
        _grid,
    ),
    "approximation": Kind(
        "How close a network is to a function",
        ("expression",),
        ("epsilon", "activation", "network", "y", "box", "norm", "budget"),
        _plan_approximation,
        _error,
    ),
    "pieces": Kind(
        "Linear pieces, and the width they force",
        ("network",),
        ("y", "from", "to", "epsilon"),
        _plan_pieces,
        _pieces,
    ),
    "approximate-capacity": Kind(
        "Depth against width, within an error",
        ("epsilon",),
        (*_SHAPE, "weights", "against-depth", "budget"),
        _plan_approximate_capacity,
        _approximate_width,
    ),
    "approximate-rank": Kind(
        "The rank of a matricization, within an error",
        ("rows", "epsilon"),
        (*_SHAPE, "weights", "budget"),
        _plan_approximate_rank,
        _approximate_rank,
    ),
    "distance": Kind(
        "The distance between two networks",
        (),
        (*_SHAPE, "weights", "other", "other-weights"),
        _plan_distance,
        _distance,
    ),
}
