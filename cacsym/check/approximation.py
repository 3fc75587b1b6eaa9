"""Kind `approximation`: a network with one hidden layer is within epsilon of f on the unit cube.

This is the one kind that needs more than the standard library: python-flint's Arb.
"""

from collections.abc import Iterator
from fractions import Fraction

from cacsym.check.chain import Conclusion
from cacsym.check.feedforward.expression import read_expression
from cacsym.check.feedforward.layers import read_layers
from cacsym.check.numbers import Product, require_number
from cacsym.check.reading import Field, Unreadable

MAX_STEPS = 10_000_000
MAX_HALVINGS = 300
STEPS_A_BOX = 40
STEPS_AN_OPERATION = 10  # a power counts four times: it may take a logarithm and an exponential


def check(certificate: Field) -> Conclusion:
    parameters = certificate["parameters"].only("expression", "epsilon", "activation")
    claim = certificate["claim"].only("for", "error_at_most", "units")
    evidence = certificate["evidence"].only("network", "covering")
    program = read_expression(parameters["expression"])
    n = 3 if "z" in program else 2 if "y" in program else 1
    epsilon = parameters["epsilon"].rational()
    if epsilon <= 0:
        parameters["epsilon"].expected("a positive number")
    activation = parameters["activation"].choice("logistic", "tanh", "relu")

    layers = read_layers(evidence["network"], n, activation, "linear")
    if [layer.activation for layer in layers] != [activation, "linear"] or layers[1].units[1:]:
        evidence["network"].reject(f"expected one {activation} layer, then one linear unit")
    hidden, top = layers
    units = len(hidden.units)
    claim["for"].equals("given-weights")
    require_number(claim["units"], Product.of(units))
    require_number(claim["error_at_most"], Product.of(epsilon))

    covering = evidence["covering"]
    tree = covering.text(f"[{'xyz'[:n]}.]*", "a string of this cube's variables and dots")
    boxes = tree.count(".")
    cost = STEPS_A_BOX + units + STEPS_AN_OPERATION * (len(program) + 3 * program.count("^"))
    covering.limit(boxes * cost, MAX_STEPS, "steps")
    try:
        from cacsym.check.feedforward.error import first_failure
    except ImportError:
        raise Unreadable(
            "kind: an approximation is checked with Arb; install python-flint to verify it"
        ) from None
    if failure := first_failure(program, hidden, top, epsilon, _boxes(covering, n)):
        sides = " x ".join(f"[{float(a):.15g}, {float(b):.15g}]" for a, b in failure[0])
        covering.reject(f"on the box {sides}, {failure[1]}")

    expression, cube = parameters["expression"].text(), "[0,1]" + f"^{n}" * (n > 1)
    return Conclusion(
        f"A network with one hidden layer of {units} {activation} unit{'s' * (units > 1)} "
        f"is within {epsilon} of {expression} on all of {cube}.",
        ["one_hidden_layer", "covering", "mean_value_enclosure", "box_errors", "uniform_error"],
        {
            "expression": expression,
            "epsilon": epsilon,
            "activation": activation,
            "units": units,
            "n": n,
            "boxes": boxes,
        },
    )


def _boxes(covering: Field, n: int) -> Iterator[list[tuple[Fraction, Fraction]]]:
    """The leaves of a tree in pre-order: a variable halves the box, and a dot keeps it."""
    pending = [([(Fraction(0), Fraction(1))] * n, 0)]
    for symbol in covering.text():
        if not pending:
            covering.reject("it goes on after the cube is covered")
        sides, halvings = pending.pop()
        covering.limit(halvings, MAX_HALVINGS, "halvings of one box")
        if symbol == ".":
            yield sides
        else:
            i = "xyz".index(symbol)
            low, high = sides[i]
            for half in ((low + high) / 2, high), (low, (low + high) / 2):
                pending.append(([*sides[:i], half, *sides[i + 1 :]], halvings + 1))
    if pending:
        covering.reject("it ends before the cube is covered")
