"""A divergence from above. Each rule takes the fact from below, and needs python-flint's Arb."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, cast

from cacsym.check import prices
from cacsym.check.arguments.divergence.pair import Distributions
from cacsym.check.core import meter
from cacsym.check.core.facts import AtLeast, AtMost, Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.refusals import Place
from cacsym.check.core.table import Rule
from cacsym.check.engine.balls import BALLS
from cacsym.check.engine.plans import Deferred, Order
from cacsym.check.engine.rounding import ball_of
from cacsym.check.engine.sparse import Operand, SparseBalls, in_full
from cacsym.check.engine.tensors import Tensor
from cacsym.check.network import distributions
from cacsym.check.network.distributions import BITS, SMALL_POWER, weight_balls, weighted_sum
from cacsym.check.network.matricizations import read_name
from cacsym.check.precision import working_precision

if TYPE_CHECKING:
    from flint import arb


def _by_enumeration(place: Place, pair: Distributions, least: AtLeast) -> AtMost:
    if least.lemma != "divergence_by_enumeration":
        place.reject("the lower bound must be an enumeration too")
    with working_precision(BITS):
        return pair.at_most("enumeration_from_above", cast("arb", least.found), least)


def _read_weights(evidence: Field, pair: Distributions) -> Order:
    first, second = (
        (each.sizes, each.variables, [tensor.indices for tensor in each.tensors])
        for each in (pair.first, pair.second)
    )
    if first != second:
        evidence["rule"].reject("the two networks must have one shape")
    return distributions.read_sum_order(evidence.only("rule", "order")["order"], pair.first)


def _by_weights(order: Order, pair: Distributions, least: AtLeast) -> AtMost:
    """Compare the distributions of all the indices, which are products of weights."""

    def total(combine: Callable[[arb, arb], arb]) -> arb:
        tensors = [
            Deferred(pair.first.axes(tensor), partial(_combined, pair, number, combine))
            for number, tensor in enumerate(pair.first.tensors)
        ]
        return weighted_sum(pair.first, order, tensors=tensors)

    def tilted(a: arb, b: arb) -> arb:
        if not b > 0:
            pair.place.reject(
                "a weight is 0 only in the second network, so this rule cannot bound KL"
            )
        return a * ((a / b).log() * power).exp()

    with working_precision(BITS):
        ours, theirs = (distributions.require_mass(n, weighted_sum(n, order)) for n in pair[:2])
        if pair.norm == "kl":
            power = ball_of(SMALL_POWER)
            value = (total(tilted) / ours).log() / power + (theirs / ours).log()
        else:
            affinity = total(lambda a, b: (a * b).sqrt())
            by_roots = (1 - affinity * affinity / (ours * theirs)).abs_upper().sqrt()
            value = by_roots.min(1 - total(lambda a, b: a.min(b)) / ours.max(theirs))
        premises = least.premises[0], Fact(f"{pair.norm}_of_hidden_indices")
        return pair.at_most("divergence_of_weights", value, *premises)


def _combined(pair: Distributions, number: int, combine: Callable[[arb, arb], arb]) -> Operand:
    """One tensor of the two networks, combined weight by weight. It is 0 where the first is."""
    from flint import arb

    ours, theirs = (weight_balls(network, network.tensors[number]) for network in pair[:2])
    meter.spend(prices.elementary(2 * ours.room))
    if isinstance(ours, SparseBalls) and isinstance(theirs, SparseBalls):
        others, zero = {(i, j): b for i, j, b in theirs.nonzeros}, arb(0)
        nonzeros = [(i, j, combine(a, others.get((i, j), zero))) for i, j, a in ours.nonzeros]
        return SparseBalls(ours.sizes, nonzeros)
    both = zip(in_full(ours).entries, in_full(theirs).entries, strict=True)
    return Tensor(ours.sizes, [a if a.is_zero() else combine(a, b) for a, b in both], BALLS)


ENUMERATION = Rule(read_name, _by_enumeration)
WEIGHTS = Rule(_read_weights, _by_weights)
