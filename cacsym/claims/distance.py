"""`distance`: the error of one network, relative to another.

There is nothing to search for, so the claim is the checker's own enclosure, rounded outwards.
"""

from __future__ import annotations

from collections.abc import Mapping
from random import Random
from typing import TYPE_CHECKING, Any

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
from cacsym.claims.pairs import require_same_variables
from cacsym.engine.trees import as_tree
from cacsym.errors import InputError, LimitError
from cacsym.files import load_network
from cacsym.network import Network
from cacsym.network.tensor_network import (
    TensorNetwork,
    as_any_network,
    require_room_for_zeros,
    with_variables_of,
)
from cacsym.powers import Powers

if TYPE_CHECKING:
    from cacsym.engine.ball_prices import BallPrices

#: The checker raises its precision until this many bits of the squared distance are right.
_ACCURACY = 32


def distance(
    network: Network | TensorNetwork, other: Network | TensorNetwork, *, norm: str = "frobenius"
) -> Certificate:
    """Enclose the relative error of `other`, in the Frobenius norm of the tensors, to six digits.

    Both need weights. They must be on one tree, or one must be shallow. The time is linear in their
    size. Variables are matched by name if both have the same names, and otherwise by position.

    With `norm` "tv" or "kl" the two are distributions, on any graphs: bound their total variation,
    or KL(network || other) in nats. The upper bound needs one shape, or at most 2^20 states.

    >>> from cacsym import load_network
    >>> one, other = (load_network("1,1,1", weights=[w, 1, 1]) for w in (4, 3))
    >>> distance(one, other).claim.distance_at_most < 0.2500001
    True
    """
    return plan(as_any_network(network), as_any_network(other), norm).prove()


def plan(
    network: Network | TensorNetwork, other: Network | TensorNetwork, norm: str = "frobenius"
) -> Plan:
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
        from cacsym.claims.written_out import pair_for_balls

        (first, written), (second, theirs_written) = pair_for_balls(network, other)
        _require_one_tree(first, second)
        require_measurable(first, second)
        given = ours.matrices or (), OtherEvidence(theirs.matrices or (), theirs_written)
        evidence = DistanceEvidence(*given, written_out=written)
        unknown = DistanceClaim("given-weights", Powers(), Powers())
        least, most = measured_distance(Distance(parameters, unknown, evidence))
        claim = DistanceClaim("given-weights", least, most)
        return seal(Distance(parameters, claim, evidence))

    return Plan(parameters, prove)


def require_measurable(first: TensorNetwork, second: TensorNetwork, bits: int = 0) -> BallPrices:
    """Refuse at once if the first tree's tensor is zero, or the checker cannot afford the distance.

    Returns the prices at the precisions that it needs, if `bits` more are lost by cancellation.
    """
    from cacsym.bounds.spectrum.zero import require_nonzero
    from cacsym.engine.ball_prices import BallPrices, ball_allowance
    from cacsym.engine.scaling import balanced

    def require(prices: BallPrices) -> BallPrices:
        if (price := prices.distance(first, second)) > (allowance := ball_allowance(first, second)):
            need = prices.describe(price, allowance)
            raise LimitError(f"the distance from this network {need}; use a narrower network")
        return prices

    require(BallPrices())
    require_nonzero(first)
    return require(BallPrices.foreseen(first, lambda: balanced(first).arrays, _ACCURACY + bits))


def _require_one_tree(first: TensorNetwork, second: TensorNetwork) -> None:
    """One tree may group the variables more finely than the other. A shallow one groups none."""
    require_same_variables(first, second)
    ours, theirs = _splits(first), _splits(second)
    if not (ours <= theirs or theirs <= ours):
        raise InputError(
            "the two networks pool their variables in different trees; a distance needs one tree, "
            "or a shallow network"
        )


def _splits(network: TensorNetwork) -> set[int]:
    """The ways in which an edge of the tree parts the variables, with two or more on each side.

    A set of variables stands for the sum of their random marks. A clash could only cost time.
    """
    if (tree := as_tree(network)) is None:
        raise InputError("a distance needs two trees, and one of these networks has a cycle")
    random, below = Random(0), [0] * len(network.sizes)
    marks = [random.getrandbits(96) for _ in network.variables]
    for mark, index in zip(marks, network.variables, strict=True):
        below[index] += mark
    groups = []
    for branch in tree.branches:
        groups.append(sum(below[child] for child in branch.children))
        below[branch.parent] += groups[-1]
    total = sum(marks)
    splits, trivial = ({min(g, total - g) for g in each} for each in (groups + below, [0, *marks]))
    return splits - trivial


def load_pair(
    named: Mapping[str, Any], other: object, other_weights: object
) -> tuple[Network | TensorNetwork, Network | TensorNetwork]:
    """The two networks of a command or a manifest. `named` has the keywords of `load_network`.

    With weights of its own, the other network takes the first one's options too. Otherwise it is a
    file with its weights, and takes only `y`, unless it has a single output.
    """
    first = load_network(**named)
    if other_weights is not None:
        source = named.get("source") if other is None else other
        return first, load_network(**{**named, "source": source, "weights": other_weights})
    if other is None:
        raise InputError("name the other network, or give --other-weights")
    second = load_network(other)
    if isinstance(second, Network) and second.shape.output_size > 1:
        second = load_network(second, y=named.get("y", 0))
    return first, second
