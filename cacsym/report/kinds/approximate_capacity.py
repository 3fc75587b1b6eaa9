"""How wide a shallow network must be to come within an error."""

from cacsym.certificate import ApproximateCapacity
from cacsym.check import Errors
from cacsym.report import circuits, rival
from cacsym.report.document import Section, WordedClaim
from cacsym.report.errors import NORM, error_section, weights_section
from cacsym.report.outline import ARB

TRUSTED = [ARB]


def claim(document: ApproximateCapacity) -> WordedClaim:
    proved = document.claim
    scope, explanation = circuits.SCOPES[proved.scope]
    condition = (
        f"to come within relative Frobenius error {document.parameters.epsilon} of "
        f"{circuits.subject(document)}, {scope}"
    )
    meaning = [explanation, NORM, *rival.meaning(1)]
    if proved.width_at_most is not None:
        meaning.append(
            f"Width {proved.width_at_most} suffices: the certificate holds an unshared shallow "
            "network of that width, and the checker bounded its error."
        )
    return WordedClaim(rival.width(1), condition, meaning, least=proved.width_at_least)


def findings(document: ApproximateCapacity, errors: Errors) -> Section:
    epsilon, least = document.parameters.epsilon, document.claim.width_at_least
    most = document.claim.width_at_most
    reached = [] if most is None else [(most, epsilon)]
    return error_section(errors, epsilon, least, of_rank=False, reached=reached)


def sections(document: ApproximateCapacity) -> list[Section]:
    return [circuits.network_section(document), weights_section(document)]
