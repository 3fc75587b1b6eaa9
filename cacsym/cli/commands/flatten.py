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
    from cacsym.claims.shallow import flatten_within

    with working("Reading the network"):
        deep = cacsym.load_network(**named)
        doing("Flattening")
        if epsilon is None:
            shallow, proved = cacsym.flatten(deep, budget=budget), None
        else:
            shallow, proved = flatten_within(deep, epsilon, budget)
    options.write_network(shallow, network_file)
    result = f"unshared shallow width {shallow.shape.children[0].output_size:,}"
    if proved is not None:
        options.announce_network(proved, result, network_file)
    elif network_file != "-":
        print(f"{result}: the same function, checked exactly\nWrote it to {network_file}.")
