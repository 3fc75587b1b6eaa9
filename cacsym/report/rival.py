"""The words for the rival: the shallower network whose width a certificate bounds."""

from cacsym.report.circuits import MATRICIZATION
from cacsym.report.document import count


def width(depth: int) -> str:
    return "shallow width" if depth == 1 else f"r_{depth - 1}"


def purpose(depth: int, subject: str) -> str:
    """What the width is needed for, and by whom."""
    if depth == 1:
        return f"to compute {subject} exactly"
    return (
        f"to compute {subject} exactly with a network of depth {depth} that pools consecutive "
        f"variables in blocks of {count(2 ** (depth - 1))}"
    )


def meaning(depth: int) -> list[str]:
    if depth == 1:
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
    return [MATRICIZATION, argument]
