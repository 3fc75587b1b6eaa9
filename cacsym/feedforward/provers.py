"""The two certificates: a narrow error for one hidden layer, and the width that depth forces."""

import os

from cacsym.certificate import Approximation, Certificate, Pieces, seal
from cacsym.certificate.feedforward import (
    ApproximationClaim,
    ApproximationEvidence,
    DenseNetwork,
    NoEvidence,
    PiecesClaim,
)
from cacsym.errors import LimitError
from cacsym.feedforward.network import FeedForward
from cacsym.feedforward.parameters import approximation_parameters, pieces_parameters
from cacsym.feedforward.segments import linear_pieces
from cacsym.feedforward.storage import load_feedforward
from cacsym.files.numbers import to_integer
from cacsym.powers import Powers

DEFAULT_BUDGET = 6_000_000
MAX_BUDGET = 20_000_000  # half of it pays for the leaves, which is the checker's limit


def approximate(
    expression: str, epsilon: object, *, activation: str = "logistic", budget: int = DEFAULT_BUDGET
) -> Certificate:
    """Build a network with one hidden layer, and prove it within epsilon on the whole unit cube.

    Raises `InputError` if the function is not defined and bounded there, and `NoProofError`, with
    the best error proved, if the budget of steps runs out.

    >>> approximate("abs(x - 1/2)", "1e-6", activation="relu").claim
    {'for': 'given-weights', 'error_at_most': '1/1000000', 'units': '2'}
    """
    from cacsym.feedforward.expression import parse
    from cacsym.feedforward.search import search

    parameters = approximation_parameters(expression, epsilon, activation)
    if to_integer(budget, "budget", least=1) > MAX_BUDGET:
        raise LimitError(f"budget: past the limit of {MAX_BUDGET:,} steps; raise epsilon instead")
    target = parse(expression)
    network, covering = search(target, parameters.epsilon, activation, budget)
    units = len(network.layers[0].biases)
    claim = ApproximationClaim("given-weights", parameters.epsilon, Powers.of(units))
    evidence = ApproximationEvidence(DenseNetwork.of(network.layers), covering)
    return seal(Approximation(parameters, claim, evidence))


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
    claim = PiecesClaim("given-weights", Powers.of(count), Powers.of(count - 1))
    return seal(Pieces(pieces_parameters(network, y), claim, NoEvidence()))
