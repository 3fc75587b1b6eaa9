"""How wide a shallow network must be to come within an error."""

from cacsym.certificate import ApproximateCapacity
from cacsym.check import Errors
from cacsym.report import circuits, given, rival
from cacsym.report.document import Section, WordedClaim
from cacsym.report.errors import error_section, norm
from cacsym.report.kinds import ARB

TRUSTED = [ARB]


def claim(document: ApproximateCapacity) -> WordedClaim:
    proved = document.claim
    scope, explanation = circuits.SCOPES[proved.scope]
    condition = (
        f"to come within relative Frobenius error {document.parameters.epsilon} of "
        f"{circuits.subject(document)}, {scope}"
    )
    meaning = [explanation, norm(document), *rival.meaning(document, 1)]
    if proved.width_at_most is not None:
        meaning.append(
            "For the upper bound, the certificate holds the weights of a shallow network, and the "
            "checker bounded its error."
        )
    least, most = proved.width_at_least, proved.width_at_most
    quantity = rival.shallow_width(document, most is not None)
    title = "The CP rank, within an error" if document.parameters.tensor_network else ""
    return WordedClaim(quantity, condition, meaning, least, most, title=title)


def findings(document: ApproximateCapacity, errors: Errors) -> Section:
    epsilon, least = document.parameters.epsilon, document.claim.width_at_least
    most = document.claim.width_at_most
    reached = [] if most is None else [(most, epsilon)]
    noun = "CP rank" if document.parameters.tensor_network else "width"
    return error_section(
        errors, epsilon, least, of_rank=False, most=most, noun=noun, reached=reached
    )


def sections(document: ApproximateCapacity) -> list[Section]:
    return [circuits.network_section(document), given.section(document)]
