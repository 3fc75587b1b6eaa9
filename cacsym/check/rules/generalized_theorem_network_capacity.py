"""The paper's Theorem 4: a network of depth D needs width min(M, r_0, ..., r_{D-1})^(N/2^D)."""

from cacsym.check.arithmetic.products import Product
from cacsym.check.rules.generic_rank import LEBESGUE_MPOLY_ZERO_SET
from cacsym.check.values.circuits import Circuit, Depth
from cacsym.check.values.facts import AtLeast, Fact


def generalized_theorem_network_capacity(
    circuit: Circuit, depth: Depth, low_rank: Fact
) -> AtLeast | None:
    """None unless the claim is about almost all weights of a model deeper than D, and D > 1."""
    rs, d = circuit.rs, depth.value
    if rs is None or circuit.weights is not None or not 1 < d < len(rs) - 2:
        return None
    bound = Product([(min(rs[-d - 1 :]), circuit.inputs >> d)])
    premises = LEBESGUE_MPOLY_ZERO_SET, low_rank
    return AtLeast("generalized_theorem_network_capacity", *premises, bound=bound, **depth.blanks)
