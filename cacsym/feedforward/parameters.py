"""The `parameters` object of each kind of certificate, validated but not yet proved."""

from fractions import Fraction

from cacsym.certificate.feedforward import ApproximationParameters, DenseNetwork, PiecesParameters
from cacsym.errors import InputError, LimitError
from cacsym.feedforward.network import FeedForward
from cacsym.feedforward.segments import require_piecewise_linear
from cacsym.files.numbers import to_rational_as_printed
from cacsym.files.places import unexpected

HIDDEN_ACTIVATIONS = ("logistic", "tanh", "relu")
MAX_EPSILON_DIGITS = 100


def approximation_parameters(
    expression: str, epsilon: object, activation: str = "logistic"
) -> ApproximationParameters:
    """A float epsilon means what it prints as, so that 1e-4 and "1e-4" ask for the same thing.

    >>> approximation_parameters(" x *  y", 1e-2)
    ApproximationParameters(expression='x * y', epsilon=Fraction(1, 100), activation='logistic')
    """
    from cacsym.feedforward.expression import parse

    if activation not in HIDDEN_ACTIVATIONS:
        raise unexpected("activation", "logistic, tanh or relu", activation)
    return ApproximationParameters(parse(expression).text, _tolerance(epsilon), activation)


def pieces_parameters(network: FeedForward, y: int = 0) -> PiecesParameters:
    """The network itself is the parameter, so a changed weight makes a certificate stale."""
    require_piecewise_linear(network, y)
    return PiecesParameters(int(y), DenseNetwork.of(network.layers))


def _tolerance(epsilon: object) -> Fraction:
    value = to_rational_as_printed(epsilon, "epsilon")
    if max(abs(value.numerator), value.denominator) >= 10**MAX_EPSILON_DIGITS:
        raise LimitError(f"epsilon: past the limit of {MAX_EPSILON_DIGITS} digits; round it")
    if value <= 0:
        raise InputError(f"epsilon: expected a positive number, found {value}")
    return value
