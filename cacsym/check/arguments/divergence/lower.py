"""A divergence from below: by an event, by a product of functions, or by writing both tensors out.

Each rule takes the fact that no weight is negative. They need python-flint's Arb.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from cacsym.check import limits, prices
from cacsym.check.arguments.divergence.pair import Distributions
from cacsym.check.core import meter
from cacsym.check.core.facts import AtLeast, Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.table import Rule
from cacsym.check.engine.plans import Order
from cacsym.check.engine.rounding import ball_of
from cacsym.check.network import distributions
from cacsym.check.network.distributions import BITS, SMALL_POWER, require_mass, weighted_sum
from cacsym.check.network.tensors import TensorNetwork
from cacsym.check.precision import working_precision

if TYPE_CHECKING:
    from flint import arb

#: The logarithms of a tilt are multiples of this.
_UNIT = Fraction(1, 2**32)


class Event(NamedTuple):
    """That each variable takes one of its `states`."""

    states: Sequence[frozenset[int]]
    orders: Sequence[Order]  #: of the two networks' sums


class Tilt(NamedTuple):
    """A product of one positive function for each variable."""

    logarithms: Sequence[Sequence[int]]
    orders: Sequence[Order]


def _sum_orders(evidence: Field, pair: Distributions) -> list[Order]:
    fields = evidence["order"], evidence["other_order"]
    return list(map(distributions.read_sum_order, fields, pair[:2]))


def _read_event(evidence: Field, pair: Distributions) -> Event:
    lists = evidence.only("rule", "states", "order", "other_order")["states"]
    states = list(map(Field.subset, lists.items(pair.first.inputs), pair.first.variable_sizes()))
    return Event(states, _sum_orders(evidence, pair))


def _read_tilt(evidence: Field, pair: Distributions) -> Tilt:
    if pair.norm != "kl":
        evidence["rule"].reject("a tilt bounds only KL")
    lists = evidence.only("rule", "logarithms", "order", "other_order")["logarithms"]
    logarithms = [
        [entry.integer(-(2**40), 2**40) for entry in listed.items(size)]
        for listed, size in zip(
            lists.items(pair.first.inputs), pair.first.variable_sizes(), strict=True
        )
    ]
    return Tilt(logarithms, _sum_orders(evidence, pair))


def _read_enumeration(evidence: Field, pair: Distributions) -> list[Order]:
    evidence.only("rule", "order", "other_order")
    variables = _with_several_states(pair.first)
    evidence.limit(len(variables), limits.MAX_TABLE_VARIABLES, "variables in a table")
    read = partial(distributions.read_marginal_order, variables=variables)
    return [read(evidence["order"], pair.first), read(evidence["other_order"], pair.second)]


def _with_several_states(network: TensorNetwork) -> list[int]:
    return [variable for variable, size in enumerate(network.variable_sizes()) if size > 1]


def _by_event(event: Event, pair: Distributions, signs: Fact) -> AtLeast:
    from flint import arb

    def chance(network: TensorNetwork, order: Order) -> arb:
        inside = weighted_sum(network, order, lambda v, state: int(state in event.states[v]))
        return inside / require_mass(network, weighted_sum(network, order))

    with working_precision(BITS):
        p, q = map(chance, pair[:2], event.orders)
        value = abs(p - q)
        if pair.norm == "kl":
            value = 2 * value * value
            if p > 0:
                value = arb.pos_inf() if q.is_zero() else value.max(p * (p / q).log() - p + q)
        return pair.at_least("divergence_on_event", value, signs, Fact("event_bounds_divergence"))


def _by_tilt(tilt: Tilt, pair: Distributions, signs: Fact) -> AtLeast:
    def log_mean(network: TensorNetwork, order: Order, power: Fraction) -> arb:
        """Of this power of the product."""
        unit = ball_of(_UNIT * power)
        total = weighted_sum(network, order, lambda v, x: (unit * tilt.logarithms[v][x]).exp())
        return (total / require_mass(network, weighted_sum(network, order))).log()

    with working_precision(BITS):
        first, second = map(log_mean, pair[:2], tilt.orders, (-SMALL_POWER, Fraction(1)))
        value = -first / ball_of(SMALL_POWER) - second
        return pair.at_least("divergence_from_tilt", value, signs, Fact("donsker_varadhan"))


def _by_enumeration(orders: Sequence[Order], pair: Distributions, signs: Fact) -> AtLeast:
    from flint import arb

    def probabilities(network: TensorNetwork, order: Order) -> list[arb]:
        tensor = distributions.marginal(network, _with_several_states(network), order)
        total = require_mass(network, tensor.total)
        meter.spend(prices.elementary(len(tensor.entries)))
        return [entry / total for entry in tensor.entries]

    with working_precision(BITS):
        first, second = map(probabilities, pair[:2], orders)
        entries = zip(first, second, strict=True)
        if pair.norm == "tv":
            value = sum((abs(p - q) for p, q in entries), arb(0)) / 2
        elif any(p > 0 for p, q in zip(first, second, strict=True) if q.is_zero()):
            value = arb.pos_inf()
        else:
            value = sum((p * (p / q).log() for p, q in entries if not p.is_zero()), arb(0))
        return pair.at_least("divergence_by_enumeration", value, signs)


EVENT = Rule(_read_event, _by_event)
TILT = Rule(_read_tilt, _by_tilt)
ENUMERATION = Rule(_read_enumeration, _by_enumeration)
