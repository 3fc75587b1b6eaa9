"""The rank of one matricization, from both sides."""

from cacsym.certificate import Rank
from cacsym.report import circuits, features
from cacsym.report.document import Section, WordedClaim
from cacsym.report.witness import weights_section


def claim(document: Rank) -> WordedClaim:
    proved = document.claim
    scope, explanation = circuits.SCOPES[proved.scope]
    meaning = [
        explanation,
        f"{circuits.matricization(document)} Its rank measures how the groups interact.",
    ]
    condition = f"for this partition's matricization of {circuits.subject(document)}, {scope}"
    return WordedClaim(
        "rank",
        condition,
        meaning,
        proved.rank_at_least,
        proved.rank_at_most,
        expression=features.listed(document),
    )


def sections(document: Rank) -> list[Section]:
    return [
        circuits.network_section(document),
        weights_section(document),
        *features.sections(document),
    ]
