"""How wide a shallower network must be."""

from collections.abc import Iterator

from cacsym.certificate import Capacity
from cacsym.report import circuits, rival
from cacsym.report.document import Claim, Section
from cacsym.report.kinds import EXACTLY
from cacsym.report.polynomial import polynomial_section
from cacsym.report.witness import weights_section


def claim(document: Capacity) -> Claim:
    depth, proved = document.parameters.against_depth, document.claim
    scope, explanation = circuits.SCOPES[proved.scope]
    meaning = [explanation, *rival.meaning(depth), EXACTLY]
    if proved.width_at_most is not None:
        meaning.append(
            f"The width that suffices, {proved.width_at_most}, is that of a shallow network with "
            "unshared weights. One that shares its weights computes only symmetric functions of "
            "its inputs, so it may fail at every width. The lower bound holds for both."
        )
    condition = f"{rival.purpose(depth, document.parameters.y)}, {scope}"
    return Claim(rival.width(depth), condition, meaning, least=proved.width_at_least)


def sections(document: Capacity) -> Iterator[Section]:
    yield circuits.network_section(document)
    yield weights_section(document)
    if document.evidence.polynomial:
        yield polynomial_section(document, document.evidence.polynomial)
