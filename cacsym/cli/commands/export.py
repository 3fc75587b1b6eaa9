"""`cacsym export`."""

from typing import Annotated

from typer import Argument, Option, Typer

from cacsym.cli.guard import Guarded
from cacsym.cli.progress import working

formats = Typer(no_args_is_help=True)


@formats.callback()
def export() -> None:
    """Write a certificate's claim for a proof assistant.

    \b
    Example:
      cacsym certify 2,3,2,2 -o figure-2.json
      cacsym export isabelle figure-2.json -o figure-2
    """


@formats.command(cls=Guarded)
def isabelle(
    certificate: Annotated[
        str, Argument(metavar="CERTIFICATE", help="From certify, on a full-depth rs.")
    ],
    output: Annotated[str, Option("-o", "--output", metavar="DIR", help="The folder to write.")],
) -> None:
    """Write a theory and a ROOT for the certificate's parameters.

    The theory instantiates the AFP's fundamental theorem. cacsym does not run Isabelle on it.

    \b
    Example:
      cacsym certify 2,3,2,2 -o figure-2.json
      cacsym export isabelle figure-2.json -o figure-2
    """
    import shlex

    from cacsym.afp import export_isabelle
    from cacsym.errors import InputError

    if output in ("", "-"):
        raise InputError("-o needs a folder: the export is two files")
    with working("Verifying and exporting"):
        theory, root = export_isabelle(certificate, output)
    print(f"Wrote {theory} and {root}. To have Isabelle check them:")
    print(f'  isabelle build -d "$AFP/thys" -D {shlex.quote(output)}')
