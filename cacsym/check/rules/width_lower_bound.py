"""Equal functions have equal tensors, so a shallower network's width must reach the rank."""

from cacsym.check.rules.rank_le_width import TENSORS_FROM_NET_EQI
from cacsym.check.values.circuits import Circuit, Depth
from cacsym.check.values.facts import AtLeast, Fact


def width_lower_bound(circuit: Circuit, depth: Depth, rank: AtLeast, low_rank: Fact) -> AtLeast:
    """`low_rank` is `rank_le_width`, for the partition whose rank is bounded."""
    scope = "almost all weights" if circuit.weights is None else "the given weights"
    premises = rank, TENSORS_FROM_NET_EQI, low_rank
    return AtLeast(
        "width_lower_bound", *premises, bound=rank.bound, scope=scope, y=circuit.y, **depth.blanks
    )
