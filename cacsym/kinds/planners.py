"""From the keys of a manifest's set to the plan of its proof. Provers load only when called."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from cacsym.errors import InputError

if TYPE_CHECKING:
    from cacsym.certificate import Plan
    from cacsym.network import Network, TensorNetwork

SHAPE = ("network", "inputs", "width", "input-size", "sizes", "layer", "shared", "y")
ANY_WEIGHTS = (*SHAPE, "weights", "generic")


def _circuit(options: dict[str, Any]) -> Network | TensorNetwork:
    """The network that these options describe. Its keys are removed from `options`."""
    from cacsym.files import load_network

    return load_network(**_described(options))


def _described(options: dict[str, Any]) -> dict[str, Any]:
    keys = {key.replace("-", "_") for key in ANY_WEIGHTS} & set(options)
    return {"source" if key == "network" else key: options.pop(key) for key in keys}


def for_distance(other: object = None, other_weights: object = None, **options: Any) -> Plan:
    from cacsym.claims import distance, pairs

    return distance.plan(*pairs.load_pair(_described(options), other, other_weights), **options)


def for_capacity(**options: Any) -> Plan:
    from cacsym.claims import capacity

    if "against" in options:
        return capacity.plan_against(_circuit(options), **options)
    return capacity.plan(_circuit(options), **options)


def for_edges(**options: Any) -> Plan:
    return for_capacity(against="self", **options)


def for_rank(**options: Any) -> Plan:
    from cacsym.claims import rank

    return rank.plan(_circuit(options), **options)


def for_precision(**options: Any) -> Plan:
    from cacsym.claims import precision

    return precision.plan(_circuit(options), **options)


def for_approximate_capacity(**options: Any) -> Plan:
    from cacsym.claims.approximate import plan_capacity

    if "against" in options:
        return for_capacity(**options)
    return plan_capacity(_circuit(options), **options)


def for_approximate_rank(**options: Any) -> Plan:
    from cacsym.claims.approximate import plan_rank

    return plan_rank(_circuit(options), **options)


def for_mixture_capacity(**options: Any) -> Plan:
    from cacsym.claims.nats import plan_capacity

    return plan_capacity(_circuit(options), **options)


def for_mixture_rank(**options: Any) -> Plan:
    from cacsym.claims.nats import plan_rank

    return plan_rank(_circuit(options), **options)


def for_approximation(**options: Any) -> Plan:
    from cacsym.feedforward.provers import plan_approximation

    return plan_approximation(**_with_file(options))


def for_pieces(**options: Any) -> Plan:
    from cacsym.feedforward.provers import plan_pieces

    start, end = options.pop("from", None), options.pop("to", None)
    return plan_pieces(start=start, end=end, **_with_file(options))


def _with_file(options: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(options.get("network"), Path | None):
        raise InputError("network: expected the file of a feed-forward network, found an rs list")
    return options
