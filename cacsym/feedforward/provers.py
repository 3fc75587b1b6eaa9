"""The two certificates: a narrow error for one hidden layer, and the width that depth forces."""

import os
from fractions import Fraction
from functools import partial

from cacsym.certificate import Certificate, Plan, seal
from cacsym.certificate import feedforward as parts
from cacsym.check import limits
from cacsym.errors import InputError, LimitError
from cacsym.feedforward.network import FeedForward
from cacsym.feedforward.segments import linear_pieces, require_piecewise_linear
from cacsym.feedforward.storage import load_feedforward
from cacsym.files.numbers import to_integer, to_rational_as_printed
from cacsym.files.places import unexpected
from cacsym.powers import Powers

DEFAULT_BUDGET = 6_000_000
#: The checker pays only for the leaves, which are half of the boxes that the prover pays for.
MAX_BUDGET = 2 * limits.MAX_APPROXIMATION_STEPS
MAX_EPSILON_DIGITS = 100


def approximate(
    expression: str, epsilon: object, *, activation: str = "logistic", budget: int = DEFAULT_BUDGET
) -> Certificate:
    """Build a network with one hidden layer, and prove it within epsilon on the whole unit cube.

    Raises `InputError` if the function is not defined and bounded there, and `NoProofError`, with
    the best error proved, if the budget of steps runs out.

    >>> approximate("abs(x - 1/2)", "1e-6", activation="relu").claim
    {'for': 'given-weights', 'error_at_most': '1/1000000', 'units': '2'}
    """
    return plan_approximation(expression, epsilon, activation, budget).prove()


def plan_approximation(
    expression: str, epsilon: object, activation: str = "logistic", budget: int = DEFAULT_BUDGET
) -> Plan:
    """A float epsilon means what it prints as, so that 1e-4 and "1e-4" ask for the same thing."""
    from cacsym.feedforward.expression import parse

    if activation not in ("logistic", "tanh", "relu"):
        raise unexpected("activation", "logistic, tanh or relu", activation)
    target, bound = parse(expression), _tolerance(epsilon)
    parameters = parts.ApproximationParameters(target.text, bound, activation)
    if to_integer(budget, "budget", least=1) > MAX_BUDGET:
        raise LimitError(f"budget: past the limit of {MAX_BUDGET:,} steps; raise epsilon instead")

    def prove() -> Certificate:
        from cacsym.feedforward.search import search

        network, covering = search(target, bound, activation, budget)
        units = Powers.of(len(network.layers[0].biases))
        claim = parts.ApproximationClaim("given-weights", bound, units)
        evidence = parts.ApproximationEvidence(parts.DenseNetwork.of(network.layers), covering)
        return seal(parts.Approximation(parameters, claim, evidence))

    return Plan(parameters, prove)


def _tolerance(epsilon: object) -> Fraction:
    value = to_rational_as_printed(epsilon, "epsilon")
    if max(abs(value.numerator), value.denominator) >= 10**MAX_EPSILON_DIGITS:
        raise LimitError(f"epsilon: past the limit of {MAX_EPSILON_DIGITS} digits; round it")
    if value <= 0:
        raise InputError(f"epsilon: expected a positive number, found {value}")
    return value


def pieces(network: FeedForward | str | os.PathLike[str], *, y: int = 0) -> Certificate:
    """Count the linear pieces of output y on [0, 1], and prove the width that one layer needs.

    >>> from cacsym.feedforward import sawtooth
    >>> pieces(sawtooth(4)).claim
    {'for': 'given-weights', 'pieces': '16', 'width_at_least': '15'}
    """
    if not isinstance(network, FeedForward):
        network = load_feedforward(network)
    return certify_pieces(network, y, len(linear_pieces(network, y=y)))


def certify_pieces(network: FeedForward, y: int, count: int) -> Certificate:
    """For a caller that has found the pieces already. The checker counts them again."""
    claim = parts.PiecesClaim("given-weights", Powers.of(count), Powers.of(count - 1))
    return seal(parts.Pieces(_pieces_parameters(network, y), claim, parts.NoEvidence()))


def plan_pieces(network: FeedForward, y: int = 0) -> Plan:
    require_piecewise_linear(network, y)
    return Plan(_pieces_parameters(network, y), partial(pieces, network, y=y))


def _pieces_parameters(network: FeedForward, y: int) -> parts.PiecesParameters:
    """The network itself is the parameter, so a changed weight makes a certificate stale."""
    return parts.PiecesParameters(int(y), parts.DenseNetwork.of(network.layers))
