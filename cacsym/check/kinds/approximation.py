"""Kind `approximation`: a network with one hidden layer is within epsilon of f on the unit cube."""

from fractions import Fraction
from typing import NamedTuple

from cacsym.check import limits
from cacsym.check.arithmetic.feedforward import Layer
from cacsym.check.arithmetic.meter import Budget
from cacsym.check.arithmetic.products import Product
from cacsym.check.kinds import Stages
from cacsym.check.read.expressions import read_expression
from cacsym.check.read.fields import Field
from cacsym.check.read.layers import read_layers
from cacsym.check.refusals import Unreadable
from cacsym.check.rules.covering import covering
from cacsym.check.values.facts import Fact
from cacsym.check.values.targets import Expression, Halvings
from cacsym.check.wording import Wording


class Approximation(NamedTuple):
    target: Expression
    epsilon: Fraction
    hidden: Layer
    top: Layer  #: one linear unit
    halvings: Halvings


def read(certificate: Field) -> tuple[Approximation, Budget]:
    parameters = certificate["parameters"].only("expression", "epsilon", "activation")
    evidence = certificate["evidence"].only("network", "covering")
    target, epsilon = read_expression(parameters["expression"]), parameters["epsilon"].rational()
    if epsilon <= 0:
        parameters["epsilon"].expected("a positive number")
    activation = parameters["activation"].choice("logistic", "tanh", "relu")
    layers = read_layers(evidence["network"], target.dimension, activation, "linear")
    if [layer.activation for layer in layers] != [activation, "linear"] or layers[1].units[1:]:
        evidence["network"].reject(f"expected one {activation} layer, then one linear unit")
    tree, variables = evidence["covering"], "xyz"[: target.dimension]
    symbols = tree.text(f"[{variables}.]*", "a string of this cube's variables and dots")
    values = Approximation(target, epsilon, layers[0], layers[1], Halvings(symbols, tree))
    return values, Budget(tree, limits.MAX_APPROXIMATION_STEPS, "steps")


def derive(approximation: Approximation) -> Fact:
    target, epsilon, hidden, top, halvings = approximation
    try:
        from cacsym.check.rules.uniform_error import uniform_error
    except ImportError:
        raise Unreadable(
            "kind: an approximation is checked with Arb; install python-flint to verify it"
        ) from None
    return uniform_error(target, hidden, top, epsilon, covering(halvings, target.dimension))


def word(approximation: Approximation, error: Fact) -> Wording:
    target, epsilon, hidden, _, _ = approximation
    units, n = len(hidden.units), target.dimension
    sentence = (
        f"The certificate's network, with one hidden layer of {units} {hidden.activation} "
        f"unit{'s' * (units > 1)} and a linear top, is within {epsilon} of the function "
        f"{target.text} on all of [0,1]{f'^{n}' * (n > 1)}."
    )
    claim = {"for": "given-weights", "error_at_most": Product.of(epsilon)}
    return Wording([sentence], [error], claim | {"units": Product.of(units)})


STAGES = Stages(read, derive, word)
