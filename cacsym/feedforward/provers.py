"""The two certificates: a network's error, and the width that depth forces."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from msgspec.structs import replace

from cacsym.certificate import Certificate, Plan, seal
from cacsym.certificate import feedforward as parts
from cacsym.check import limits
from cacsym.errors import InputError, LimitError
from cacsym.feedforward.arguments import read_box, read_tolerance
from cacsym.feedforward.bends import bends
from cacsym.feedforward.network import FeedForward
from cacsym.feedforward.segments import Piece, linear_pieces, read_segment
from cacsym.feedforward.storage import load_feedforward
from cacsym.files.numbers import to_integer
from cacsym.files.places import unexpected
from cacsym.powers import Powers
from cacsym.words import counted

if TYPE_CHECKING:
    from cacsym.feedforward.expression import Expression

DEFAULT_BUDGET = 6_000_000
#: The checker pays only for the leaves, which are half of the boxes that the prover pays for.
MAX_BUDGET = 2 * limits.MAX_APPROXIMATION_STEPS


def approximate(
    expression: str,
    epsilon: object = None,
    *,
    activation: str | None = None,
    budget: int = DEFAULT_BUDGET,
    network: object = None,
    y: int = 0,
    box: object = None,
    norm: str = "sup",
) -> Certificate:
    """Prove how close a network is to a function, on the unit cube or on `box`.

    Without `network`, this builds one with one hidden layer of `activation` (logistic by default),
    within epsilon. With one, it encloses the error of its output y to within 1%, or proves epsilon
    if that is given. `norm` is sup, L1, L2 or C1.

    Raises `InputError` if the function is not in the norm's space, and `NoProofError`, with the
    best error proved, if epsilon is not reached within the budget of steps.

    >>> approximate("abs(x - 1/2)", "1e-6", activation="relu").claim
    {'for': 'given-weights', 'error_at_most': '1/1000000', 'units': '2'}
    """
    return plan_approximation(
        expression, epsilon, activation, budget, network, y, box, norm
    ).prove()


def plan_approximation(
    expression: str,
    epsilon: object = None,
    activation: str | None = None,
    budget: int = DEFAULT_BUDGET,
    network: object = None,
    y: int = 0,
    box: object = None,
    norm: str = "sup",
) -> Plan:
    from cacsym.feedforward.expression import parse

    target, bound = parse(expression), None if epsilon is None else read_tolerance(epsilon)
    if norm not in ("sup", "L1", "L2", "C1"):
        raise unexpected("norm", "sup, L1, L2 or C1", norm)
    if to_integer(budget, "budget", least=1) > MAX_BUDGET:
        raise LimitError(f"budget: past the limit of {MAX_BUDGET:,} steps; raise epsilon instead")
    given = None if network is None else _one_to_three_inputs(load_feedforward(network), target)
    variables = target.dimension if given is None else given.inputs
    sides = read_box("0:1" if box is None else box, variables)
    parameters = parts.ApproximationParameters(
        expression=target.text,
        epsilon=bound,
        box=None if sides == target.domain else sides,
        norm=None if norm == "sup" else norm,
    )
    target = target._replace(box=sides)
    if given is None:
        if bound is None or y:
            raise InputError("give --epsilon to fit a network, or --network to judge your own")
        return _plan_fit(parameters, target, bound, activation or "logistic", budget)
    if activation is not None:
        raise InputError("--activation is for a network that cacsym fits; yours has its own")
    if len(sides) != variables:
        raise InputError(f"--box: expected {counted(variables, 'range')}, found {len(sides)}")
    return _plan_given(parameters, target, given, y, budget)


def _one_to_three_inputs(network: FeedForward, target: Expression) -> FeedForward:
    if not target.dimension <= network.inputs <= 3:
        raise InputError(
            f"the network's inputs are the variables x, y and z, so it needs {target.dimension} "
            f"to 3 of them; found {network.inputs}"
        )
    return network


def _require_smooth(norm: str | None, *activations: str) -> None:
    if norm == "C1" and "relu" in activations:
        raise InputError("the norm C1 needs smooth activations, and a ReLU has a kink")


def _plan_fit(
    asked: parts.ApproximationParameters,
    target: Expression,
    epsilon: Fraction,
    activation: str,
    budget: int,
) -> Plan:
    if activation not in ("logistic", "tanh", "relu"):
        raise unexpected("activation", "logistic, tanh or relu", activation)
    _require_smooth(asked.norm, activation)
    parameters = replace(asked, activation=activation)

    def prove() -> Certificate:
        from cacsym.feedforward.search import search

        network, covering = search(target, epsilon, activation, budget, asked.norm or "sup")
        units = Powers.of(len(network.layers[0].biases))
        claim = parts.ApproximationClaim(scope="given-weights", error_at_most=epsilon, units=units)
        dense = parts.DenseNetwork.of(network.layers)
        evidence = parts.ApproximationEvidence(network=dense, covering=covering)
        return seal(parts.Approximation(parameters, claim, evidence))

    return Plan(parameters, prove)


def _plan_given(
    asked: parts.ApproximationParameters,
    target: Expression,
    given: FeedForward,
    y: int,
    budget: int,
) -> Plan:
    if given.layers[-1].activation == "softmax":
        raise InputError("the error of a softmax is not bounded; leave it out, and judge a logit")
    _require_smooth(asked.norm, *(layer.activation for layer in given.layers))
    output = given.output(y)
    parameters = replace(asked, y=int(y), network=_in_certificate(given))

    def prove() -> Certificate:
        from cacsym.feedforward.worst_case import worst_case

        found = worst_case(target, output, asked.norm or "sup", asked.epsilon, budget)
        claim = parts.ApproximationClaim(
            scope="given-weights", error_at_most=found.most, error_at_least=found.least
        )
        evidence = parts.ApproximationEvidence(covering=found.covering, point=found.point)
        return seal(parts.Approximation(parameters, claim, evidence))

    return Plan(parameters, prove)


def pieces(
    network: object, *, y: int = 0, start: object = None, end: object = None, epsilon: object = None
) -> Certificate:
    """Count the linear pieces of output y, and prove the width that one hidden layer needs.

    The pieces lie on the segment from `start` to `end`: for one input, [0, 1] by default. The
    width is that needed to equal the network there or, with `epsilon`, to come that close.

    >>> from cacsym.feedforward import sawtooth
    >>> pieces(sawtooth(4)).claim
    {'for': 'given-weights', 'pieces': '16', 'width_at_least': '15'}
    """
    return plan_pieces(network, y, start, end, epsilon).prove()


def plan_pieces(
    network: object,
    y: int = 0,
    start: object = None,
    end: object = None,
    epsilon: object = None,
    found: Sequence[Piece] | None = None,
) -> Plan:
    """As `pieces`, but it proves nothing yet. `found` has the pieces, if the caller knows them."""
    given = load_feedforward(network)
    first, last = read_segment(given, y, start, end)
    plain = [*first, *last] == [0, 1]
    bound = None if epsilon is None else read_tolerance(epsilon)
    parameters = parts.PiecesParameters(int(y), _in_certificate(given), epsilon=bound)
    if not plain:
        parameters = replace(parameters, start=first, end=last)

    def prove() -> Certificate:
        listed = found or linear_pieces(given, y=y, start=first, end=last)
        chords = None if bound is None else tuple(bends(listed, bound))
        width = len(listed) - 1 if chords is None else len(chords)
        claim = parts.PiecesClaim("given-weights", Powers.of(len(listed)), Powers.of(width))
        return seal(parts.Pieces(parameters, claim, parts.PiecesEvidence(chords)))

    return Plan(parameters, prove)


def _in_certificate(network: FeedForward) -> parts.DenseNetwork:
    """The network as a certificate holds it. Raises if it has too many weights for that."""
    weights = sum(len(layer.biases) * (len(layer.weights[0]) + 1) for layer in network.layers)
    if weights > limits.MAX_FEEDFORWARD_WEIGHTS:
        raise LimitError(
            f"a certificate holds at most {limits.MAX_FEEDFORWARD_WEIGHTS:,} weights, and as dense "
            f"layers this network has {weights:,}; use a smaller one"
        )
    return parts.DenseNetwork.of(network.layers)
