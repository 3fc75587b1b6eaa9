"""`distance`: the error of one network, relative to another.

There is nothing to search for, so the claim is the checker's own enclosure, rounded outwards.
"""

from __future__ import annotations

from fractions import Fraction

from cacsym.certificate import Certificate, Plan, seal
from cacsym.certificate.circuits import CircuitParameters
from cacsym.certificate.distance import (
    Distance,
    DistanceClaim,
    DistanceEvidence,
    DistanceParameters,
    OtherEvidence,
)
from cacsym.certificate.sealed import measured_distance
from cacsym.certificate.weights import store
from cacsym.errors import InputError
from cacsym.files.load import as_any_network
from cacsym.network import Network
from cacsym.network.tensor_network import (
    TensorNetwork,
    require_room_for_zeros,
    with_variables_of,
)
from cacsym.powers import Powers


def distance(
    network: Network | TensorNetwork, other: Network | TensorNetwork, *, norm: str = "frobenius"
) -> Certificate:
    """Enclose the relative error of `other`, in the Frobenius norm of the tensors, to six digits.

    Both need weights, and may be on any graphs whose joint contraction is affordable. On one tree
    the time is linear in their size. Networks too large for Arb get the digits that float64 proves.
    Variables are matched by name if both have the same names, and otherwise by position.

    With `norm` "tv" or "kl" the two are distributions, on any graphs: bound their total variation,
    or KL(network || other) in nats. The upper bound needs one shape, or at most 2^20 states.

    >>> from cacsym import load_network
    >>> one, other = (load_network("1,1,1", weights=[w, 1, 1]) for w in (4, 3))
    >>> distance(one, other).claim.distance_at_most < 0.2500001
    True
    """
    return plan(as_any_network(network), as_any_network(other), norm).prove()


def plan(
    network: Network | TensorNetwork,
    other: Network | TensorNetwork,
    norm: str = "frobenius",
    enough: Fraction | None = None,
) -> Plan:
    """With `enough`, any upper bound that is at most that will do, however few its digits."""
    if norm != "frobenius":
        from cacsym.claims import divergence

        return divergence.plan(network, other, norm)
    for each, name in (network, "first"), (other, "second"):
        if each.weights is None:
            raise InputError(
                f"a distance is between given weights, and the {name} network has none"
            )
        if each.features is not None:
            raise InputError(
                f"a distance is between tensors of coefficients, and the {name} network has "
                "features; leave them out"
            )
        require_room_for_zeros(each, "a distance", "compare their outputs with evaluate")
    other = with_variables_of(network, other)
    ours, theirs = store(network.weights), store(other.weights)
    named = CircuitParameters.about(other, theirs.digest)
    parameters = DistanceParameters.about(network, ours.digest, other=named)

    def prove() -> Certificate:
        from cacsym.claims.distance_arithmetic import (
            Arithmetic,
            Measured,
            affordable_plans,
            best_measured,
        )
        from cacsym.claims.written_out import pair_for_balls

        (first, written), (second, theirs_written) = pair_for_balls(network, other)
        plans = affordable_plans(first, second)
        given = ours.matrices or (), OtherEvidence(theirs.matrices or (), theirs_written), written

        def document(arithmetic: Arithmetic, least: Powers, most: Powers) -> Distance:
            evidence = DistanceEvidence(*given, arithmetic, [each.order for each in plans] or None)
            return Distance(parameters, DistanceClaim("given-weights", least, most), evidence)

        def measure(arithmetic: Arithmetic) -> Measured | None:
            bounds = measured_distance(document(arithmetic, Powers(), Powers()))
            return Measured(arithmetic, *bounds) if bounds else None

        return seal(document(*best_measured(first, second, plans, measure, enough)))

    return Plan(parameters, prove)
