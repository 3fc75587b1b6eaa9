"""`cacsym export`."""

from typing import Annotated

from typer import Argument, Option, Typer

from cacsym.cli.guard import Guarded
from cacsym.cli.progress import say, working

formats = Typer(no_args_is_help=True)


@formats.callback()
def export() -> None:
    """Write certificates' claims for a proof assistant.

    \b
    Example:
      cacsym certify 2,3,2,2 -o figure-2.json
      cacsym export isabelle figure-2.json -o figure-2
    """


@formats.command(
    cls=Guarded, short_help="Write an Isabelle theory for each certificate, and a ROOT."
)
def isabelle(
    paths: Annotated[
        list[str],
        Argument(metavar="PATH...", help="Certificates of a full-depth rs, or folders of them."),
    ],
    output: Annotated[str, Option("-o", "--output", metavar="DIR", help="The folder to write.")],
) -> None:
    """Write a theory for each certificate, and a ROOT that makes them one session.

    Each instantiates the AFP's fundamental theorem. Earlier exports in the folder stay in the
    session. cacsym does not run Isabelle on it.

    \b
    Example:
      cacsym certify 2,3,2,2 -o figure-2.json
      cacsym export isabelle figure-2.json -o figure-2
    """
    import shlex

    from cacsym.afp import export_isabelle
    from cacsym.errors import InputError

    if output in ("", "-"):
        raise InputError("-o needs a folder: the export is several files")
    with working("Verifying and exporting"):
        *theories, root = export_isabelle(paths, output, skipped=_say_skipped)
    written = theories[0] if len(theories) == 1 else f"{len(theories):,} theories"
    print(f"Wrote {written} and {root}. To have Isabelle check them:")
    print(f'  isabelle build -d "$AFP/thys" -D {shlex.quote(output)}')


def _say_skipped(reason: str) -> None:
    say(f"cacsym: left out {reason}")
