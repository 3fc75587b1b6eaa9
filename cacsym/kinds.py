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
    from cacsym.certificate import Plan
    from cacsym.network import Network

#: A manifest's keys with their values, or a claim's fields with theirs.
Fields = Mapping[str, Any]

_SHAPE = ("network", "inputs", "width", "input-size", "shared", "y")


class Kind(NamedTuple):
    title: str
    required: tuple[str, ...]  #: keys of a manifest
    optional: tuple[str, ...]
    planner: Callable[..., Plan]  #: takes those keys as keywords
    summary: Callable[[Fields, Fields], str]  #: a claim, with the set's options, in a few words

    def plan(self, options: Fields) -> Plan:
        """Read a set's files and validate its options, but prove nothing yet."""
        return self.planner(**{key.replace("-", "_"): value for key, value in options.items()})


def _circuit(options: dict[str, Any]) -> Network:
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


def _between(quantity: str, low: str, high: str | None) -> str:
    if high is None:
        return f"{quantity} >= {low}"
    return f"{quantity} = {low}" if low == high else f"{low} <= {quantity} <= {high}"


def _width(claim: Fields, options: Fields) -> str:
    low, high = claim["width_at_least"], claim.get("width_at_most")
    if (depth := options.get("against-depth", 1)) > 1:
        return f"r_{depth - 1} >= {low} at depth {depth}, pooling consecutive variables"
    # The upper bound does not hold for a shared shallow network.
    return _between("unshared width" if high and options.get("shared") else "width", low, high)


def _rank(claim: Fields, options: Fields) -> str:
    return _between("rank", claim["rank_at_least"], claim["rank_at_most"])


def _grid(claim: Fields, options: Fields) -> str:
    return f"{_width(claim, options)} on all but {claim['except_fraction']} of the grid"


def _error(claim: Fields, options: Fields) -> str:
    return f"error <= {claim['error_at_most']} with {claim['units']} units"


def _pieces(claim: Fields, options: Fields) -> str:
    return f"{claim['pieces']} pieces, width >= {claim['width_at_least']} with a linear top"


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
