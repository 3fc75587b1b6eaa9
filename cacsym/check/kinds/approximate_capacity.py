"""Kind `approximate-capacity`: how wide a shallow network must be to come within an error."""

from typing import NamedTuple

from cacsym.check.arithmetic.meter import Budget
from cacsym.check.kinds import Stages
from cacsym.check.kinds.approximate_lower import NORM, Lower, Question, derive_lower, read_question
from cacsym.check.read.fields import Field
from cacsym.check.rules.approximate_width import approximate_width
from cacsym.check.values.facts import AtLeast
from cacsym.check.wording import Wording
from cacsym.check.wording.circuits import quantifier, rows, scope, subject


class ApproximateCapacity(NamedTuple):
    question: Question


class Widths(NamedTuple):
    lower: Lower
    least: AtLeast


def read(certificate: Field) -> tuple[ApproximateCapacity, Budget]:
    claim = certificate["claim"]
    certificate["evidence"].only("weights", "lower", "spectrum")
    question, budget = read_question(certificate, claim["rows"], claim["width_at_least"])
    return ApproximateCapacity(question), budget


def derive(capacity: ApproximateCapacity) -> Widths:
    lower = derive_lower(capacity.question)
    return Widths(lower, approximate_width(lower.rank, capacity.question.epsilon))


def word(capacity: ApproximateCapacity, widths: Widths) -> Wording:
    question, least = capacity.question, widths.least.bound
    about, partition = question.subject, question.partition
    sentences = [
        f"{quantifier(about)}, a shallow network needs width at least {least} to come within "
        f"relative error {question.epsilon} of {subject(about)}, {NORM} of its tensor.",
        f"The partition has rows {rows(partition)}.",
    ]
    claim = {"for": scope(about), "width_at_least": least, "rows": partition.spelling}
    return Wording(sentences, [widths.least], claim, errors=widths.lower.errors)


STAGES = Stages(read, derive, word)
