"""The least rank within an error of one matricization, from both sides."""

from cacsym.certificate import ApproximateRank
from cacsym.check import Errors
from cacsym.report import circuits, given
from cacsym.report.document import Section, WordedClaim
from cacsym.report.errors import error_section, norm
from cacsym.report.kinds import ARB

TRUSTED = [ARB]


def claim(document: ApproximateRank) -> WordedClaim:
    proved = document.claim
    scope, explanation = circuits.SCOPES[proved.scope]
    meaning = [explanation, circuits.matricization(document), norm(document)]
    if document.evidence.upper.rule == "cut":
        meaning.append("The upper bound is the cost of a cut, which bounds even the exact rank.")
    condition = (
        f"of a matrix within relative Frobenius error {document.parameters.epsilon} of this "
        f"partition's matricization of {circuits.subject(document)}, {scope}"
    )
    return WordedClaim("least rank", condition, meaning, proved.rank_at_least, proved.rank_at_most)


def findings(document: ApproximateRank, errors: Errors) -> Section:
    epsilon, least = document.parameters.epsilon, document.claim.rank_at_least
    return error_section(errors, epsilon, least, of_rank=True, most=document.claim.rank_at_most)


def sections(document: ApproximateRank) -> list[Section]:
    return [circuits.network_section(document), given.section(document)]
