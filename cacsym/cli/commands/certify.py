"""`cacsym certify`."""

from typing import Annotated

from typer import Option

import cacsym
from cacsym.cli import options
from cacsym.cli.progress import doing, working


@options.takes_network
def certify(
    named: options.NetworkOptions,
    against: options.Against = None,
    against_depth: options.AgainstDepth = 1,
    epsilon: options.Epsilon = None,
    nats: options.Nats = None,
    decomposition: Annotated[
        str | None,
        Option(metavar="FILE", help="Your own factors, a matrix for each variable, to be checked."),
    ] = None,
    features: options.Features = None,
    generic: options.Generic = False,
    budget: options.Budget = 1024,
    formal: options.Formal = False,
    output: options.Output = None,
) -> None:
    """Prove how wide a shallower network must be.

    The claim is about the given weights if there are any, and otherwise about almost all weights.

    \b
    Example:
      cacsym certify 2,3,2,2 -o figure-2.json
      cacsym certify --inputs 65536 --width 100
      cacsym certify 1,2,4,4,2 --against-depth 2
      cacsym certify 1,4,4,4,4,4,4,4 --against chain
      cacsym certify 1,3,3,3 --features "1,x,x^2"
      cacsym certify tests/data/weights/trained-quad-tree-2x4.json --epsilon 1/10
      cacsym certify tests/data/models/trained-4x4.json --nats 0.1
    """
    with working("Reading the network"):
        network = cacsym.load_network(**named, generic=generic)
        doing("Searching for a proof")
        certificate = cacsym.certify(
            network,
            against=against,
            against_depth=against_depth,
            epsilon=epsilon,
            nats=nats,
            decomposition=decomposition,
            budget=budget,
            features=features,
            formal=formal,
        )
        is_shallow = against is None and against_depth == 1
        diagnosable = (
            is_shallow and epsilon is None and nats is None and isinstance(network, cacsym.Network)
        )
        reasons = cacsym.diagnose(network) if diagnosable else []
    options.announce(certificate, output, *reasons, source=named["source"], generic=generic)
