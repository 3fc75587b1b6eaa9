"""A mixture of Z product distributions has CP-rank at most Z, so a width bounds its size."""

from cacsym.check.core.facts import AtLeast, Fact
from cacsym.check.core.products import Product
from cacsym.check.engine.matrices import StoredMatrix
from cacsym.check.network.tensors import Subject, TensorNetwork


def mixture_bound(network: Subject, width: AtLeast) -> AtLeast | None:
    """None unless the network is seen to be a distribution that is no product."""
    if width.bound in (Product.of(0), Product.of(1)):
        return None
    if network.weights is None:
        is_machine = isinstance(network, TensorNetwork) and _is_boltzmann_machine(network)
        premise = "boltzmann_machine" if is_machine else None
    elif network.weights.exponentials:
        premise = "no_weight_is_negative"
    else:
        is_signed = any(map(_has_negative_entry, network.weights.matrices))
        premise = None if is_signed else "no_weight_is_negative"
    if premise is None:
        return None
    return AtLeast("mixture_bound", width, Fact(premise), bound=width.bound)


def _has_negative_entry(matrix: StoredMatrix) -> bool:
    """Whether an entry is below 0. This costs less than reading it did, and is not charged."""
    if matrix.make_dense is not None:
        return matrix.make_dense().smallest() < 0
    return any(x < 0 for row in matrix.make_rows() for _, x in row)


def _is_boltzmann_machine(network: TensorNetwork) -> bool:
    """Each index is a binary unit, and each tensor a bias or a coupling of its own."""
    return (
        set(network.sizes) == {2}
        and not network.shared
        and len(set(network.variables)) == network.inputs
        and all(len(set(indices)) == len(indices) <= 2 for _, indices in network.tensors)
    )
