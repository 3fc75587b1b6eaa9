"""`cacsym pieces`."""

from typing import Annotated

from typer import Argument, Option

from cacsym.cli.options import Output, Y, announce, working

_SHOWN = 16


def pieces(
    file: Annotated[
        str, Argument(metavar="FILE", help="A feed-forward ReLU network with one input.")
    ],
    y: Y = 0,
    show_all: Annotated[
        bool, Option("--all", help=f"List every piece, not only the first {_SHOWN}.")
    ] = False,
    output: Output = None,
) -> None:
    """Find a ReLU network's linear pieces, and the width they force.

    The pieces are exact, on [0,1]. The width is what one hidden layer needs to equal the network.

    \b
    Example:
      cacsym pieces examples/sawtooth-4.json -o sawtooth-pieces.json
    """
    from cacsym.feedforward import linear_pieces, load_feedforward
    from cacsym.feedforward.provers import certify_pieces

    network = load_feedforward(file)
    with working("Finding the pieces"):
        found = linear_pieces(network, y=y)
        certificate = certify_pieces(network, y, len(found))
    shown = found if show_all else found[:_SHOWN]
    notes = [f"  {piece}" for piece in shown]
    if len(shown) < len(found):
        notes.append(f"  and {len(found) - len(shown)} more; --all lists them")
    announce(certificate, output, *notes)
