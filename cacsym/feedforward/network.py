"""Dense layers with rational weights, and Telgarsky's sawtooth."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise
from typing import Any

from cacsym.errors import InputError, LimitError
from cacsym.files.numbers import to_integer, to_rational
from cacsym.files.places import unexpected
from cacsym.meter import Meter
from cacsym.words import counted

ACTIVATIONS = ("relu", "logistic", "tanh", "linear", "softmax")
PIECEWISE_LINEAR = ("relu", "linear")
MAX_SAWTOOTH_LAYERS = 10_000
MAX_TOTAL_BITS = 2**28

Vector = tuple[Fraction, ...]


@dataclass(frozen=True, init=False)
class Layer:
    """The map x -> activation(weights · x + biases), with one row of weights for each unit.

    Numbers are read exactly: the string "0.1" is 1/10, and a float is its binary value.
    """

    weights: tuple[Vector, ...]
    biases: Vector
    activation: str

    def __init__(
        self, weights: Iterable[Iterable[object]], biases: Iterable[object], activation: str
    ) -> None:
        if not isinstance(activation, str) or activation not in ACTIVATIONS:
            raise unexpected("activation", f"one of {', '.join(ACTIVATIONS)}", activation)
        rows = _entries(weights, "weights", "rows, one for each unit")
        meter = bit_meter()
        matrix = tuple(read_vector(row, f"weights[{i}]", meter) for i, row in enumerate(rows))
        for i, row in enumerate(matrix):
            if len(row) != len(matrix[0]):
                raise InputError(
                    f"weights[{i}]: expected {len(matrix[0])} numbers as in row 0, found {len(row)}"
                )
        offsets = read_vector(biases, "biases", meter)
        if len(offsets) != len(matrix):
            hint = "; are the weights transposed?" if len(offsets) == len(matrix[0]) else ""
            raise InputError(
                f"biases: expected {len(matrix)}, one for each row of the weights, "
                f"found {len(offsets)}{hint}"
            )
        object.__setattr__(self, "weights", matrix)
        object.__setattr__(self, "biases", offsets)
        object.__setattr__(self, "activation", activation)


@dataclass(frozen=True, init=False, repr=False)
class FeedForward:
    """Layers from the input upwards. Only the top one may be a softmax.

    `input_shape` is that of the source's input, such as an image. A point given as nested lists
    must have it. It is no part of the function, so files and certificates do not hold it.

    >>> FeedForward([Layer([[1], [-1]], [0, 0], "relu"), Layer([[1, 1]], [0], "linear")])
    <FeedForward: 1 input -> 2 relu -> 1 linear>
    """

    layers: tuple[Layer, ...]
    input_shape: tuple[int, ...] = field(compare=False)

    def __init__(self, layers: Iterable[Layer], input_shape: Sequence[int] = ()) -> None:
        stack = tuple(layers)
        if not stack:
            raise InputError("layers: expected at least one layer, found none")
        for i, (below, layer) in enumerate(pairwise(stack)):
            if below.activation == "softmax":
                raise InputError(f"layers[{i}].activation: only the top layer may be a softmax")
            if len(layer.weights[0]) != len(below.biases):
                raise InputError(
                    f"layers[{i + 1}].weights: expected rows of {len(below.biases)}, one number "
                    f"for each unit below, found rows of {len(layer.weights[0])}"
                )
        object.__setattr__(self, "layers", stack)
        object.__setattr__(self, "input_shape", tuple(input_shape) or (self.inputs,))

    @property
    def inputs(self) -> int:
        return len(self.layers[0].weights[0])

    @property
    def outputs(self) -> int:
        return len(self.layers[-1].biases)

    def output(self, y: int) -> "FeedForward":
        """The network with output y alone. Its top layer must not be a softmax."""
        if to_integer(y, "y", least=0) >= self.outputs:
            raise InputError(f"y: expected an output from 0 to {self.outputs - 1}, found {y}")
        *hidden, top = self.layers
        top = Layer([top.weights[y]], [top.biases[y]], top.activation)
        return FeedForward([*hidden, top], self.input_shape)

    def to_json(self) -> dict[str, Any]:
        """The object that a file or a certificate holds. Every number is a string."""
        return {
            "layers": [
                {
                    "weights": [[str(weight) for weight in row] for row in layer.weights],
                    "biases": [str(bias) for bias in layer.biases],
                    "activation": layer.activation,
                }
                for layer in self.layers
            ]
        }

    def __repr__(self) -> str:
        steps = [f"{len(layer.biases)} {layer.activation}" for layer in self.layers]
        if len(steps) > 6:
            steps[2:-2] = [f"({len(steps) - 4} more layers)"]
        return f"<FeedForward: {' -> '.join([counted(self.inputs, 'input'), *steps])}>"


def sawtooth(k: int) -> FeedForward:
    """Telgarsky's network: k hidden layers of two ReLUs, with 2^k linear pieces on [0, 1].

    Each layer applies the tent map t -> 2 relu(t) - 4 relu(t - 1/2).

    >>> sawtooth(2)
    <FeedForward: 1 input -> 2 relu -> 2 relu -> 1 linear>
    """
    if to_integer(k, "k", least=1) > MAX_SAWTOOTH_LAYERS:
        raise LimitError(f"k: past the limit of {MAX_SAWTOOTH_LAYERS:,} layers; ask for fewer")
    tent, biases = [2, -4], [0, Fraction(-1, 2)]
    middle = [Layer([tent, tent], biases, "relu")] * (k - 1)
    return FeedForward([Layer([[1], [1]], biases, "relu"), *middle, Layer([tent], [0], "linear")])


def read_vector(values: object, place: str, meter: Meter | None = None) -> Vector:
    """A nonempty list of numbers, exactly."""
    entries = enumerate(_entries(values, place, "numbers"))
    return within_bits((to_rational(value, f"{place}[{i}]") for i, value in entries), place, meter)


def bit_meter() -> Meter:
    """For the bits of numbers as they are read, since 1e3999 is short only as text."""
    return Meter(MAX_TOTAL_BITS)


def within_bits(numbers: Iterable[Fraction], place: str, meter: Meter | None) -> Vector:
    meter, kept = meter or bit_meter(), []
    meter.refusal = f"{place}: the numbers pass the limit of {MAX_TOTAL_BITS:,} bits; round them"
    for number in numbers:
        meter.pay(number.numerator.bit_length() + number.denominator.bit_length())
        kept.append(number)
    return tuple(kept)


def _entries(values: object, place: str, what: str) -> Sequence[object]:
    if hasattr(values, "tolist"):  # an array
        values = values.tolist()
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise unexpected(place, f"a list of {what}", values)
    if not (entries := list(values)):
        raise InputError(f"{place}: expected a list of {what}, found an empty list")
    return entries
