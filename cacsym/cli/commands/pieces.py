"""`cacsym pieces`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from cacsym.cli.options import Output, Y, announce
from cacsym.cli.progress import doing, working

if TYPE_CHECKING:
    from cacsym.feedforward import Piece

_SHOWN = 16
_LONGEST_LINE = 100


def pieces(
    file: Annotated[
        str, Argument(metavar="FILE", help="A feed-forward ReLU network, in JSON or ONNX.")
    ],
    y: Y = 0,
    start: Annotated[
        str | None, Option("--from", metavar="POINT", help="Where the segment starts: 0.5,-1.")
    ] = None,
    end: Annotated[str | None, Option("--to", metavar="POINT", help="Where it ends.")] = None,
    epsilon: Annotated[
        str | None, Option(metavar="E", help="Bound the width that comes within this error.")
    ] = None,
    show_all: Annotated[
        bool, Option("--all", help=f"List every piece exactly, not only the first {_SHOWN}.")
    ] = False,
    output: Output = None,
) -> None:
    """Find a ReLU network's linear pieces, and the width they force.

    The pieces are exact, on a segment: for one input, [0,1] by default. The width is what one
    hidden layer with a linear top needs to equal the network there, or to come within --epsilon.

    \b
    Example:
      cacsym pieces examples/sawtooth-4.json -o sawtooth-pieces.json
      cacsym pieces examples/sawtooth-4.json --from=-1 --to=1/2 --epsilon 1/5
    """
    from cacsym.feedforward import linear_pieces, load_feedforward
    from cacsym.feedforward.provers import plan_pieces

    with working("Reading the network"):
        network = load_feedforward(file)
        doing("Finding the pieces")
        found = linear_pieces(network, y=y, start=start, end=end)
        certificate = plan_pieces(network, y, start, end, epsilon, found).prove()
    lines = list(map(str, found)) if show_all else list(map(_brief, found[:_SHOWN]))
    if start is not None or end is not None:
        lines = ["t runs from 0 at --from to 1 at --to:", *(s.replace("x", "t") for s in lines)]
    if len(found) > _SHOWN and not show_all:
        lines.append(f"and {len(found) - _SHOWN} more; --all lists them")
    announce(certificate, output, *(f"  {line}" for line in lines))


def _brief(piece: "Piece") -> str:
    """The piece exactly if that fits a line, and otherwise rounded."""
    from flint import arb

    if len(exact := str(piece)) <= _LONGEST_LINE:
        return exact
    balls = (arb(number.numerator) / number.denominator for number in piece)
    start, end, slope, intercept = (ball.str(6, radius=False) for ball in balls)
    return f"about [{start}, {end}]: {slope}*x + {intercept}".replace("+ -", "- ")
