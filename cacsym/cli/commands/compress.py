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
    from cacsym.kinds import caution
    from cacsym.network.exponentials import ROUNDED, is_exponential
    from cacsym.network.tensor_network import weight_count

    with working("Reading the network"):
        network = cacsym.load_network(**named)
        doing("Compressing")
        smaller, proved = compress_within(network, epsilon)
    options.write_network(smaller, network_file)
    if network_file == "-":
        return
    before, after = weight_count(network), weight_count(smaller)
    if proved is None:
        print(
            f"Wrote the network unchanged to {network_file}: no truncation within {epsilon} was "
            f"found that has fewer than its {before:,} weights."
        )
    else:
        print(
            f"Wrote a network with {after:,} weights in place of {before:,} to {network_file}. Its "
            "relative error, in the Frobenius norm, is proved to be at most "
            f"{float(proved.claim.distance_at_most):.9g}."
        )
        if is_exponential(network.weights):
            print(ROUNDED)
        if warning := caution(proved.document):
            print(f"{warning} The result may have negative weights, and then is no distribution.")
