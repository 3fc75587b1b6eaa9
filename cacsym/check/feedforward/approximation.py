"""Kind `approximation`: a network is within some error of a function f on a box."""

from fractions import Fraction
from typing import NamedTuple

from cacsym.check import limits
from cacsym.check.core.facts import Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.meter import Budget
from cacsym.check.core.products import Product
from cacsym.check.core.refusals import Place
from cacsym.check.core.table import Stages, Wording
from cacsym.check.feedforward.coverings import Comparison, Halvings, covering, read_domain
from cacsym.check.feedforward.expressions import read_expression
from cacsym.check.feedforward.layers import Layer, decimal, read_layers, read_output, read_point

_HIDDEN = ("logistic", "tanh", "relu")


_MEASURES = {
    "sup": "on all of {}",
    "L1": "in mean absolute error over {}",
    "L2": "in root-mean-square error over {}",
    "C1": "on all of {}, and each of its first partial derivatives is as close to that function's",
}


class Reached(NamedTuple):
    """A point where the error is said to be at least this."""

    point: tuple[Fraction, ...]
    least: Fraction
    place: Place


class Approximation(NamedTuple):
    comparison: Comparison
    epsilon: Fraction
    halvings: Halvings
    y: int | None  #: the output of a given network; None for one that the prover fitted
    reached: Reached | None


def _read(certificate: Field) -> tuple[Approximation, Budget]:
    parameters, claim, evidence = (certificate[key] for key in ("parameters", "claim", "evidence"))
    given = "network" in parameters
    parameters.only(
        "expression", "epsilon", "box", "norm", *["network", "y"] if given else ["activation"]
    )
    target = read_expression(parameters["expression"])
    domain = read_domain(parameters, target.dimension)
    n = len(domain.sides)
    norm = parameters["norm"].choice("L1", "L2", "C1") if "norm" in parameters else "sup"
    bound = (
        claim["error_at_most"] if given and "epsilon" not in parameters else parameters["epsilon"]
    )
    epsilon = bound.positive()

    y = reached = None
    if given:
        layers, y = read_output(parameters, n, *_HIDDEN, "linear")
        if norm in ("sup", "C1"):
            point = evidence["point"]
            reached = Reached(read_point(point, n), claim["error_at_least"].rational(), point)
    else:
        layers = _fitted(evidence["network"], n, parameters["activation"].choice(*_HIDDEN))
    if norm == "C1" and any(layer.activation == "relu" for layer in layers):
        parameters["norm"].reject("a network with ReLUs may have no derivative")
    evidence.only("covering", *["point"] * bool(reached), *["network"] * (not given))

    tree = evidence["covering"]
    symbols = tree.text(f"[{'xyz'[:n]}.]*", "a string of this domain's variables and dots")
    comparison = Comparison(target, layers, domain, norm)
    values = Approximation(comparison, epsilon, Halvings(symbols, tree), y, reached)
    return values, Budget(tree, limits.MAX_APPROXIMATION_STEPS, "steps")


def _fitted(network: Field, inputs: int, activation: str) -> tuple[Layer, ...]:
    layers = read_layers(network, inputs, activation, "linear")
    if [layer.activation for layer in layers] != [activation, "linear"] or layers[1].units[1:]:
        network.reject(f"expected one {activation} layer, then one linear unit")
    return layers


def _derive(approximation: Approximation) -> list[Fact]:
    # This loads Arb.
    from cacsym.check.feedforward.error_rules import error_at_point, mean_error, uniform_error

    comparison, epsilon, halvings, y, reached = approximation
    n, (units, activation) = len(comparison.domain.sides), comparison.layers[0]
    if y is None:
        network = Fact("one_hidden_layer", n=n, activation=activation, units=len(units))
    else:
        network = Fact("given_network", n=n, y=y)
    rule = mean_error if comparison.norm in ("L1", "L2") else uniform_error
    facts = [rule(comparison, epsilon, covering(halvings, comparison.domain), network)]
    return facts if reached is None else [*facts, error_at_point(comparison, *reached)]


def _word(approximation: Approximation, facts: list[Fact]) -> Wording:
    comparison, epsilon, _, y, reached = approximation
    claim = {"for": "given-weights", "error_at_most": Product.of(epsilon)}
    if y is None:
        units, activation = comparison.layers[0]
        within = _within(str(epsilon), comparison)
        sentence = (
            f"The certificate's network, with one hidden layer of {len(units)} {activation} "
            f"unit{'s' * (len(units) > 1)} and a linear top, is {within}."
        )
        return Wording([sentence], facts, claim | {"units": Product.of(len(units))})
    sentences = [f"Output {y} of the given network is {_within(decimal(epsilon), comparison)}."]
    if reached is not None:
        claim["error_at_least"] = Product.of(reached.least)
        point = ", ".join(map("{} = {}".format, "xyz", map(decimal, reached.point)))
        error = "the error" if comparison.norm == "sup" else "one of these errors"
        sentences.append(f"At {point}, {error} is at least {decimal(reached.least)}.")
    return Wording(sentences, facts, claim)


def _within(error: str, comparison: Comparison) -> str:
    measure = _MEASURES[comparison.norm].format(comparison.domain)
    return f"within {error} of the function {comparison.target.text} {measure}"


APPROXIMATION = Stages(_read, _derive, _word)
