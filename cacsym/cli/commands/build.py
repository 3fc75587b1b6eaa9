"""`cacsym build`."""

import logging
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

import cacsym
from cacsym.cli import options
from cacsym.cli.progress import doing, working

if TYPE_CHECKING:
    from cacsym.sweep import Outcome


_INTERRUPTED = 130


def build(
    manifest: Annotated[str, Argument(metavar="MANIFEST", help="A TOML file of parameter sets.")],
    check: Annotated[
        bool,
        Option("--check", help="Only report files that are missing, stale, left over or rejected."),
    ] = False,
    force: Annotated[bool, Option("--force", help="Also rebuild what is up to date.")] = False,
    prune: Annotated[bool, Option("--prune", help="Delete left-over certificates.")] = False,
    jobs: Annotated[
        int | None,
        Option("--jobs", "-j", metavar="J", help="Sets at a time; one for each core if not given."),
    ] = None,
    scheduler: Annotated[
        str | None, Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    csv: Annotated[
        str | None,
        Option(
            "--csv", metavar="FILE", help="Also write the results as CSV; - is standard output."
        ),
    ] = None,
    latex: Annotated[
        str | None,
        Option("--latex", metavar="FILE", help="Also write them as LaTeX tables, for a paper."),
    ] = None,
    plot: Annotated[
        str | None,
        Option(
            "--plot",
            metavar="FILE",
            help="Also draw each model's width against the error: .pdf, .svg or .png.",
        ),
    ] = None,
) -> None:
    """Write one certificate for each parameter set of a manifest.

    They go beside the manifest. What is up to date is skipped, so an interrupted run resumes.
    A manifest is a list of sets, with the keys of the proving commands' options:

    \b
      [[set]]
      rs = [2, 3, 2, 2]
      grid.shared = [false, true]

    \b
    Example:
      cacsym build certificates/parameters.toml --check --latex results.tex
    """
    from cacsym.sweep.outcomes import gravest, table

    if csv == latex == "-":
        raise cacsym.InputError("--csv and --latex cannot both be -; name a file for one")
    if plot is not None:
        _require_errors(manifest)
    with _watching("Checking" if check else "Building") as progress:
        outcomes = cacsym.build(
            manifest,
            check=check,
            force=force,
            prune=prune,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
        )
    codes = [outcome.exit_code for outcome in outcomes]
    if "-" not in (csv, latex):
        sys.stdout.write(table(outcomes))
    for path, save in ((csv, _save_csv), (latex, _save_latex), (plot, _save_plot)):
        try:
            if path is not None:
                save(outcomes, path)
        except cacsym.InputError as error:
            print(f"cacsym: {error}", file=sys.stderr)
            codes.append(error.exit_code)
    raise Exit(gravest(codes))


def _require_errors(manifest: str) -> None:
    """Refuse --plot before any work, if no set would give it a point."""
    from cacsym.sweep.manifest import read_manifest
    from cacsym.sweep.tradeoffs import measure_of

    sets = read_manifest(Path(manifest)).values()
    if not any(measure_of(each.kind, each.options) for each in sets):
        raise cacsym.InputError(
            "--plot draws widths or ranks against an error, and no set bounds one at an error; "
            "add grid.epsilon = [0.01, 0.1], or grid.nats"
        )


def _save_csv(outcomes: Sequence["Outcome"], path: str) -> None:
    from cacsym.sweep.outcomes import as_csv

    options.write(as_csv(outcomes), path)


def _save_plot(outcomes: Sequence["Outcome"], path: str) -> None:
    with working("Drawing the plot"):
        from cacsym.sweep.curves import save_curves

        save_curves(outcomes, path)


def _save_latex(outcomes: Sequence["Outcome"], path: str) -> None:
    with working("Writing the tables"):
        from cacsym.sweep.latex import as_latex

        text = as_latex(outcomes)
    options.write(text, path)


@contextmanager
def _watching(what: str) -> Iterator[Callable[["Outcome", int], None]]:
    """Progress by sets, and an orderly end on Ctrl-C or SIGTERM."""
    done = failed = 0

    def advance(outcome: "Outcome", total: int) -> None:
        nonlocal done, failed
        done, failed = done + 1, failed + (outcome.exit_code != 0)
        failures = f", {failed:,} failed" if failed else ""
        doing(f"{what}: {done:,} of {total:,} sets done{failures}", done, total)

    if not os.environ.get("CACSYM_DEBUG"):
        logging.disable()  # Dask logs a traceback for each connection that closes
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with working(what):
            yield advance
    except KeyboardInterrupt:
        print("cacsym: interrupted; finished files are kept, so run it again", file=sys.stderr)
        raise Exit(_INTERRUPTED) from None
    finally:
        signal.signal(signal.SIGTERM, before)
        logging.disable(logging.NOTSET)
