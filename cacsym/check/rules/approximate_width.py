"""A shallow network within an error has a matricization within it, of rank at most its width."""

from fractions import Fraction

from cacsym.check.rules.rank_le_width import MATRIX_RANK_LE_CP_RANK
from cacsym.check.values.facts import AtLeast


def approximate_width(rank: AtLeast, epsilon: Fraction) -> AtLeast:
    """`rank` bounds the rank of every matrix within epsilon of some matricization."""
    premises = rank, MATRIX_RANK_LE_CP_RANK
    return AtLeast("approximate_width", *premises, bound=rank.bound, epsilon=epsilon)
