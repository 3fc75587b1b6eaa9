"""The orders and the arithmetic in which the checker is to measure a distance."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from random import Random
from typing import NamedTuple

from cacsym.bounds.spectrum.zero import require_nonzero
from cacsym.certificate.arithmetic import Float64, Integers
from cacsym.compute.evaluate_tensors import contracted
from cacsym.engine.ball_prices import BallPrices, ball_allowance
from cacsym.engine.elimination import plan_alike_first, plan_narrow
from cacsym.engine.floats import Array
from cacsym.engine.gram_prices import FloatPrices, exact_distance_price, float_allowance
from cacsym.engine.inner_products import plan_inner_product, three_pairs
from cacsym.engine.plan import ContractionPlan
from cacsym.engine.scaling import balanced, levelled
from cacsym.engine.trees import as_tree
from cacsym.errors import LimitError
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import (
    TensorNetwork,
)
from cacsym.powers import Powers

Arithmetic = Float64 | Integers | None
#: Up to this price, about two seconds, Arb's balls come before float64.
_QUICK = 20_000_000
#: For more tensors than this, only the checker's own order is tried.
_MOST_TENSORS_TO_PLAN = 4000
#: log2 of the ratio of two bounds that agree to six digits.
_SIX_DIGITS = 1.4e-6
#: The checker raises its precision until this many bits of the squared distance are right.
_ACCURACY = 32


class Measured(NamedTuple):
    arithmetic: Arithmetic
    least: Powers
    most: Powers


def best_measured(
    first: TensorNetwork,
    second: TensorNetwork,
    plans: Sequence[ContractionPlan],
    measure: Callable[[Arithmetic], Measured | None],
    enough: Fraction | None,
) -> Measured:
    """The bounds that `measure` gives in the arithmetic that suits these two networks.

    That is the integers if they are equal, and Arb's balls where those are quick. Otherwise it is
    float64, unless that misses six digits and Arb is affordable.
    """
    allowance = ball_allowance(first, second)

    def in_arb(most: float) -> Measured | None:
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
    random = Random(0)
    vectors = [RationalMatrix([random.choices(range(1, 2**30), k=n)]) for n in first.input_sizes]
    with suppress(LimitError):
        ours, theirs = (contracted(x, vectors, 10**9) for x in (first, second))
        return bool(ours == theirs)
    return False


def affordable_plans(first: TensorNetwork, second: TensorNetwork) -> list[ContractionPlan]:
    """Plans for the three inner products, or none if the checker's own serve about as well.

    This refuses at once if the checker can afford neither, even in float64.
    """
    allowance, floats = float_allowance(first, second), FloatPrices()
    price, plans = floats.distance(first, second), []
    if BallPrices().distance(first, second) > _QUICK:
        pairs = three_pairs(first, second)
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
    if len(first.tensors) + len(second.tensors) > _MOST_TENSORS_TO_PLAN:
        return False
    if as_tree(first) is None or as_tree(second) is None:
        return True
    return price > 4 * sum(FloatPrices().inner_product(each, each) for each in (first, second))


def _foreseen(network: TensorNetwork, bits: int, plan: ContractionPlan | None = None) -> BallPrices:
    def arrays() -> list[Array]:
        return levelled(network) if as_tree(network) is None else balanced(network).arrays

    return BallPrices.foreseen(network, arrays, _ACCURACY + bits, plan)


def require_measurable(first: TensorNetwork, second: TensorNetwork, bits: int = 0) -> BallPrices:
    """Refuse at once if the first tree's tensor is zero, or the checker cannot afford Arb's balls.

    Returns the prices at the precisions that it needs, if `bits` more are lost by cancellation.
    """

    def require(prices: BallPrices) -> BallPrices:
        if (price := prices.distance(first, second)) > (allowance := ball_allowance(first, second)):
            need = prices.describe(price, allowance)
            raise LimitError(f"the distance from this network {need}; use a narrower network")
        return prices

    require(BallPrices())
    require_nonzero(first)
    return require(_foreseen(first, bits))
