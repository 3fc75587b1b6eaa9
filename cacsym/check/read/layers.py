"""Reading a feed-forward network, and the points and boxes of its inputs."""

from fractions import Fraction

from cacsym.check import limits
from cacsym.check.arithmetic.feedforward import Layer, Unit
from cacsym.check.read.fields import Field
from cacsym.check.values.targets import Domain


def read_layers(network: Field, inputs: int, *activations: str) -> tuple[Layer, ...]:
    """At least one layer, from the input upwards, each with one of these activations."""
    layers, weights = [], 0
    for layer in network.only("layers")["layers"].items():
        layer.only("weights", "biases", "activation")
        rows = list(layer["weights"].items())
        if not rows:
            layer["weights"].expected("at least one row")
        weights += len(rows) * (inputs + 1)
        layer.limit(weights, limits.MAX_FEEDFORWARD_WEIGHTS, "weights and biases")
        units = tuple(
            Unit(tuple(weight.rational() for weight in row.items(inputs)), bias.rational())
            for row, bias in zip(rows, layer["biases"].items(len(rows)), strict=True)
        )
        layers.append(Layer(units, layer["activation"].choice(*activations)))
        inputs = len(units)
    if not layers:
        network["layers"].expected("at least one layer")
    return tuple(layers)


def read_output(parameters: Field, inputs: int, *activations: str) -> tuple[tuple[Layer, ...], int]:
    """`parameters.network` with only output `parameters.y` in its top layer, and that y."""
    *hidden, top = read_layers(parameters["network"], inputs, *activations)
    y = parameters["y"].integer(0, len(top.units) - 1)
    return (*hidden, Layer((top.units[y],), top.activation)), y


def read_point(field: Field, dimension: int | None = None) -> tuple[Fraction, ...]:
    point = tuple(coordinate.rational() for coordinate in field.items(dimension))
    longest = max((len(coordinate.text()) for coordinate in field.items()), default=0)
    field.limit(longest, limits.MAX_COORDINATE, "characters in a coordinate")
    return point


def read_domain(parameters: Field, variables: int) -> Domain:
    """`parameters.box`, or the unit cube. It has a side for each of the expression's variables."""
    if "box" not in parameters:
        return Domain([(Fraction(0), Fraction(1))] * variables)
    sides = [(low, high) for low, high in (read_point(s, 2) for s in parameters["box"].items())]
    if not variables <= len(sides) <= 3 or any(low >= high for low, high in sides):
        parameters["box"].reject(f"expected {variables} to 3 sides, each from low to high")
    return Domain(sides)
