"""`cacsym flatten`."""

from typing import Annotated

from typer import Option

from cacsym.cli import options
from cacsym.cli.progress import doing, working


@options.takes_network
def flatten(
    named: options.NetworkOptions,
    network_file: options.NetworkFile,
    epsilon: Annotated[
        str | None, Option(metavar="E", help="Fit a narrow network within this relative error.")
    ] = None,
    budget: Annotated[
        int | None,
        Option(metavar="STEPS", help="The work allowed for a fit; 10000000 if not given."),
    ] = None,
) -> None:
    """Write a shallow network that is equal, or close, with its weights.

    All outputs are kept, and the equality is checked exactly before anything is written. With
    --epsilon, only output --y is kept, and its error is proved.

    \b
    Example:
      cacsym flatten tests/data/weights/trained-quad-tree-2x4.json -o shallow.json
    """
    import cacsym
    from cacsym.network.exponentials import ROUNDED, is_exponential

    with working("Reading the network"):
        deep = cacsym.load_network(**named)
        doing("Flattening")
        if epsilon is None:
            shallow, outcome = (
                cacsym.flatten(deep, budget=budget),
                "It computes the same function, checked exactly.",
            )
        else:
            from cacsym.claims.shallow import flatten_within
            from cacsym.kinds import caution

            shallow, proved = flatten_within(deep, epsilon, budget)
            most = float(proved.claim.distance_at_most)
            outcome = (
                f"Its relative error, in the Frobenius norm, is proved to be at most {most:.9g}."
            )
            outcome += f" {ROUNDED}" * is_exponential(deep.weights)
            if warning := caution(proved.document):
                outcome += (
                    f"\n{warning} The result may have negative weights, and then is no "
                    "distribution; certify --nats bounds the width of one."
                )
    options.write_network(shallow, network_file)
    if network_file != "-":
        print(
            f"Wrote an unshared shallow network of width {shallow.shape.children[0].output_size:,}"
            f" to {network_file}. {outcome}"
        )
