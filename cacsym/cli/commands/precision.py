"""`cacsym precision`."""

from typing import Annotated

from typer import Option

import cacsym
from cacsym.cli import options
from cacsym.cli.progress import doing, working
from cacsym.errors import InputError


@options.takes_network
def precision(
    named: options.NetworkOptions,
    bits: Annotated[
        int, Option("--bits", metavar="B", help="Each weight takes one of 2^B values.")
    ],
    loss: Annotated[
        str, Option("--loss", metavar="SHARE", help="The share of the width to give up.")
    ] = "1/2",
    against_depth: options.AgainstDepth = 1,
    output: options.Output = None,
) -> None:
    """Prove the width bound for weights of finite precision.

    Only the network's shape counts: weights in a network file are left aside. It must be a
    circuit on a tree: no einsum string, Boltzmann machine or other tensor network.

    \b
    Example:
      cacsym precision --inputs 65536 --width 100 --bits 53
    """
    if named["weights"] is not None:
        raise InputError("precision is about a whole grid of weights, so it takes no --weights")
    with working("Reading the network"):
        network = cacsym.load_network(**named)
        doing("Searching for a proof")
        certificate = cacsym.precision(network, bits, loss=loss, against_depth=against_depth)
    options.announce(certificate, output)
