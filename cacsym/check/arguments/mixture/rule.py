"""A mixture of Z product distributions has CP-rank at most Z, so a width bounds its size."""

from cacsym.check.core.facts import AtLeast, Fact
from cacsym.check.core.products import Product
from cacsym.check.network.tensors import TensorNetwork


def mixture_bound(network: TensorNetwork, width: AtLeast) -> AtLeast | None:
    """None unless the network is seen to be a distribution that is no product."""
    if width.bound in (Product.of(0), Product.of(1)):
        return None
    if network.weights is None:
        premise = "boltzmann_machine" if _is_boltzmann_machine(network) else None
    elif network.weights.exponentials:
        premise = "no_weight_is_negative"
    else:
        rows = (row for matrix in network.weights.matrices for row in matrix.make_rows())
        premise = "no_weight_is_negative" if all(x >= 0 for row in rows for _, x in row) else None
    if premise is None:
        return None
    return AtLeast("mixture_bound", width, Fact(premise), bound=width.bound)


def _is_boltzmann_machine(network: TensorNetwork) -> bool:
    """Each index is a binary unit, and each tensor a bias or a coupling of its own."""
    return (
        set(network.sizes) == {2}
        and not network.shared
        and len(set(network.variables)) == network.inputs
        and all(len(set(indices)) == len(indices) <= 2 for _, indices in network.tensors)
    )
