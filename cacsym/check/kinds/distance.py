"""Kind `distance`: the error of one network, relative to another."""

from decimal import Context
from fractions import Fraction
from math import prod
from typing import NamedTuple

from cacsym.check import prices
from cacsym.check.arguments.distance.rule import distance_from_products
from cacsym.check.core.facts import Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.meter import Budget
from cacsym.check.core.products import Product
from cacsym.check.core.refusals import Place
from cacsym.check.core.table import Stages, Wording
from cacsym.check.kinds.pairs import Compared, read_bound, read_pair
from cacsym.check.network.weights import count_given


class Distance(NamedTuple):
    first: Compared
    second: Compared
    least: Product
    most: Product
    place: Place


def read_distance(certificate: Field) -> tuple[Distance, Budget]:
    claim = certificate["claim"]
    certificate["evidence"].only("weights", "other", "written_out")
    first, second = read_pair(certificate)
    least, most = (read_bound(claim[f"distance_at_{end}"]) for end in ("least", "most"))
    given = count_given(first.network.weights) + count_given(second.network.weights)
    allowance = prices.ball_allowance(given) + first.form.allowance + second.form.allowance
    return Distance(first, second, least, most, claim), Budget(certificate["evidence"], allowance)


def _derive(distance: Distance) -> Fact:
    first, second, least, most, place = distance
    return distance_from_products(first.network, second.network, least, most, place)


def _word(distance: Distance, enclosed: Fact) -> Wording:
    first, second, least, most, _ = distance
    sentences = [
        f"For the given weights, the relative error ||A - B|| / ||A|| in the Frobenius norm is "
        f"from {_scientific(least)} to {_scientific(most)}.",
        f"A is the tensor of {first}, and B that of {second}",
    ]
    claim = {"for": "given-weights", "distance_at_least": least, "distance_at_most": most}
    written = [each.form.valid for each in (first, second) if each.form.network is not each.subject]
    return Wording(sentences, [*written, enclosed], claim)


def _scientific(number: Product) -> str:
    """Exactly the number: as 1.25e-3 if it is a short decimal, and otherwise as it is."""
    if 0 in number.powers or sum(abs(e) * b.bit_length() for b, e in number.powers.items()) > 999:
        return str(number)
    value = prod((Fraction(b) ** e for b, e in number.powers.items()), start=Fraction(1))
    decimal = Context(20, traps=[]).divide(value.numerator, value.denominator)
    return f"{decimal.normalize(Context(20)):e}" if decimal == value else str(number)


DISTANCE = Stages(read_distance, _derive, _word)
