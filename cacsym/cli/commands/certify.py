"""`cacsym certify`."""

from typing import TYPE_CHECKING

import typer

import cacsym
from cacsym.cli import options

if TYPE_CHECKING:
    from cacsym.network import Network

app = typer.Typer()


@app.command()
@options.takes_network
def certify(
    network: "Network",
    against_depth: options.AgainstDepth = 1,
    budget: options.Budget = 1024,
    output: options.Output = None,
) -> None:
    """Prove how wide a shallower network must be.

    The claim is about the given weights if there are any, and otherwise about almost all weights.

    \b
    Example:
      cacsym certify 2,3,2,2 -o figure-2.json
      cacsym certify --inputs 65536 --width 100
      cacsym certify 1,2,4,4,2 --against-depth 2
    """
    with options.working("Proving"):
        certificate = cacsym.certify(network, against_depth=against_depth, budget=budget)
        reasons = cacsym.diagnose(network) if network.weights and against_depth == 1 else []
    options.announce(certificate, output, *reasons)
