"""How wide a chain, or a network on another tree, must be."""

from cacsym.certificate import TreeCapacity
from cacsym.report import circuits, trees
from cacsym.report.document import Section, WordedClaim
from cacsym.report.kinds import EXACTLY
from cacsym.report.witness import weights_section


def claim(document: TreeCapacity) -> WordedClaim:
    return trees.claim(document, f"compute {circuits.subject(document)} exactly", EXACTLY)


def sections(document: TreeCapacity) -> list[Section]:
    network = circuits.network_section(document)
    return [trees.rival_section(document), network, weights_section(document)]
