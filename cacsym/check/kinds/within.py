"""The kinds `approximate-rank` and `approximate-capacity`: a rank or a width, within an error."""

from typing import NamedTuple

from cacsym.check import prices
from cacsym.check.arguments.distance.rule import shallow_is_close
from cacsym.check.arguments.width.rule import approximate_width
from cacsym.check.arguments.written_out.step import Restated, as_evidence_has_it
from cacsym.check.core.facts import AtLeast, AtMost
from cacsym.check.core.fields import Field
from cacsym.check.core.meter import Budget
from cacsym.check.core.refusals import Place
from cacsym.check.core.table import Role, Stages, Wording
from cacsym.check.kinds.phrases import quantifier, rank_claim, scope
from cacsym.check.network.matricizations import Argument, Claimed, Within, read_bounds
from cacsym.check.network.partitions import read_partition
from cacsym.check.network.tensors import (
    Subject,
    TensorNetwork,
    as_tensors,
    read_rounded_subject,
    read_shallow,
)
from cacsym.check.network.weights import count_given

_NORM = "in the Frobenius norm"


class RankWithin(NamedTuple):
    subject: Subject  #: as the file has it. `about` has it as a tensor network
    about: Within
    lower: Argument
    upper: Argument


class CapacityWithin(NamedTuple):
    subject: Subject
    about: Within
    lower: Argument
    shallow: tuple[TensorNetwork, Place] | None  #: a network that is said to be within the error


def read_within(certificate: Field, form: Restated, rows: Field, least: Field) -> Within:
    parameters = certificate["parameters"]
    epsilon = parameters["epsilon"].proper_fraction()
    network = as_tensors(form.network, parameters)
    if network.weights is None:
        parameters.reject("a claim within an error needs given weights")
    partition = read_partition(rows, network.inputs)
    return Within(network, partition, form.valid, epsilon, Claimed.read(least))


def _budget(evidence: Field, about: Within, more: int) -> Budget:
    return Budget(evidence, prices.spectrum_allowance(count_given(about.network.weights)) + more)


def _read_rank(certificate: Field) -> tuple[RankWithin, Budget]:
    subject = read_rounded_subject(certificate, "epsilon", "rows")
    evidence = certificate["evidence"]
    rows, least = certificate["parameters"]["rows"], certificate["claim"]["rank_at_least"]
    about = read_within(certificate, form := as_evidence_has_it(subject, evidence), rows, least)
    bounds, allowance = read_bounds(
        evidence, about, "written_out", lower=Role.WITHIN_AT_LEAST, upper=Role.WITHIN_AT_MOST
    )
    return RankWithin(subject, about, *bounds), _budget(evidence, about, allowance + form.allowance)


def _derive_rank(rank: RankWithin) -> tuple[AtLeast, AtMost]:
    least = rank.lower.derive(rank.about)
    return least, rank.upper.derive(rank.about, least)


def _word_rank(rank: RankWithin, bounds: tuple[AtLeast, AtMost]) -> Wording:
    subject, about = rank.subject, rank.about
    value, claim = rank_claim(subject, *bounds)
    sentence = (
        f"{quantifier(subject)}, the least rank of a matrix within relative error {about.epsilon}, "
        f"{_NORM}, of the matricization with rows {about.partition} of {subject} is {value}."
    )
    return Wording([sentence], bounds, claim)


def _read_capacity(certificate: Field) -> tuple[CapacityWithin, Budget]:
    subject = read_rounded_subject(certificate, "epsilon")
    claim, evidence, shallow = certificate["claim"], certificate["evidence"], None
    form, others = as_evidence_has_it(subject, evidence), ("shallow", "written_out")
    about = read_within(certificate, form, claim["rows"], claim["width_at_least"])
    [lower], allowance = read_bounds(evidence, about, *others, lower=Role.WITHIN_AT_LEAST)
    allowance += form.allowance
    if "shallow" in evidence:
        shallow = read_shallow(evidence["shallow"], about.network), evidence["shallow"]
        allowance += prices.ball_allowance(0)
    return CapacityWithin(subject, about, lower, shallow), _budget(evidence, about, allowance)


def _derive_capacity(capacity: CapacityWithin) -> tuple[AtLeast, AtMost | None]:
    about = capacity.about
    least = approximate_width(capacity.lower.derive(about), about.epsilon)
    if capacity.shallow is None:
        return least, None
    shallow, place = capacity.shallow
    return least, shallow_is_close(about.network, shallow, about.epsilon, place)


def _word_capacity(capacity: CapacityWithin, bounds: tuple[AtLeast, AtMost | None]) -> Wording:
    subject, about, (least, most) = capacity.subject, capacity.about, bounds
    sentences = [
        f"{quantifier(subject)}, a shallow network needs width at least {least.bound} to come "
        f"within relative error {about.epsilon} of {subject}, {_NORM} of its tensor.",
        f"The partition has rows {about.partition}.",
    ]
    claim = {"for": scope(subject), "width_at_least": least.bound, "rows": about.partition.spelling}
    if most:
        claim["width_at_most"] = most.bound
        sentences.append(f"An unshared shallow network of width {most.bound} comes that close.")
    return Wording(sentences, [fact for fact in bounds if fact], claim)


RANK_WITHIN = Stages(_read_rank, _derive_rank, _word_rank)
CAPACITY_WITHIN = Stages(_read_capacity, _derive_capacity, _word_capacity)
