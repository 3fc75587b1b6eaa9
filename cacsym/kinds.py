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
    from cacsym.certificate import Approximation, Capacity, Pieces, Plan, Precision, Rank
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

    keys = {key.replace("-", "_") for key in (*_SHAPE, "weights")}
    described = {key: options.pop(key) for key in keys & set(options)}
    return load_network(described.pop("network", None), **described)


def _plan_capacity(**options: Any) -> Plan:
    from cacsym.claims import capacity

    return capacity.plan(_circuit(options), **options)


def _plan_rank(**options: Any) -> Plan:
    from cacsym.claims import rank

    return rank.plan(_circuit(options), **options)


def _plan_precision(**options: Any) -> Plan:
    from cacsym.claims import precision

    return precision.plan(_circuit(options), **options)


def _plan_approximation(**options: Any) -> Plan:
    from cacsym.feedforward.provers import plan_approximation

    return plan_approximation(**options)


def _plan_pieces(network: object, **options: Any) -> Plan:
    from cacsym.feedforward import load_feedforward
    from cacsym.feedforward.provers import plan_pieces

    if not isinstance(network, Path):
        raise InputError("network: expected the file of a ReLU network, found an rs list")
    return plan_pieces(load_feedforward(network), **options)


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


def _grid(document: Precision) -> Summary:
    claim, asked = document.claim, document.parameters
    grid = f"a grid of {asked.bits}-bit weights"
    condition = f"on all but at most {claim.except_fraction} of {grid}"
    summary = _against(asked.against_depth, condition, claim.width_at_least)
    if claim.vacuous:
        return summary._replace(words=f"vacuous: the exceptions may fill {grid}")
    return summary


def _error(document: Approximation) -> Summary:
    claim = document.claim
    cube = f"[0,1]^{len(document.network.layers[0].weights[0])}".removesuffix("^1")
    return Summary(f"error <= {claim.error_at_most} on {cube} with hidden width {claim.units}")


def _pieces(document: Pieces) -> Summary:
    claim, rival = document.claim, "one hidden ReLU layer with a linear top"
    needs = f"to equal it there, {rival} needs width >= {claim.width_at_least}"
    return Summary(f"linear pieces on [0,1] = {claim.pieces}; {needs}", rival)


KINDS = {
    "capacity": Kind(
        "Depth against width",
        (),
        (*_SHAPE, "weights", "against-depth", "budget"),
        _plan_capacity,
        _width,
    ),
    "rank": Kind(
        "The rank of a matricization", ("rows",), (*_SHAPE, "weights", "budget"), _plan_rank, _rank
    ),
    "precision": Kind(
        "Depth against width, at finite precision",
        ("bits",),
        (*_SHAPE, "against-depth", "loss"),
        _plan_precision,
        _grid,
    ),
    "approximation": Kind(
        "Approximation by one hidden layer",
        ("expression", "epsilon"),
        ("activation", "budget"),
        _plan_approximation,
        _error,
    ),
    "pieces": Kind(
        "Linear pieces, and the width they force", ("network",), ("y",), _plan_pieces, _pieces
    ),
}
