"""Reading a feed-forward network."""

from fractions import Fraction
from typing import NamedTuple

from cacsym.check.reading import Field

MAX_WEIGHTS = 1_000_000


class Layer(NamedTuple):
    units: list[tuple[list[Fraction], Fraction]]  #: each unit's weights and bias
    activation: str


def read_layers(network: Field, inputs: int, *activations: str) -> list[Layer]:
    """At least one layer; each has at least one unit, and reads all the values below it."""
    layers, weights = [], 0
    for layer in network.only("layers")["layers"].items():
        layer.only("weights", "biases", "activation")
        width = sum(1 for _ in layer["weights"].items())
        if not width:
            layer["weights"].expected("at least one row")
        weights += width * (inputs + 1)
        layer.limit(weights, MAX_WEIGHTS, "weights and biases")
        units = [
            ([weight.rational() for weight in row.items(inputs)], bias.rational())
            for row, bias in zip(
                layer["weights"].items(), layer["biases"].items(width), strict=True
            )
        ]
        layers.append(Layer(units, layer["activation"].choice(*activations)))
        inputs = width
    if not layers:
        network["layers"].expected("at least one layer")
    return layers
