"""`cacsym compress`."""

from typing import Annotated

from typer import Option

from cacsym.cli import options
from cacsym.cli.progress import doing, working


@options.takes_network
def compress(
    named: options.NetworkOptions,
    epsilon: Annotated[
        str, Option(metavar="E", help="The relative error, in the Frobenius norm: 0.01 or 1/100.")
    ],
    network_file: options.NetworkFile,
) -> None:
    """Write a smaller network on the same tree, proved to be close.

    Bonds shrink, and a circuit's matrix becomes two thin ones where that saves weights. Only output
    --y is kept. `cacsym distance` on the two files gives the certificate.

    \b
    Example:
      cacsym compress tests/data/models/trained-4x4.json --epsilon 1/10 -o smaller.json
    """
    import cacsym
    from cacsym.claims.compression import compress_within
    from cacsym.network.tensor_network import weight_count

    with working("Reading the network"):
        network = cacsym.load_network(**named)
        doing("Compressing")
        smaller, proved = compress_within(network, epsilon)
    options.write_network(smaller, network_file)
    before, after = weight_count(network), weight_count(smaller)
    if proved is not None:
        options.announce_network(proved, f"{after:,} weights in place of {before:,}", network_file)
    elif network_file != "-":
        print(f"no truncation within the error was found that has fewer than {before:,} weights")
        print(f"Wrote the network unchanged to {network_file}.")
