"""`cacsym distance`."""

from os.path import basename
from typing import Annotated

from typer import Argument, Option

from cacsym.cli import options
from cacsym.cli.progress import doing, working
from cacsym.words import printable


@options.takes_network
def distance(
    named: options.NetworkOptions,
    other: Annotated[
        str | None, Argument(metavar="OTHER", help="The network whose error is wanted.")
    ] = None,
    other_weights: Annotated[
        str | None, Option(metavar="FILE", help="Its weights; with these, OTHER may be left out.")
    ] = None,
    norm: Annotated[
        str,
        Option(
            metavar="frobenius|tv|kl",
            help="For distributions: tv is the total variation, and kl is KL(NETWORK || OTHER).",
        ),
    ] = "frobenius",
    output: options.Output = None,
) -> None:
    """Enclose the error of OTHER, relative to NETWORK.

    The error is in the Frobenius norm of the tensors, to six digits. Any two networks will do
    whose joint contraction is affordable. That norm does not show whether distributions are close;
    --norm does.

    \b
    Example:
      cacsym flatten tests/data/models/trained-4x4.json --epsilon 1/10 -o small.json
      cacsym distance tests/data/models/trained-4x4.json small.json
    """
    import cacsym
    from cacsym.claims.pairs import load_pair

    with working("Reading the networks"):
        pair = load_pair(named, other, other_weights)
        doing("Measuring")
        certificate = cacsym.distance(*pair, norm=norm)
    files = named["weights"] or named["source"], other_weights or other
    options.announce(certificate, output, names=_names(*map(str, files)))


def _names(*paths: str) -> list[str]:
    """The files' names, or their paths if the names are the same, each on one line."""
    names = [basename(path) for path in paths]
    return list(map(printable, paths if names[0] == names[1] else names))
