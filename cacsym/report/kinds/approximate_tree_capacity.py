"""How wide a chain, or a network on another tree, must be to come within an error."""

from cacsym.certificate import ApproximateTreeCapacity
from cacsym.check import Errors
from cacsym.report import circuits, given, trees
from cacsym.report.document import Section, WordedClaim
from cacsym.report.errors import error_section, norm
from cacsym.report.kinds import ARB

TRUSTED = [ARB]


def claim(document: ApproximateTreeCapacity) -> WordedClaim:
    error, subject = document.parameters.epsilon, circuits.subject(document)
    return trees.claim(
        document, f"come within relative Frobenius error {error} of {subject}", norm(document)
    )


def findings(document: ApproximateTreeCapacity, errors: Errors) -> Section:
    """The errors at the edge that forces the width."""
    epsilon, least = document.parameters.epsilon, document.claim.width_at_least
    most, noun = document.claim.width_at_most, circuits.edge_size(document)
    return error_section(errors, epsilon, least, of_rank=False, most=most, noun=noun)


def sections(document: ApproximateTreeCapacity) -> list[Section]:
    network = circuits.network_section(document)
    return [trees.rival_section(document), network, given.section(document)]
