"""`cacsym rank`."""

from typing import Annotated

from typer import Option

import cacsym
from cacsym.cli import options
from cacsym.cli.progress import doing, working


@options.takes_network
def rank(
    named: options.NetworkOptions,
    rows: Annotated[
        str,
        Option(
            "--rows",
            metavar="ROWS",
            help="even, first-half, blocks:K, checkerboard:W, left-half:W, or a list: 0-3,7.",
        ),
    ],
    epsilon: options.Epsilon = None,
    nats: options.Nats = None,
    features: options.Features = None,
    generic: options.Generic = False,
    budget: options.Budget = 1024,
    formal: options.Formal = False,
    output: options.Output = None,
) -> None:
    """Bound a matricization's rank from both sides.

    \b
    Example:
      cacsym rank 1,4,4,2,2 --rows first-half
      cacsym rank tests/data/region-graphs/quad-tree-4x4.json --width 3 --rows 0,2,5
      cacsym rank tests/data/weights/trained-quad-tree-2x4.json --rows 0,3,5,6 --epsilon 1/10
    """
    with working("Reading the network"):
        network = cacsym.load_network(**named, generic=generic)
        doing("Searching for a proof")
        certificate = cacsym.rank(
            network,
            rows,
            epsilon=epsilon,
            nats=nats,
            budget=budget,
            features=features,
            formal=formal,
        )
        reasons = []
        if epsilon is None and nats is None and isinstance(network, cacsym.Network):
            reasons = cacsym.diagnose(network)
    options.announce(certificate, output, *reasons, source=named["source"], generic=generic)
