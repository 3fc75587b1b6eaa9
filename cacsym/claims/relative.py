"""What every claim about a relative error asks of its arguments."""

from fractions import Fraction

from cacsym.errors import InputError
from cacsym.files.numbers import to_short_rational
from cacsym.network import Network
from cacsym.network.tensor_network import TensorNetwork, require_room_for_zeros


def read_epsilon(
    network: Network | TensorNetwork, epsilon: object, features: object = None
) -> Fraction:
    """A number, or text such as `1/100` or `1%`. The network must have weights, and no features."""
    if isinstance(epsilon, str) and epsilon.rstrip().endswith("%"):
        epsilon = to_short_rational(epsilon.rstrip()[:-1].rstrip(), "epsilon") / 100
    value = to_short_rational(epsilon, "epsilon")
    if not 0 < value < 1:
        reason = "leave it out for an exact claim" if value <= 0 else "zero itself is within 1"
        raise InputError(
            f"epsilon: expected a relative error above 0 and below 1, found {value}; {reason}"
        )
    if network.weights is None:
        raise InputError(
            "a claim within an error is about given weights, and this network has none; "
            "give weights, or leave epsilon out for a claim about almost all weights"
        )
    if features is not None or network.features is not None:
        raise InputError(
            "a claim within an error is about the coefficients, whose norm is not that of "
            "a function of features; leave the features out to make it about the coefficients"
        )
    require_room_for_zeros(network, "a claim within an error", "leave epsilon out")
    return value
