"""Reading a feed-forward network."""

from cacsym.check import limits
from cacsym.check.arithmetic.feedforward import Layer, Unit
from cacsym.check.read.fields import Field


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
