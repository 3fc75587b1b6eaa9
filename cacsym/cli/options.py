"""Options and output that several commands share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

if TYPE_CHECKING:
    from cacsym.certificate import Certificate

NetworkSource = Annotated[
    str | None,
    Argument(
        metavar="NETWORK",
        help="An rs list from output to input (2,3,2,2), a network file or a cirkit region graph.",
    ),
]
Shared = Annotated[bool, Option("--shared", help="One matrix for each layer.")]
Y = Annotated[int, Option("--y", metavar="INDEX", help="The output in question.")]
Inputs = Annotated[
    str | None,
    Option("--inputs", metavar="N", help="The number of inputs, a power of two: 65536 or 2^16."),
]
Width = Annotated[
    int | None,
    Option("--width", metavar="K", help="Each layer's width, for a region graph or --inputs."),
]
InputSize = Annotated[
    int | None, Option("--input-size", metavar="M", help="Each input's size; K if not given.")
]
Weights = Annotated[
    str | None,
    Option("--weights", metavar="FILE", help="Weights: .json .npy .npz .safetensors .txt .csv."),
]
Output = Annotated[
    str | None,
    Option("-o", "--output", metavar="FILE", help="Write the file here; - is standard output."),
]


def write(text: str, output: str | None) -> None:
    """Write to a file, or to standard output if none or `-` is named."""
    from cacsym.atomic import write_atomically

    if output is None or output == "-":
        sys.stdout.write(text)
    else:
        write_atomically(output, text)


def announce(certificate: "Certificate", output: str | None, *notes: str) -> None:
    """Write the certificate if asked, and print its claim unless it went to standard output."""
    if output is not None:
        write(certificate.text, output)
    if output != "-":
        print(certificate.statement, *notes, sep="\n")


@contextmanager
def working(what: str) -> Iterator[None]:
    """A spinner on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console

    with Console(stderr=True).status(what):
        yield
