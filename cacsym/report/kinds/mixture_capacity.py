"""How many components a mixture needs to lose few nats."""

from cacsym.certificate import MixtureCapacity
from cacsym.check import Errors
from cacsym.report import circuits, distributions
from cacsym.report.document import Section, WordedClaim
from cacsym.report.kinds import ARB

TRUSTED = [ARB]


def claim(document: MixtureCapacity) -> WordedClaim:
    condition = f"for a mixture of product distributions {distributions.purpose(document)}"
    least = document.claim.width_at_least
    return WordedClaim("components", condition, distributions.meaning(least), least=least)


def findings(document: MixtureCapacity, errors: Errors) -> Section:
    return distributions.loss_section(document, "components", document.claim.width_at_least)


def sections(document: MixtureCapacity) -> list[Section]:
    return [circuits.network_section(document), distributions.evidence_section(document)]
