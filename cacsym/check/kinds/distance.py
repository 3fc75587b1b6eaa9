"""Kind `distance`: the error of one network, relative to another."""

from typing import NamedTuple

from cacsym.check import prices
from cacsym.check.arguments.distance import rule
from cacsym.check.core.facts import Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.meter import Budget
from cacsym.check.core.products import Product
from cacsym.check.core.table import Stages, Wording
from cacsym.check.kinds.pairs import Compared, read_bound, read_pair
from cacsym.check.kinds.phrases import scientific
from cacsym.check.network.weights import count_given


class Distance(NamedTuple):
    first: Compared
    second: Compared
    least: Product
    most: Product
    pair: rule.Difference
    numbers: str | None  #: "float64" or "integers"; otherwise Arb's balls


def read_distance(certificate: Field) -> tuple[Distance, Budget]:
    claim = certificate["claim"]
    evidence = certificate["evidence"].only(
        "weights", "other", "written_out", "arithmetic", "orders"
    )
    numbers = None
    if "arithmetic" in evidence:
        numbers = evidence["arithmetic"].only("numbers")["numbers"].choice("float64", "integers")
    first, second = read_pair(certificate)
    least, most = (read_bound(claim[f"distance_at_{end}"]) for end in ("least", "most"))
    given = count_given(first.network.weights) + count_given(second.network.weights)
    basic = prices.spectrum_allowance if numbers == "float64" else prices.ball_allowance
    allowance = basic(given) + first.form.allowance + second.form.allowance
    pair = rule.read_compared(first.network, second.network, evidence, claim)
    return Distance(first, second, least, most, pair, numbers), Budget(evidence, allowance)


def _derive(distance: Distance) -> Fact:
    rules = {"float64": rule.distance_in_floats, "integers": rule.tensors_are_equal}
    enclose = rules[distance.numbers] if distance.numbers else rule.distance_from_products
    return enclose(distance.pair, distance.least, distance.most)


def _word(distance: Distance, enclosed: Fact) -> Wording:
    first, second, least, most, _, numbers = distance
    value = f"from {scientific(least)} to {scientific(most)}"
    sentences = [
        f"For the given weights, the relative error ||A - B|| / ||A|| in the Frobenius norm is "
        f"{'exactly 0: the two tensors are equal' if numbers == 'integers' else value}.",
        f"A is the tensor of {first}, and B that of {second}",
    ]
    claim = {"for": "given-weights", "distance_at_least": least, "distance_at_most": most}
    written = [each.form.valid for each in (first, second) if each.form.network is not each.subject]
    return Wording(sentences, [*written, enclosed], claim)


DISTANCE = Stages(read_distance, _derive, _word)
