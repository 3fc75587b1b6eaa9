"""What every claim about a distribution asks of its network."""

from cacsym.errors import InputError
from cacsym.network import Network
from cacsym.network.tensor_network import TensorNetwork, as_tensor_network


def require_distribution(
    network: Network | TensorNetwork, name: str, features: object = None
) -> None:
    """The network must have weights, none of them negative, and variables with finite states."""
    if network.weights is None:
        raise InputError(f"a distribution needs given weights, and {name} has none")
    if network.features is not None:
        raise InputError(
            f"{name} has Gaussian inputs: its tensor is the distribution of their hidden "
            "components, which says more than the real inputs do, so a bound on it would not hold "
            "for their density; cut each input into intervals, and give their probabilities"
        )
    if features is not None:
        raise InputError(
            "a distribution is over finitely many states, and features make each input a real "
            "number; leave the features out"
        )
    if place := _negative_weight(network):
        raise InputError(f"{name} is no distribution: the weight at {place} is negative")


def _negative_weight(network: Network | TensorNetwork) -> str | None:
    """The place of the first, among those that reach the output."""
    import numpy as np

    tensors = as_tensor_network(network)
    for array, matrix in enumerate(tensors.weights or ()):
        if matrix.has_negative:
            offset = int(matrix.nonzero_offsets()[matrix.nonzeros().signs().argmin()])
            (row, column), shape = divmod(offset, matrix.shape.columns), tensors.shapes[array]
            if isinstance(network, Network):
                return f"row {row if shape[1:] else network.y}, column {column} of matrix {array}"
            entry = np.unravel_index(offset, shape)
            tensor = [each.array for each in tensors.tensors].index(array)
            return f"{list(map(int, entry))} of {tensors.describe(tensor)}"
    return None
