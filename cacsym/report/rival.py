"""The words for the rival: the shallower network whose width a certificate bounds."""

from cacsym.certificate import CircuitDocument
from cacsym.report.circuits import matricization
from cacsym.words import count


def width(depth: int) -> str:
    return "shallow width" if depth == 1 else f"r_{depth - 1}"


def shallow_width(document: CircuitDocument, has_upper_bound: bool) -> str:
    """The name of the quantity. An upper bound holds only for a rival with unshared weights."""
    if document.parameters.tensor_network:
        return "CP rank"
    return "unshared shallow width" if has_upper_bound else "shallow width"


def purpose(depth: int, subject: str) -> str:
    """What the width is needed for, and by whom."""
    if depth == 1:
        return f"to compute {subject} exactly"
    return (
        f"to compute {subject} exactly with a network of depth {depth} that pools consecutive "
        f"variables in blocks of {count(2 ** (depth - 1))}"
    )


def meaning(document: CircuitDocument, depth: int) -> list[str]:
    if document.parameters.tensor_network:
        argument = (
            "The CP rank is the least number of outer products of vectors that add up to the "
            "tensor. Such a sum is a shallow network, and the number of its terms is the width. "
            "No matricization has a rank above it, so a high rank forces a high CP rank."
        )
    elif depth == 1:
        argument = (
            "A shallow network applies a matrix to each input, pools all the results at once, and "
            "applies one more matrix. Its width is that pool's. Each of its matricizations has "
            "rank at most that width, so a high rank forces a high width."
        )
    else:
        argument = (
            f"A network of depth {depth} here pools consecutive variables: its last pool, of width "
            f"{width(depth)}, joins subnetworks that each read one block of "
            f"{count(2 ** (depth - 1))} consecutive variables, from variable 0 on. Each of its "
            f"matricizations that keeps these blocks whole has rank at most {width(depth)}, so a "
            "high rank forces a high width. The claim says nothing about a network of that depth "
            "that groups the variables in another way."
        )
    return [matricization(document), argument]
