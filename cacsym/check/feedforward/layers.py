"""Feed-forward networks, and points of their inputs."""

from fractions import Fraction
from typing import NamedTuple

from cacsym.check import limits
from cacsym.check.core.fields import Field


class Unit(NamedTuple):
    weights: tuple[Fraction, ...]
    bias: Fraction


class Layer(NamedTuple):
    """At least one unit, each with a weight for every value of the layer below."""

    units: tuple[Unit, ...]
    activation: str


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


def decimal(number: Fraction) -> str:
    """The number exactly: as a decimal if it has a short one, and otherwise as a fraction."""
    places = next((n for n in range(13) if 10**n % number.denominator == 0), 0)
    if places == 0:
        return str(number)
    whole, part = divmod(int(abs(number) * 10**places), 10**places)
    return f"{'-' * (number < 0)}{whole}.{part:0{places}}"
