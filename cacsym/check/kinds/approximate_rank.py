"""Kind `approximate-rank`: the least rank within an error of one matricization, from both sides."""

from typing import NamedTuple

from cacsym.check.arithmetic.meter import Budget
from cacsym.check.kinds import Stages
from cacsym.check.kinds.approximate_lower import (
    NORM,
    Claimed,
    Lower,
    Question,
    derive_lower,
    read_claimed,
    read_question,
)
from cacsym.check.read.fields import Field
from cacsym.check.read.tensor_evidence import read_cut
from cacsym.check.rules.cut_bound import cut_bound, indices_of_network
from cacsym.check.rules.eckart_young import tail_is_small
from cacsym.check.values.facts import AtMost
from cacsym.check.values.tensor_evidence import TensorCut
from cacsym.check.wording import Wording
from cacsym.check.wording.circuits import quantifier, rows, scope, subject


class ApproximateRank(NamedTuple):
    question: Question
    upper: TensorCut | Claimed  #: a cut, or the rank that the spectrum is said to allow


def read(certificate: Field) -> tuple[ApproximateRank, Budget]:
    upper, claim = certificate["evidence"]["upper"], certificate["claim"]
    is_cut = upper["rule"].choice("cut", "spectrum") == "cut"
    partition, least = certificate["parameters"]["rows"], claim["rank_at_least"]
    question, budget = read_question(
        certificate, partition, least, "rows", needs_spectrum=not is_cut
    )
    if is_cut:
        return ApproximateRank(question, read_cut(upper, question.network)), budget
    upper.only("rule")
    return ApproximateRank(question, read_claimed(claim["rank_at_most"])), budget


def derive(rank: ApproximateRank) -> tuple[Lower, AtMost]:
    question, upper = rank
    lower, network = derive_lower(question), question.network
    if isinstance(upper, TensorCut):
        indices = indices_of_network(network, network.ends(question.partition), upper)
        return lower, cut_bound(indices, lower.valid)
    if lower.errors.spectrum is None or lower.enclosed is None:
        upper.place.reject("the evidence has no spectrum")
    spectrum, epsilon = lower.errors.spectrum, question.epsilon
    return lower, tail_is_small(spectrum, epsilon, upper.small(), lower.enclosed, upper.place)


def word(rank: ApproximateRank, bounds: tuple[Lower, AtMost]) -> Wording:
    question, (lower, upper) = rank.question, bounds
    least, most, about = lower.rank.bound, upper.bound, question.subject
    exact = least == most
    value = f"exactly {most}" if exact else f"from {least} to {most}"
    sentence = (
        f"{quantifier(about)}, the least rank of a matrix within relative error "
        f"{question.epsilon}, {NORM}, of the matricization with rows {rows(question.partition)} of "
        f"{subject(about)} is {value}."
    )
    claim = {"for": scope(about), "rank_at_least": least, "rank_at_most": most, "exact": exact}
    return Wording([sentence], [lower.rank, upper], claim, errors=lower.errors)


STAGES = Stages(read, derive, word)
