"""What a rule about a divergence is asked: two distributions, and the bounds that are claimed."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from cacsym.check.core.facts import AtLeast, AtMost, Fact
from cacsym.check.core.products import Product
from cacsym.check.core.refusals import Place
from cacsym.check.engine.rounding import power_of
from cacsym.check.network.distributions import require_bound
from cacsym.check.network.tensors import TensorNetwork

if TYPE_CHECKING:
    from flint import arb

MEASURES = {"tv": "the total variation between A and B", "kl": "KL(A || B)"}


class Distributions(NamedTuple):
    """The two networks have variables of the same sizes.

    A rule hands in the ball that it has computed. The fact keeps that as `found`.
    """

    first: TensorNetwork
    second: TensorNetwork
    norm: str  #: a key of MEASURES
    least: Product | None  #: None if it is said to be infinite
    most: Product | None
    place: Place

    def at_least(self, lemma: str, value: arb, *premises: Fact) -> AtLeast:
        """`value` is +inf if the rule has found an event that only the second rules out."""
        measure, zero = MEASURES[self.norm], Product.of(0)
        if self.least is None:
            require_bound(self.place, value > 0 and not value.is_finite(), measure, value)
            return AtLeast("kl_is_infinite", *premises[:1], bound=zero, found=value)
        holds = self.least == zero or value >= power_of(self.least)
        require_bound(self.place, holds, measure, value)
        return AtLeast(lemma, *premises, bound=self.least, found=value, measure=measure)

    def at_most(self, lemma: str, value: arb, *premises: Fact) -> AtMost:
        if self.most is None:
            self.place.reject('the field "distance_at_most" is missing')
        measure, most = MEASURES[self.norm], power_of(self.most)
        holds = value <= most or (self.norm == "tv" and most >= 1)
        require_bound(self.place, holds, measure, value)
        return AtMost(lemma, *premises, bound=self.most, found=value, measure=measure)
