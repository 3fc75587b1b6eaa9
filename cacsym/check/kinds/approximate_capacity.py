"""Kind `approximate-capacity`: how wide a shallow network must be to come within an error."""

from typing import NamedTuple

from cacsym.check import prices
from cacsym.check.arithmetic.meter import Budget
from cacsym.check.kinds import Stages
from cacsym.check.kinds.approximate_lower import NORM, Lower, Question, derive_lower, read_question
from cacsym.check.read.fields import Field
from cacsym.check.read.tensors import read_shallow
from cacsym.check.refusals import Place
from cacsym.check.rules.approximate_width import approximate_width
from cacsym.check.rules.distance_from_products import shallow_is_close
from cacsym.check.values.facts import AtLeast, AtMost, Fact
from cacsym.check.values.tensors import TensorNetwork
from cacsym.check.wording import Wording
from cacsym.check.wording.circuits import quantifier, rows, scope, subject


class Shallow(NamedTuple):
    network: TensorNetwork
    place: Place


class ApproximateCapacity(NamedTuple):
    question: Question
    shallow: Shallow | None  #: a network that is said to be within the error


class Widths(NamedTuple):
    lower: Lower
    least: AtLeast
    most: AtMost | None


def read(certificate: Field) -> tuple[ApproximateCapacity, Budget]:
    claim = certificate["claim"]
    question, budget = read_question(
        certificate, claim["rows"], claim["width_at_least"], upper="shallow"
    )
    if "shallow" not in (evidence := certificate["evidence"]):
        return ApproximateCapacity(question, None), budget
    shallow = Shallow(read_shallow(evidence["shallow"], question.network), evidence["shallow"])
    more = prices.ball_allowance(0)
    return ApproximateCapacity(question, shallow), budget._replace(
        allowance=budget.allowance + more
    )


def derive(capacity: ApproximateCapacity) -> Widths:
    lower = derive_lower(capacity.question)
    network, epsilon = capacity.question.network, capacity.question.epsilon
    least = approximate_width(lower.rank, epsilon)
    if (shallow := capacity.shallow) is None:
        return Widths(lower, least, None)
    return Widths(lower, least, shallow_is_close(network, shallow.network, epsilon, shallow.place))


def word(capacity: ApproximateCapacity, widths: Widths) -> Wording:
    question, least = capacity.question, widths.least.bound
    about, partition = question.subject, question.partition
    sentences = [
        f"{quantifier(about)}, a shallow network needs width at least {least} to come within "
        f"relative error {question.epsilon} of {subject(about)}, {NORM} of its tensor.",
        f"The partition has rows {rows(partition)}.",
    ]
    claim = {"for": scope(about), "width_at_least": least, "rows": partition.spelling}
    facts: list[Fact] = [widths.least]
    if widths.most:
        facts.append(widths.most)
        claim["width_at_most"] = most = widths.most.bound
        sentences.append(f"An unshared shallow network of width {most} comes that close.")
    return Wording(sentences, facts, claim, errors=widths.lower.errors)


STAGES = Stages(read, derive, word)
