"""`cacsym evaluate`."""

import json
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, TypeAlias

from typer import Option

from cacsym.cli import options
from cacsym.cli.progress import doing, working
from cacsym.errors import InputError

if TYPE_CHECKING:
    from fractions import Fraction

Value: TypeAlias = "Fraction | tuple[Fraction, Fraction]"


@options.takes_network
def evaluate(
    named: options.NetworkOptions,
    on: Annotated[
        str, Option("--on", metavar="FILE", help="A JSON list of input vectors, by variable.")
    ],
    as_json: Annotated[
        bool, Option("--json", help="Print a list of rationals, or of [low, high] pairs.")
    ] = False,
) -> None:
    """Compute all of a network's outputs exactly.

    NETWORK may also be a feed-forward network, in JSON or ONNX; the --on file is then one input.

    \b
    Example:
      echo '[[1, 0], [0, 1], [1, 1], ["1/2", 0.25]]' > inputs.json
      seq 34 > weights.txt
      cacsym evaluate 2,3,2,2 --weights weights.txt --on inputs.json
    """
    import cacsym
    from cacsym.compute.evaluate import AtRoundedExponentials
    from cacsym.files.load import FeedForwardError
    from cacsym.network.exponentials import ROUNDED

    outputs: Sequence[Value]
    with working("Reading the network"):
        try:
            circuit = cacsym.load_network(**named)
        except FeedForwardError:
            if any(value for name, value in named.items() if name != "source"):
                raise InputError("a feed-forward network takes only --on and --json") from None
            outputs = _feedforward(named["source"], on)
        else:
            doing("Evaluating")
            outputs = cacsym.evaluate(circuit, on)
    if as_json:
        print(json.dumps([_json(value) for value in outputs]))
    else:
        for index, value in enumerate(outputs):
            print(f"output {index}: {_sentence(value)}")
    if isinstance(outputs[0], AtRoundedExponentials):
        print(ROUNDED, file=sys.stderr if as_json else sys.stdout)


def _feedforward(path: str, on: str) -> Sequence[Value]:
    from cacsym import feedforward
    from cacsym.feedforward.arguments import flattened
    from cacsym.files.jsonfile import read_json
    from cacsym.files.numbers import to_rational
    from cacsym.files.places import Place, unexpected

    network, point = feedforward.load_feedforward(path), read_json(on)
    if not isinstance(point := flattened(point, on, network.input_shape), list):
        raise unexpected(on, "a list of numbers, one for each input", point)
    if len(point) != network.inputs:
        raise InputError(f"{on}: expected {network.inputs} inputs, found {len(point)}")
    doing("Evaluating")
    return feedforward.evaluate(
        network, [to_rational(x, Place(on) / i) for i, x in enumerate(point)]
    )


def _exact(value: "Fraction") -> str:
    """The rational as text. FLINT prints it, since Python stops at 4,300 digits."""
    from flint import fmpq

    return str(fmpq(value.numerator, value.denominator))


def _json(value: Value) -> str | list[str]:
    return list(map(_exact, value)) if isinstance(value, tuple) else _exact(value)


def _sentence(value: Value) -> str:
    from flint import arb

    low, high = value if isinstance(value, tuple) else (value, value)
    rounded = (arb(low.numerator) / low.denominator).str(9, radius=False)
    if low != high:
        return f"about {rounded}, between {_exact(low)} and {_exact(high)}"
    exact = _exact(low)
    return exact if low.denominator == 1 or len(exact) < 12 else f"about {rounded}, exactly {exact}"
