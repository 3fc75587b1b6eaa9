"""The command line: a thin layer over the package, and the one place that turns errors to text."""

import atexit
import gc
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from cacsym.cli.commands import export
from cacsym.cli.guard import Guarded
from cacsym.cli.streams import protect_streams
from cacsym.errors import as_cacsym_error

#: In the order that --help lists them.
_COMMANDS = (
    *("certify", "verify", "explain", "polynomial", "rank", "precision", "evaluate", "flatten"),
    *("compress", "distance", "approximate", "pieces", "build", "crosscheck"),
)

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _name in _COMMANDS:
    _module = import_module(f"cacsym.cli.commands.{_name}")
    _command = getattr(_module, _name)
    _summary = (_command.__doc__ or "").partition("\n")[0]  # Typer wraps this, and cuts its own
    app.command(cls=getattr(_module, "Command", Guarded), short_help=_summary)(_command)
app.add_typer(export.formats, name="export")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"cacsym {version('cacsym')}")
        raise typer.Exit


@app.callback()
def _cacsym(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Exact, independently checked certificates that deep networks need wide shallow ones.

    \b
    Example:
      cacsym certify 2,3,2,2 -o figure-2.json
      cacsym verify figure-2.json
    """


def main(arguments: list[str] | None = None) -> None:
    """Run a command and exit with its code. Setting CACSYM_DEBUG shows a fault's traceback."""
    # Our float matrices are small, and BLAS threads that wait for a busy core slow it severalfold.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # large networks are millions of objects, and none is in a cycle
    if arguments is None:
        protect_streams()
        atexit.register(gc.freeze)  # the last collection is a tenth of a quick command's time
        os.environ["PYTHONSAFEPATH"] = "1"  # loky's helpers must not import from the user's folder
    try:
        app(arguments, prog_name="cacsym")
    except Exception as error:
        known = as_cacsym_error(error)
        if known is not error and known.exit_code == 4 and os.environ.get("CACSYM_DEBUG"):
            raise
        print(f"cacsym: {known}", file=sys.stderr)
        sys.exit(known.exit_code)
