"""`cacsym flatten`."""

from typing import Annotated

import typer

from cacsym.cli import options

app = typer.Typer()


@app.command()
def flatten(
    output: Annotated[
        str,
        typer.Option(
            "-o", "--output", metavar="FILE", help="The network file; - is standard output."
        ),
    ],
    network: options.NetworkSource = None,
    weights: options.Weights = None,
    shared: options.Shared = False,
    y: options.Y = 0,
    inputs: options.Inputs = None,
    width: options.Width = None,
    input_size: options.InputSize = None,
) -> None:
    """Write a shallow network that computes the same function, with its weights inline.

    All outputs are kept, and the equality is checked exactly before anything is written.

    \b
    Example:
      cacsym flatten tests/data/weights/trained-quad-tree-2x4.json -o shallow.json
    """
    import cacsym
    from cacsym.files.networkfile import network_text

    with options.working("Flattening"):
        deep = cacsym.load_network(
            network,
            shared=shared,
            y=y,
            inputs=inputs,
            width=width,
            input_size=input_size,
            weights=weights,
        )
        shallow = cacsym.flatten(deep)
        text = network_text(shallow)
    options.write(text, output)
    if output != "-":
        print(
            f"Wrote an unshared shallow network of width {shallow.shape.children[0].output_size:,}"
            f" to {output}. It computes the same function, checked exactly."
        )
