"""`cacsym polynomial`."""

from typing import Annotated, Literal

from typer import Option

from cacsym.cli import options
from cacsym.cli.guard import OUTPUTS
from cacsym.cli.progress import doing, working
from cacsym.errors import InputError
from cacsym.extensions import format_for


@options.takes_network
def polynomial(
    named: options.NetworkOptions,
    expand: Annotated[bool, Option("--expand", help="Multiply out.")] = False,
    closed_form: Annotated[
        bool, Option("--closed-form", help="Ignore the weights in a network file.")
    ] = False,
    format: Annotated[
        Literal["text", "latex", "json"] | None,
        Option("--format", help="If not given: by the extension of -o, or else text."),
    ] = None,
    formula_file: options.Output = None,
) -> None:
    """Show p(w), or its exact value at given weights.

    NETWORK must be a circuit: no einsum string, Boltzmann machine or other tensor network.

    \b
    Example:
      cacsym polynomial 2,3,2,2
      cacsym polynomial 1,2,2 --expand
      cacsym polynomial --inputs 65536 --width 100
    """
    from cacsym import files, poly

    if expand + closed_form + (named["weights"] is not None) > 1:
        raise InputError("give only one of --expand, --weights and --closed-form")
    chosen = format_for(formula_file, OUTPUTS["formula_file"], format)
    form: Literal["closed", "expanded", "value"] = "expanded" if expand else "closed"
    with working("Reading the network"):
        loaded = files.load_network(**named)
        if loaded.weights is not None and not (expand or closed_form):
            form = "value"
        doing("Deriving p(w)")
        text = poly.polynomial(loaded).render(chosen, form)
    options.write(text + "\n", formula_file)
