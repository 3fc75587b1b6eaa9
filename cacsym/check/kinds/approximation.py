"""Kind `approximation`: a network is within some error of a function f on a box."""

from fractions import Fraction
from typing import NamedTuple

from cacsym.check import limits
from cacsym.check.arithmetic.feedforward import Layer
from cacsym.check.arithmetic.meter import Budget
from cacsym.check.arithmetic.products import Product
from cacsym.check.kinds import Stages
from cacsym.check.read.expressions import read_expression
from cacsym.check.read.fields import Field
from cacsym.check.read.layers import read_domain, read_layers, read_output, read_point
from cacsym.check.refusals import Place
from cacsym.check.rules.covering import covering
from cacsym.check.values.facts import Fact
from cacsym.check.values.targets import Comparison, Halvings
from cacsym.check.wording import Wording
from cacsym.check.wording.feedforward import decimal, within

_HIDDEN = ("logistic", "tanh", "relu")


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


def read(certificate: Field) -> tuple[Approximation, Budget]:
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
    if (epsilon := bound.rational()) <= 0:
        bound.expected("a positive number")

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


def derive(approximation: Approximation) -> list[Fact]:
    from cacsym.check.rules.mean_error import mean_error  # these load Arb
    from cacsym.check.rules.uniform_error import error_at_point, uniform_error

    comparison, epsilon, halvings, y, reached = approximation
    n, (units, activation) = len(comparison.domain.sides), comparison.layers[0]
    if y is None:
        network = Fact("one_hidden_layer", n=n, activation=activation, units=len(units))
    else:
        network = Fact("given_network", n=n, y=y)
    rule = mean_error if comparison.norm in ("L1", "L2") else uniform_error
    facts = [rule(comparison, epsilon, covering(halvings, comparison.domain), network)]
    return facts if reached is None else [*facts, error_at_point(comparison, *reached)]


def word(approximation: Approximation, facts: list[Fact]) -> Wording:
    comparison, epsilon, _, y, reached = approximation
    claim = {"for": "given-weights", "error_at_most": Product.of(epsilon)}
    if y is None:
        units, activation = comparison.layers[0]
        sentence = (
            f"The certificate's network, with one hidden layer of {len(units)} {activation} "
            f"unit{'s' * (len(units) > 1)} and a linear top, is {within(str(epsilon), comparison)}."
        )
        return Wording([sentence], facts, claim | {"units": Product.of(len(units))})
    sentences = [f"Output {y} of the given network is {within(decimal(epsilon), comparison)}."]
    if reached is not None:
        claim["error_at_least"] = Product.of(reached.least)
        point = ", ".join(map("{} = {}".format, "xyz", map(decimal, reached.point)))
        error = "the error" if comparison.norm == "sup" else "one of these errors"
        sentences.append(f"At {point}, {error} is at least {decimal(reached.least)}.")
    return Wording(sentences, facts, claim)


STAGES = Stages(read, derive, word)
