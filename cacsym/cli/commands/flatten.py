"""`cacsym flatten`."""

from typing import Annotated

from typer import Option

from cacsym.cli import options


@options.takes_network
def flatten(
    named: options.NetworkOptions,
    output: Annotated[
        str,
        Option("-o", "--output", metavar="FILE", help="The network file; - is standard output."),
    ],
) -> None:
    """Write an equal shallow network, with its weights inline.

    All outputs are kept, and the equality is checked exactly before anything is written.

    \b
    Example:
      cacsym flatten tests/data/weights/trained-quad-tree-2x4.json -o shallow.json
    """
    import cacsym
    from cacsym.files.networkfile import network_text

    with options.working("Flattening"):
        deep = cacsym.load_network(**named)
        shallow = cacsym.flatten(deep)
        text = network_text(shallow)
    options.write(text, output)
    if output != "-":
        print(
            f"Wrote an unshared shallow network of width {shallow.shape.children[0].output_size:,}"
            f" to {output}. It computes the same function, checked exactly."
        )
