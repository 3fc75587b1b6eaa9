"""`distance`: the error of one network, relative to another.

There is nothing to search for, so the claim is the checker's own enclosure, rounded outwards.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

from cacsym.certificate import Certificate, Plan, seal
from cacsym.certificate.arithmetic import Float64, Integers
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
from cacsym.engine.trees import as_tree
from cacsym.errors import InputError, LimitError
from cacsym.files import load_network
from cacsym.files.load import as_any_network
from cacsym.network import Network
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import (
    TensorNetwork,
    require_room_for_zeros,
    with_variables_of,
)
from cacsym.powers import Powers

if TYPE_CHECKING:
    from cacsym.engine.ball_prices import BallPrices
    from cacsym.engine.floats import Array
    from cacsym.engine.plan import Contraction

_Arithmetic = Float64 | Integers | None
#: Up to this price, about two seconds, Arb's balls come before float64.
_QUICK = 20_000_000
#: For more tensors than this, only the checker's own order is tried.
_MOST_TENSORS_TO_PLAN = 4000
#: log2 of the ratio of two bounds that agree to six digits.
_SIX_DIGITS = 1.4e-6
#: The checker raises its precision until this many bits of the squared distance are right.
_ACCURACY = 32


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
        from cacsym.claims.written_out import pair_for_balls

        (first, written), (second, theirs_written) = pair_for_balls(network, other)
        plans = affordable_plans(first, second)
        given = ours.matrices or (), OtherEvidence(theirs.matrices or (), theirs_written), written

        def document(arithmetic: _Arithmetic, least: Powers, most: Powers) -> Distance:
            evidence = DistanceEvidence(*given, arithmetic, [each.order for each in plans] or None)
            return Distance(parameters, DistanceClaim("given-weights", least, most), evidence)

        def measure(arithmetic: _Arithmetic) -> _Measured | None:
            bounds = measured_distance(document(arithmetic, Powers(), Powers()))
            return _Measured(arithmetic, *bounds) if bounds else None

        return seal(document(*_best(first, second, plans, measure, enough)))

    return Plan(parameters, prove)


class _Measured(NamedTuple):
    arithmetic: _Arithmetic
    least: Powers
    most: Powers


def _best(
    first: TensorNetwork,
    second: TensorNetwork,
    plans: Sequence[Contraction],
    measure: Callable[[_Arithmetic], _Measured | None],
    enough: Fraction | None,
) -> _Measured:
    """The integers for equal networks, and Arb's balls where they are quick. Otherwise float64,
    unless that misses six digits and Arb is affordable."""
    from cacsym.bounds.spectrum.zero import require_nonzero
    from cacsym.engine.ball_prices import BallPrices, ball_allowance
    from cacsym.engine.gram_prices import FloatPrices, exact_distance_price

    allowance = ball_allowance(first, second)

    def in_arb(most: float) -> _Measured | None:
        if BallPrices().distance(first, second, plans) > most:
            return None
        if _foreseen(first, 0, *plans[:1]).distance(first, second, plans) <= most:
            require_nonzero(first)
            with suppress(LimitError):  # the two may be closer than was foreseen
                return measure(None)
        return None

    if exact_distance_price(first, second, plans) <= allowance and _agree_somewhere(first, second):
        with suppress(LimitError):
            if equal := measure(Integers()):
                return equal
    in_floats = FloatPrices().distance(first, second, plans)  # dear for many tiny tensors
    if best := in_arb(min(allowance, max(_QUICK, in_floats))):
        return best
    best = measure(Float64())
    if best and enough is not None and best.most <= enough:
        return best
    if not best or not best.least or best.most.log2() - best.least.log2() > _SIX_DIGITS:
        best = in_arb(allowance) or best
    if not best:
        require_nonzero(first)
        raise LimitError(
            "this network's weights cancel so far that the precision which the checker can afford "
            "does not tell its tensor from zero; use a narrower network"
        )
    return best


def _agree_somewhere(first: TensorNetwork, second: TensorNetwork) -> bool:
    """Whether the two have one value at a seeded input. Networks that differ all but never do."""
    from cacsym.compute.evaluate_tensors import contracted

    random = Random(0)
    vectors = [RationalMatrix([random.choices(range(1, 2**30), k=n)]) for n in first.input_sizes]
    with suppress(LimitError):
        ours, theirs = (contracted(x, x.weights or (), vectors, 10**9) for x in (first, second))
        return bool(ours == theirs)
    return False


def affordable_plans(first: TensorNetwork, second: TensorNetwork) -> list[Contraction]:
    """Plans for the three inner products, or none if the checker's own serve about as well.

    This refuses at once if the checker can afford neither, even in float64.
    """
    from cacsym.engine.ball_prices import BallPrices, ball_allowance, plan_inner_product
    from cacsym.engine.elimination import plan_alike_first, plan_narrow
    from cacsym.engine.gram_prices import FloatPrices, float_allowance

    allowance, floats = float_allowance(first, second), FloatPrices()
    price, plans = floats.distance(first, second), []
    if BallPrices().distance(first, second) > _QUICK:
        pairs = (first, first), (first, second), (second, second)
        for planning in plan_alike_first, plan_narrow:
            if planning is plan_alike_first or _is_tangled(first, second, price):
                found = [plan_inner_product(*pair, planning) for pair in pairs]
                if (lower := floats.distance(first, second, found)) < 0.9 * price:
                    price, plans = lower, found
    in_arb = BallPrices().distance(first, second, plans)
    if price > allowance and in_arb > ball_allowance(first, second):
        raise LimitError(
            f"the distance from this network {floats.describe(price, allowance)}; "
            "use narrower networks, with fewer cycles or on trees that are more alike"
        )
    return plans


def _is_tangled(first: TensorNetwork, second: TensorNetwork, price: float) -> bool:
    """Whether a search for a plan may pay: there is a cycle, or the trees differ much."""
    from cacsym.engine.gram_prices import FloatPrices

    if len(first.tensors) + len(second.tensors) > _MOST_TENSORS_TO_PLAN:
        return False
    if as_tree(first) is None or as_tree(second) is None:
        return True
    return price > 4 * sum(FloatPrices().inner_product(each, each) for each in (first, second))


def _foreseen(network: TensorNetwork, bits: int, plan: Contraction | None = None) -> BallPrices:
    from cacsym.engine.ball_prices import BallPrices
    from cacsym.engine.scaling import balanced, levelled

    def arrays() -> list[Array]:
        return levelled(network) if as_tree(network) is None else balanced(network).arrays

    return BallPrices.foreseen(network, arrays, _ACCURACY + bits, plan)


def require_measurable(first: TensorNetwork, second: TensorNetwork, bits: int = 0) -> BallPrices:
    """Refuse at once if the first tree's tensor is zero, or the checker cannot afford Arb's balls.

    Returns the prices at the precisions that it needs, if `bits` more are lost by cancellation.
    """
    from cacsym.bounds.spectrum.zero import require_nonzero
    from cacsym.engine.ball_prices import BallPrices, ball_allowance

    def require(prices: BallPrices) -> BallPrices:
        if (price := prices.distance(first, second)) > (allowance := ball_allowance(first, second)):
            need = prices.describe(price, allowance)
            raise LimitError(f"the distance from this network {need}; use a narrower network")
        return prices

    require(BallPrices())
    require_nonzero(first)
    return require(_foreseen(first, bits))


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
