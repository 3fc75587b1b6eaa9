"""How wide a shallower network must be, for most of a grid of weights."""

from cacsym.certificate import Precision
from cacsym.report import circuits, rival
from cacsym.report.document import Section, WordedClaim
from cacsym.report.kinds import EXACTLY
from cacsym.report.witness import weights_section


def claim(document: Precision) -> WordedClaim:
    about, proved = document.parameters, document.claim
    meaning = [
        f"On a grid, each weight takes one of 2^{about.bits} different values. The fraction counts "
        "all points of the grid alike, and a trained network may be among those excepted.",
        *rival.meaning(document, about.against_depth),
        f"{EXACTLY} It says nothing about rounding while the network is evaluated.",
    ]
    condition = (
        f"{rival.purpose(about.against_depth, circuits.subject(document))}, except on at most "
        f"a fraction {proved.except_fraction} of a grid of 2^{about.bits} values for each weight"
    )
    if proved.vacuous:
        condition += ", which may be all of it"
        meaning.insert(0, "The excepted fraction is at least 1, so this claim says nothing.")
    return WordedClaim(
        rival.width(about.against_depth), condition, meaning, least=proved.width_at_least
    )


def sections(document: Precision) -> list[Section]:
    return [circuits.network_section(document), weights_section(document)]
