"""The nonnegative rank that a distribution needs, at one partition, to lose few nats."""

from cacsym.certificate import MixtureRank
from cacsym.check import Errors
from cacsym.report import circuits, distributions
from cacsym.report.document import Section, WordedClaim
from cacsym.report.kinds import ARB

TRUSTED = [ARB]
_NONNEGATIVE_RANK = (
    "The nonnegative rank of a matrix is the least number of matrices of rank 1, with no negative "
    "entry, that add up to it. It can be far above the rank. A mixture's is at most its number of "
    "components."
)


def claim(document: MixtureRank) -> WordedClaim:
    condition = (
        f"of this partition's matricization, for a distribution {distributions.purpose(document)}"
    )
    least = document.claim.rank_at_least
    meaning = [*distributions.meaning(least), circuits.matricization(document), _NONNEGATIVE_RANK]
    return WordedClaim("nonnegative rank", condition, meaning, least=least)


def findings(document: MixtureRank, errors: Errors) -> Section:
    return distributions.loss_section(document, "nonnegative rank", document.claim.rank_at_least)


def sections(document: MixtureRank) -> list[Section]:
    return [circuits.network_section(document), distributions.evidence_section(document)]
