"""Kind `divergence`: the total variation or the KL divergence between two distributions."""

from typing import NamedTuple

from cacsym.check import prices
from cacsym.check.arguments.divergence.pair import MEASURES, Distributions
from cacsym.check.core.facts import AtLeast, AtMost
from cacsym.check.core.fields import Field
from cacsym.check.core.meter import Budget
from cacsym.check.core.table import TENSORS, Role, Stages, Wording, load_rule
from cacsym.check.kinds.pairs import Compared, read_bound, read_pair
from cacsym.check.kinds.phrases import in_decimal
from cacsym.check.network.distributions import nonnegative_tensor
from cacsym.check.network.matricizations import Argument
from cacsym.check.network.weights import count_given


class Divergence(NamedTuple):
    first: Compared
    second: Compared
    pair: Distributions
    lower: Argument
    upper: Argument | None


def read_divergence(certificate: Field) -> tuple[Divergence, Budget]:
    claim, evidence = certificate["claim"], certificate["evidence"]
    evidence.only("lower", "upper", "weights", "other")
    first, second = read_pair(certificate, "norm")
    if first.network.variable_sizes() != second.network.variable_sizes():
        certificate["parameters"].reject("the two networks do not have the same variables")
    least = None if "infinite" in claim else read_bound(claim["distance_at_least"])
    most = read_bound(claim["distance_at_most"]) if "upper" in evidence else None
    norm = certificate["parameters"]["norm"].choice(*MEASURES)
    pair = Distributions(first.network, second.network, norm, least, most, claim)

    def argument(role: Role, field: Field) -> Argument:
        rule = load_rule(role, TENSORS, field["rule"])
        return Argument(rule, rule.read(field, pair), 0)

    lower = argument(Role.DIVERGENCE_AT_LEAST, evidence["lower"])
    upper = None if most is None else argument(Role.DIVERGENCE_AT_MOST, evidence["upper"])
    given = count_given(first.network.weights) + count_given(second.network.weights)
    budget = Budget(evidence, prices.distribution_allowance(given))
    return Divergence(first, second, pair, lower, upper), budget


def derive_least(divergence: Divergence) -> AtLeast:
    _, _, pair, lower, _ = divergence
    signs = nonnegative_tensor(pair.first, pair.second)
    least: AtLeast = lower.rule.derive(lower.evidence, pair, signs)
    return least


def derive_most(divergence: Divergence, least: AtLeast) -> AtMost | None:
    _, _, pair, _, upper = divergence
    return upper.rule.derive(upper.evidence, pair, least) if upper else None


def _derive(divergence: Divergence) -> tuple[AtLeast, AtMost | None]:
    least = derive_least(divergence)
    return least, derive_most(divergence, least)


def _word(divergence: Divergence, bounds: tuple[AtLeast, AtMost | None]) -> Wording:
    first, second, pair, *_ = divergence
    claim: dict[str, object] = {"for": "given-weights"}
    unit = " nats" * (pair.norm == "kl")
    if pair.least is None:
        claim["infinite"] = True
        value = "infinite: B gives probability 0 to a state that A does not"
    else:
        claim["distance_at_least"], value = pair.least, in_decimal(pair.least)
        if pair.most is None:
            value = f"at least {value}{unit}. No upper bound is proved"
        else:
            claim["distance_at_most"] = pair.most
            value = f"from {value} to {in_decimal(pair.most)}{unit}"
    sentences = [
        f"For the given weights, {MEASURES[pair.norm]} is {value}.",
        f"A is the tensor of {first}, and B that of {second}, each divided by its sum.",
    ]
    return Wording(sentences, [fact for fact in bounds if fact], claim)


DIVERGENCE = Stages(read_divergence, _derive, _word)
