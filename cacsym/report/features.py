"""The section on a representational layer."""

from collections.abc import Iterator

from cacsym.certificate import Capacity, Rank
from cacsym.report.document import Section
from cacsym.words import counted

_CARRIED = (
    "So there is a grid of real inputs on which the function's values make a tensor with the "
    "same ranks as the network's. A rival that computes the function computes that tensor, "
    "whatever features it uses."
)


def listed(document: Capacity | Rank) -> str:
    """The user's expressions as the checker's sentence has them, which are not to be typeset."""
    features = document.parameters.features
    return ", ".join(features.functions or ()) if features else ""


def sections(document: Capacity | Rank) -> Iterator[Section]:
    features = document.parameters.features
    if features is None:
        return
    if features.functions:
        quoted = ", ".join(f"`{function}`" for function in features.functions)
        points = ", ".join(map(str, document.evidence.points or ()))
        opening = (
            f"Each input vector holds the values of {quoted} at one real number. Their values at "
            f"the points {points} make a nonsingular matrix, so they are linearly independent."
        )
    else:
        total = counted(sum(map(len, features.means or ())), "Gaussian")
        opening = (
            "Each input vector holds normal densities at one real number. The certificate has the "
            f"means and standard deviations of all {total}. No two at one variable are equal, so "
            "they are linearly independent."
        )
    yield Section("The features", [opening, _CARRIED])
